#pragma once

#include <optional>

#include "core/base/time.h"
#include "core/kernel/dice.h"
#include "core/plan/fault.h"

namespace idem {

/// One round of a loop that ends after `limit` of them.
struct Lap {
  std::uint32_t limit = 0;
  /// How many can be under way at once, and the least that a full one takes.
  std::uint32_t sideBySide = 1;
  Micros shortest = 0;
  bool isFull = false;
};

/// Decides what a searched run leaves open: where faults strike, and how long they last.
///
/// Under an adversary a time is not a plain number, since it may hang on a length that is not settled yet. A
/// duration can be added to it, and everything else must be asked here. Each answer narrows the lengths.
class Adversary {
 public:
  virtual ~Adversary() = default;

  /// When a fault that it adds at this site ends, if it adds one. Its length counts from `from`.
  virtual std::optional<Micros> strike(const Fault& site, Micros from) = 0;
  /// The same for a crash of a node that is about to send, in a delivery that the search has left out.
  virtual std::optional<Micros> strikeUnseen(NodeId node) = 0;
  virtual bool notAfter(Micros time, Micros other) = 0;
  /// Whether the time has come whatever the lengths are. This settles nothing.
  virtual bool isPast(Micros time) const = 0;
  /// When something that is kept for `length` from now goes. Such a time is only compared with the present.
  virtual Micros expiryAfter(Micros length) = 0;
  /// The first multiple of `period` from now on that comes after the multiple `last`.
  virtual Micros tickAfter(Micros last, Micros period) = 0;
  /// The end of a wait from `from` that was drawn for a request.
  virtual Micros afterDraw(const Aim& aim, Micros from, const Draw& wait) = 0;
  /// The count after one more lap, of which only whether it has reached the limit has a meaning.
  virtual std::uint32_t countLap(std::uint32_t count, const Lap& lap) = 0;
  /// A loop that may go on for as long as a fault does has come round.
  virtual void noteLap() = 0;
  /// What {now} reads. Only whether two readings agree has a meaning.
  virtual Micros wallClock() = 0;
};

}  // namespace idem
