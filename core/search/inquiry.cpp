#include "core/search/inquiry.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/engine/simulate.h"
#include "core/search/relevance.h"
#include "core/search/walk.h"

namespace idem {

void checkSearchable(const Plan& plan, Micros maxDelay) {
  if (plan.messageCount > limit::kSearchedMessages)
    throw LimitReached{say("a search takes at most {} messages", grouped(limit::kSearchedMessages))};
  if (std::max(longestTimeIn(plan), maxDelay == kNever ? 0 : maxDelay) > kLongestSearchedTime)
    throw LimitReached{"a search takes times of at most 100 years"};
}

std::optional<Micros> Inquiry::walkCoarsely(bool wary) {
  // A further fault multiplies the schedules by about a hundred. Far more is the sign of a walk without end.
  constexpr std::uint64_t kMostGrowth = 500;
  constexpr std::uint64_t kLeastAllowed = 50'000;
  Walk walk(plan_, terms_, effort_);
  const std::uint64_t most = effort_.most;
  const std::uint64_t start = effort_.spent;
  for (unsigned level = 0; level <= terms_.faults; ++level) {
    if (wary)
      effort_.most = std::min(most, effort_.spent + kLeastAllowed + kMostGrowth * (effort_.spent - start));
    const Walk::Findings& found = walk.nextLevel();
    effort_.most = most;
    if (found.suspect || found.endless) break;
    if (const std::optional<Micros> quiet = walk.unforeseenQuiet()) return quiet;
    levelsClear_ = std::max(levelsClear_, level + 1);
    stopped_ = found.stopped;
    deadLetters_ = found.deadLetters;
  }
  return std::nullopt;
}

bool Inquiry::provesWhole(bool wary) {
  terms_.grain = Grain::coarse;
  while (const std::optional<Micros> quiet = walkCoarsely(wary)) terms_.quiet = 2 * *quiet;
  return levelsClear_ > terms_.faults;
}

bool Inquiry::provesEachSlice(const std::vector<Slice>& slices, bool wary) {
  // All slices with one fault before any with two, since each further fault costs far more than all before.
  for (; levelsClear_ <= terms_.faults; ++levelsClear_) {
    for (const Slice& slice : slices) {
      Terms terms = terms_;
      terms.faults = levelsClear_;
      terms.slicedBrokers = slice.brokers;
      Inquiry part(slice.plan, terms, effort_);
      if (!part.provesWhole(wary)) {
        suspect_ = slice.plan;
        return false;
      }
      stopped_ = stopped_ || part.stopped_;
      deadLetters_ = deadLetters_ || part.deadLetters_;
    }
  }
  return true;
}

bool Inquiry::provesNone(bool wary) {
  const std::vector<Slice> slices = slicesOf(plan_);
  return slices.empty() ? provesWhole(wary) : provesEachSlice(slices, wary);
}

std::optional<std::vector<Fault>> Inquiry::findInSlice(const Plan& slice) {
  Terms terms = terms_;
  if (terms.preference != Preference::shortest) terms.faults = levelsClear_;
  auto faults = Inquiry(slice, terms, effort_).find();
  const bool breaksWhole =
      faults && meets(simulate(plan_, {.addedFaults = *faults}, effort_.progress).summary, terms_.goal);
  return breaksWhole ? faults : std::nullopt;
}

std::optional<std::vector<Fault>> Inquiry::find() {
  if (provesNone()) return std::nullopt;
  if (suspect_) {
    if (auto faults = findInSlice(*suspect_)) return faults;
    if (provesWhole(false)) return std::nullopt;
  }
  // A long outage has retry after retry in it, so the runs that are over sooner are all tried first.
  constexpr std::uint64_t kTasksPerHop = 40;
  constexpr std::uint64_t kDeepening = 8;
  if (terms_.maxDelay > kMinute)
    terms_.depth = kTasksPerHop * (plan_.hopCount + plan_.messageCount + terms_.faults);
  terms_.grain = Grain::fine;
  const bool wantsFewest = terms_.preference != Preference::shortest;
  while (true) {
    Walk walk(plan_, terms_, effort_);
    Walk::Findings found;
    for (unsigned level = 0; level <= terms_.faults && (level <= levelsClear_ || !wantsFewest); ++level) {
      found = walk.nextLevel();
      if (found.witness) return found.witness;
      if (!found.putOff && !found.suspect) levelsClear_ = std::max(levelsClear_, level + 1);
    }
    endless_ = found.endless;
    stopped_ = found.stopped;
    deadLetters_ = found.deadLetters;
    if (levelsClear_ > terms_.faults) return std::nullopt;
    if (found.putOff) {
      terms_.depth *= kDeepening;
    } else if (std::exchange(terms_.grain, Grain::exact) == Grain::exact) {
      throw LimitReached{"a failure seemed possible, and no plain run was found to confirm it"};
    }
  }
}

}  // namespace idem
