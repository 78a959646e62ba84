#pragma once

#include <set>
#include <vector>

#include "core/base/big_vector.h"
#include "core/record/trace.h"

namespace idem {

/// Judges each fact at each place. It alone knows facts, and learns of the run only from its events.
class Audit {
 public:
  explicit Audit(const Plan& plan) : plan_(&plan), pairs_(plan.pairCount) {}

  /// Marks the event if it is a second effect.
  void observe(Event& event) {
    constexpr auto bit = [](Kind kind) { return std::uint64_t{1} << static_cast<unsigned>(kind); };
    constexpr std::uint64_t kTelling = bit(Kind::started) | bit(Kind::failed) | bit(Kind::acknowledged) |
                                       bit(Kind::gaveUp) | bit(Kind::stored) | bit(Kind::applied) |
                                       bit(Kind::committed) | bit(Kind::deadLettered) |
                                       bit(Kind::noWorkflow) | bit(Kind::handoffFailed);
    if ((kTelling & bit(event.kind)) != 0) weigh(event);
  }

  /// Work that the end of the run found unfinished: a message on its way to a station, or a whole operation.
  void noteOutstanding(MessageAddress message, StationId station);
  void noteUnfinished(OpId op);

  /// Fills in the outcomes, and lists those other than `once` if `findings` is given.
  void conclude(Summary& summary, std::vector<Finding>* findings) const;

 private:
  /// What is known of one fact at one place.
  enum Flag : std::uint8_t {
    kExpected = 1,
    kPromised = 2,
    kExcused = 4,
    kRolledBack = 8,
    kAutomaticEffect = 16,
    kReplayEffect = 32,
    kDuplicated = 64,
    kCommitted = 128,
    kAnyEffect = kAutomaticEffect | kReplayEffect,
  };

  /// The flags of a message's fact, one for each of its places.
  struct FactPairs {
    std::size_t first;
    const std::vector<StationId>& places;

    std::size_t at(StationId place) const {
      return first + static_cast<std::size_t>(std::ranges::lower_bound(places, place) - places.begin());
    }
  };

  void weigh(Event& event);
  void takeEffect(Event& event, StationId place);
  FactPairs pairsOf(const SendPlan& send, MessageAddress message) const;
  /// Sets flags at the places from `station` on, or from each message's first station. Item 0 is every
  /// message.
  void flag(MessageAddress message, StationId station, unsigned flags);
  void excuseEverywhere(MessageAddress message);
  bool tookEffect(OpId op) const;
  static Outcome outcomeOf(std::uint8_t flags);

  const Plan* plan_;
  BigVector<std::uint8_t> pairs_;
  /// Each (pair, replay) that has had an effect.
  std::set<std::pair<std::size_t, std::int64_t>> replayEffects_;
  std::vector<OpId> failed_;
};

}  // namespace idem
