#include "core/base/text.h"
#include "core/trace/anchor.h"
#include "core/trace/explain.h"
#include "core/trace/lineage.h"
#include "core/trace/repeat.h"

namespace idem {
namespace {

std::string outboxAdvice() {
  return say(
      "Commit the message in the same transaction as the data, and let a relay publish it: pattern = "
      "\"outbox\".");
}

EventId lastOfKind(const Run& run, EventId near, Kind kind) {
  return lastOf(run, run.eventsOf(run[near].op), [&](const Event& event) { return event.kind == kind; });
}

/// Adds why the last try before `end` failed.
Diagnosis withLastTry(const Narrator& narrator, EventId end, Diagnosis diagnosis) {
  const Run& run = narrator.run();
  const EventId request = requestOf(run, end);
  const EventId rejection = answerTo(run, request, run[end].item);
  const Repeat last = whyNotSettled(narrator, request);
  const bool rejected = run[rejection].kind == Kind::rejected && rejection < end;
  const std::string phrase = rejected ? describeReason(run[rejection].reason) : last.phrase;
  if (!phrase.empty()) diagnosis.summary += ' ' + say("On the last try: {}.", phrase);
  diagnosis.evidence.insert(diagnosis.evidence.end(), last.evidence.begin(), last.evidence.end());
  diagnosis.evidence.insert(diagnosis.evidence.end(), {request, end, rejected ? rejection : kNoEvent});
  return diagnosis;
}

Diagnosis diagnoseSuppression(const Narrator& narrator, const Finding& finding, EventId id) {
  const Run& run = narrator.run();
  const Plan& plan = run.plan();
  const NodePlan& node = run.nodeOf(id);
  const EventId original = run[id].linked();
  if (run[id].reason == Reason::tokenExpired) {
    return {Cause::tokenExpired,
            say("The token had expired, and an expired token looks like a used one."),
            say("Let tokens outlive the latest retry (token_ttl), or answer an unknown token with an error."),
            {original}};
  }
  if (original == kNoEvent) {
    return {Cause::sharedKey,
            say("The row was in that state from the start, so the request looked like a repeat."),
            say("Ask for the state that comes next.")};
  }
  if (plan.factOf(run[original].message()) != finding.fact) {
    const std::string other = plan.messageName(run[original].message());
    const std::string key = shortened(narrator.key(run[id].key), 60);
    if (node.service.ledger == Ledger::states) {
      return {Cause::sharedKey,
              say("Two facts ask for one state of the row {}: {} came first.", key, other),
              say("Give each fact its own row or state."),
              {original}};
    }
    return {Cause::sharedKey,
            say("Two facts share the key {}: {} had it first, and this one was taken for its repeat.", key,
                other),
            node.kind == NodeKind::broker ? say("Put what makes the fact unique into its key. on_mismatch = "
                                                "\"reject\" at least shows a collision.")
                                          : say("Put what makes the fact unique into its key, and the sender "
                                                "too if senders count on their own."),
            {original}};
  }
  if (node.kind != NodeKind::service) {
    return {Cause::sharedKey,
            say("The key was live from another channel, and all channels share their keys."),
            say("Use scope = \"channel\", or another key."),
            {original}};
  }
  if (node.service.firstStepWith(Part::record) < node.service.firstStepWith(Part::check)) {
    return {Cause::neverApplies,
            say("The handler records before it checks, so it takes every request for a repeat."),
            say("Put the check first."),
            {original}};
  }
  if (const EventId stop = inSameHandler(run, original, Kind::responseSent); stop != kNoEvent) {
    return {Cause::stoppedAfterRecord,
            say("One handler recorded the request and was stopped before the effect, and the other took it "
                "for done."),
            say("Commit the record and the effect in one transaction, as a unique index does."),
            {original, run[stop].cause}};
  }
  return {Cause::recordedFirst,
          say("{} recorded the request and crashed before the effect, so the retry looked like a repeat.",
              node.name),
          node.service.effect == Effect::external
              ? say("No order of steps is safe for an external effect: pass a key to the outside system, or "
                    "apply first and risk a duplicate.")
              : say("Commit the record and the effect in one transaction, as a unique index does."),
          {original, run.crashAfter(run[id].node, original)}};
}

Diagnosis diagnoseLoss(const Narrator& narrator, const Finding& finding, EventId anchor) {
  const Run& run = narrator.run();
  const NodePlan& node = run.nodeOf(anchor);

  if (node.kind == NodeKind::service && !node.service.has(Part::apply))
    return {Cause::neverApplies, say("The handler of {} has no apply step.", node.name),
            say("Add \"apply\" to its steps.")};
  if (run[anchor].kind == Kind::suppressed) return diagnoseSuppression(narrator, finding, anchor);
  if (node.outbox.relays > 0) {
    const auto passing = run.history().rows(run[anchor].node, StateTable::outbox, run.end(), 1000);
    EventId passed = kNoEvent;
    for (const StateRow& row : passing) {
      if (row.status == RowStatus::published && row.number > run[anchor].value) passed = row.from;
    }
    return {Cause::cursorSkipped,
            say("The cursor had moved past row {} before it was published, and never looks back.",
                run[anchor].value),
            say("Read every row that is still pending, not only those above the highest ID: cursor = false."),
            {lastOfKind(run, anchor, Kind::paused), lastOfKind(run, anchor, Kind::gaveUp), passed}};
  }
  if (const EventId gaveUp = lastOfKind(run, anchor, Kind::gaveUp); gaveUp != kNoEvent) {
    return withLastTry(
        narrator, gaveUp,
        {Cause::publishGaveUp,
         say("{} committed, but its publish gave up and nothing remembers to try again.", node.name),
         outboxAdvice()});
  }
  return {Cause::crashBeforePublish,
          say("{} crashed between the commit and the publish, and nothing remembers that a message is owed.",
              node.name),
          outboxAdvice(),
          {run.crashAfter(run[anchor].node, anchor)}};
}

Diagnosis diagnosePhantom(const Narrator& narrator, const Finding& finding) {
  const Run& run = narrator.run();
  const auto rollbacks = eventsOfFact(run, finding.fact, [&](EventId id) {
    return run[id].kind == Kind::failed && run.nodeOf(id).kind == NodeKind::app;
  });
  const EventId failure = rollbacks.empty() ? kNoEvent : rollbacks.back();
  const EventId rollback = run[failure].cause;
  const std::string& app = narrator.node(run[failure].node);
  if (run[firstOf(run, run.eventsOf(run[failure].op), [](const Event& event) {
        return event.kind == Kind::requestSent;
      })].op == kNoOp) {
    return {Cause::announcedByAnother,
            say("{} never committed or published it, but a repeat from another sender announced it.", app),
            say("Let only the app that commits a fact announce it."),
            {failure}};
  }
  if (run[failure].reason == Reason::publishFailed) {
    return withLastTry(
        narrator, run[rollback].cause,
        {Cause::rolledBackThoughStored,
         say("{} never heard that the message was stored, so it rolled back what it had announced.", app),
         outboxAdvice(),
         {rollback}});
  }
  return {Cause::crashBeforeCommit,
          say("{} published first and crashed before the commit, so the message announces something that "
              "never happened.",
              app),
          outboxAdvice(),
          {run[rollback].cause, rollback}};
}

Diagnosis diagnoseUndelivered(const Narrator& narrator, EventId anchor) {
  const Run& run = narrator.run();
  const Event& event = run[anchor];
  const std::string& node = narrator.node(event.node);
  const std::string longer =
      say("More attempts or longer waits outlast more trouble; a final error needs its cause mended.");
  if (anchor == kNoEvent)
    return {Cause::underWay, say("The run ended before the operation began."),
            say("Let the run go on for longer.")};
  if (event.kind == Kind::rolledBack || (event.kind == Kind::failed && event.reason == Reason::nodeDown)) {
    return {Cause::notCommitted,
            say("{} did not commit, so there was nothing to announce.", node),
            say("Nothing is inconsistent: whoever asked must ask again."),
            {event.cause}};
  }
  if (event.kind == Kind::gaveUp && run.nodeOf(anchor).kind == NodeKind::client) {
    if (event.reason == Reason::crash)
      return {Cause::gaveUp,
              say("{} crashed, and forgot the operation.", node),
              say("Begin unfinished work again after a restart."),
              {event.cause}};
    return withLastTry(narrator, anchor,
                       {Cause::gaveUp, say("{} gave up, and knows that it did.", node), longer});
  }
  switch (event.kind) {
    case Kind::deadLettered:
      return withLastTry(
          narrator, anchor,
          {Cause::deadLetter, say("{} gave up on its subscriber and kept a dead letter.", node), longer});
    case Kind::handoffFailed:
      return withLastTry(
          narrator, anchor,
          {Cause::handoffFailed, say("The handoff failed, and the receipt says so."),
           say("Replay the receipt. Sending the event again does not help: it is suppressed.")});
    case Kind::parked:
      return withLastTry(narrator, anchor,
                         {Cause::parked, say("The row failed too often and was parked."), longer});
    case Kind::noWorkflow:
      return {Cause::noWorkflow, say("The endpoint had no workflow."),
              say("Switch a workflow on, then replay the receipt.")};
    default:
      return {Cause::underWay, say("The work was still under way when the run ended."),
              say("Let the run go on for longer.")};
  }
}

}  // namespace

Diagnosis diagnoseAbsence(const Narrator& narrator, const Finding& finding, EventId anchor) {
  if (finding.outcome == Outcome::lost) return diagnoseLoss(narrator, finding, anchor);
  return finding.outcome == Outcome::phantom ? diagnosePhantom(narrator, finding)
                                             : diagnoseUndelivered(narrator, anchor);
}

}  // namespace idem
