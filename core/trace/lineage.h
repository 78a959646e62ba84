#pragma once

#include <span>

#include "core/trace/run.h"

namespace idem {

// Walks between related events. All give kNoEvent where there is nothing to find, and accept it too.

template <class Wanted>
EventId firstOf(const Run& run, std::span<const EventId> events, Wanted wanted) {
  const auto found = std::ranges::find_if(events, [&](EventId id) { return wanted(run[id]); });
  return found == events.end() ? kNoEvent : *found;
}

template <class Wanted>
EventId lastOf(const Run& run, std::span<const EventId> events, Wanted wanted) {
  const auto found =
      std::find_if(events.rbegin(), events.rend(), [&](EventId id) { return wanted(run[id]); });
  return found == events.rend() ? kNoEvent : *found;
}

/// `id` or the nearest of its causes that is of this kind.
EventId nearestCause(const Run& run, EventId id, Kind kind);
/// The arrival that began the work of which `id` is part.
EventId arrivalOf(const Run& run, EventId id);
/// The sending of the request that an event at either end is about.
EventId requestOf(const Run& run, EventId id);
/// The first event after `request` that is about the same attempt, is of this kind, and is not about a copy.
EventId outcomeOf(const Run& run, EventId request, Kind kind);
/// What the receiver made of one message of a request: stored, suppressed, rejected and so on.
EventId answerTo(const Run& run, EventId request, std::uint16_t item);
/// What gave the sender of `request` its message: a start, an outbox commit, a storing or a receipt.
EventId sourceOf(const Run& run, EventId request);
/// The first event of this kind in the handler of which `id` is part.
EventId inSameHandler(const Run& run, EventId id, Kind kind);
/// How the handoff of a receipt ended, or its suppression or lack of a workflow.
EventId endOfReceipt(const Run& run, EventId receipt);

/// The request that an event is about, as a fault would name it.
std::optional<Aim> aimOf(const Run& run, EventId id);
std::optional<PayloadId> payloadOf(const Run& run, EventId id);

}  // namespace idem
