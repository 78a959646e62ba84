#include "core/nodes/caller.h"

#include "core/base/limits.h"
#include "core/kernel/network.h"
#include "core/nodes/backoff.h"

namespace idem {
namespace {

/// Where the fetch for a call is kept. Operations with one fact share theirs, unless every try reads anew.
std::uint32_t fetchKey(const Plan& plan, const Call& call) {
  return plan.nodes[call.peer].service.reread ? call.aim.op : plan.factIdOf({call.aim.op, 1});
}

}  // namespace

Caller::Caller(const Plan& plan) : timers_(plan.nodes.size()), attempts_(plan.hopCount) {}

Call& Caller::open(NodeId from, NodeId to, OpId op, EventId cause, std::uint32_t purpose) {
  Call& call = calls_.acquire();
  call.aim = {op, to, 0};
  call.node = from;
  call.peer = to;
  call.last = cause;
  call.purpose = purpose;
  call.order = opened_++;
  return call;
}

void Caller::openFollowUp(Exchange& exchange, NodeId to, MessageAddress about, const Message& message,
                          EventId cause, std::uint32_t purpose) {
  Call& call = open(exchange.node, to, about.op, cause, purpose);
  call.messages.push_back({.key = message.key,
                           .payload = message.payload,
                           .gid = message.gid,
                           .replay = message.replay,
                           .station = message.station,
                           .item = about.item});
  // One exchange opens all its follow-ups in one go.
  (exchange.followUp == kNoSlot ? exchange.followUp : calls_[lastFollowUp_].nextFollowUp) = call.slot;
  lastFollowUp_ = call.slot;
}

void Caller::start(Kernel& kernel, Call& call) {
  if (!kernel.processes[call.node].down) beginTry(kernel, call);
}

void Caller::startFollowUps(Kernel& kernel, const Exchange& exchange) {
  for (std::uint32_t slot = exchange.followUp; slot != kNoSlot; slot = calls_[slot].nextFollowUp)
    start(kernel, calls_[slot]);
}

std::uint32_t& Caller::attemptsOf(const Plan& plan, const Call& call) {
  const SendPlan& send = plan.sendOf(call.aim.op);
  const auto receiver =
      static_cast<std::size_t>(std::ranges::lower_bound(send.receivers, call.peer) - send.receivers.begin());
  return attempts_[send.firstHop + (call.aim.op - send.firstOp) * send.receivers.size() + receiver];
}

void Caller::beginTry(Kernel& kernel, Call& call) {
  if (!kernel.plan().nodes[call.peer].service.needsTicket() || !awaitTicket(kernel, call)) send(kernel, call);
}

bool Caller::awaitTicket(Kernel& kernel, Call& call) {
  const Plan& plan = kernel.plan();
  const std::uint32_t key = fetchKey(plan, call);
  Fetch& fetch = fetches_.at(call.peer, key);
  if (fetch.client == kNoNode || plan.nodes[call.peer].service.reread) {
    const Dice dice = kernel.dice({call.aim.op, call.peer, attemptsOf(plan, call) + 1});
    const Latency& latency = plan.nodes[call.peer].link.latency;
    const Micros arrival = later(kernel.now(), dice.latency(Purpose::fetchOut, latency));
    kernel.advance(call, Kind::fetchSent).attempt = 0;
    fetch = {{call.aim.op, 1},
             call.node,
             call.peer,
             later(arrival, dice.latency(Purpose::fetchBack, latency)),
             call.last};
    kernel.agenda.at(arrival, {Task::Type::fetchArrives, call.peer, fetches_.indexOf(call.peer, key)});
  } else if (fetch.ticket != 0 && fetch.readyAt <= kernel.now()) {
    call.messages.front().ticket = fetch.ticket;
    return false;
  }
  call.stage = Call::Stage::fetching;
  kernel.agenda.at(fetch.readyAt, {Task::Type::continueCall, call.node, call.slot, call.serial});
  return true;
}

void Caller::send(Kernel& kernel, Call& call) {
  const Plan& plan = kernel.plan();
  const SendPlan& send = plan.sendOf(call.aim.op);
  call.aim.attempt = ++attemptsOf(plan, call);
  // Each message of a batch may be delivered on its own, and all count as attempts of the one operation.
  if (call.aim.attempt >= limit::kAttempts * send.size) kernel.cut = Cut::attempts;
  call.stage = Call::Stage::awaiting;
  call.passedPoints = 0;
  for (Message& message : call.messages) {
    if (message.settled) continue;
    message.error = Reason::none;
    const MessagePlan& source = send.message(message.item);
    if (call.node == send.from) kernel.compose(message, call, source.key, &source.payload, call.aim.attempt);
  }
  sendRequest(kernel, call, kernel.dice(call.aim));
  const Micros deadline = later(kernel.now(), plan.nodes[call.node].retry.timeout);
  timers_[call.node].queue.push({deadline, kernel.agenda.takeTurn(), call.slot, call.serial});
  if (!timers_[call.node].scheduled) scheduleFirstTimer(kernel, call.node);
  kernel.interrupted(call, Point::afterSend, Task::Type::continueCall);
}

void Caller::scheduleFirstTimer(Kernel& kernel, NodeId node) {
  Fifo<Timer>& queue = timers_[node].queue;
  while (!queue.empty() && !calls_.current(queue.front().slot, queue.front().serial)) queue.pop();
  timers_[node].scheduled = !queue.empty();
  if (!queue.empty())
    kernel.agenda.inTurn(queue.front().deadline, queue.front().turn, {Task::Type::timeout, node});
}

Call* Caller::onTimeout(Kernel& kernel, NodeId node) {
  const Timer timer = timers_[node].queue.pop();
  scheduleFirstTimer(kernel, node);
  Call* call = calls_.current(timer.slot, timer.serial);
  if (!call) return nullptr;
  calls_.renew(*call);
  kernel.advance(*call, Kind::timedOut);
  return failTry(kernel, *call);
}

Call* Caller::onResponse(Kernel& kernel, Exchange& response) {
  std::swap(response.node, response.peer);
  if (kernel.processes[response.node].down) {
    kernel.advance(response, Kind::responseLost).reason = Reason::nodeDown;
    return nullptr;
  }
  Call* call = calls_.current(response.callSlot, response.callSerial);
  if (!call) {
    kernel.advance(response, Kind::responseIgnored);
    return nullptr;
  }
  calls_.renew(*call);
  const Reason error = firstError(response.messages);
  kernel.advance(response, error == Reason::none ? Kind::acknowledged : Kind::errorReceived).reason = error;
  call->last = response.last;
  if (error != Reason::none) return settle(kernel, *call, response);
  call->stage = Call::Stage::succeeding;
  // A copy's success may end the call, but aimed faults wait for the original's.
  if (!response.copy && kernel.interrupted(*call, Point::afterResponse, Task::Type::continueCall))
    return nullptr;
  return succeed(kernel, *call);
}

Call* Caller::settle(Kernel& kernel, Call& call, const Exchange& response) {
  const Plan& plan = kernel.plan();
  const bool anyError = plan.nodes[call.node].retry.anyError;
  const bool resendAll = plan.sendOf(call.aim.op).resendAll;
  bool worthRetrying = false;
  for (const Message& answer : response.messages) {
    Message& message = call.messages[call.messages.size() == 1 ? 0 : answer.item - 1U];
    const bool retryable = answer.error != Reason::none && (anyError || !isFinal(answer.error));
    if (answer.error == Reason::none) {
      kernel.note(response, Kind::acknowledged, answer);
      message.acknowledged = true;
    }
    message.error = answer.error;
    message.settled = !retryable && !resendAll;
    worthRetrying = worthRetrying || retryable;
  }
  return worthRetrying ? failTry(kernel, call) : giveUp(kernel, call, Reason::finalError);
}

Call* Caller::succeed(Kernel& kernel, Call& call) {
  for (Message& message : call.messages) message.acknowledged = message.acknowledged || !message.settled;
  // A message of a batch that failed for good was left out of this try.
  if (firstError(call.messages) != Reason::none) return giveUp(kernel, call, Reason::finalError);
  call.succeeded = true;
  return &call;
}

Call* Caller::failTry(Kernel& kernel, Call& call) {
  const RetryPolicy& retry = kernel.plan().nodes[call.node].retry;
  if (++call.failures >= retry.attempts) return giveUp(kernel, call, Reason::outOfAttempts);
  call.lastWait = backoffAfter(retry, call.failures, call.lastWait, kernel.dice(call.aim));
  if (call.lastWait == 0) {
    beginTry(kernel, call);
    return nullptr;
  }
  call.stage = Call::Stage::backingOff;
  kernel.advance(call, Kind::backoff).value = call.lastWait;
  kernel.agenda.after(call.lastWait, {Task::Type::continueCall, call.node, call.slot, call.serial});
  return nullptr;
}

Call* Caller::giveUp(Kernel& kernel, Call& call, Reason reason) {
  const auto acknowledged =
      static_cast<std::size_t>(std::ranges::count_if(call.messages, &Message::acknowledged));
  if (acknowledged == 0) {
    kernel.advance(call, Kind::gaveUp).reason = reason;
    return &call;
  }
  for (const Message& message : call.messages) {
    if (!message.acknowledged) kernel.note(call, Kind::gaveUp, message).reason = reason;
  }
  call.succeeded = acknowledged == call.messages.size();
  return &call;
}

Call* Caller::onContinue(Kernel& kernel, const Task& task) {
  Call* call = calls_.current(task.slot, task.serial);
  if (!call) return nullptr;
  kernel.resume(*call);
  if (call->stage == Call::Stage::succeeding) return succeed(kernel, *call);
  if (call->stage == Call::Stage::backingOff) {
    beginTry(kernel, *call);
    return nullptr;
  }
  const Fetch& fetch = fetches_.at(call->peer, fetchKey(kernel.plan(), *call));
  call->messages.front().ticket = fetch.ticket;
  Event& returned = kernel.advance(*call, Kind::fetchReturned);
  returned.attempt = 0;
  returned.value = fetch.last;
  send(kernel, *call);
  return nullptr;
}

std::vector<Call*> Caller::callsOf(NodeId node) {
  std::vector<Call*> own;
  calls_.forEach([&](Call& call) {
    if (call.node == node) own.push_back(&call);
  });
  std::ranges::sort(own, {}, &Call::order);
  return own;
}

std::vector<Call*> Caller::interrupt(NodeId node) {
  std::vector<Call*> own = callsOf(node);
  for (Call* call : own) {
    calls_.renew(*call);
    call->stage = Call::Stage::held;
  }
  return own;
}

void Caller::restart(Kernel& kernel, NodeId node) {
  const EventId restarted = kernel.journal.last();
  for (Call* call : callsOf(node)) {
    call->last = restarted;
    call->paused = false;
    call->failures = 0;
    call->lastWait = 0;
    for (Message& message : call->messages) {
      message.seq = 0;
      message.acknowledged = message.settled = false;
    }
    start(kernel, *call);
  }
}

}  // namespace idem
