#include "core/explain/repeat.h"

#include "core/base/text.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

/// Why a request that arrived in time was not answered by its timeout.
Repeat whySlow(const Narrator& narrator, EventId request, EventId arrival, EventId timeout) {
  const Run& run = narrator.run();
  const NodePlan& receiver = run.nodeOf(arrival);
  if (const EventId queued = outcomeOf(run, request, Kind::queued, timeout); queued != kNoEvent) {
    const Micros begun = run[std::min(outcomeOf(run, request, Kind::admitted, timeout), timeout)].time;
    if (begun - run[queued].time >= run[timeout].time - begun)
      return {say("it waited too long in the queue of {}", receiver.name), {queued, timeout}};
  }
  const EventId pause = inSameHandler(run, arrival, Kind::paused);
  const std::vector<EventId> evidence{pause < timeout ? pause : kNoEvent, timeout};
  if (isFromLog(run, request) && receiver.service.delivery.batch > 1)
    return {"the batch took longer than the poll interval", evidence};
  if (!receiver.service.calls.empty() && run[request].item != 0) {
    const EventId last = run.eventsAfter(arrival).before(timeout).last(
        [&](EventId id) { return run[id].node == run[arrival].node && arrivalOf(run, id) == arrival; });
    if (run[last].kind == Kind::called)
      return {say("{} was still waiting for {}", receiver.name, narrator.node(calleeOf(run, last))),
              {last, timeout}};
  }
  return {say("{} took longer than the timeout", receiver.name), evidence};
}

Repeat whyNoAnswerInTime(const Narrator& narrator, EventId request, EventId timeout) {
  const Run& run = narrator.run();
  const std::string& receiver = narrator.node(run[request].peer);
  if (const EventId lost = outcomeOf(run, request, Kind::requestLost, timeout); lost < timeout) {
    return {run[lost].reason == Reason::nodeDown ? say("{} was down", receiver) : "the request was lost",
            {lost, timeout}};
  }
  const EventId arrival = outcomeOf(run, request, Kind::requestArrived, timeout);
  if (arrival > timeout) return {"the request was slower than the timeout", {timeout}};
  const EventId response = outcomeOf(run, request, Kind::responseSent, timeout);
  if (const EventId crash = run.crashAfter(run[request].peer, arrival); crash < std::min(response, timeout)) {
    return {say("{} crashed before it {}", receiver,
                isFromLog(run, request) ? "had committed the offset" : "answered"),
            {crash, timeout}};
  }
  if (response > timeout) return whySlow(narrator, request, arrival, timeout);
  if (const EventId lost = outcomeOf(run, request, Kind::responseLost, timeout); lost < timeout)
    return {"the response was lost", {lost, timeout}};
  return {"the response was slower than the timeout", {timeout}};
}

Repeat whyCrashRepeated(const Narrator& narrator, EventId request, EventId crash) {
  const Run& run = narrator.run();
  const std::string& sender = narrator.node(run[request].node);
  if (run.nodeOf(request).kind != NodeKind::relay)
    return {say("{} crashed before it had finished", sender), {crash}};
  return {say("{} crashed before marking row {}", sender, run[sourceOf(run, request)].value), {crash}};
}

/// The last request with the message of `second` that got through before its own, back to `earliest`.
EventId predecessorOf(const Run& run, EventId second, EventId earliest) {
  const EventId request = requestOf(run, second);
  const EventId source = sourceOf(run, second);
  const EventId sending =
      run.eventsOf(run[second].message()).after(earliest).before(request).last([&](EventId id) {
        return holds(run[id].kind, KindRow::payload) && run[id].item != 0 &&
               run[id].node == run[request].node && run[id].peer == run[request].peer &&
               sourceOf(run, id) == source &&
               outcomeOf(run, requestOf(run, id), Kind::requestArrived, request) != kNoEvent;
      });
  return sending == kNoEvent ? earliest : requestOf(run, sending);
}

/// Two handlers made the same call.
Repeat whyCalledAgain(const Narrator& narrator, EventId firstCall, EventId secondCall) {
  Repeat repeat = whyRepeated(narrator, firstCall, secondCall);
  repeat.phrase = say("{} handled it a second time{}", narrator.node(narrator.run()[secondCall].node),
                      repeat.phrase.empty() ? "" : say(" ({})", repeat.phrase));
  repeat.evidence.insert(repeat.evidence.end(),
                         {repeat.firstSource, repeat.secondSource, requestOf(narrator.run(), secondCall)});
  repeat.firstSource = repeat.secondSource = kNoEvent;
  return repeat;
}

}  // namespace

bool isFromLog(const Run& run, EventId request) {
  return run.nodeOf(request).kind == NodeKind::broker &&
         run.plan().nodes[run[request].peer].service.delivery.prefetch == 1;
}

EventId rejectionOf(const Run& run, EventId request, MessageAddress message) {
  const EventId answer = answerTo(run, request, message);
  if (run[answer].kind == Kind::rejected || run[answer].kind == Kind::shed) return answer;
  // A handler may be stopped after its effect.
  return run[answer].kind == Kind::applied ? inSameHandler(run, answer, Kind::rejected) : kNoEvent;
}

std::string describeRejection(const Narrator& narrator, EventId rejection) {
  const Run& run = narrator.run();
  const Event& event = run[rejection];
  const std::string& node = narrator.node(event.node);
  if (event.reason == Reason::queueFull) return say("the queue of {} was full", node);
  if (event.reason == Reason::late) return say("{} dropped it as late", node);
  if (isInjected(event.reason)) return say("{} met {}", node, traitsOf(event.reason).words);
  if (event.reason == Reason::callFailed || event.reason == Reason::callFailedFinal)
    return say("the call of {} to {} failed", node, narrator.node(calleeOf(run, rejection)));
  return say("{} rejected it ({})", node, traitsOf(event.reason).words);
}

EventId firstRejectionIn(const Run& run, EventId request) {
  // Mostly the handler's end, or else its response, follows from it.
  const EventId ended = outcomeOf(run, request, Kind::ended);
  const EventId last = run[ended != kNoEvent ? ended : outcomeOf(run, request, Kind::responseSent)].cause;
  if (run[last].kind == Kind::rejected || run[last].kind == Kind::swallowed) return last;
  for (auto [message, end] = messagesOf(run, request); message < end; ++message) {
    if (const EventId rejection = rejectionOf(run, request, run[message].message());
        run[rejection].kind == Kind::rejected)
      return rejection;
  }
  return kNoEvent;
}

Repeat whyNotSettled(const Narrator& narrator, EventId request) {
  const Run& run = narrator.run();
  const Event& sent = run[request];
  EventId end = kNoEvent;
  for (const Kind kind : {Kind::timedOut, Kind::errorReceived, Kind::acknowledged, Kind::unconfirmed}) {
    end = std::min(end, run.eventsOfRequest(request).after(request).before(end).first([&](EventId id) {
      return run[id].kind == kind && run[id].node == sent.node && run[id].peer == sent.peer &&
             run[id].attempt == sent.attempt;
    }));
  }
  const EventId crash = run.crashAfter(sent.node, request);
  if (crash < end || (crash != kNoEvent && run[end].kind == Kind::acknowledged))
    return whyCrashRepeated(narrator, request, crash);
  if (end != kNoEvent && run[end].kind == Kind::timedOut) return whyNoAnswerInTime(narrator, request, end);
  if (run[end].kind != Kind::errorReceived) return {};
  if (sent.item != 0) {
    const EventId rejection = rejectionOf(run, request, sent.message());
    if (rejection > end || isInjected(run[rejection].reason))
      return {say("attempt {} met an error", sent.attempt), {end}};
    return {describeRejection(narrator, rejection), {rejection, end}};
  }
  if (run.nodeOf(request).kind != NodeKind::broker)
    return {say("a message of attempt {} failed", sent.attempt), {end}};
  const EventId rejection = firstRejectionIn(run, request);
  if (rejection == kNoEvent)
    return {say("the delivery was refused: {}", traitsOf(run[end].reason).words), {end}};
  return {say("{} failed, and the whole delivery with it", run.plan().messageName(run[rejection].message())),
          {rejection, end}};
}

Repeat whyRepeated(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const Plan& plan = run.plan();
  if (run[first].op == kNoOp || run[first].item == 0 || run[second].item == 0) return {};
  if (plan.factOf(run[first].message()) != plan.factOf(run[second].message())) {
    return {say("it was not: {} is another fact with the same key", plan.messageName(run[first].message()))};
  }
  if (requestOf(run, second) < requestOf(run, first)) std::swap(first, second);
  const EventId earlier = requestOf(run, first);
  const EventId later = requestOf(run, second);
  const EventId firstSource = sourceOf(run, first);
  const EventId secondSource = sourceOf(run, second);
  if (earlier == later && firstSource == secondSource) {
    const EventId copy =
        run[arrivalOf(run, second)].reason == Reason::copy ? arrivalOf(run, second) : arrivalOf(run, first);
    if (run[copy].reason != Reason::copy) return {"the request held it more than once"};
    return {"the network duplicated the request", {run[copy].cause}};
  }
  if (run[firstSource].node != run[secondSource].node && run[first].op == run[second].op)
    return {say("two ways lead here, from {} and from {}", narrator.node(run[firstSource].node),
                narrator.node(run[secondSource].node)),
            {earlier, later}};
  if (run[secondSource].kind == Kind::called && run[firstSource].kind == Kind::called &&
      firstSource != secondSource)
    return whyCalledAgain(narrator, firstSource, secondSource);
  if (run[secondSource].kind == Kind::replayed && firstSource != secondSource)
    return {"an operator replayed it", {secondSource}};
  if (firstSource != secondSource &&
      (run[secondSource].kind == Kind::started || run.nodeOf(secondSource).kind == NodeKind::app)) {
    return {say("{} repeats {}", plan.opName(run[second].op), plan.opName(run[first].op)), {later}};
  }
  if (firstSource != secondSource) {
    const bool row = run[secondSource].kind == Kind::committed;
    const std::string& holder = narrator.node(run[secondSource].node);
    return {row ? say("{} wrote a second outbox row", holder) : say("{} held it more than once", holder),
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
  return whyNotSettled(narrator, predecessorOf(run, second, earlier));
}

}  // namespace idem
