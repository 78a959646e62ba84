#include "core/trace/repeat.h"

#include "core/base/text.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

Repeat whyNoAnswerInTime(const Narrator& narrator, EventId request, EventId timeout) {
  const Run& run = narrator.run();
  const std::string& receiver = narrator.node(run[request].peer);
  if (const EventId lost = outcomeOf(run, request, Kind::requestLost); lost < timeout) {
    return {run[lost].reason == Reason::nodeDown ? say("{} was down", receiver) : say("the request was lost"),
            {lost, timeout}};
  }
  const EventId arrival = outcomeOf(run, request, Kind::requestArrived);
  if (arrival > timeout) return {say("the request was slower than the timeout"), {timeout}};
  const EventId response = outcomeOf(run, request, Kind::responseSent);
  if (const EventId crash = run.crashAfter(run[request].peer, arrival); crash < std::min(response, timeout)) {
    return {say("{} crashed before it answered", receiver), {crash, timeout}};
  }
  if (response > timeout)
    return {say("{} took longer than the timeout", receiver),
            {inSameHandler(run, arrival, Kind::paused), timeout}};
  if (const EventId lost = outcomeOf(run, request, Kind::responseLost); lost < timeout)
    return {say("the response was lost"), {lost, timeout}};
  return {say("the response was slower than the timeout"), {timeout}};
}

Repeat whyCrashRepeated(const Narrator& narrator, EventId request, EventId crash) {
  const Run& run = narrator.run();
  const std::string& sender = narrator.node(run[request].node);
  if (run.nodeOf(request).kind != NodeKind::relay)
    return {say("{} crashed before it had finished", sender), {crash}};
  return {say("{} crashed before marking row {}", sender, run[sourceOf(run, request)].value), {crash}};
}

/// The last request before `request` that had the same message and got through, back to `earliest`.
EventId predecessorOf(const Run& run, EventId request, EventId earliest) {
  const std::span<const EventId> before = run.eventsBefore(request);
  for (auto id = before.rbegin(); id != before.rend() && *id > earliest; ++id) {
    const Event& other = run[*id];
    if (other.kind == Kind::requestArrived && other.node == run[request].peer &&
        other.peer == run[request].node) {
      const EventId sent = requestOf(run, *id);
      if (sent > earliest && sourceOf(run, sent) == sourceOf(run, request)) return sent;
    }
  }
  return earliest;
}

}  // namespace

Repeat whyNotSettled(const Narrator& narrator, EventId request) {
  const Run& run = narrator.run();
  const Event& sent = run[request];
  const EventId end = firstOf(run, run.eventsAfter(request), [&](const Event& event) {
    return event.node == sent.node && event.peer == sent.peer && event.attempt == sent.attempt &&
           (event.kind == Kind::timedOut || event.kind == Kind::errorReceived ||
            event.kind == Kind::acknowledged);
  });
  const EventId crash = run.crashAfter(sent.node, request);
  if (crash < end || (crash != kNoEvent && run[end].kind == Kind::acknowledged))
    return whyCrashRepeated(narrator, request, crash);
  if (end != kNoEvent && run[end].kind == Kind::timedOut) return whyNoAnswerInTime(narrator, request, end);
  if (run[end].kind != Kind::errorReceived) return {};
  if (sent.item != 0) return {say("attempt {} met an error", sent.attempt), {end}};
  return {say("a message of attempt {} failed", sent.attempt),
          {outcomeOf(run, request, Kind::rejected), end}};
}

Repeat whyRepeated(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const Plan& plan = run.plan();
  if (run[first].op == kNoOp || run[first].item == 0 || run[second].item == 0) return {};
  if (plan.factOf(run[first].message()) != plan.factOf(run[second].message())) {
    return {say("it was not: {} is another fact with the same key", plan.messageName(run[first].message()))};
  }
  const auto [earlier, later] = std::minmax({requestOf(run, first), requestOf(run, second)});
  if (earlier == later) {
    const EventId copy =
        run[arrivalOf(run, second)].reason == Reason::copy ? arrivalOf(run, second) : arrivalOf(run, first);
    if (run[copy].reason != Reason::copy) return {say("the request held it twice")};
    return {say("the network duplicated the request"), {run[copy].cause}};
  }
  const EventId firstSource = sourceOf(run, earlier);
  const EventId secondSource = sourceOf(run, later);
  if (run[secondSource].kind == Kind::replayed && firstSource != secondSource)
    return {say("an operator replayed it"), {secondSource}};
  if (firstSource != secondSource &&
      (run[secondSource].kind == Kind::started || run.nodeOf(secondSource).kind == NodeKind::app)) {
    return {say("{} repeats {}", plan.opName(run[later].op), plan.opName(run[earlier].op)), {later}};
  }
  if (firstSource != secondSource) {
    const bool row = run[secondSource].kind == Kind::committed;
    const std::string& holder = narrator.node(run[secondSource].node);
    return {row ? say("{} wrote a second outbox row", holder) : say("{} held it twice", holder),
            {},
            firstSource,
            secondSource};
  }
  if (run[earlier].node != run[later].node) {
    const EventId read = nearestCause(run, later, Kind::rowRead);
    if (run.crashAfter(run[earlier].node, earlier) > read && outcomeOf(run, earlier, Kind::gaveUp) > read) {
      return {say("two relays read row {}", run[read].value),
              {nearestCause(run, earlier, Kind::rowRead), read}};
    }
  }
  return whyNotSettled(narrator, predecessorOf(run, later, earlier));
}

}  // namespace idem
