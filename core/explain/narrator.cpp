#include "core/explain/narrator.h"

#include "core/base/text.h"

#include "core/plan/routes.h"
#include "core/trace/lineage.h"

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

Tone toneOf(Severity severity) {
  switch (severity) {
    case Severity::effect: return Tone::good;
    case Severity::suppression:
    case Severity::undelivered: return Tone::notice;
    case Severity::replay: return Tone::replay;
    case Severity::fault:
    case Severity::violation: return Tone::bad;
    case Severity::routine:
    case Severity::setback: break;
  }
  return Tone::plain;
}

Caption badgeOf(Mark mark) { return {std::string(traitsOf(mark).badge), toneOf(traitsOf(mark).severity)}; }

const std::string& Narrator::node(NodeId id) const {
  return id == kNoNode ? kNoName : run_->plan().nodes[id].name;
}

const std::string& Narrator::channel(StationId id) const {
  return id == kNoStation ? kNoName : run_->plan().stations[id].name;
}

bool Narrator::hides(TextId key) const {
  return key != kNoText &&
         (privacy_.maskKeys || (!privacy_.withPayloads && run_->trace().texts.holdsPayload(key)));
}

std::string Narrator::key(TextId id) const {
  return hides(id) ? fmt::format("key-{}", run_->labels().ofKey(id)) : std::string(run_->trace().texts[id]);
}

std::string Narrator::payload(PayloadId id) const {
  return privacy_.withPayloads ? run_->trace().payload(id)
                               : fmt::format("payload-{}", run_->labels().ofPayload(id));
}

std::string describePlace(const Plan& plan, StationId place) {
  const std::string& does = plan.nodes[plan.stations[place].node].does;
  return does.empty() ? plan.stationName(place) : say("{} ({})", plan.stationName(place), does);
}

std::string describeLoad(const Run& run, EventId id) {
  const EventId request = run[id].item == 0 ? requestOf(run, id) : kNoEvent;
  if (request == kNoEvent || run.nodeOf(request).kind != NodeKind::broker)
    return run.plan().messageName(run[id].message());
  const auto [first, end] = messagesOf(run, request);
  return counted(end - first, "message", "messages");
}

std::string describeCounter(std::string_view name, std::int64_t count) {
  if (name == "balance") return say("balance {}", grouped(count));
  const std::string many = replaced(name, "_", " ");
  return counted(count, many.ends_with('s') ? many.substr(0, many.size() - 1) : many, many);
}

bool breaksPromise(const Plan& plan, const Finding& finding) {
  const Promise promise = plan.nodes[plan.stations[finding.place].node].promise;
  if (promise == Promise::none || finding.judgement != Judgement::violation) return false;
  return finding.outcome == Outcome::duplicated
             ? !traitsOf(promise).toleratesRepeats
             : finding.outcome == Outcome::lost || finding.outcome == Outcome::undelivered;
}

std::string describeBreach(const Plan& plan, const Summary& summary, std::span<const Finding> findings) {
  if (summary.violations() > 0) {
    auto first =
        std::ranges::find_if(findings, [&](const Finding& each) { return breaksPromise(plan, each); });
    const bool promised = first != findings.end();
    if (!promised) first = std::ranges::find(findings, Judgement::violation, &Finding::judgement);
    if (first == findings.end()) return {};
    const bool elsewhere = std::ranges::any_of(findings, [&](const Finding& each) {
      return each.judgement == Judgement::violation && each.place != first->place;
    });
    const std::string place = describePlace(plan, first->place);
    if (!promised) return say("At {}{}", place, elsewhere ? " and elsewhere" : "");
    return say("{} is broken at {}{}",
               capitalised(nameOf(plan.nodes[plan.stations[first->place].node].promise)), place,
               elsewhere ? ", with more elsewhere" : "");
  }
  if (summary.cut != Cut::none) return describeCut(summary.cut);
  if (summary.unreached > 0 && !plan.unreached.empty())
    return capitalised(describeUnreached(plan, plan.unreached.front()));
  return summary.stoppedEarly() ? say("Stopped at {} with work under way", instantLabel(plan.until)) : "";
}

Caption describeVerdict(const Summary& summary) {
  if (summary.verdict == Verdict::violated) return {"✗ Violated", Tone::bad};
  if (summary.cut != Cut::none) return {"△ Cut short", Tone::notice};
  if (summary.verdict == Verdict::incomplete) return {"△ Incomplete", Tone::notice};
  const std::string kept = summary.verdict == Verdict::asPromised ? "As promised" : "Exactly once";
  if (summary.failedButApplied > 0)
    return {say("△ {}, but {} told it failed", kept,
                counted(summary.failedButApplied, "caller was", "callers were")),
            Tone::notice};
  if (summary.replayed > 0) return {say("✓ {}, and again on purpose", kept), Tone::replay};
  return {"✓ " + kept, Tone::good};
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
  list.addIfAny(summary.count(Outcome::stale), "stale");
  list.addIfAny(summary.count(Judgement::tolerated), "tolerated");
  list.addIfAny(summary.unreached, "service unreached", "services unreached");
  list.addIfAny(summary.replayed, "replayed");
  list.addIfAny(summary.failedButApplied, "failed but took effect");
  return list.text();
}

std::string describeRun(const Run& run) {
  CountList list;
  for (const std::string& part :
       {describeBreach(run.plan(), run.summary(), run.trace().findings), describeOutcomes(run.summary()),
        describeCounts(run.plan(), run.summary().tally)}) {
    if (!part.empty()) list.add(part);
  }
  return list.text();
}

std::string describeNode(const Plan& plan, NodeId node) {
  const NodePlan& own = plan.nodes[node];
  if (!own.does.empty()) return say("{} · {}", nameOf(own.kind), own.does);
  switch (own.kind) {
    case NodeKind::client: return say("client · {}", counted(own.retry.attempts, "try", "tries"));
    case NodeKind::app: return own.pattern == Pattern::outbox ? "app + outbox" : "app · dual write";
    case NodeKind::relay: return "outbox relay";
    case NodeKind::broker:
      if (own.broker.dedupe == Dedupe::key) return say("broker · keys live {}", durationLabel(own.window));
      return own.broker.dedupe == Dedupe::none ? "broker · no dedupe" : "broker · dedupes a producer";
    case NodeKind::gateway: return say("gateway · IDs live {}", durationLabel(own.window));
    case NodeKind::service: break;
  }
  if (!own.service.guard) return "service · own steps";
  if (own.service.guard == Guard::none) return "service · no guard";
  return say("service · {}", nameOf(*own.service.guard));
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
    case NodeKind::service:
      own.service.isJudged() ? add(Kind::applied, "applied")
                             : list.add(counted(tally.at(node, Kind::called), "call", "calls"));
      break;
    case NodeKind::gateway: add(Kind::received, "received"); break;
  }
  list.addIfAny(tally.at(node, Kind::suppressed), "suppressed");
  list.addIfAny(tally.at(node, Kind::shed), "shed");
  list.addIfAny(tally.at(node, Kind::deadLettered), "dead letter", "dead letters");
  if (own.kind == NodeKind::client) list.addIfAny(tally.at(node, Kind::failed), "failed");
  if (own.kind == NodeKind::app) list.addIfAny(tally.counter(plan, node, "pending"), "pending");
  return list.text();
}

}  // namespace idem
