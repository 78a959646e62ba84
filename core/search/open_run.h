#pragma once

#include <array>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "core/engine/world.h"
#include "core/kernel/adversary.h"
#include "core/search/choices.h"
#include "core/search/path.h"
#include "core/search/terms.h"
#include "core/search/zone.h"

namespace idem {

/// Offsets must leave room for sums of many such times.
inline constexpr Micros kLongestSearchedTime = 36'500 * kDay;

/// A world whose faults have no lengths yet, only the bounds that its course has put on them.
struct Branch {
  World world;
  Zone zone = {};
  Micros now = 0;
  /// The clocks of the faults that have not ended, and of those of them that are long. In the coarse grain a
  /// fault is long once a long wait or a lap of a loop has passed in it. Time outside long faults is quiet.
  std::uint64_t faultClocks = 0;
  std::uint64_t longClocks = 0;
  unsigned faults = 0;
  unsigned longFaults = 0;
  /// Lower is easier to follow: plain kinds, early requests.
  std::uint64_t intricacy = 0;
  std::uint64_t tasks = 0;
  /// What {now} read last, and until when it reads the same.
  Micros wallClock = 0;
  Micros wallClockMoves = 0;
};

/// What tells a branch from others. It has no future that one with the same hash and wider bounds lacks.
struct State {
  Fingerprint::Hash hash;
  std::vector<Micros> bounds;
  bool longFaultLasts = false;
};

/// Takes branches on through the one model, and answers its questions with each choice that the zone allows.
class OpenRun final : public Adversary {
 public:
  /// A stretch of a run between two states.
  struct Leg {
    bool ended = false;
    bool hadLongFault = false;
    /// The most quiet time that passed in it.
    Micros quiet = 0;
  };

  OpenRun(const Plan& plan, const Terms& terms);
  OpenRun(const OpenRun&) = delete;
  OpenRun& operator=(const OpenRun&) = delete;

  Branch start() { return {World(*plan_, {.adversary = this})}; }
  /// Follows `choices`, and adds faults up to `level`. `path` takes what the leg asks of their lengths.
  Leg advance(Branch& branch, unsigned level, Choices& choices, Path* path = nullptr);
  /// For the branch that was advanced last. Valid until the next call.
  const State& state();

  /// The most quiet time in a run for which the coarse grain has held all runs so far.
  Micros quietAllowed() const { return quietAllowed_; }
  /// The longest that any fault can wait for its length to begin.
  Micros longestLead() const { return longestLead_; }

 private:
  std::optional<Micros> strike(const Fault& site, Micros from) override;
  std::optional<Micros> strikeUnseen(NodeId node) override;
  bool notAfter(Micros time, Micros other) override;
  bool isPast(Micros time) const override;
  Micros expiryAfter(Micros length) override;
  Micros tickAfter(Micros last, Micros period) override;
  Micros afterDraw(const Aim& aim, Micros from, const Draw& wait) override;
  std::uint32_t countLap(std::uint32_t count, const Lap& lap) override;
  void noteLap() override;
  Micros wallClock() override;

  bool repeatsLastSite(const Fault& site);
  bool mayAdd(FaultKind kind) const { return branch_->faults < level_ && rankOf_[indexOf(kind)]; }
  Micros addFault(const Fault& site, Micros from);
  /// One of Terms::slicedBrokers that is to crash before the next task, or kNoNode.
  NodeId chooseUnseenCrash();
  bool isCoarse() const { return terms_.grain == Grain::coarse; }
  void limit(Micros first, Micros second, Micros bound);
  Micros addClock(Micros from, Micros least, Micros greatest);
  Micros addTick(Micros least, Micros period);
  /// How many faults it takes to outlast `length`.
  Micros faultsToOutlast(Micros length) const;
  Micros faultsStillNeededFor(Micros roughExpiry) const;

  /// Brings the branch to the moment of what comes next.
  void passTimeTo(Micros time, Leg& leg);
  void findCandidates(std::span<const Agenda::Entry> waiting);
  /// The most by which `entry` may be later than `other` and still go first.
  Micros leeway(const Agenda::Entry& entry, const Agenda::Entry& other) const {
    return isCoarse() || entry.turn < other.turn ? 0 : -1;
  }
  bool endsFault(Micros time) const {
    return offsetOf(time) == 0 && (branch_->faultClocks >> clockOf(time) & 1U) != 0;
  }

  void describeTime(Micros time);
  void describeTick(const Fingerprint::Time& tick);
  void describeTurns(std::span<const Agenda::Entry> waiting);

  const Plan* plan_;
  Terms terms_;
  Relevance relevance_;
  /// For each kind of fault, its place among the simplest, or none if it is not allowed.
  std::array<std::optional<unsigned>, kCountOf<FaultKind>> rankOf_;
  Micros quietAllowed_ = kNever;
  Micros longestLead_;

  Branch* branch_ = nullptr;
  Choices* choices_ = nullptr;
  Path* path_ = nullptr;
  unsigned level_ = 0;
  /// For crashes and for pauses: the last point of a step in this task, with the number of events by then.
  std::array<std::tuple<Aim, std::uint16_t, EventId>, 2> lastStepSite_;

  /// Places on the agenda: the first task of each clock, and those of them that can be next.
  std::vector<std::size_t> firsts_;
  std::vector<std::size_t> candidates_;
  Fingerprint print_{relevance_};
  /// The first time of each clock in the fingerprint.
  std::vector<Micros> anchors_;
  State state_;
};

}  // namespace idem
