#include <algorithm>

#include "core/base/text.h"
#include "core/plan/fault.h"
#include "core/plan/routes.h"
#include "core/search/explore.h"

namespace idem {

std::string describeSearched(const SearchResult& result, const SearchBounds& bounds) {
  std::vector<std::string_view> kinds;
  std::ranges::transform(bounds.allowed, std::back_inserter(kinds), nameOf<FaultKind>);
  std::string text =
      say("Tried {}", counted(static_cast<std::int64_t>(result.schedules), "schedule", "schedules"));
  if (result.faultsCovered > 0) {
    text += say(", with every placement of {}{} ({})", result.faultsCovered > 1 ? "up to " : "",
                counted(result.faultsCovered, "added fault", "added faults"), joined(kinds, ", "));
    if (std::ranges::any_of(bounds.allowed, hasDuration))
      text += bounds.maxDelay == kNever ? " and every length"
                                        : say(" and every length up to {}", durationLabel(bounds.maxDelay));
  }
  text += '.';
  if (bounds.requireDelivered) text += " Anything undelivered counted as a violation.";
  if (result.verdict == SearchVerdict::cutShort) text += say(" It was cut short: {}.", result.limit);
  return text;
}

std::vector<std::string> describeNotSearched(const Plan& scenario, const SearchBounds& bounds) {
  std::vector<std::string> outside{
      bounds.faults == 0 ? "any added fault"
                         : say("more than {}", counted(bounds.faults, "added fault", "added faults"))};
  std::vector<std::string_view> kinds;
  for (const FaultKind kind : kSearchableFaults) {
    if (std::ranges::count(bounds.allowed, kind) == 0) kinds.push_back(nameOf(kind));
  }
  if (!kinds.empty()) outside.push_back(say("{} faults", joined(kinds, ", ")));
  outside.emplace_back("partitions, timed crashes and final errors");
  outside.push_back(say("random loss, and seeds other than {}", scenario.seed));
  return outside;
}

std::string describeDeadLetters(const SearchResult& result) {
  if (!result.deadLetters || !hasSubscriber(*result.plan)) return {};
  return *result.deadLetters
             ? "Within these bounds a message can end as a dead letter, which someone must attend to."
             : "Within these bounds no message ends as a dead letter.";
}

std::string describePass(const SearchBounds& bounds) {
  if (bounds.faults == 0) return "No violation without added faults.";
  const bool timed = bounds.maxDelay != kNever && std::ranges::any_of(bounds.allowed, hasDuration);
  return say("No violation with {}{}{}.", bounds.faults > 1 ? "up to " : "",
             counted(bounds.faults, "fault", "faults"),
             timed ? say(" of up to {}", durationLabel(bounds.maxDelay)) : "");
}

}  // namespace idem
