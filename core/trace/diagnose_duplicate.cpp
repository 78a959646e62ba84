#include "core/base/text.h"
#include "core/trace/anchor.h"
#include "core/trace/explain.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

std::string stableKeyAdvice() {
  return say(
      "Give each fact a key that stays the same through retries and crashes, such as its business ID.");
}

Diagnosis keyChanged(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const EventId request = requestOf(run, second);
  const std::string keys = say("{}, then {}", shortened(narrator.key(run[first].key), 60),
                               shortened(narrator.key(run[second].key), 60));
  if (run.nodeOf(request).kind == NodeKind::relay) {
    return {Cause::keyChanged, say("Each outbox row has a key of its own: {}.", keys),
            say("Build the row's key from the business ID, as in {{payload.id}}, or stop the second row from "
                "being written.")};
  }
  if (run[first].op != run[second].op)
    return {Cause::keyChanged, say("The repeat came with another key: {}.", keys), stableKeyAdvice()};
  const EventId crash = run.crashAfter(run[request].node, requestOf(run, first));
  const MessagePlan& message = run.plan().sendOf(run[second].op).message(run[second].item);
  const auto changesEachTry = [](const Template& text) {
    return text.uses(Placeholder::uuidPerTry) || text.uses(Placeholder::now);
  };
  if (crash < request && !changesEachTry(message.key) &&
      (message.key.mostVariable < Placeholder::hash || !changesEachTry(message.payload.json))) {
    return {Cause::keyChanged,
            say("The key lived only in memory, and changed in the crash: {}.", keys),
            say("Store the key with the work before the first try ({{uuid-stored}}), or build it from a "
                "business ID."),
            {crash}};
  }
  return {Cause::keyChanged, say("The key changed between tries: {}.", keys),
          say("Make the key once, outside the retry loop, from things that do not change.")};
}

Diagnosis windowClosed(Micros window, Micros age) {
  return {Cause::windowClosed,
          age == window ? say("The window of {} closed at that very instant.", durationLabel(window))
                        : say("The window of {} had closed {} earlier.", durationLabel(window),
                              durationLabel(age - window)),
          say("Keep the window longer than the latest possible retry or resend: here, more than {}.",
              durationLabel(age))};
}

/// At a broker or a gateway.
Diagnosis diagnoseKeys(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const std::string& node = narrator.node(run[second].node);
  if (run[first].key == kNoText || run[second].key == kNoText) {
    const bool gateway = run.nodeOf(second).kind == NodeKind::gateway;
    return {Cause::noKey,
            gateway ? say("There was no event ID, so {} could not tell a repeat from a new event.", node)
                    : say("There was no key, so {} could not tell a repeat from a new message.", node),
            stableKeyAdvice()};
  }
  if (run[first].key != run[second].key) return keyChanged(narrator, first, second);
  if (run[first].station != run[second].station && !run.nodeOf(second).broker.oneKeySpace) {
    return {Cause::keyChanged, say("A key holds only within its channel, and the repeat came by another."),
            say("Send a fact by one channel only.")};
  }
  const Micros window = run.plan().stations[run[first].station].window;
  if (const Micros age = run[second].time - run[first].time; age >= window) return windowClosed(window, age);
  return {Cause::keysForgotten,
          say("{} kept its keys in memory, and forgot them in the crash.", node),
          say("Store keys as durably as the messages: key_store = \"durable\"."),
          {run.crashAfter(run[first].node, first)}};
}

Diagnosis diagnoseRace(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const auto both = [&](Kind kind) {
    return std::minmax({inSameHandler(run, first, kind), inSameHandler(run, second, kind)});
  };
  const auto [firstCheck, secondCheck] = both(Kind::checked);
  const auto [firstLease, secondLease] = both(Kind::leased);
  const bool ranOut = secondLease != kNoEvent &&
                      run[secondLease].time - run[firstLease].time >= run.nodeOf(second).service.leaseTtl &&
                      inSameHandler(run, firstLease, Kind::leaseFreed) == kNoEvent;
  if (!ranOut) {
    return {Cause::race,
            secondCheck < first ? say("Both handlers checked before either wrote.")
                                : say("The second handler checked before the first had recorded its work."),
            run.nodeOf(second).service.ledger == Ledger::tokens
                ? say("Let the delete be the check: guard = \"token\".")
                : say("Make the check and the record one atomic step, as a unique index does, or hold a lock "
                      "across them."),
            {firstCheck, secondCheck}};
  }
  const EventId pause = inSameHandler(run, firstLease, Kind::paused);
  const std::string ttl = durationLabel(run.nodeOf(second).service.leaseTtl);
  return {Cause::leaseExpired,
          pause < secondLease
              ? say("The lease of {} ran out during the pause, so two handlers held it.", ttl)
              : say("The lease of {} ran out before its holder had finished, so two handlers held it.", ttl),
          say("Let the store refuse a stale holder (fencing = true), or use a unique index. A longer lease "
              "only makes it rarer."),
          {firstLease, pause, secondLease}};
}

Diagnosis diagnoseIdentities(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  const NodePlan& node = run.nodeOf(second);
  if (run[first].key == kNoText || run[second].key == kNoText) {
    const bool byKey = node.service.identity == Identity::key;
    return {Cause::noIdentity,
            say("The request had no identity, so the guard of {} had nothing to recognise.", node.name),
            byKey ? stableKeyAdvice()
                  : say("Choose an identity that the request has: a direct call has no GID, and a payload "
                        "may lack the field.")};
  }
  if (run[first].key != run[second].key) {
    if (run[second].gid == 0) return keyChanged(narrator, first, second);
    return {Cause::identityChanged,
            say("{} saw two identities, {} and {}, for one fact.", node.name,
                shortened(narrator.key(run[first].key), 60), shortened(narrator.key(run[second].key), 60)),
            say("Recognise requests by the business ID: identity = \"payload.FIELD\".")};
  }
  if (node.service.guard == Guard::sourceSeq &&
      run.plan().sendOf(run[first].op).from != run.plan().sendOf(run[second].op).from) {
    return {Cause::identityChanged,
            say("The fact came from two senders, and each sender has identities of its own."),
            say("Use a unique index on the business ID alone.")};
  }
  const EventId record = inSameHandler(run, first, Kind::recorded);
  const EventId check = inSameHandler(run, second, Kind::checked);
  if (record < check && run[check].time - run[record].time >= node.window)
    return windowClosed(node.window, run[check].time - run[record].time);
  const EventId crash = run.crashAfter(run[first].node, first);
  if (record == kNoEvent && crash < check) {
    return {Cause::notRecorded,
            say("{} crashed after the effect and before it recorded the request.", node.name),
            node.service.effect == Effect::external
                ? say("No order of steps is safe for an external effect: pass a key to the outside system, "
                      "or record first and risk a loss.")
                : say("Commit the effect and the record in one transaction: \"apply+record\"."),
            {crash}};
  }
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
  const std::string guardAdvice =
      say("Record each request under a unique index, in the effect's transaction: guard = \"unique-index\".");
  if (arrivalOf(run, first) == arrivalOf(run, second))
    return {Cause::noGuard, say("The handler applies the effect twice."),
            say("Keep one apply among its steps.")};
  if (service.ledger == Ledger::balance) {
    return {Cause::balanceOnly, say("The guard checks the balance, not whether it has seen the request."),
            guardAdvice};
  }
  if (!isGuarded(service) && service.effect == Effect::set) {
    return {
        Cause::staleOverwrite,
        say("Another fact changed the row in between, and the late repeat undid that change."),
        say("Guard the row with a version or a state machine, or record each request under a unique index.")};
  }
  if (!isGuarded(service)) {
    return {
        Cause::noGuard, say("{} has no guard, so it applies whatever reaches it.", node.name),
        service.effect == Effect::external
            ? say("Check and record in one step before the effect, and accept that a crash may then lose it.")
            : guardAdvice};
  }
  if (service.ledger == Ledger::identities) return diagnoseIdentities(narrator, first, second);
  if (service.ledger == Ledger::tokens) return diagnoseRace(narrator, first, second);
  if (service.reread && run[first].key == run[second].key) {
    return {Cause::versionReread,
            say("The retry read the version again, so it looked like a new write."),
            say("Keep the version first read for all tries (reread = false), or add a unique index."),
            {lastOf(run, run.eventsBefore(second),
                    [](const Event& event) { return event.kind == Kind::fetchServed; })}};
  }
  return {Cause::otherRow, say("The repeat named another row or state, so the guard saw a new change."),
          say("Give a repeat the row and state of its original.")};
}

}  // namespace

Diagnosis diagnoseDuplicate(const Narrator& narrator, EventId first, EventId second) {
  return narrator.run().nodeOf(second).kind == NodeKind::service ? diagnoseService(narrator, first, second)
                                                                 : diagnoseKeys(narrator, first, second);
}

}  // namespace idem
