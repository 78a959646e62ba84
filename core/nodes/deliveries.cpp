#include "core/nodes/deliveries.h"

namespace idem {

void Deliveries::startFollowUps(Kernel& kernel, Caller& caller, const Exchange& exchange) {
  for (std::uint32_t slot = exchange.followUp; slot != kNoSlot; slot = caller[slot].nextFollowUp) {
    Call& call = caller[slot];
    call.stage == Call::Stage::queued ? enqueue(caller, call) : caller.start(kernel, call);
  }
  // Only now, since the messages of one publish begin to wait together.
  pumpAll(kernel, caller);
}

void Deliveries::enqueue(Caller& caller, const Call& call) {
  auto& waiting = subscriptions_.at(0, call.peer).waiting;
  waiting.emplace_hint(waiting.end(), call.order, call.slot);
  caller.setAside(call, true);
  touch(call.peer);
}

void Deliveries::touch(NodeId subscriber) {
  if (!std::exchange(subscriptions_.at(0, subscriber).touched, true)) touched_.push_back(subscriber);
}

void Deliveries::pumpAll(Kernel& kernel, Caller& caller) {
  for (const NodeId subscriber : touched_) {
    subscriptions_.at(0, subscriber).touched = false;
    pump(kernel, caller, subscriber);
  }
  touched_.clear();
}

bool Deliveries::isReady(Kernel& kernel, Caller& caller, Subscription& subscription, const Call& oldest) {
  const DeliveryPlan& plan = kernel.plan().nodes[oldest.peer].service.delivery;
  if (subscription.unfinished >= plan.prefetch || kernel.processes[oldest.node].down) return false;

  if (subscription.waiting.size() >= plan.batch || kernel.reached(oldest.lingersUntil)) return true;
  // A crash must end its lingering.
  caller.setAside(oldest, false);
  if (std::exchange(subscription.lingering, oldest.serial) != oldest.serial)
    kernel.agenda.at(oldest.lingersUntil, {Task::Type::lingerEnds, oldest.peer, oldest.slot, oldest.serial});
  return false;
}

void Deliveries::pump(Kernel& kernel, Caller& caller, NodeId subscriber) {
  const DeliveryPlan& plan = kernel.plan().nodes[subscriber].service.delivery;
  Subscription& subscription = subscriptions_.at(0, subscriber);
  auto& waiting = subscription.waiting;
  const NodeId broker = kernel.plan().stations[plan.channel].node;
  if (!waiting.empty()) kernel.passUnseenDeliveries(broker);
  while (!waiting.empty() && isReady(kernel, caller, subscription, caller[waiting.begin()->second])) {
    Call& delivery = caller[waiting.begin()->second];
    auto next = std::next(waiting.begin());
    delivery.messages.reserve(std::min<std::size_t>(waiting.size(), plan.batch));
    for (; next != waiting.end() && delivery.messages.size() < plan.batch; ++next) {
      Call& joining = caller[next->second];
      delivery.messages.push_back(joining.messages.front());
      delivery.last = joining.last;
      caller.release(joining);
    }
    waiting.erase(waiting.begin(), next);
    delivery.mixed = delivery.messages.size() > 1;
    ++subscription.unfinished;
    caller.setAside(delivery, false);
    caller.start(kernel, delivery);
  }
  shown_.put(kernel.journal, subscriber,
             {broker, static_cast<std::uint32_t>(waiting.size()), subscription.unfinished});
}

void Deliveries::onEnded(Kernel& kernel, Caller& caller, Call& delivery) {
  for (const Message& message : delivery.messages) {
    if (!message.acknowledged) kernel.note(delivery, Kind::deadLettered, message);
  }
  const NodeId subscriber = delivery.peer;
  caller.release(delivery);
  if (!kernel.plan().nodes[subscriber].service.delivery.holdsBack()) return;
  ensure(subscriptions_.at(0, subscriber).unfinished-- > 0, "a delivery that ends was unfinished");
  pump(kernel, caller, subscriber);
}

void Deliveries::onRestart(Kernel& kernel, Caller& caller, NodeId node, std::span<Call* const> queued) {
  // Among them are those whose publish the crash kept from its answer.
  for (const Call* call : queued) enqueue(caller, *call);
  for (std::uint32_t index = 0; index < subscriptions_.size(); ++index) {
    const auto& waiting = subscriptions_.entry(index).value.waiting;
    if (!waiting.empty() && caller[waiting.begin()->second].node == node)
      touch(caller[waiting.begin()->second].peer);
  }
  std::ranges::sort(touched_, {}, [&](NodeId subscriber) {
    return subscriptions_.at(0, subscriber).waiting.begin()->first;
  });
  pumpAll(kernel, caller);
}

}  // namespace idem
