#include "core/kernel/network.h"

#include <tuple>

namespace idem {
namespace {

struct Direction {
  FaultKind lose;
  FaultKind delay;
  Purpose loss;
  Purpose latency;
  double Link::* lossRate;
  Kind lost;
};

constexpr Direction kOutbound{FaultKind::loseRequest,  FaultKind::delayRequest, Purpose::loseRequest,
                              Purpose::requestLatency, &Link::loseRequest,      Kind::requestLost};
constexpr Direction kInbound{FaultKind::loseResponse,  FaultKind::delayResponse, Purpose::loseResponse,
                             Purpose::responseLatency, &Link::loseResponse,      Kind::responseLost};

constexpr Micros kLost = -1;

/// When the packet that `sender` has just sent arrives. If it is lost, that is recorded instead.
Micros travel(Kernel& kernel, const Strand& sender, const Dice& dice, const Direction& direction) {
  const Link& link = kernel.plan().nodes[sender.aim.to].link;
  const bool canBeStruck = !sender.copy && !kernel.faults.quiet();
  kernel.drewLots = kernel.drewLots || link.hasChance();
  Reason loss = Reason::none;
  if (dice.chance(direction.loss, link.*direction.lossRate)) loss = Reason::chance;
  if (kernel.faults.partitioned(sender.node, sender.peer, kernel.now())) loss = Reason::partition;
  if (canBeStruck && kernel.faults.strike(sender, direction.lose, Point::none, kernel.now()))
    loss = Reason::fault;
  if (loss != Reason::none) {
    kernel.note(sender, direction.lost).reason = loss;
    return kLost;
  }
  const Micros arrival =
      kernel.afterDraw(sender.aim, kernel.now(), dice.latency(direction.latency, link.latency));
  if (!canBeStruck) return arrival;
  return kernel.faults.strike(sender, direction.delay, Point::none, arrival).value_or(arrival);
}

Exchange& launch(Kernel& kernel, const Strand& call, const Dice& dice, const Try& each, Micros arrival) {
  Exchange& exchange = kernel.exchanges.acquire(call.peer);
  exchange.aim = call.aim;
  exchange.node = call.peer;
  exchange.peer = call.node;
  exchange.last = call.last;
  exchange.callSlot = call.slot;
  exchange.callSerial = call.serial;
  exchange.dice = dice;
  exchange.mixed = call.mixed;
  exchange.origin = each.origin;
  exchange.deadline = each.deadline;
  exchange.wantsAnswer = each.wantsAnswer;
  for (const Message& message : call.messages) {
    if (!message.settled) exchange.messages.push_back(message);
  }
  kernel.agenda.at(arrival, {Task::Type::requestArrives, exchange.node, exchange.slot, exchange.serial});
  return exchange;
}

void respond(Kernel& kernel, Exchange& exchange, bool early) {
  Event& event = kernel.advance(exchange, Kind::responseSent);
  event.value = exchange.arrival;
  event.reason = firstError(exchange.messages);
  event.step = early ? 1 : 0;
  exchange.stage = Exchange::Stage::inbound;
  if (const Micros arrival = travel(kernel, exchange, exchange.dice, kInbound); arrival != kLost)
    kernel.agenda.at(arrival, {Task::Type::responseArrives, exchange.peer, exchange.slot, exchange.serial});
  else
    exchange.stage = Exchange::Stage::answered;
}

}  // namespace

Micros fetchArrival(Kernel& kernel, const Aim& aim, Purpose way, Micros from) {
  const Latency& latency = kernel.plan().nodes[aim.to].link.latency;
  kernel.drewLots = kernel.drewLots || latency.spread > 0;
  return kernel.afterDraw(aim, from, kernel.dice(aim).latency(way, latency));
}

void sendRequest(Kernel& kernel, Strand& call, const Dice& dice, const Try& each) {
  kernel.advance(call, Kind::requestSent).value = packed(call.messages.front().payload, each.number);
  if (call.messages.size() > 1) {
    for (const Message& message : call.messages) {
      if (!message.settled) kernel.note(call, Kind::messageSent, message).value = message.payload;
    }
  }
  const Micros arrival = travel(kernel, call, dice, kOutbound);
  if (arrival == kLost) return;
  launch(kernel, call, dice, each, arrival);

  std::uint32_t copies = 0;
  const auto copy = [&](Reason reason, Micros time) {
    kernel.note(call, Kind::requestCopied).reason = reason;
    Exchange& exchange =
        launch(kernel, call, dice.forCopy(reason == Reason::chance ? 0 : ++copies), each, time);
    exchange.copy = true;
    exchange.last = kernel.journal.last();
    return true;
  };
  if (dice.chance(Purpose::duplicate, kernel.plan().nodes[call.peer].link.duplicate))
    copy(Reason::chance, arrival);
  if (kernel.faults.quiet()) return;
  call.forEachAim([&](const Aim& aim) {
    kernel.faults.ask({FaultKind::duplicate, aim}, [&](const Fault& fault) {
      return copy(Reason::fault, later(arrival, fault.duration));
    });
  });
  while (const std::optional<Micros> time =
             kernel.faults.improvise({FaultKind::duplicate, call.aim}, arrival))
    copy(Reason::fault, *time);
}

bool receiveRequest(Kernel& kernel, Exchange& exchange) {
  if (kernel.processes[exchange.node].down) {
    kernel.advance(exchange, Kind::requestLost).reason = Reason::nodeDown;
    return false;
  }
  for (Message& message : exchange.messages)
    message.key = kernel.interner.settle({message.key, std::exchange(message.keyHash, 0)});
  kernel.advance(exchange, Kind::requestArrived).reason = exchange.copy ? Reason::copy : Reason::none;
  exchange.arrival = exchange.last;
  exchange.stage = Exchange::Stage::arrived;
  return true;
}

void sendResponse(Kernel& kernel, Exchange& exchange) {
  if (exchange.wantsAnswer && !exchange.replied) {
    respond(kernel, exchange, false);
    return;
  }
  kernel.advance(exchange, Kind::ended).value = exchange.arrival;
}

void sendEarlyResponse(Kernel& kernel, Exchange& handler) {
  if (std::exchange(handler.replied, true) || !handler.wantsAnswer) return;
  Exchange& response = kernel.exchanges.acquire(kNoNode);
  const std::pair handle{response.slot, response.serial};
  response = handler;
  std::tie(response.slot, response.serial) = handle;
  respond(kernel, response, true);
  handler.last = response.last;
  releaseUnlessInbound(kernel, response);
}

bool injectFailures(Kernel& kernel, Exchange& exchange, Reason Message::* error) {
  bool any = false;
  if (exchange.copy || kernel.faults.quiet()) return any;
  const auto fail = [&](const Fault& fault) {
    bool struck = false;
    for (Message& message : exchange.messages) {
      if (message.op != fault.aim.op || (fault.item != 0 && fault.item != message.item)) continue;
      if (!isFinal(message.*error)) message.*error = fault.final ? Reason::injectedFinal : Reason::injected;
      any = struck = true;
    }
    return struck;
  };
  const auto offer = [&](const Aim& aim, std::uint16_t item) {
    const Fault site{.kind = FaultKind::fail, .aim = aim, .item = item};
    return kernel.faults.improvise(site, kernel.now()) && fail(site);
  };
  exchange.forEachAim([&](const Aim& aim) {
    kernel.faults.ask({FaultKind::fail, aim}, fail);
    if (!kernel.isSearched() || offer(aim, 0) ||
        std::ranges::count(exchange.messages, aim.op, &Message::op) == 1)
      return;
    for (const Message& message : exchange.messages) {
      if (message.op == aim.op && !message.repeatsItem) offer(aim, message.item);
    }
  });
  return any;
}

}  // namespace idem
