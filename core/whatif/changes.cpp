#include "core/whatif/changes.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/edit/edit.h"
#include "core/edit/parts.h"
#include "core/edit/source_map.h"
#include "core/whatif/compare.h"

namespace idem {
namespace {

class ChangeFinder {
 public:
  ChangeFinder(const Plan& before, const Plan& after, Privacy privacy)
      : before_(before.source), after_(after.source), privacy_(privacy) {}

  std::vector<std::string> find() {
    for (const char* key : {"until", "network", "send"}) compare({key});
    for (const Section section : kNodeSections) compare({std::string(nameOf(section))});
    return std::move(changes_);
  }

 private:
  static bool holdsValue(const SourceMap& map, const KeyPath& path) {
    const SourceMap::Form form = map.at(path).form;
    return form == SourceMap::Form::value || form == SourceMap::Form::inlineList;
  }

  void compare(const KeyPath& path) {
    const bool inBoth = before_.has(path) && after_.has(path);
    if (holdsValue(before_, path) || holdsValue(after_, path) ||
        (path.size() > 2 && path.back() == "payload")) {
      compareValues(path);
      return;
    }
    std::vector<std::string> keys = after_.children(path);
    const std::set<std::string> known(keys.begin(), keys.end());
    for (const std::string& key : before_.children(path)) {
      if (!known.contains(key)) keys.push_back(key);
    }
    const bool wholePart = path.size() == 2 && path.front() != "network";
    if (!inBoth && path.size() > 1 && (wholePart || keys.empty())) {
      changes_.push_back(say("{} {}", dottedKey(path), after_.has(path) ? "added" : "removed"));
      return;
    }
    for (const std::string& key : keys) compare(path / key);
  }

  void compareValues(const KeyPath& path) {
    const std::string before = before_.source(path);
    const std::string after = after_.source(path);
    if (before == after) return;
    // A list of messages holds both.
    const auto holds = [&](std::string_view key) { return path.back() == key || path.back() == "message"; };
    const auto shown = [](const std::string& value) {
      return value.empty() ? "not set" : shortened(value, 60);
    };
    changes_.push_back((!privacy_.withPayloads && holds("payload")) || (privacy_.maskKeys && holds("key"))
                           ? say("{} changed", dottedKey(path))
                           : say("{}: {} → {}", dottedKey(path), shown(before), shown(after)));
  }

  SourceMap before_;
  SourceMap after_;
  Privacy privacy_;
  std::vector<std::string> changes_;
};

std::string countsAgainstEachOther(const Summary& pinned, const Summary& current) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view name, std::int64_t before, std::int64_t after) {
    if (before != after) parts.push_back(say("{} {} → {}", name, grouped(before), grouped(after)));
    if (before == after && before != 0) parts.push_back(say("{} {} in both", name, grouped(before)));
  };
  for (const Outcome outcome : kAll<Outcome>) {
    if (outcome != Outcome::once) add(nameOf(outcome), pinned.count(outcome), current.count(outcome));
  }
  for (const Kind kind :
       {Kind::requestSent, Kind::failed, Kind::stored, Kind::applied, Kind::suppressed, Kind::shed})
    add(kind == Kind::requestSent ? "requests" : nameOf(kind), pinned.tally.total(kind),
        current.tally.total(kind));
  if (pinned.end != current.end) {
    const Micros latest = std::max(pinned.end, current.end);
    parts.push_back(
        say("ends at {} → {}", instantLabel(pinned.end, latest), instantLabel(current.end, latest)));
  }
  return joined(parts, "  ·  ");
}

}  // namespace

std::vector<std::string> changedSettings(const Plan& before, const Plan& after, Privacy privacy) {
  return ChangeFinder(before, after, privacy).find();
}

std::vector<std::string> describeComparison(const Run& pinned, const Run& current, Privacy privacy) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> changes = changedSettings(pinned.plan(), current.plan(), privacy);
  if (changes.size() > kMostNamed + 1) {
    changes[kMostNamed] = say("and {} more", changes.size() - kMostNamed);
    changes.resize(kMostNamed + 1);
  }
  const EventId divergence = firstDivergence(pinned, current);
  const auto timeIn = [&](const Run& run) { return divergence < run.size() ? run[divergence].time : kNever; };
  return {changes.empty() ? "No setting differs." : joined(changes, "  ·  "),
          divergence == kNoEvent
              ? "The runs do not differ."
              : say("They first differ at {}:  {}", instantLabel(std::min(timeIn(pinned), timeIn(current))),
                    countsAgainstEachOther(pinned.summary(), current.summary()))};
}

}  // namespace idem
