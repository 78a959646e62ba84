#include <algorithm>
#include <tuple>

#include "core/engine/world.h"

namespace idem {

bool World::isIdle(const Task& task) {
  switch (task.type) {
    case Task::Type::continueWork: return kernel_.exchanges.current(task.slot, task.serial) == nullptr;
    case Task::Type::timeout:
    case Task::Type::continueCall:
    case Task::Type::lingerEnds: return caller_.current(task) == nullptr;
    case Task::Type::resumeCommit: return !senders_.awaits(task);
    case Task::Type::responseArrives: {
      const Exchange& response = kernel_.exchanges[task.slot];
      return caller_.current({.slot = response.callSlot, .serial = response.callSerial}) == nullptr;
    }
    default: return false;
  }
}

std::span<const Agenda::Entry> World::waiting() {
  std::erase_if(kernel_.agenda.waiting(), [&](const Agenda::Entry& entry) {
    if (!isIdle(entry.task)) return false;
    if (entry.task.type == Task::Type::responseArrives)
      kernel_.exchanges.release(kernel_.exchanges[entry.task.slot]);
    return true;
  });
  return kernel_.agenda.waiting();
}

void World::performWaiting(std::size_t index) {
  kernel_.agenda.atOnce(kernel_.agenda.take(index));
  runUntil(kNever);
  takeEvents();
}

void World::crashBetweenTasks(NodeId node, Micros time, Micros until) {
  kernel_.agenda.moveTo(time);
  kernel_.crash(node, until);
  clearCrashed(kernel_.justCrashed.pop());
  takeEvents();
}

void World::describeExchange(Fingerprint& print, Exchange& exchange) {
  const bool awaited = caller_.current({.slot = exchange.callSlot, .serial = exchange.callSerial}) != nullptr;
  print.add(packed(exchange.node, exchange.peer),
            awaited ? 1 + Fingerprint::placeIn(print.callSlots, exchange.callSlot) : 0,
            packed(static_cast<std::uint32_t>(exchange.stage),
                   static_cast<std::uint32_t>(exchange.messages.size())));
  // The points that it has passed follow from its step, unless it is paused at one.
  if (print.faultsMayStrike()) print.add(packed(exchange.copy, exchange.paused ? exchange.passedPoints : 0));
  if (exchange.stage == Exchange::Stage::inbound) {
    for (const Message& message : exchange.messages) print.add(message.error);
    return;
  }
  const NodePlan& receiver = planOf(exchange.node);
  for (const Message& message : exchange.messages) print.addMessage(message, exchange.node);
  if (exchange.aim.attempt <= print.relevance().attempts[exchange.node])
    print.add(exchange.dice.latency(Purpose::responseLatency, receiver.link.latency).value);
  if (receiver.service.dropLate) print.addDeadline(exchange.deadline);
  print.add(packed(exchange.turn << 8U | exchange.step, exchange.stepTimeSpent + 2U * exchange.hasWorker +
                                                            4U * exchange.replied + 8U * exchange.mixed),
            exchange.lease);
  print.addText(exchange.identity);
  for (std::uint32_t slot = exchange.followUp; slot != kNoSlot; slot = caller_[slot].nextFollowUp)
    print.add(1 + Fingerprint::placeIn(print.callSlots, slot));
  print.add(0);
}

/// Leaves the agenda in an order that follows from the fingerprint. Their times come last in it.
void World::describeTasks(Fingerprint& print) {
  const auto nameOfTask = [&](const Agenda::Entry& entry) {
    const Task& task = entry.task;
    std::size_t target = task.slot;
    switch (task.type) {
      case Task::Type::requestArrives:
      case Task::Type::continueWork:
      case Task::Type::responseArrives: target = print.placeOfExchange(task.slot); break;
      case Task::Type::timeout:
      case Task::Type::continueCall:
      case Task::Type::lingerEnds: target = Fingerprint::placeIn(print.callSlots, task.slot); break;
      case Task::Type::resumeCommit: target = Fingerprint::placeIn(print.writeSlots, task.slot); break;
      default: break;
    }
    return static_cast<std::uint64_t>(task.type) << 48U | std::uint64_t{task.node} << 32U | target;
  };
  std::vector<Agenda::Entry>& waiting = kernel_.agenda.waiting();
  std::ranges::sort(waiting, {}, nameOfTask);
  print.add(waiting.size());
  for (const Agenda::Entry& entry : waiting) {
    print.add(nameOfTask(entry));
    print.addTime(entry.time);
  }
}

void World::describe(Fingerprint& print, const Adversary& adversary, bool faultsMayStrike) {
  print.begin(kernel_, adversary, faultsMayStrike);
  kernel_.exchanges.forEach([&](Exchange& exchange) {
    print.exchanges.push_back(&exchange);
    if (exchange.stage != Exchange::Stage::inbound) print.expectRequestsAt(exchange.node);
  });
  std::ranges::sort(print.exchanges, {}, [](const Exchange* each) {
    return std::tuple(each->node, each->aim.op, each->stage, each->step, each->paused, each->copy,
                      each->serial);
  });
  caller_.enlist(print);
  senders_.enlist(print);
  for (const Outbox& outbox : outboxes_.all()) outbox.enlist(print);

  print.add(audit_.digest(), print.exchanges.size());
  kernel_.describe(print);
  for (Exchange* exchange : print.exchanges) describeExchange(print, *exchange);
  caller_.describe(print);
  senders_.describe(print);
  deliveries_.describe(print);
  for (Outbox& outbox : outboxes_.all()) outbox.describe(print);
  for (std::size_t index = 0; index < kernel_.plan().nodes.size(); ++index) {
    const auto node = static_cast<NodeId>(index);
    if (!print.expectsRequests(node)) continue;
    print.add(node);
    if (planOf(node).kind == NodeKind::broker) brokers_.of(node).describe(print, caller_, node);
    if (planOf(node).kind == NodeKind::service) services_.of(node).describe(print);
    if (planOf(node).kind == NodeKind::gateway) gateways_.of(node).describe(print, node);
  }

  if (kernel_.plan().until != kNever) print.addTime(kernel_.plan().until);
  describeTasks(print);
}

}  // namespace idem
