#pragma once

#include <absl/cleanup/cleanup.h>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/record/summary.h"
#include "core/scenario/bounds.h"

namespace idem {

/// What a search looks for.
enum class Goal : std::uint8_t { violation, undelivered, deadLetter };

inline bool meets(const Summary& summary, Goal goal) {
  if (goal == Goal::deadLetter) return summary.tally.total(Kind::deadLettered) > 0;
  return summary.violations() > 0 || (goal == Goal::undelivered && summary.cut == Cut::none &&
                                      !summary.stoppedEarly() && summary.count(Judgement::open) > 0);
}

/// How closely a walk follows real runs. Each grain holds all of them, so what it does not find is not there.
enum class Grain : std::uint8_t {

  /// Long expiries go by the number of long faults that a key has lived through, and ties, late draws and
  /// long counts
  /// may fall either way. Few states, and no counterexample.
  coarse,
  /// Real runs, except that after a fault a relay may poll at any phase. A plain run confirms what it finds.
  fine,
  exact,
};

/// Which of the failures with as many faults is wanted.
enum class Preference : std::uint8_t { first, simplest, shortest };

/// One question to the search.
struct Terms {
  unsigned faults = 0;
  std::vector<FaultKind> allowed = {};
  /// kNever for any length.
  Micros maxDelay = 0;
  Goal goal = Goal::violation;
  Preference preference = Preference::first;
  Grain grain = Grain::coarse;
  /// For the coarse grain: the most time that is taken to pass in a run while no long fault lasts.
  Micros quiet = 0;
  /// Runs of more tasks are put off.
  std::uint64_t depth = UINT64_MAX;
  /// For the coarse grain on a slice: the brokers that may crash at any moment, as the ones left out make
  /// them.
  std::vector<NodeId> slicedBrokers = {};

  static Terms of(const SearchBounds& bounds, Preference preference) {
    return {bounds.faults, bounds.allowed, bounds.maxDelay,
            bounds.requireDelivered ? Goal::undelivered : Goal::violation, preference};
  }
};

struct LimitReached {
  std::string what;
};

/// The work of a search, counted in schedules so that it is the same on every machine.
struct Effort {
  std::uint64_t spent = 0;
  std::uint64_t most = 0;
  /// One that stops the work, and one that shows how far it is.
  Progress* progress = nullptr;
  Progress* shown = progress;

  /// Throws LimitReached, OutOfTime or Cancelled.
  void spend(std::uint64_t schedules = 1) {
    constexpr std::uint64_t kBetweenChecks = 64;
    if (spent + schedules > most)
      throw LimitReached{
          say("the limit of {} schedules was reached", grouped(static_cast<std::int64_t>(most)))};
    if ((spent % kBetweenChecks == 0 || schedules > 1) && progress) progress->check();
    spent += schedules;
  }

  /// Returns the limit that stopped `work`, or nothing if it came to its end.
  template <class Work>
  std::optional<std::string> limitOf(Micros timeLimit, Work work) {
    Progress limited(progress, timeLimit);
    Progress* const whole = std::exchange(progress, &limited);
    const absl::Cleanup restore = [&] { progress = whole; };
    try {
      work();
      return std::nullopt;
    } catch (const LimitReached& reached) {
      return reached.what;
    } catch (const OutOfTime&) {
      return "the time limit was reached";
    }
  }
};

}  // namespace idem
