#include "core/scenario/load.h"

#include <cmath>
#include <limits>

#include "core/base/spelling.h"
#include "core/plan/request_log.h"
#include "core/plan/routes.h"
#include "core/scenario/bounds.h"
#include "core/scenario/map_places.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

void checkExpectedName(const toml::node& node, std::string_view name,
                       std::span<const std::string_view> known) {
  if (std::ranges::find(known, name) != known.end()) return;
  refuseAt(lineOf(node), "unknown key \"{}\" in expect{}", shortened(name, 60), didYouMean(name, known));
}

const toml::table& expectedTable(const toml::node& node) {
  if (!node.is_table()) refuseAt(lineOf(node), "expect: write counts like once = 1 or node.bus.stored = 1");
  return *node.as_table();
}

double expectedNumber(const toml::node& node, const std::string& field) {
  const double number = numberOf(node).value_or(NAN);
  if (std::isnan(number))
    refuseAt(lineOf(node), "expect.{}: expected a number, or {{ min = 1, max = 3 }}", field);
  return std::clamp(number, -Expectation::kNoBound, Expectation::kNoBound);
}

Expectation readRange(const toml::node& node, const std::string& field) {
  Expectation range{field, lineOf(node)};
  if (!node.is_table()) {
    range.least = range.most = expectedNumber(node, field);
    return range;
  }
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
  const Fields expect = top.table("expect");
  for (const auto& [name, value] : inFileOrder(expect.own())) {
    if (name == "node") {
      readNodeExpectations(top, *value, plan);
    } else if (name == "verdict") {
      const std::string verdict(nameOf(expect.choice<Verdict>("verdict")));
      plan.expectations.push_back({"verdict", lineOf(*value), verdict});
    } else {
      plan.expectations.push_back(readRange(*value, std::string(name)));
    }
  }
}

/// A place that is left over from a node of another name does no harm.
void checkMapPlaces(const toml::table& document) {
  const toml::node* places = document.get("map");
  if (!places) return;
  if (!places->is_table()) refuseAt(lineOf(*places), "map: write a table of places, such as orders = [1, 0]");
  for (const auto& [name, place] : inFileOrder(*places->as_table())) {
    if (!mapPlaceOf(*place))
      refuseAt(lineOf(*place), "map.{}: write a column and a row from -{} to {}, as in [1, 0]",
               shortened(name, 60), kMapReach, kMapReach);
  }
}

/// Before anything else, since a newer scenario may have keys that mean nothing yet.
void checkFormat(const toml::table& document) {
  const toml::node* format = document.get("format");
  if (!format || wholeNumberOf(*format).value_or(0) <= kScenarioFormat) return;
  refuseAt(lineOf(*format), "format {} is too new: this IdemLab reads format {}",
           wholeNumberOf(*format).value_or(0), kScenarioFormat);
}

void findWarnings(Plan& plan) {
  for (const std::string_view comment :
       contains(plan.source, "\u2028") ? commentsIn(plan.source) : std::vector<std::string_view>{}) {
    if (!contains(comment, "\u2028")) continue;
    const std::string_view source = plan.source;
    const std::string_view before =
        source.substr(0, static_cast<std::size_t>(comment.begin() - source.begin()));
    plan.warnings.push_back(
        {static_cast<int>(std::ranges::count(before, '\n')) + 1,
         "this comment has a line separator (U+2028), and what follows it is still comment"});
    break;
  }
  if (plan.sends.empty()) plan.warnings.push_back({1, "nothing is sent; add a [send.NAME]"});
  for (const SendPlan& send : plan.sends) {
    if (send.log && !send.log->warning.empty()) plan.warnings.push_back({send.line, send.log->warning});
  }
  std::vector<bool> judges(plan.nodes.size());
  for (const Station& station : plan.stations) {
    for (const StationId place : station.places) judges[plan.stations[place].node] = true;
  }
  for (std::size_t id = 0; id < judges.size(); ++id) {
    const NodePlan& node = plan.nodes[id];
    if (!judges[id] && (node.promise != Promise::none || node.onlyWith != kNoNode))
      plan.warnings.push_back(
          {node.line, say("no fact is judged at {}, so its promise and only_with do nothing", node.name)});
    if (node.service.queue != kUnlimited && node.service.workers == kUnlimited)
      plan.warnings.push_back(
          {node.line, say("{} has no limit of workers, so nothing waits in its queue", node.name)});
    if (node.service.delivery.linger > 0 && node.service.delivery.batch == 1)
      plan.warnings.push_back(
          {node.line,
           say("{} takes its messages one by one, so none lingers; give it a delivery.batch", node.name)});
  }
}

}  // namespace

SharedPlan loadScenario(std::string text, const LogSource& logs, std::string_view edition) {
  const toml::table document = parseDocument(text);
  checkFormat(document);
  const toml::table earlier = edition.empty() ? toml::table() : parseDocument(edition);
  const Fields top({&document, edition.empty() ? nullptr : &earlier}, document, Section::top, "");
  top.integer("format", 1, kScenarioFormat);
  Draft draft;
  draft.logs = logs;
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
  checkMapPlaces(document);
  if (top.has("check")) readCheck(top);
  plan.source = std::move(text);
  findWarnings(plan);
  return std::make_shared<const Plan>(std::move(plan));
}

}  // namespace idem
