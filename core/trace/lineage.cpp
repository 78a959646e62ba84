#include "core/trace/lineage.h"

namespace idem {
namespace {

bool sameAttempt(const Event& request, const Event& other) {
  const bool atSender = other.node == request.node && other.peer == request.peer;
  return other.attempt == request.attempt &&
         (atSender || (other.node == request.peer && other.peer == request.node));
}

bool isAboutCopy(const Run& run, EventId id) {
  if (run[id].kind == Kind::requestLost) return run[run[id].cause].kind == Kind::requestCopied;
  const bool atReceiver = run[id].node != run[requestOf(run, id)].node;
  return atReceiver && run[arrivalOf(run, id)].reason == Reason::copy;
}

}  // namespace

EventId nearestCause(const Run& run, EventId id, Kind kind) {
  while (id != kNoEvent && run[id].kind != kind) id = run[id].cause;
  return id;
}

EventId arrivalOf(const Run& run, EventId id) {
  const NodeId node = run[id].node;
  while (id != kNoEvent && run[id].kind != Kind::requestArrived) {
    id = run[id].node == node && run[id].kind != Kind::requestSent ? run[id].cause : kNoEvent;
  }
  return id;
}

EventId requestOf(const Run& run, EventId id) {
  const OpId op = run[id].op;
  while (id != kNoEvent && run[id].kind != Kind::requestSent)
    id = run[id].op == op && run[id].attempt != 0 ? run[id].cause : kNoEvent;
  return id;
}

EventId outcomeOf(const Run& run, EventId request, Kind kind) {
  for (const EventId id : run.eventsAfter(request)) {
    if (run[id].kind == kind && sameAttempt(run[request], run[id]) && !isAboutCopy(run, id)) return id;
  }
  return kNoEvent;
}

EventId answerTo(const Run& run, EventId request, std::uint16_t item) {
  for (const EventId id : run.eventsAfter(request)) {
    const Event& event = run[id];
    if ((event.item != item && event.item != 0) || !sameAttempt(run[request], event)) continue;
    const bool answers = event.kind == Kind::stored || event.kind == Kind::suppressed ||
                         event.kind == Kind::rejected || event.kind == Kind::applied ||
                         event.kind == Kind::requestLost || event.kind == Kind::transactionAborted;
    if (answers && !isAboutCopy(run, id)) return id;
  }
  return kNoEvent;
}

EventId sourceOf(const Run& run, EventId request) {
  const Event& sent = run[request];
  switch (run.nodeOf(request).kind) {
    case NodeKind::relay: return run[nearestCause(run, request, Kind::rowRead)].cause;
    case NodeKind::broker:
    case NodeKind::gateway:
      return lastOf(run, run.eventsBefore(request), [&](const Event& event) {
        return event.gid == sent.gid &&
               (event.kind == Kind::stored || event.kind == Kind::received || event.kind == Kind::replayed);
      });
    default:
      return firstOf(run, run.eventsOf(sent.op),
                     [](const Event& event) { return event.kind == Kind::started; });
  }
}

EventId inSameHandler(const Run& run, EventId id, Kind kind) {
  const EventId arrival = arrivalOf(run, id);
  for (const EventId other : run.eventsAfter(arrival)) {
    if (run[other].kind == kind && run[other].attempt == run[arrival].attempt &&
        arrivalOf(run, other) == arrival)
      return other;
  }
  return kNoEvent;
}

EventId endOfReceipt(const Run& run, EventId receipt) {
  return firstOf(run, run.eventsAfter(receipt), [&](const Event& event) {
    const bool ends = event.kind == Kind::suppressed || event.kind == Kind::noWorkflow ||
                      event.kind == Kind::handedOff || event.kind == Kind::handoffFailed;
    return ends && event.gid == run[receipt].gid && event.node == run[receipt].node;
  });
}

std::optional<Aim> aimOf(const Run& run, EventId id) {
  const EventId request = requestOf(run, id);
  if (request == kNoEvent) return std::nullopt;
  return Aim{run[request].op, run[request].peer, run[request].attempt};
}

std::optional<PayloadId> payloadOf(const Run& run, EventId id) {
  const Event& event = run[id];
  if (event.item == 0 || event.op == kNoOp) return std::nullopt;
  EventId sent = requestOf(run, id);
  if (sent == kNoEvent) {
    sent =
        firstOf(run, run.eventsAfter(id), [](const Event& later) { return later.kind == Kind::requestSent; });
  }
  if (sent != kNoEvent && run[sent].item == 0) {
    // A request's messages follow it in order, though some may be left out.
    const EventId end = std::min(run.size(), sent + event.item + 1);
    const EventId request = sent;
    sent = firstWhere(request + 1, end, [&](EventId each) {
      return run[each].kind != Kind::messageSent || run[each].cause != request ||
             run[each].item >= event.item;
    });
    if (run[sent].kind != Kind::messageSent) return std::nullopt;
  }
  return sent == kNoEvent ? std::nullopt : std::optional(static_cast<PayloadId>(run[sent].value));
}

}  // namespace idem
