#include "core/scenario/load.h"

#include <cmath>
#include <limits>

#include "core/scenario/edit.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

void checkExpectedName(const toml::node& node, std::string_view name,
                       std::span<const std::string_view> known) {
  if (std::ranges::find(known, name) != known.end()) return;
  refuseAt(lineOf(node), "unknown key \"{}\" in expect{}", shortened(name, 60),
           known.empty() ? "" : say("; the nearest known key is \"{}\"", nearest(name, known)));
}

const toml::table& expectedTable(const toml::node& node) {
  if (!node.is_table()) refuseAt(lineOf(node), "expect: write counts like once = 1 or node.bus.stored = 1");
  return *node.as_table();
}

double expectedNumber(const toml::node& node, const std::string& field) {
  const double number = numberOf(node).value_or(NAN);
  if (std::isnan(number))
    refuseAt(lineOf(node), "expect.{}: expected a number, or {{ min = 1, max = 3 }}", field);
  return number;
}

Expectation readRange(const toml::node& node, const std::string& field) {
  if (!node.is_table())
    return {field, lineOf(node), "", expectedNumber(node, field), expectedNumber(node, field)};
  Expectation range{field, lineOf(node), "", -HUGE_VAL, HUGE_VAL};
  for (const auto& [bound, value] : *node.as_table()) {
    checkExpectedName(value, bound.str(), std::array<std::string_view, 2>{"min", "max"});
    (bound == "min" ? range.least : range.most) = expectedNumber(value, field);
  }
  return range;
}

void readNodeExpectations(const Fields& top, const toml::node& nodes, Plan& plan) {
  for (const auto& [name, counts] : inFileOrder(expectedTable(nodes))) {
    NodeId id = kNoNode;
    try {
      id = plan.nodeNamed(name);
    } catch (const InputError& error) {
      refuseAt(std::max(lineOf(*counts), top.line("expect")), "expect: {}", error.what());
    }
    for (const auto& [counter, value] : inFileOrder(expectedTable(*counts))) {
      checkExpectedName(*value, counter, plan.countersOf(id));
      plan.expectations.push_back(readRange(*value, fmt::format("node.{}.{}", name, counter)));
    }
  }
}

void readExpectations(const Fields& top, Plan& plan) {
  if (!top.has("expect")) return;
  std::vector<std::string_view> known(kSummaryFields.begin(), kSummaryFields.end());
  known.insert(known.end(), {"verdict", "node"});
  for (const auto& [name, value] : inFileOrder(expectedTable(top.value("expect")))) {
    checkExpectedName(*value, name, known);
    if (name == "node") {
      readNodeExpectations(top, *value, plan);
    } else if (name == "verdict") {
      const std::string verdict = value->value_or(std::string{});
      if (std::ranges::count(kVerdictNames, verdict) == 0) {
        refuseAt(lineOf(*value), "expect.verdict: use \"exactly-once\", \"incomplete\" or \"violated\"");
      }
      plan.expectations.push_back({"verdict", lineOf(*value), verdict});
    } else {
      plan.expectations.push_back(readRange(*value, std::string(name)));
    }
  }
}

/// Before anything else, since a newer scenario may have keys that mean nothing yet.
void checkFormat(const toml::table& document) {
  const toml::node* format = document.get("format");
  if (!format || wholeNumberOf(*format).value_or(0) <= kScenarioFormat) return;
  refuseAt(lineOf(*format), "format {} is too new: this IdemLab reads format {}",
           wholeNumberOf(*format).value_or(0), kScenarioFormat);
}

/// The line of `before` that became `line` of `after` in one edit, or 0 if the edit wrote that line.
int lineBeforeEdit(std::string_view before, std::string_view after, int line) {
  const auto lines = [](std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); };
  const Splice splice = spliceBetween(before, after);
  const bool wholeLines = splice.removed == 0 && lines(splice.inserted) > 0;
  const int first = lines(after.substr(0, splice.start)) + (splice.inserted.starts_with('\n') ? 2 : 1);
  const int last = first + lines(splice.inserted) - (wholeLines ? 1 : 0);
  if (line < first) return line;
  return line > last ? line - (lines(after) - lines(before)) : 0;
}

}  // namespace

SharedPlan loadScenario(std::string text) {
  const toml::table document = parseDocument(text);
  checkFormat(document);
  const Fields top(document, Section::top, "");
  top.integer("format", 1, kScenarioFormat);
  Draft draft;
  Plan& plan = draft.plan;
  plan.title = top.textOr("title", "");
  plan.description = top.textOr("description", "");
  plan.seed =
      top.integer("seed", std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max());
  if (top.has("until")) plan.until = top.duration("until");
  readNodes(top, draft);
  readSends(top, draft);
  if (plan.nodes.empty())
    refuseAt(1, "the scenario has no nodes; begin with [client.NAME], [broker.NAME] and [send.NAME]");
  traceRoutes(plan);
  readFaults(top, plan);
  readExpectations(top, plan);
  plan.source = std::move(text);
  return std::make_shared<const Plan>(std::move(plan));
}

SharedPlan loadScenario(std::string text, std::span<const std::string> overrides) {
  std::vector<std::string> versions{std::move(text)};
  const auto blameOverride = [&](std::size_t index, const InputError& error) {
    return InputError(fmt::format("setting {}: {}", shortened(overrides[index], 100), error.what()));
  };
  for (std::size_t index = 0; index < overrides.size(); ++index) {
    try {
      versions.push_back(withOverride(versions.back(), overrides[index]));
    } catch (const InputError& error) {
      if (error.line() != 0) throw;
      throw blameOverride(index, error);
    }
  }
  try {
    return loadScenario(versions.back());
  } catch (const InputError& error) {
    int line = error.line();
    for (std::size_t index = overrides.size(); index-- > 0 && line != 0;) {
      line = lineBeforeEdit(versions[index], versions[index + 1], line);
      if (line == 0) throw blameOverride(index, error);
    }
    throw InputError(error.what(), line);
  }
}

}  // namespace idem
