#include "core/base/text.h"
#include "core/explain/explain.h"
#include "core/explain/repeat.h"
#include "core/trace/anchor.h"
#include "core/trace/lineage.h"

namespace idem {

namespace {

Diagnosis keyChanged(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const EventId request = requestOf(run, second);
  const NodePlan& sender = run.nodeOf(request);
  const std::string keys = say("{}, then {}", shortened(narrator.key(run[first].key), 60),
                               shortened(narrator.key(run[second].key), 60));
  if (run[requestOf(run, first)].node != run[request].node && sender.kind != NodeKind::relay)
    return {Cause::keyChanged, say("It came by two ways, each with a key of its own: {}.", keys)};
  if (sender.kind == NodeKind::relay)
    return {Cause::keyChanged, say("Each outbox row has a key of its own: {}.", keys)};
  if (sender.kind == NodeKind::service && sourceOf(run, first) != sourceOf(run, second))
    return {Cause::keyPerHandler,
            say("Each handler of {} made a key of its own for the call: {}.", sender.name, keys)};
  if (run[first].op != run[second].op)
    return {Cause::keyChanged, say("The repeat came with another key: {}.", keys)};
  const EventId crash = run.crashAfter(run[request].node, requestOf(run, first));
  const MessagePlan& message = run.plan().sendOf(run[second].op).message(run[second].item);
  const bool changesEachTry = message.key.dependsOn(kOnTry) ||
                              (message.key.dependsOn(kOnPayload) && message.payload.json.dependsOn(kOnTry));
  if (crash < request && !changesEachTry && sender.kind != NodeKind::service)
    return {
        Cause::keyChanged, say("The key lived only in memory, and changed in the crash: {}.", keys), {crash}};
  return {Cause::keyChanged, say("The key changed between tries: {}.", keys)};
}

Diagnosis windowClosed(Micros window, Micros age) {
  return {Cause::windowClosed,
          age == window ? say("The window of {} closed at that very instant.", durationLabel(window))
                        : say("The window of {} had closed {} earlier.", durationLabel(window),
                              durationLabel(age - window))};
}

/// Whether two requests were tries of one call, with no restart between them.
bool ofOneCall(const Run& run, EventId first, EventId second) {
  const auto beginningOf = [&](EventId id) {
    EventId request = requestOf(run, id);
    for (EventId cause = request; cause != kNoEvent;) {
      request = cause;
      cause = leadsToRetry(run[run[request].cause].kind) ? requestOf(run, run[request].cause) : kNoEvent;
    }
    return request;
  };
  return beginningOf(first) == beginningOf(second);
}

/// At a broker or a gateway.
Diagnosis diagnoseKeys(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const NodePlan& node = run.nodeOf(second);
  if (node.broker.dedupe == Dedupe::none)
    return {Cause::noDedupe, say("{} does not deduplicate, so it stores whatever reaches it.", node.name)};
  if (node.broker.dedupe == Dedupe::producer) {
    if (!ofOneCall(run, first, second))
      return {Cause::newProducer,
              say("An idempotent producer covers only the retries of one call, so {} took this one for new.",
                  node.name)};
  } else if (run[first].key == kNoText || run[second].key == kNoText) {
    return {Cause::noKey,
            node.kind == NodeKind::gateway
                ? say("There was no event ID, so {} could not tell a repeat from a new event.", node.name)
                : say("There was no key, so {} could not tell a repeat from a new message.", node.name)};
  } else if (run[first].key != run[second].key) {
    return keyChanged(narrator, first, second);
  }
  if (run[first].station != run[second].station && !node.broker.oneKeySpace)
    return {Cause::keyChanged, "A key holds only within its channel, and the repeat came by another."};
  const Micros window = run.plan().stations[run[first].station].window;
  if (const Micros age = run[second].time - run[first].time; age >= window) return windowClosed(window, age);
  return {Cause::keysForgotten,
          say("{} kept its keys in memory, and forgot them in the crash.", node.name),
          {run.crashAfter(run[first].node, first)}};
}

Diagnosis diagnoseRace(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const auto both = [&](Kind kind) {
    return std::minmax({inSameHandler(run, first, kind), inSameHandler(run, second, kind)});
  };
  const auto [firstCheck, secondCheck] = both(Kind::checked);
  const auto [firstLease, secondLease] = both(Kind::leased);
  const Micros ttl = run.nodeOf(second).service.leaseTtl;
  const bool ranOut = secondLease != kNoEvent && run[secondLease].time - run[firstLease].time >= ttl &&
                      inSameHandler(run, firstLease, Kind::leaseFreed) == kNoEvent;
  if (!ranOut) {
    return {Cause::race,
            secondCheck < first ? "Both handlers checked before either wrote."
                                : "The second handler checked before the first had recorded its work.",
            {firstCheck, secondCheck}};
  }
  const EventId pause = inSameHandler(run, firstLease, Kind::paused);
  return {Cause::leaseExpired,
          say("The lease of {} ran out {}, so two handlers held it.", durationLabel(ttl),
              pause < secondLease ? "during the pause" : "before its holder had finished"),
          {firstLease, pause, secondLease}};
}

Diagnosis diagnoseIdentities(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const Plan& plan = run.plan();
  const NodePlan& node = run.nodeOf(second);
  if (run[second].key == kNoText && run[second].gid == 0 && node.service.identity == Identity::key &&
      plan.nodes[run[second].peer].kind == NodeKind::service)
    return {Cause::noIdentity, say("The call of {} has no key, so the guard of {} had nothing to recognise.",
                                   narrator.node(run[second].peer), node.name)};
  if (run[first].key == kNoText || run[second].key == kNoText)
    return {Cause::noIdentity,
            say("The request had no identity, so the guard of {} had nothing to recognise.", node.name)};
  if (run[first].key != run[second].key) {
    if (run[second].gid == 0) return keyChanged(narrator, first, second);
    return {Cause::identityChanged,
            say("{} saw two identities, {} and {}, for one fact.", node.name,
                shortened(narrator.key(run[first].key), 60), shortened(narrator.key(run[second].key), 60))};
  }
  if (node.service.guard == Guard::sourceSeq && plan.counterOwnerOf(run[first].op, run[first].peer) !=
                                                    plan.counterOwnerOf(run[second].op, run[second].peer))
    return {Cause::identityChanged,
            "The fact came from two senders, and each sender has identities of its own."};
  const EventId record = inSameHandler(run, first, Kind::recorded);
  const EventId check = inSameHandler(run, second, Kind::checked);
  if (record < check && run[check].time - run[record].time >= node.window)
    return windowClosed(node.window, run[check].time - run[record].time);
  if (const EventId stop = inSameHandler(run, first, Kind::rejected); record == kNoEvent && stop < check)
    return {Cause::notRecorded,
            say("The handler stopped after the effect and before it recorded the request: {}.",
                describeRejection(narrator, stop)),
            {stop}};
  if (const EventId crash = run.crashAfter(run[first].node, first); record == kNoEvent && crash < check)
    return {Cause::notRecorded,
            say("{} crashed after the effect and before it recorded the request.", node.name),
            {crash}};
  return diagnoseRace(narrator, first, second);
}

/// Whether the handler could stop a repeat at all: it checks before it applies, and something feeds the
/// check.
bool isGuarded(const ServicePlan& service) {
  return service.firstStepWith(Part::check) <= service.firstStepWith(Part::apply) &&
         service.has(Part::record);
}

Diagnosis diagnoseService(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const NodePlan& node = run.nodeOf(second);
  const ServicePlan& service = node.service;
  if (arrivalOf(run, first) == arrivalOf(run, second) && run[first].step != run[second].step)
    return {Cause::noGuard, "The handler has more than one apply step."};
  if (service.ledger == Ledger::balance)
    return {Cause::balanceOnly, "The guard checks the balance, not whether it has seen the request."};
  if (!isGuarded(service) && service.effect == Effect::set)
    return {Cause::staleOverwrite,
            "Another fact changed the row in between, and the late repeat undid that change."};
  if (!isGuarded(service))
    return {Cause::noGuard, say("{} has no guard, so it applies whatever reaches it.", node.name)};
  if (service.ledger == Ledger::identities) return diagnoseIdentities(narrator, first, second);
  if (service.ledger == Ledger::tokens) return diagnoseRace(narrator, first, second);
  if (service.reread && run[first].key == run[second].key) {
    return {Cause::versionReread,
            "The retry read the version again, so it looked like a new write.",
            {lastOf(run, run.eventsBefore(second), ofKind(Kind::fetchServed))}};
  }
  return {Cause::otherRow, "The repeat named another row or state, so the guard saw a new change."};
}

}  // namespace

Diagnosis diagnoseDuplicate(const Narrator& narrator, EventId first, EventId second) {
  return narrator.run().nodeOf(second).kind == NodeKind::service ? diagnoseService(narrator, first, second)
                                                                 : diagnoseKeys(narrator, first, second);
}

}  // namespace idem
