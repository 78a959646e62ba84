#include "core/base/text.h"
#include "core/explain/narrator.h"
#include "core/plan/fault_text.h"

#include "core/trace/lineage.h"

namespace idem {
namespace {

std::string requestCaption(const Narrator& narrator, EventId id, std::size_t keyLength) {
  const Run& run = narrator.run();
  const Event& event = run[id];
  const SendPlan& send = run.plan().sendOf(event.op);
  const std::string key = shortened(narrator.key(event.key), keyLength);
  std::string what = key.empty() ? say("{} · no key", run.plan().messageName(event.message())) : key;
  std::string verb = run.plan().nodes[event.peer].kind == NodeKind::broker ? "publish" : "call";
  if (event.item == 0 && run.nodeOf(id).kind == NodeKind::broker) {
    verb = "deliver";
    what = describeLoad(run, id);
  } else if (event.item == 0) {
    verb = send.mode == Mode::batch ? "batch" : "transaction";
    what = run.plan().opName(event.op);
  } else if (event.gid != 0) {
    verb = (event.gid & kReceiptGid) != 0 ? "hand off" : "deliver";
    what = gidText(event.gid);
  } else if (send.operatorCall) {
    verb = fmt::format("{} {}", send.operatorCall->executes ? "execute" : "preview",
                       nameOf(send.operatorCall->action));
  }
  const Kind before =
      run[run[event.cause].kind == Kind::fetchReturned ? run[run[event.cause].cause].cause : event.cause]
          .kind;
  return fmt::format("{} {}", leadsToRetry(before) ? "retry" : verb, what);
}

std::string effectName(const Event& event, const NodePlan& node) {
  const ServicePlan& service = node.service;
  if (!node.does.empty() && event.reason != Reason::noRows) return shortened(node.does, 40);
  switch (service.effect) {
    case Effect::debit: return say("debited {}", service.amount);
    case Effect::external: return "acted outside";
    case Effect::read: return "read";
    case Effect::set: return event.reason == Reason::noRows ? "set, no change" : "set";
    case Effect::remove: return event.reason == Reason::noRows ? "deleted 0 rows" : "deleted";
    case Effect::insert: break;
  }
  return "applied";
}

std::string lossCaption(const Event& event, const std::string& packet) {
  if (event.reason == Reason::nodeDown) return say("{} lost: node down", packet);
  return event.reason == Reason::partition ? say("{} lost: partition", packet) : say("{} lost", packet);
}

Caption packetCaption(const Narrator& narrator, EventId id) {
  const Event& event = narrator.run()[id];
  const bool token =
      narrator.run().plan().nodes[event.kind == Kind::fetchSent ? event.peer : event.node].service.ledger ==
      Ledger::tokens;
  switch (event.kind) {
    case Kind::requestCopied: return {"network copy", Tone::notice};
    case Kind::requestLost: return {lossCaption(event, "request"), Tone::bad};
    case Kind::responseLost: return {lossCaption(event, "response"), Tone::bad};
    case Kind::responseSent:
      if (event.reason != Reason::none) return {"error", Tone::bad};
      if (event.step != 0) return {"ok, before the work"};
      return {narrator.run().nodeOf(id).kind == NodeKind::broker && event.gid != 0
                  ? say("ok {}", gidText(event.gid))
                  : "ok"};
    case Kind::unconfirmed: return {"no answer awaited"};
    case Kind::unfinished:
      return {say("… {} unfinished", narrator.run().plan().messageName(event.message())), Tone::notice};
    case Kind::responseIgnored: return {"too late, ignored"};
    case Kind::fetchSent: return {token ? "get a token" : "read the version"};
    case Kind::fetchServed: return {token ? narrator.key(event.key) : say("version {}", event.value)};
    case Kind::timedOut: return {"timeout"};
    case Kind::backoff: return {say("backoff {}", durationLabel(event.value))};
    case Kind::gaveUp: return {"✗ gave up", Tone::bad};
    default: return {};
  }
}

Caption workCaption(const Narrator& narrator, EventId id) {
  const Event& event = narrator.run()[id];
  const NodePlan& node = narrator.run().nodeOf(id);
  const std::string gid = gidText(event.gid);
  switch (event.kind) {
    case Kind::failed:
      return event.reason == Reason::nodeDown ? Caption{"✗ down when due", Tone::bad} : Caption{};
    case Kind::crashed:
      return {std::string(trimmed(say("↯ crash {}", traitsOf(event.point()).words))), Tone::bad};
    case Kind::restarted: return {"restart"};
    case Kind::paused: return {say("◷ pause {}", durationLabel(event.value)), Tone::notice};
    case Kind::claimed: return {"keys claimed"};
    case Kind::waiting:
      return {node.kind == NodeKind::service ? "… waits for the lock" : "… waits for the key", Tone::notice};
    case Kind::stored: {
      const bool isEffect =
          !node.does.empty() && narrator.run().plan().stations[event.station].consumers.empty();
      return {isEffect ? "+ " + shortened(node.does, 40) : say("+ stored {}", gid), Tone::good};
    }
    case Kind::queued: return {say("… queued, number {}", grouped(event.value)), Tone::notice};
    case Kind::admitted: return {"gets a worker"};
    case Kind::shed:
      return {event.reason == Reason::late ? "✗ dropped as late" : "✗ the queue is full", Tone::bad};
    case Kind::swallowed: return {"error swallowed", Tone::notice};
    case Kind::suppressed:
      if (event.reason == Reason::superseded) return {"= older than the row", Tone::notice};
      return {node.kind == NodeKind::broker ? say("= suppressed {}", gid) : "= suppressed", Tone::notice};
    case Kind::conflict:
    case Kind::refused:
    case Kind::rejected: return {fmt::format("✗ {}", traitsOf(event.reason).words), Tone::bad};
    case Kind::transactionCommitted: return {"✓ transaction committed", Tone::good};
    case Kind::transactionAborted: return {"✗ transaction aborted", Tone::bad};
    case Kind::deadLettered: return {"✗ dead letter", Tone::bad};
    case Kind::committed:
      return {event.value != 0 ? say("commit + outbox row {}", event.value) : "commit", Tone::good};
    case Kind::rolledBack: return {"✗ rolled back", Tone::bad};
    case Kind::rowRead: return {say("poll: row {}", event.value)};
    case Kind::marked: return {say("✓ mark row {}", event.value), Tone::good};
    case Kind::alreadyMarked: return {say("row {} was marked", event.value)};
    case Kind::parked: return {say("✗ park row {}", event.value), Tone::bad};
    case Kind::locked: return {"lock", Tone::info};
    case Kind::leased: return {say("lease {}", event.value), Tone::info};
    case Kind::checked: return {"check passed", Tone::info};
    case Kind::applied:
      return {"+ " + effectName(event, node), event.reason == Reason::noRows ? Tone::info : Tone::good};
    case Kind::recorded: return {"record", Tone::info};
    case Kind::received: return {say("+ receipt {}", gid), Tone::good};
    case Kind::noWorkflow: return {"✗ no workflow", Tone::bad};
    case Kind::handedOff: return {"✓ handed off", Tone::good};
    case Kind::handoffFailed: return {"✗ handoff failed", Tone::bad};
    case Kind::previewed: return {"key bound", Tone::info};
    case Kind::executedBefore: return {"= already done", Tone::notice};
    case Kind::replayed: return {say("↻ replay {}", gid), Tone::replay};
    case Kind::dismissed: return {"event dismissed", Tone::replay};
    default: return packetCaption(narrator, id);
  }
}

}  // namespace

Caption Narrator::caption(EventId id, EventId known, std::size_t keyLength) const {
  const Event& event = (*run_)[id];
  Caption caption = event.kind == Kind::requestSent
                        ? Caption{requestCaption(*this, id, keyLength), Tone::info}
                        : workCaption(*this, id);
  const bool oneOfSeveral = event.item != 0 && event.op != kNoOp && run_->plan().sendOf(event.op).size > 1;
  const Caption badge = badgeOf(markOf(event, known));
  const bool inDelivery = event.gid != 0 && event.item != 0 && event.peer != kNoNode &&
                          run_->plan()
                                  .nodes[run_->nodeOf(id).kind == NodeKind::service ? event.node : event.peer]
                                  .service.delivery.batch > 1;
  const bool toldApart = is(event.kind, KindRow::answer) || event.kind == Kind::deadLettered ||
                         (event.kind == Kind::messageSent && !badge.text.empty());
  if (toldApart && inDelivery) {
    caption.text = trimmed(fmt::format("{} {}", caption.text, run_->plan().messageName(event.message())));
  } else if (toldApart && oneOfSeveral) {
    caption.text = trimmed(fmt::format("{} ({})", caption.text, event.item));
  }
  if (badge.text.empty()) return caption;
  return {caption.text.empty() ? badge.text : caption.text + " · " + badge.text, badge.tone};
}

}  // namespace idem
