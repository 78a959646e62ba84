#include "core/kernel/network.h"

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
  Reason loss = Reason::none;
  if (dice.chance(direction.loss, link.*direction.lossRate)) loss = Reason::chance;
  if (kernel.faults.partitioned(sender.node, sender.peer, kernel.now())) loss = Reason::partition;
  if (canBeStruck && kernel.faults.strike(sender.aim, direction.lose, Point::none, kernel.now()))
    loss = Reason::fault;
  if (loss != Reason::none) {
    kernel.note(sender, direction.lost).reason = loss;
    return kLost;
  }
  const Micros arrival = later(kernel.now(), dice.latency(direction.latency, link.latency));
  if (!canBeStruck) return arrival;
  return later(arrival, kernel.faults.strike(sender.aim, direction.delay, Point::none, arrival).value_or(0));
}

Exchange& launch(Kernel& kernel, const Strand& call, const Dice& dice, Micros arrival) {
  Exchange& exchange = kernel.exchanges.acquire();
  exchange.aim = call.aim;
  exchange.node = call.peer;
  exchange.peer = call.node;
  exchange.last = call.last;
  exchange.callSlot = call.slot;
  exchange.callSerial = call.serial;
  exchange.dice = dice;
  for (const Message& message : call.messages) {
    if (!message.settled) exchange.messages.push_back(message);
  }
  kernel.agenda.at(arrival, {Task::Type::requestArrives, exchange.node, exchange.slot, exchange.serial});
  return exchange;
}

}  // namespace

void sendRequest(Kernel& kernel, Strand& call, const Dice& dice) {
  kernel.advance(call, Kind::requestSent).value = call.messages.front().payload;
  if (call.messages.size() > 1) {
    for (const Message& message : call.messages) {
      if (!message.settled) kernel.note(call, Kind::messageSent, message).value = message.payload;
    }
  }
  const Micros arrival = travel(kernel, call, dice, kOutbound);
  if (arrival == kLost) return;
  launch(kernel, call, dice, arrival);

  std::uint32_t copies = 0;
  const auto copy = [&](Reason reason, Micros lag) {
    kernel.note(call, Kind::requestCopied).reason = reason;
    Exchange& exchange =
        launch(kernel, call, dice.forCopy(reason == Reason::chance ? 0 : ++copies), later(arrival, lag));
    exchange.copy = true;
    exchange.last = kernel.journal.last();
    return true;
  };
  if (dice.chance(Purpose::duplicate, kernel.plan().nodes[call.peer].link.duplicate)) copy(Reason::chance, 0);
  kernel.faults.ask(call.aim, FaultKind::duplicate, Point::none, arrival,
                    [&](const Fault& fault) { return copy(Reason::fault, fault.duration); });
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

bool sendResponse(Kernel& kernel, Exchange& exchange) {
  Event& event = kernel.advance(exchange, Kind::responseSent);
  event.value = exchange.arrival;
  event.reason = firstError(exchange.messages);
  exchange.stage = Exchange::Stage::inbound;
  const Micros arrival = travel(kernel, exchange, exchange.dice, kInbound);
  if (arrival != kLost)
    kernel.agenda.at(arrival, {Task::Type::responseArrives, exchange.peer, exchange.slot, exchange.serial});
  return arrival != kLost;
}

bool injectFailures(Kernel& kernel, Exchange& exchange) {
  bool any = false;
  if (exchange.copy) return any;
  kernel.faults.ask(exchange.aim, FaultKind::fail, Point::none, kernel.now(), [&](const Fault& fault) {
    bool struck = false;
    for (Message& message : exchange.messages) {
      if (fault.item != 0 && fault.item != message.item) continue;
      if (!isFinal(message.error)) message.error = fault.final ? Reason::injectedFinal : Reason::injected;
      any = struck = true;
    }
    return struck;
  });
  return any;
}

}  // namespace idem
