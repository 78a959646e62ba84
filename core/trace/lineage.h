#pragma once

#include "core/trace/run.h"

namespace idem {

// Walks between related events. All give kNoEvent where there is nothing to find, and accept it too.

template <class Wanted>
EventId firstOf(const Run& run, Events events, Wanted wanted) {
  return events.first([&](EventId id) { return wanted(run[id]); });
}

template <class Wanted>
EventId lastOf(const Run& run, Events events, Wanted wanted) {
  return events.last([&](EventId id) { return wanted(run[id]); });
}

inline auto ofKind(Kind kind) {
  return [kind](const Event& event) { return event.kind == kind; };
}

/// Whether a request with a cause of this kind is a retry.
inline bool leadsToRetry(Kind cause) {
  return cause == Kind::backoff || cause == Kind::timedOut || cause == Kind::errorReceived;
}

/// `id` or the nearest of its causes that is of this kind.
EventId nearestCause(const Run& run, EventId id, Kind kind);
/// The arrival that began the work of which `id` is part.
EventId arrivalOf(const Run& run, EventId id);
/// The sending of the request that an event at either end is about.
EventId requestOf(const Run& run, EventId id);
/// The `messageSent` events of a request with several messages, from the first until before the second.
std::pair<EventId, EventId> messagesOf(const Run& run, EventId request);
/// Whether an event is about the operation, or about a delivery that holds it.
bool concerns(const Run& run, EventId id, OpId op);
/// The first event of this kind about `request`, not about a copy, and before `limit`.
EventId outcomeOf(const Run& run, EventId request, Kind kind, EventId limit = kNoEvent);
/// What the receiver made of one message of a request: stored, suppressed, rejected and so on.
EventId answerTo(const Run& run, EventId request, MessageAddress message);
/// What gave the sender of a request the message that `id` is about: a start, an outbox commit, a storing, a
/// receipt or a handler's call.
EventId sourceOf(const Run& run, EventId id);
/// The first event of this kind in the handler of which `id` is part, about its message or the whole request.
EventId inSameHandler(const Run& run, EventId id, Kind kind);
/// How the handoff of a receipt ended, or its suppression or lack of a workflow.
EventId endOfReceipt(const Run& run, EventId receipt);
/// The station that a request or one of its messages is sent to.
StationId destinationOf(const Run& run, EventId sending);
/// The node that a handler calls in the step of an event, or kNoNode.
NodeId calleeOf(const Run& run, EventId id);
/// Which try of its call an event is about, or 0. Unlike the attempt, it does not count other messages.
std::uint32_t tryOf(const Run& run, EventId id);
/// The request that an event is about, as a fault would name it.
std::optional<Aim> aimOf(const Run& run, EventId id);
std::optional<PayloadId> payloadOf(const Run& run, EventId id);

}  // namespace idem
