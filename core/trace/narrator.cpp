#include "core/trace/narrator.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/scenario/settings.h"

namespace idem {
namespace {

class CountList {
 public:
  void add(std::string text) { text_ += (text_.empty() ? "" : " · ") + std::move(text); }
  void addIfAny(std::int64_t count, std::string_view one, std::string_view many) {
    if (count != 0) add(counted(count, one, many));
  }
  void addIfAny(std::int64_t count, std::string_view word) { addIfAny(count, word, word); }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

const std::string kNoName;

}  // namespace

Narrator::Narrator(const Run& run, Privacy privacy) : run_(&run), privacy_(privacy) {
  if (!privacy.withPayloads || privacy.maskKeys) salt_ = stableHash(run.plan().source);
}

const std::string& Narrator::node(NodeId id) const {
  return id == kNoNode ? kNoName : run_->plan().nodes[id].name;
}

const std::string& Narrator::channel(StationId id) const {
  return id == kNoStation ? kNoName : run_->plan().stations[id].name;
}

std::string Narrator::label(std::string_view prefix, std::string_view text) const {
  return fmt::format("{}-{:012x}", prefix, combine(salt_, stableHash(text)) >> 16U);
}

bool Narrator::hides(TextId key) const {
  return key != kNoText &&
         (privacy_.maskKeys || (!privacy_.withPayloads && run_->trace().texts.holdsPayload(key)));
}

std::string Narrator::key(TextId id) const {
  const std::string_view text = run_->trace().texts[id];
  return hides(id) ? label("key", text) : std::string(text);
}

std::string Narrator::payload(PayloadId id) const {
  std::string json = run_->trace().payload(id);
  if (privacy_.withPayloads) return json;
  return label("payload", json);
}

std::string describeReason(Reason reason) {
  switch (reason) {
    case Reason::none: return {};
    case Reason::fault: return say("a scripted fault");
    case Reason::chance: return say("by chance");
    case Reason::partition: return say("a partition");
    case Reason::nodeDown: return say("the node was down");
    case Reason::injected: return say("a retryable error");
    case Reason::injectedFinal: return say("a final error");
    case Reason::cached:
    case Reason::cachedFinal: return say("an error kept under the key");
    case Reason::inFlight: return say("the key is in flight");
    case Reason::aborted:
    case Reason::abortedFinal: return say("the transaction aborted");
    case Reason::leaseHeld: return say("the lease is held");
    case Reason::fenced: return say("fenced off by a newer lease");
    case Reason::versionMoved:
    case Reason::staleVersion: return say("a stale version");
    case Reason::stateAhead: return say("the row is not that far yet");
    case Reason::batchTooLarge: return say("too many messages");
    case Reason::keyTooLong: return say("the key is too long");
    case Reason::mismatch: return say("same key, other payload");
    case Reason::overdraft: return say("the balance is too low");
    case Reason::statePassed: return say("the row is past that state");
    case Reason::otherAction: return say("the key is bound to another action or target");
    case Reason::notPreviewed: return say("the key was never previewed");
    case Reason::noReceipt: return say("there is no such receipt");
    case Reason::eventDismissed: return say("the event was dismissed");
    case Reason::pastRetention: return say("the event is past retention");
    case Reason::stillNoWorkflow: return say("there is still no workflow");
    case Reason::needsConfirmation: return say("a second run needs confirming");
    case Reason::outOfAttempts: return say("no attempts left");
    case Reason::finalError: return say("a final error");
    case Reason::crash: return say("a crash");
    case Reason::publishFailed: return say("the publish failed");
    case Reason::copy: return say("a network copy");
    case Reason::noRows: return say("0 rows changed");
    case Reason::tokenExpired: return say("the token had expired");
  }
  return {};
}

Caption describeVerdict(const Summary& summary) {
  if (summary.verdict() == Verdict::violated) return {say("✗ Violated"), Tone::bad};
  if (summary.cut != Cut::none) return {say("△ Cut short"), Tone::notice};
  if (summary.verdict() == Verdict::incomplete) return {say("△ Incomplete"), Tone::notice};
  if (summary.replayed > 0) return {say("✓ Exactly once, and again on purpose"), Tone::replay};
  return {say("✓ Exactly once"), Tone::good};
}

std::string describeCounts(const Plan& plan, const Tally& tally) {
  CountList list;
  list.add(counted(tally.total(Kind::started), "operation", "operations"));
  list.add(counted(tally.total(Kind::requestSent), "request", "requests"));
  const auto has = [&](NodeKind kind) { return std::ranges::count(plan.nodes, kind, &NodePlan::kind) > 0; };
  if (has(NodeKind::broker)) list.add(counted(tally.total(Kind::stored), "stored", "stored"));
  if (has(NodeKind::service)) list.add(counted(tally.total(Kind::applied), "applied", "applied"));
  list.add(counted(tally.total(Kind::suppressed), "suppressed", "suppressed"));
  return list.text();
}

std::string describeOutcomes(const Summary& summary) {
  CountList list;
  list.addIfAny(summary.count(Outcome::duplicated), "duplicated");
  list.addIfAny(summary.count(Outcome::lost), "lost");
  list.addIfAny(summary.count(Outcome::phantom), "phantom", "phantoms");
  list.addIfAny(summary.count(Outcome::undelivered), "undelivered");
  list.addIfAny(summary.replayed, "replayed");
  list.addIfAny(summary.failedButApplied, "failed but took effect");
  return list.text();
}

std::string describeRun(const Plan& plan, const Summary& summary) {
  const std::string outcomes = describeOutcomes(summary);
  return (outcomes.empty() ? "" : outcomes + " · ") + describeCounts(plan, summary.tally);
}

std::string describeNode(const Plan& plan, NodeId node) {
  const NodePlan& own = plan.nodes[node];
  switch (own.kind) {
    case NodeKind::client: return say("client · {}", counted(own.retry.attempts, "try", "tries"));
    case NodeKind::app: return own.pattern == Pattern::outbox ? say("app + outbox") : say("app · dual write");
    case NodeKind::relay: return say("outbox relay");
    case NodeKind::broker: return say("broker · keys live {}", durationLabel(own.window));
    case NodeKind::gateway: return say("gateway · IDs live {}", durationLabel(own.window));
    case NodeKind::service: break;
  }
  if (own.service.guard == Guard::ownSteps) return say("service · own steps");
  if (own.service.guard == Guard::none) return say("service · no guard");
  return say("service · {}", choiceOf(Section::service, "guard", own.service.guard).name);
}

std::string describeNodeCounts(const Plan& plan, const Tally& tally, NodeId node) {
  const NodePlan& own = plan.nodes[node];
  CountList list;
  const auto add = [&](Kind kind, std::string_view word) {
    list.add(counted(tally.at(node, kind), word, word));
  };
  switch (own.kind) {
    case NodeKind::client: list.add(counted(tally.at(node, Kind::requestSent), "request", "requests")); break;
    case NodeKind::app: add(Kind::committed, "committed"); break;
    case NodeKind::relay: add(Kind::marked, "marked"); break;
    case NodeKind::broker: add(Kind::stored, "stored"); break;
    case NodeKind::service: add(Kind::applied, "applied"); break;
    case NodeKind::gateway: add(Kind::received, "received"); break;
  }
  list.addIfAny(tally.at(node, Kind::suppressed), "suppressed");
  if (own.kind == NodeKind::client) list.addIfAny(tally.at(node, Kind::failed), "failed");
  if (own.kind == NodeKind::app) list.addIfAny(tally.counter(plan, node, "pending"), "pending");
  return list.text();
}

}  // namespace idem
