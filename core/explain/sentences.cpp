#include "core/base/text.h"
#include "core/explain/narrator.h"
#include "core/plan/fault_text.h"

#include "core/trace/lineage.h"

namespace idem {
namespace {

constexpr std::size_t kSentenceKeyLength = 120;

/// The words that sentences about one event are made of.
struct Words {
  Words(const Narrator& narrator, EventId id)
      : run(narrator.run()),
        tryNumber(tryOf(run, id)),
        event(run[id]),
        own(run.nodeOf(id)),
        node(own.name),
        peer(narrator.node(event.peer)),
        callee(narrator.node(calleeOf(run, id))),
        message(describeLoad(run, id)),
        key(shortened(narrator.key(event.key), kSentenceKeyLength)),
        gid(gidText(event.gid)),
        reason(traitsOf(event.reason).words) {}

  const Run& run;
  std::uint32_t tryNumber;
  const Event& event;
  const NodePlan& own;
  const std::string& node;
  const std::string& peer;
  const std::string& callee;
  std::string message;
  std::string key;
  std::string gid;
  std::string_view reason;

  /// ": charge the card", if the node says what it does.
  std::string does() const { return own.does.empty() ? "" : ": " + own.does; }
};

std::string requestSentence(const Words& w) {
  const std::string again =
      w.tryNumber > 1 ? say(" ({} {})", w.tryNumber == w.event.attempt ? "attempt" : "try", w.tryNumber) : "";
  if (w.event.item == 0) return say("{} sent {} to {}{}.", w.node, w.message, w.peer, again);
  if (w.event.gid != 0) return say("{} passed {} on to {} as {}{}.", w.node, w.message, w.peer, w.gid, again);
  if (w.key.empty()) return say("{} sent {} to {} without a key{}.", w.node, w.message, w.peer, again);
  return say("{} sent {} to {} with the key {}{}.", w.node, w.message, w.peer, w.key, again);
}

std::string lossSentence(const Words& w, const std::string& packet) {
  if (w.event.reason == Reason::nodeDown) return say("The {} vanished: {} was down.", packet, w.node);
  return w.event.reason == Reason::partition ? say("The {} was lost in a partition.", packet)
                                             : say("The {} was lost.", packet);
}

std::string suppressionSentence(const Words& w) {
  if (w.own.broker.dedupe == Dedupe::producer)
    return say("{} had seen this call before, so it suppressed {} and answered with {}.", w.node, w.message,
               w.gid);
  if (w.event.reason == Reason::superseded)
    return say("The row {} held something newer than {}, so {} answered success and did nothing.", w.key,
               w.message, w.node);
  if (w.own.service.ledger == Ledger::ranks)
    return say("The row {} held {} already, so {} answered success and did nothing.", w.key, w.message,
               w.node);
  if (w.own.kind == NodeKind::broker)
    return say("The key was live, so {} suppressed {} and answered with {}.", w.node, w.message, w.gid);
  if (w.own.kind == NodeKind::gateway)
    return say("{} knew the event ID {}, so it suppressed {} and made no handoff.", w.node, w.key, w.message);
  if (w.event.reason == Reason::tokenExpired)
    return say("The token had expired, which looks like used, so {} answered success and did nothing.",
               w.node);
  if (w.own.service.ledger == Ledger::tokens)
    return say("The token was spent, so {} answered success and did nothing.", w.node);
  if (w.own.service.ledger == Ledger::states)
    return say("The row {} was in that state already, so {} answered success and did nothing.", w.key,
               w.node);
  return say("{} had recorded {}, so it answered success and did nothing.", w.node, w.key);
}

std::string effectSentence(const Words& w) {
  if (w.event.reason == Reason::noRows) return say("{} ran {}, which changed nothing.", w.node, w.message);
  const bool again =
      w.event.mark == Mark::duplicate || w.event.mark == Mark::replay || w.event.mark == Mark::tolerated;
  return say("{} applied {}{}{}.", w.node, w.message, again ? " again" : "", w.does());
}

/// " after the effect", and in a batch of which message.
std::string atPoint(const Words& w) {
  const Point point = w.event.point();
  if (point == Point::none) return {};
  const bool inBatch = isStepPoint(point) && w.own.service.delivery.batch > 1;
  return say(" {}{}", traitsOf(point).words, inBatch ? say(" ({})", w.message) : "");
}

std::string gatewaySentence(const Words& w) {
  const OpId target = w.run.plan().targetOf(w.event.op);
  switch (w.event.kind) {
    case Kind::received: return say("{} kept the receipt {} for {}.", w.node, w.gid, w.message);
    case Kind::noWorkflow: return say("The endpoint had no workflow, so {} went no further.", w.gid);
    case Kind::handedOff: return say("{} marked {} as handed off.", w.node, w.gid);
    case Kind::handoffFailed: return say("{} marked {} as failed.", w.node, w.gid);
    case Kind::previewed:
      return say("{} bound the key {} to its action on {}.", w.node, w.key,
                 target == kNoOp ? "a missing event" : w.run.plan().opName(target));
    case Kind::executed: return say("{} carried out the action under the key {}.", w.node, w.key);
    case Kind::executedBefore:
      return say("The action under the key {} had run, so {} only repeated its result.", w.key, w.node);
    case Kind::replayed: return say("{} replayed {} on purpose, as {}.", w.node, w.message, w.gid);
    case Kind::dismissed: return say("{} dropped the retained event of {}.", w.node, w.message);
    default: return say("{} refused {}: {}.", w.node, w.message, w.reason);
  }
}

std::string receiverSentence(const Words& w) {
  switch (w.event.kind) {
    case Kind::claimed: return say("{} claimed the keys of {}.", w.node, w.message);
    case Kind::waiting: return say("{} waited behind another request with the same key.", w.message);
    case Kind::stored:
      if (w.key.empty())
        return say("{} stored {} as {}, without a key{}.", w.node, w.message, w.gid, w.does());
      return say("{} stored {} as {} {} the key {}{}.", w.node, w.message, w.gid,
                 w.own.broker.dedupe == Dedupe::key ? "under" : "with", w.key, w.does());
    case Kind::queued:
      return say("{} had no worker free, so {} had to wait{}.", w.node, w.message,
                 w.event.value > 1 ? say(" behind {}", counted(w.event.value - 1, "other", "others")) : "");
    case Kind::admitted: return say("{} took {} from its queue.", w.node, w.message);
    case Kind::shed:
      return say("{} {} {}: {}.", w.node, w.event.reason == Reason::late ? "dropped" : "refused", w.message,
                 w.reason);
    case Kind::called: return say("{} began its call to {} for {}.", w.node, w.callee, w.message);
    case Kind::returned: return say("{} went on with {} after its call to {}.", w.node, w.message, w.callee);
    case Kind::swallowed: return say("{} swallowed the error of {}: {}.", w.node, w.message, w.reason);
    case Kind::ended: return say("{} was done with {}.", w.node, w.message);
    case Kind::suppressed: return suppressionSentence(w);
    case Kind::rejected: return say("{} rejected {}: {}.", w.node, w.message, w.reason);
    case Kind::transactionCommitted: return say("{} committed the transaction {}.", w.node, w.message);
    case Kind::transactionAborted:
      return say("{} aborted the transaction {}, and stored none of it.", w.node, w.message);
    case Kind::deadLettered: return say("{} made {} a dead letter for {}.", w.node, w.gid, w.peer);
    case Kind::committed:
      return w.event.value == 0
                 ? say("{} committed {}.", w.node, w.message)
                 : say("{} committed {} together with outbox row {}.", w.node, w.message, w.event.value);
    case Kind::rolledBack: return say("{} did not commit {}: {}.", w.node, w.message, w.reason);
    case Kind::rowRead: return say("{} polled and found row {} pending.", w.node, w.event.value);
    case Kind::marked: return say("{} marked row {} as published.", w.node, w.event.value);
    case Kind::alreadyMarked: return say("{} found row {} marked already.", w.node, w.event.value);
    case Kind::parked: return say("{} parked row {}.", w.node, w.event.value);
    case Kind::locked: return say("The handler of {} took the lock on {}.", w.message, w.key);
    case Kind::leased:
      return say("The handler of {} took lease {} on {}, for {}.", w.message, w.event.value, w.key,
                 durationLabel(w.own.service.leaseTtl));
    case Kind::checked: return say("{} checked {} and let it through.", w.node, w.message);
    case Kind::applied: return effectSentence(w);
    case Kind::recorded:
      return w.key.empty() ? say("{} had no identity to record.", w.node)
                           : say("{} recorded {}.", w.node, w.key);
    case Kind::lockFreed: return say("The lock on {} was freed.", w.key);
    case Kind::leaseFreed: return say("The lease on {} was freed.", w.key);
    default: return gatewaySentence(w);
  }
}

}  // namespace

std::string Narrator::sentence(EventId id) const {
  const Words w(*this, id);
  const Event& event = w.event;
  switch (event.kind) {
    case Kind::started: return say("{} began {}.", w.node, w.message);
    case Kind::succeeded: return say("{} counted {} a success.", w.node, w.message);
    case Kind::failed:
      return event.reason == Reason::nodeDown ? say("{} was down when {} fell due.", w.node, w.message)
                                              : say("{} counted {} a failure.", w.node, w.message);
    case Kind::requestSent: return requestSentence(w);
    case Kind::messageSent:
      return w.key.empty() ? say("It held {}, without a key.", w.message)
                           : say("It held {}, with the key {}.", w.message, w.key);
    case Kind::requestCopied: return "The network made a copy of the request.";
    case Kind::requestLost: return lossSentence(w, "request");
    case Kind::responseLost: return lossSentence(w, "response");
    case Kind::requestArrived:
      return event.reason == Reason::copy ? say("The copy of {} reached {}.", w.message, w.node)
                                          : say("{} reached {}.", w.message, w.node);
    case Kind::unconfirmed:
      return say("{} took {} for a success, without waiting for an answer.", w.node, w.message);
    case Kind::unfinished:
      return say("{} was still under way at {} when the run stopped.", w.message, w.node);
    case Kind::responseSent:
      if (event.step != 0 && event.reason == Reason::none)
        return say("{} answered success, with steps still to do.", w.node);
      return event.reason == Reason::none ? say("{} answered success.", w.node)
                                          : say("{} answered with an error.", w.node);
    case Kind::responseIgnored:
      return say("The answer to attempt {} reached {} after that try had ended.", event.attempt, w.node);
    case Kind::acknowledged: return say("{} heard that {} had succeeded.", w.node, w.message);
    case Kind::errorReceived: return say("{} got an error: {}.", w.node, w.reason);
    case Kind::timedOut:
      return say("{} heard nothing for {} and timed out.", w.node,
                 durationLabel(event.time - w.run[event.cause].time));
    case Kind::backoff: return say("{} backed off for {}.", w.node, durationLabel(event.value));
    case Kind::gaveUp: return say("{} gave up on {}: {}.", w.node, w.message, w.reason);
    case Kind::fetchSent: return say("{} asked {} for what it must send with {}.", w.node, w.peer, w.message);
    case Kind::fetchServed:
      return event.value == 0 ? say("{} issued the token {}.", w.node, w.key)
                              : say("{} gave version {} of the row {}.", w.node, event.value, w.key);
    case Kind::fetchReturned: return say("The answer reached {}.", w.node);
    case Kind::crashed:
      return say("{} crashed{}, and was down for {}.", w.node, atPoint(w), durationLabel(event.value));
    case Kind::restarted: return say("{} restarted.", w.node);
    case Kind::paused: return say("{} stalled for {}{}.", w.node, durationLabel(event.value), atPoint(w));
    case Kind::resumed: return say("{} went on with {}.", w.node, w.message);
    default: return receiverSentence(w);
  }
}

}  // namespace idem
