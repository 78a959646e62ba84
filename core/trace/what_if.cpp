#include "core/trace/what_if.h"

#include "core/base/text.h"
#include "core/scenario/fault_text.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

constexpr Micros kUsualOutage = 2 * kSecond;

class Offers {
 public:
  Offers(const Plan& plan, const Aim& aim) : plan_(plan), aim_(aim) {}

  Fault& add(std::string label, FaultKind kind, bool asksDuration = false) {
    return all_.emplace_back(Offer{std::move(label), {kind, aim_}, asksDuration}).fault;
  }

  void addPoint(NodeId node, Point point) {
    const std::string& name = plan_.nodes[node].name;
    Fault& crash = add(say("Crash {} {}", name, describePoint(point)), FaultKind::crash);
    crash.point = point;
    crash.duration = kUsualOutage;
    if (point != Point::afterSend)
      add(say("Pause {} {}", name, describePoint(point)), FaultKind::pause, true).point = point;
  }

  void addForRequest(const Event& sent) {
    add(say("Lose this request"), FaultKind::loseRequest);
    add(say("Duplicate it"), FaultKind::duplicate);
    add(say("Delay it"), FaultKind::delayRequest, true);
    add(say("Fail it"), FaultKind::fail);
    add(say("Fail it for good"), FaultKind::fail).final = true;
    addPoint(sent.node, Point::afterSend);
    addPoint(sent.peer, Point::onArrival);
  }

  void addForResponse(const Event& sent, bool success) {
    add(say("Lose this response"), FaultKind::loseResponse);
    add(say("Delay it"), FaultKind::delayResponse, true);
    addPoint(sent.peer, Point::beforeReply);
    if (success) addPoint(sent.node, Point::afterResponse);
  }

  std::vector<Offer> take() { return std::move(all_); }

 private:
  const Plan& plan_;
  Aim aim_;
  std::vector<Offer> all_;
};

std::optional<Part> partOf(Kind kind) {
  if (kind < Kind::locked || kind > Kind::recorded) return std::nullopt;
  return static_cast<Part>(static_cast<unsigned>(kind) - static_cast<unsigned>(Kind::locked));
}

bool isAppCommit(const Run& run, EventId id) {
  return run.nodeOf(id).kind == NodeKind::app && run[id].kind == Kind::committed;
}

}  // namespace

std::vector<Offer> offersAt(const Run& run, EventId id) {
  const Event& event = run[id];
  if (isAppCommit(run, id)) {
    Offers offers(run.plan(), {event.op, event.node, 1});
    offers.addPoint(event.node, Point::beforeCommit);
    offers.addPoint(event.node, Point::afterCommit);
    return offers.take();
  }
  const std::optional<Aim> aim = aimOf(run, id);
  // No aimed fault hits a network copy.
  if (!aim || event.kind == Kind::requestCopied || run[arrivalOf(run, id)].reason == Reason::copy) return {};
  const Event& sent = run[requestOf(run, id)];
  Offers offers(run.plan(), *aim);
  if (event.kind == Kind::requestSent) {
    offers.addForRequest(sent);
  } else if (event.kind == Kind::responseSent) {
    offers.addForResponse(sent, event.reason == Reason::none);
  } else if (const std::optional<Part> part = partOf(event.kind)) {
    offers.addPoint(event.node, pointAfter(*part));
  } else if (event.node == sent.peer && event.kind >= Kind::claimed) {
    if (sent.item == 0 && event.item != 0)
      offers.add(say("Fail this message"), FaultKind::fail).item = event.item;
    offers.addPoint(event.node, Point::onArrival);
    offers.addPoint(event.node, Point::beforeReply);
  } else if (event.kind == Kind::acknowledged || event.kind == Kind::marked ||
             event.kind == Kind::handedOff) {
    offers.addPoint(event.node, Point::afterResponse);
  }
  return offers.take();
}

std::vector<Offer> offersAt(const Plan& plan, NodeId node, NodeId other, Micros time) {
  const Micros at = time - time % kMillisecond;
  const std::string& name = plan.nodes[node].name;
  if (other == kNoNode) {
    return {{say("Crash {} at {}", name, instantLabel(at)),
             {.kind = FaultKind::crash, .duration = kUsualOutage, .at = at, .node = node}}};
  }
  const Fault partition{.kind = FaultKind::partition, .at = at, .node = node, .other = other};
  return {
      {say("Partition {} and {} from {}", name, plan.nodes[other].name, instantLabel(at)), partition, true}};
}

std::vector<std::uint32_t> faultsAt(const Run& run, EventId id) {
  constexpr std::size_t kMostListed = 8;
  const Event& event = run[id];
  const bool ownCommit =
      isAppCommit(run, id) || (event.op != kNoOp && event.peer == kNoNode && event.attempt != 0);
  const std::optional<Aim> aim = ownCommit ? Aim{event.op, event.node, 1} : aimOf(run, id);
  std::vector<std::uint32_t> entries;
  for (const Fault& fault : run.plan().faults) {
    const bool made = fault.timed()
                          ? event.kind == Kind::crashed && fault.node == event.node && fault.at == event.time
                          : aim && fault.aim.op == aim->op && fault.aim.to == aim->to &&
                                (fault.aim.attempt == aim->attempt || fault.aim.attempt == kEveryAttempt);
    if (made && entries.size() < kMostListed) entries.push_back(fault.entry);
  }
  return entries;
}

}  // namespace idem
