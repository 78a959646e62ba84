#include "core/nodes/deliveries.h"

namespace idem {

void Deliveries::startFollowUps(Kernel& kernel, Caller& caller, const Exchange& exchange) {
  for (std::uint32_t slot = exchange.followUp; slot != kNoSlot; slot = caller[slot].nextFollowUp) {
    Call& call = caller[slot];
    call.stage == Call::Stage::queued ? enqueue(call) : caller.start(kernel, call);
  }
  // Only now, since the messages of one publish begin to wait together.
  pumpAll(kernel, caller);
}

void Deliveries::enqueue(const Call& call) {
  auto& waiting = subscriptions_.at(0, call.peer).waiting;
  waiting.emplace_hint(waiting.end(), call.order, call.slot);
  if (std::ranges::count(touched_, call.peer) == 0) touched_.push_back(call.peer);
}

void Deliveries::pumpAll(Kernel& kernel, Caller& caller) {
  for (const NodeId subscriber : touched_) pump(kernel, caller, subscriber);
  touched_.clear();
}

bool Deliveries::isReady(Kernel& kernel, Subscription& subscription, const Call& oldest) {
  const DeliveryPlan& plan = kernel.plan().nodes[oldest.peer].service.delivery;
  if (subscription.unfinished >= plan.prefetch || kernel.processes[oldest.node].down) return false;

  if (subscription.waiting.size() >= plan.batch || kernel.reached(oldest.lingersUntil)) return true;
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
  while (!waiting.empty() && isReady(kernel, subscription, caller[waiting.begin()->second])) {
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

void Deliveries::onRestart(Kernel& kernel, Caller& caller, std::span<Call* const> queued) {
  // Most are waiting already, but not those whose publish the crash kept from its answer.
  for (const Call* call : queued) enqueue(*call);
  pumpAll(kernel, caller);
}

}  // namespace idem
