#include "core/search/explore.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/edit/edit.h"
#include "core/edit/source_map.h"
#include "core/engine/simulate.h"
#include "core/plan/fault_text.h"
#include "core/plan/routes.h"
#include "core/scenario/load.h"
#include "core/search/inquiry.h"
#include "core/search/path.h"
#include "core/search/relevance.h"

namespace idem {

namespace {

/// Lengths on another course than the one that was found may be rounder still.
void roundOff(const Plan& plan, const Terms& terms, std::vector<Fault>& faults, Progress* progress) {
  const auto runOf = [&] { return simulate(plan, {.addedFaults = faults}, progress).summary; };
  const Summary found = runOf();
  for (Fault& fault : faults) {
    if (!hasDuration(fault.kind) || (fault.kind == FaultKind::duplicate && fault.duration == 0) ||
        found.cut != Cut::none)
      continue;
    const Micros length = fault.duration;
    const auto stillFails = [&](Micros round) {
      fault.duration = round;
      return round <= terms.maxDelay && meets(runOf(), found.violations() > 0 ? Goal::violation : terms.goal);
    };
    if (std::ranges::none_of(roundLengthsNear(length), stillFails)) fault.duration = length;
  }
}

/// The quickest way to a pass, and it settles the margin too. It may fail for many reasons, none of them
/// final.
bool holdsAtAnyLength(SearchResult& result, const SearchBounds& bounds, Effort& effort) {
  Terms terms = Terms::of(bounds, Preference::first);
  terms.maxDelay = kNever;
  Effort trial{0, effort.most / 2, effort.progress, effort.shown};
  Inquiry inquiry(*result.plan, terms, trial);
  bool holds = false;
  trial.limitOf(bounds.timeLimit / 2, [&] { holds = inquiry.provesNone(true); });
  effort.spent += trial.spent;
  if (!holds) return false;
  result.margin = Margin{};
  if (!inquiry.sawDeadLetters()) result.deadLetters = false;
  return !inquiry.sawStopped();
}

std::optional<std::vector<Fault>> findSimplest(SearchResult& result, const SearchBounds& bounds,
                                               Effort& effort) {
  const Plan& plan = *result.plan;
  Inquiry inquiry(plan, Terms::of(bounds, Preference::simplest), effort);
  std::optional<std::vector<Fault>> faults;
  const std::optional<std::string> limit = effort.limitOf(bounds.timeLimit, [&] { faults = inquiry.find(); });
  result.faultsCovered = std::max(inquiry.levelsClear(), 1U) - 1;
  if (limit) throw LimitReached{*limit};
  if (faults) return faults;
  if (inquiry.sawEndless()) throw LimitReached{"some schedules never end"};
  if (inquiry.sawStopped()) throw LimitReached{"`until` stopped some schedules with work under way"};
  if (!inquiry.sawDeadLetters()) result.deadLetters = false;
  return std::nullopt;
}

/// Among failures with as many faults, a duplicate or a loss says more than a refusal, and plain kinds of
/// fault more than intricate ones.
void simplify(SearchResult& result, const SearchBounds& bounds, Effort& effort) {
  Terms terms = Terms::of(bounds, Preference::simplest);
  terms.faults = static_cast<unsigned>(result.faults.size());
  const auto findsOther = [&] {
    std::optional<std::vector<Fault>> faults = Inquiry(*result.plan, terms, effort).find();
    if (faults) result.faults = std::move(*faults);
    return faults.has_value();
  };
  const Goal goal = std::exchange(terms.goal, Goal::violation);
  if (!meets(simulate(*result.plan, {.addedFaults = result.faults}, effort.progress).summary, terms.goal) &&
      !findsOther())
    terms.goal = goal;
  const auto rankOf = [](FaultKind kind) { return std::ranges::find(kSearchableFaults, kind); };
  do {
    const FaultKind last =
        std::ranges::max(result.faults, {}, [&](const Fault& fault) { return rankOf(fault.kind); }).kind;
    std::erase_if(terms.allowed, [&](FaultKind kind) { return rankOf(kind) >= rankOf(last); });
  } while (!terms.allowed.empty() && findsOther());
}

void search(SearchResult& result, const SearchBounds& bounds, Effort& effort) {
  const Terms terms = Terms::of(bounds, Preference::simplest);
  checkSearchable(*result.plan, bounds.maxDelay);
  effort.spend();
  const Summary own = summarise(*result.plan, effort.progress);
  if (meets(own, terms.goal)) {
    result.verdict = SearchVerdict::violated;
    return;
  }
  if (own.cut != Cut::none) throw LimitReached{"the run never ends, even without an added fault"};
  if (holdsAtAnyLength(result, bounds, effort)) {
    result.faultsCovered = bounds.faults;
  } else if (auto faults = findSimplest(result, bounds, effort)) {
    result.verdict = SearchVerdict::violated;
    result.faults = std::move(*faults);
    simplify(result, bounds, effort);
    std::vector<Fault> round = result.faults;
    roundOff(*result.plan, terms, round, effort.progress);
    result.faults = std::move(round);
  }
}

/// What follows the verdict may take some times its work, so that no search goes on for long after it.
Effort effortAfter(const SearchResult& result, const SearchBounds& bounds, Progress* progress) {
  constexpr std::uint64_t kLeast = 2'000'000;
  return {0, std::min(bounds.maxSchedules - result.schedules, kLeast + 5 * result.schedules), progress};
}

}  // namespace

SharedPlan calmed(const Plan& scenario) {
  const SourceMap map(scenario.source);
  std::vector<KeyPath> gone{{"expect"}, {"lesson"}};
  std::vector<KeyPath> links{{"network"}};
  for (const std::string& node : map.children({"network", "to"})) links.push_back({"network", "to", node});
  for (const KeyPath& link : links)
    gone.insert(gone.end(), {link / "lose_request", link / "lose_response", link / "duplicate"});
  return loadScenario(withoutAll(scenario.source, gone), logsOf(scenario));
}

SearchResult explore(const Plan& scenario, const SearchBounds& bounds, Progress* progress) {
  if (!scenario.unreached.empty()) {
    const NodeId service = scenario.unreached.front();
    refuseAt(scenario.nodes[service].line, "a search would prove nothing: {}",
             describeUnreached(scenario, service));
  }
  if (scenario.pairCount == 0) refuse("a search would prove nothing: no fact is sent; add a [send.NAME]");
  SearchResult result;
  result.plan = calmed(scenario);
  Effort effort{0, bounds.maxSchedules, progress};
  const std::optional<std::string> limit =
      effort.limitOf(bounds.timeLimit, [&] { search(result, bounds, effort); });
  result.schedules = effort.spent;
  if (limit && result.verdict != SearchVerdict::violated) {
    result.verdict = SearchVerdict::cutShort;
    result.limit = *limit;
    result.margin.reset();
    result.deadLetters.reset();
  }
  return result;
}

void findMargin(SearchResult& result, const SearchBounds& bounds, Progress* progress) {
  if (result.margin || result.verdict == SearchVerdict::cutShort) return;
  Margin margin;
  if (result.verdict == SearchVerdict::violated) margin = {longestOf(result.faults), result.faults};
  Effort effort = effortAfter(result, bounds, progress);
  if (effort.limitOf(bounds.timeLimit, [&] {
        narrowMargin(margin, *result.plan, Terms::of(bounds, Preference::shortest), effort);
      })) {
    result.marginAtMost = margin;
  } else {
    result.margin = margin;
  }
}

void findDeadLetters(SearchResult& result, const SearchBounds& bounds, Progress* progress) {
  if (result.deadLetters || result.verdict != SearchVerdict::noViolationFound || !hasSubscriber(*result.plan))
    return;
  Effort effort = effortAfter(result, bounds, progress);
  Terms terms = Terms::of(bounds, Preference::first);
  terms.goal = Goal::deadLetter;
  effort.limitOf(bounds.timeLimit,
                 [&] { result.deadLetters = Inquiry(*result.plan, terms, effort).find().has_value(); });
}

std::string withFaults(const Plan& plan, std::span<const Fault> faults) {
  std::string text = plan.source;
  for (const Fault& fault : faults) text = withListEntry(text, {"fault"}, faultSource(plan, fault));
  return text;
}

}  // namespace idem
