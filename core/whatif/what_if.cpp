#include "core/whatif/what_if.h"

#include <algorithm>
#include <array>
#include "core/base/text.h"
#include "core/plan/fault_text.h"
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

  void addPoint(NodeId node, Point point, std::uint16_t item = 0) {
    const std::string& name = plan_.nodes[node].name;
    Fault& crash = add(say("Crash {} {}", name, traitsOf(point).words), FaultKind::crash);
    crash.point = point;
    crash.duration = kUsualOutage;
    crash.item = item;
    if (point == Point::afterSend) return;
    Fault& pause = add(say("Pause {} {}", name, traitsOf(point).words), FaultKind::pause, true);
    pause.point = point;
    pause.item = item;
  }

  void addForRequest(const Event& sent, bool arrives, bool isLetIn) {
    // Nothing more can befall a request that is lost.
    if (!arrives) {
      addPoint(sent.node, Point::afterSend);
      return;
    }
    add("Lose this request", FaultKind::loseRequest);
    add("Duplicate it", FaultKind::duplicate);
    add("Delay it", FaultKind::delayRequest, true);
    if (isLetIn) {
      add("Fail it", FaultKind::fail);
      add("Fail it for good", FaultKind::fail).final = true;
    }
    addPoint(sent.node, Point::afterSend);
    addPoint(sent.peer, Point::onArrival);
  }

  void addForResponse(const Event& sent, bool arrives, bool success) {
    if (arrives) {
      add("Lose this response", FaultKind::loseResponse);
      add("Delay it", FaultKind::delayResponse, true);
    }
    addPoint(sent.peer, Point::beforeReply);
    if (success) addPoint(sent.node, Point::afterResponse);
  }

  std::vector<Offer> take() { return std::move(all_); }

 private:
  const Plan& plan_;
  Aim aim_;
  std::vector<Offer> all_;
};

/// Whether the try that an event is about ended with an answer of success, which its sender then acted on.
bool heardSuccess(const Run& run, EventId id) {
  const EventId request = requestOf(run, id);
  return outcomeOf(run, request, Kind::acknowledged) != kNoEvent &&
         outcomeOf(run, request, Kind::errorReceived) == kNoEvent;
}

/// Whether the network carried a request or its response, if only to a node that was down.
bool wasCarried(const Run& run, EventId id, Kind lossKind) {
  const EventId loss = outcomeOf(run, requestOf(run, id), lossKind);
  return loss == kNoEvent || run[loss].reason == Reason::nodeDown;
}

/// A request that is turned away at the door never gets as far as failing.
bool isLetIn(const Run& run, EventId id) {
  constexpr std::array kLimits{Reason::batchTooLarge, Reason::noTransactions, Reason::keyTooLong,
                               Reason::keyMissing};
  const EventId request = requestOf(run, id);
  return std::ranges::count(kLimits, run[outcomeOf(run, request, Kind::rejected)].reason) == 0 &&
         outcomeOf(run, request, Kind::shed) == kNoEvent &&
         outcomeOf(run, request, Kind::requestLost) == kNoEvent;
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
  const bool oneOfSeveral = sent.item == 0 && event.item != 0;
  const auto item =
      static_cast<std::uint16_t>(oneOfSeveral && run.plan().sendOf(event.op).size > 1 ? event.item : 0);
  if (oneOfSeveral && (is(event.kind, KindRow::work) || event.kind == Kind::messageSent) && isLetIn(run, id))
    offers.add("Fail this message", FaultKind::fail).item = item;
  if (event.kind == Kind::requestSent) {
    offers.addForRequest(sent, wasCarried(run, id, Kind::requestLost), isLetIn(run, id));
  } else if (event.kind == Kind::responseSent) {
    offers.addForResponse(sent, wasCarried(run, id, Kind::responseLost), heardSuccess(run, id));
    if (event.step != 0) offers.addPoint(event.node, Point::afterReply);
  } else if (const std::optional<Part> part = traitsOf(event.kind).part) {
    offers.addPoint(event.node, traitsOf(*part).after, item);
  } else if (event.node == sent.peer && is(event.kind, KindRow::work)) {
    offers.addPoint(event.node, Point::onArrival);
    const EventId request = requestOf(run, id);
    if (std::min(outcomeOf(run, request, Kind::responseSent), outcomeOf(run, request, Kind::ended)) !=
        kNoEvent)
      offers.addPoint(event.node, Point::beforeReply);
  } else if ((event.kind == Kind::acknowledged || event.kind == Kind::marked ||
              event.kind == Kind::handedOff) &&
             heardSuccess(run, id)) {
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
  // A fault aimed at any operation of a delivery strikes all of it.
  std::vector<Aim> aims;
  if (aim) aims.push_back(*aim);
  for (auto [message, end] = messagesOf(run, event.item == 0 ? requestOf(run, id) : kNoEvent); message < end;
       ++message)
    aims.push_back({run[message].op, run[message].peer, run[message].attempt});
  std::vector<std::uint32_t> entries;
  for (const Fault& fault : run.plan().faults) {
    const bool made = fault.timed()
                          ? event.kind == Kind::crashed && fault.node == event.node && fault.at == event.time
                          : std::ranges::any_of(aims, [&](const Aim& each) {
                              return fault.aim == each || fault.aim == Aim{each.op, each.to, kEveryAttempt};
                            });
    if (made && entries.size() < kMostListed) entries.push_back(fault.entry);
  }
  return entries;
}

}  // namespace idem
