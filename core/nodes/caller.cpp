#include "core/nodes/caller.h"

#include <absl/container/flat_hash_map.h>

#include "core/base/limits.h"
#include "core/kernel/network.h"
#include "core/nodes/backoff.h"

namespace idem {

namespace {

/// Where the fetch for a call is kept. Messages of one version share theirs, unless every try reads anew.
std::uint32_t fetchKey(const Plan& plan, const Call& call) {
  return plan.nodes[call.peer].service.reread ? call.aim.op : call.messages.front().version;
}

const RetryPolicy& retryOf(const Kernel& kernel, const Call& call) {
  return kernel.plan().retryOf(call.node, call.peer);
}

void endCall(Kernel& kernel, Call& call) {
  call.stage = Call::Stage::ended;
  kernel.agenda.atOnce({Task::Type::callEnded, call.node, call.slot, call.serial});
}

/// First senders and handlers fill their templates in at every try. Others pass on what they hold.
void composeAnew(Kernel& kernel, const Call& call, Message& message) {
  const NodePlan& author = kernel.plan().nodes[call.node];
  Stamp stamp{.author = call.node, .turn = call.aim.attempt};
  if (author.kind == NodeKind::service) {
    const EmitPlan& made = author.service.callTo(call.peer).message;
    stamp.callee = call.peer;
    stamp.origin = call.origin;
    stamp.requestKey = call.requestKey;
    kernel.compose(message, made.key, made.payload ? &*made.payload : nullptr, stamp);
  } else if (author.kind == NodeKind::client || author.kind == NodeKind::app) {
    const MessagePlan& source = kernel.plan().sendOf(message.op).message(message.item);
    kernel.compose(message, source.key, &source.payload, stamp);
  }
}

/// A delivery lets go of the messages that are done with, while it tries the others again.
void dropSettled(Kernel& kernel, Call& delivery) {
  for (const Message& message : delivery.messages) {
    if (message.settled && !message.acknowledged) kernel.note(delivery, Kind::deadLettered, message);
  }
  const auto done = std::ranges::remove_if(delivery.messages, &Message::settled);
  delivery.messages.erase(done.begin(), done.end());
}

void aimAtFirstMessage(Call& call) {
  call.aim.op = call.messages.front().op;
  call.aim.attempt = call.messages.front().attempt;
}

}  // namespace

Caller::Caller(const Plan& plan) : timers_(plan.timerCount), attempts_(plan.hopCount) {}

Call& Caller::open(NodeId from, NodeId to, OpId op, EventId cause, std::uint32_t purpose) {
  Call& call = calls_.acquire(from);
  call.aim = {op, to, 0};
  call.node = from;
  call.peer = to;
  call.last = cause;
  call.purpose = purpose;
  call.order = opened_++;

  return call;
}

void Caller::openFollowUp(const Kernel& kernel, Exchange& exchange, NodeId to, const Message& message,
                          EventId cause, std::uint32_t purpose) {
  Call& call = open(exchange.node, to, message.op, cause, purpose);
  call.messages.push_back(message.passedOn());
  const DeliveryPlan& delivery = kernel.plan().nodes[to].service.delivery;
  if (kernel.plan().nodes[call.node].kind == NodeKind::broker && delivery.holdsBack()) {
    call.stage = Call::Stage::queued;
    call.lingersUntil = later(kernel.now(), delivery.linger);
  }
  // One exchange opens all its follow-ups in one go.
  (exchange.followUp == kNoSlot ? exchange.followUp : calls_[lastFollowUp_].nextFollowUp) = call.slot;
  lastFollowUp_ = call.slot;
}

void Caller::start(Kernel& kernel, Call& call) {
  call.stage = Call::Stage::held;
  kernel.passUnseenDeliveries(call.node);
  if (!kernel.processes[call.node].down) beginTry(kernel, call);
}

std::uint32_t& Caller::attemptsOf(const Plan& plan, OpId op, NodeId receiver) {
  const SendPlan& send = plan.sendOf(op);
  const auto place = std::ranges::lower_bound(send.receivers, receiver);
  ensure(place != send.receivers.end() && *place == receiver, "a message keeps to its route");
  return attempts_[send.firstHop + (op - send.firstOp) * send.receivers.size() +
                   static_cast<std::size_t>(place - send.receivers.begin())];
}

void Caller::beginTry(Kernel& kernel, Call& call) {
  if (!kernel.plan().nodes[call.peer].service.needsTicket() || !awaitTicket(kernel, call)) send(kernel, call);
}

bool Caller::awaitTicket(Kernel& kernel, Call& call) {
  const Plan& plan = kernel.plan();
  const std::uint32_t key = fetchKey(plan, call);
  Fetch& fetch = fetches_.at(call.peer, key);
  if (fetch.client == kNoNode || plan.nodes[call.peer].service.reread) {
    const Aim next{call.aim.op, call.peer, attemptsOf(plan, call.aim.op, call.peer) + 1};
    const Micros arrival = fetchArrival(kernel, next, Purpose::fetchOut, kernel.now());
    kernel.advance(call, Kind::fetchSent).attempt = 0;
    fetch = {{call.aim.op, 1},
             call.messages.front().version,
             call.node,
             call.peer,
             fetchArrival(kernel, next, Purpose::fetchBack, arrival),
             call.last};
    kernel.agenda.at(arrival, {Task::Type::fetchArrives, call.peer, fetches_.indexOf(call.peer, key)});
  } else if (fetch.ticket != 0 && kernel.reached(fetch.readyAt)) {
    call.messages.front().ticket = fetch.ticket;
    return false;
  }
  call.stage = Call::Stage::fetching;
  kernel.agenda.at(fetch.readyAt, {Task::Type::continueCall, call.node, call.slot, call.serial});
  return true;
}

/// A request is one attempt of each operation in it.
void Caller::countAttempt(Kernel& kernel, Call& call) {
  const auto nextOf = [&](OpId op) {
    const std::uint32_t attempt = ++attemptsOf(kernel.plan(), op, call.peer);
    // Each message of a batch may be delivered on its own, and all count as attempts of the one operation.
    if (attempt >= limit::kAttempts * kernel.plan().sendOf(op).size) kernel.cut = Cut::attempts;
    return attempt;
  };
  if (!call.mixed) {
    call.aim.attempt = nextOf(call.aim.op);
    for (Message& message : call.messages) message.attempt = call.aim.attempt;
    return;
  }
  // The attempt of each operation under item 0, and under the others only that they were seen.
  absl::flat_hash_map<std::pair<OpId, std::uint16_t>, std::uint32_t> seen(2 * call.messages.size());
  for (Message& message : call.messages) {
    message.repeatsItem = !seen.try_emplace({message.op, message.item}).second;
    const auto [entry, first] = seen.try_emplace({message.op, 0});
    if (first) entry->second = nextOf(message.op);
    message.attempt = entry->second;
    message.repeatsOp = !first;
  }
  aimAtFirstMessage(call);
}

void Caller::send(Kernel& kernel, Call& call) {
  ensure(!kernel.processes[call.node].down, "a node that is down sends nothing");
  const RetryPolicy& retry = retryOf(kernel, call);
  countAttempt(kernel, call);
  if (call.origin == 0) call.origin = call.aim.attempt;
  call.stage = Call::Stage::awaiting;
  call.passedPoints = 0;
  for (Message& message : call.messages) {
    if (message.settled) continue;
    message.error = Reason::none;
    composeAnew(kernel, call, message);
  }
  const Micros deadline = retry.ack ? later(kernel.now(), retry.timeout) : kNever;
  sendRequest(kernel, call, kernel.dice(call.aim), {++call.tries, call.origin, deadline, retry.ack});
  if (retry.ack) startTimer(kernel, call, retry, deadline);
  if (kernel.interrupted(call, Point::afterSend, Task::Type::continueCall) || retry.ack) return;
  kernel.advance(call, Kind::unconfirmed).value = std::ssize(call.messages);
  succeed(kernel, call);
}

void Caller::startTimer(Kernel& kernel, const Call& call, const RetryPolicy& retry, Micros deadline) {
  // An adversary must see all that is due.
  if (kernel.isSearched()) {
    kernel.agenda.at(deadline, {Task::Type::timeout, call.node, call.slot, call.serial});
    return;
  }
  timers_[retry.timer].queue.push({deadline, kernel.agenda.takeTurn(), call.slot, call.serial});
  if (!timers_[retry.timer].scheduled) scheduleFirstTimer(kernel, retry.timer);
}

void Caller::scheduleFirstTimer(Kernel& kernel, std::uint32_t timer) {
  Fifo<Timer>& queue = timers_[timer].queue;
  while (!queue.empty() && !calls_.current(queue.front().slot, queue.front().serial)) queue.pop();
  timers_[timer].scheduled = !queue.empty();
  if (!queue.empty())
    kernel.agenda.inTurn(queue.front().deadline, queue.front().turn,
                         {Task::Type::firstTimer, kNoNode, timer});
}

void Caller::onFirstTimer(Kernel& kernel, std::uint32_t timer) {
  const Timer due = timers_[timer].queue.pop();
  scheduleFirstTimer(kernel, timer);
  if (Call* call = calls_.current(due.slot, due.serial)) onTimeout(kernel, *call);
}

void Caller::onTimeout(Kernel& kernel, Call& call) {
  calls_.renew(call);
  kernel.advance(call, Kind::timedOut);
  failTry(kernel, call);
}

void Caller::onResponse(Kernel& kernel, Exchange& response) {
  std::swap(response.node, response.peer);
  if (kernel.processes[response.node].down) {
    kernel.advance(response, Kind::responseLost).reason = Reason::nodeDown;
    return;
  }
  Call* call = calls_.current(response.callSlot, response.callSerial);
  if (!call) {
    kernel.advance(response, Kind::responseIgnored);
    return;
  }
  ensure(call->stage == Call::Stage::awaiting, "only a try that is under way gets an answer");
  calls_.renew(*call);
  const Reason error = firstError(response.messages);
  Event& event = kernel.advance(response, error == Reason::none ? Kind::acknowledged : Kind::errorReceived);
  event.reason = error;
  call->last = response.last;
  if (error != Reason::none) {
    settle(kernel, *call, response);
    return;
  }
  event.value = std::ssize(response.messages);
  call->stage = Call::Stage::succeeding;
  // A copy's success may end the call, but aimed faults wait for the original's.
  if (response.copy || !kernel.interrupted(*call, Point::afterResponse, Task::Type::continueCall))
    succeed(kernel, *call);
}

void Caller::settle(Kernel& kernel, Call& call, const Exchange& response) {
  const Plan& plan = kernel.plan();
  const bool anyError = retryOf(kernel, call).anyError;
  const bool resendAll =
      call.mixed ? plan.nodes[call.peer].service.delivery.resendAll : plan.sendOf(call.aim.op).resendAll;
  bool worthRetrying = false;
  auto* message = call.messages.begin();
  for (const Message& answer : response.messages) {
    while (message->settled) ++message;
    const bool retryable = answer.error != Reason::none && (anyError || !isFinal(answer.error));
    if (answer.error == Reason::none) {
      kernel.note(response, Kind::acknowledged, answer);
      message->acknowledged = true;
    }
    message->error = answer.error;
    (message++)->settled = !retryable && !resendAll;
    worthRetrying = worthRetrying || retryable;
  }
  if (!worthRetrying) {
    giveUp(kernel, call, Reason::finalError);
    return;
  }
  if (call.mixed) {
    dropSettled(kernel, call);
    aimAtFirstMessage(call);
  }
  failTry(kernel, call);
}

void Caller::succeed(Kernel& kernel, Call& call) {
  for (Message& message : call.messages) message.acknowledged = message.acknowledged || !message.settled;
  // A message of a batch that failed for good was left out of this try.
  if (firstError(call.messages) != Reason::none) {
    giveUp(kernel, call, Reason::finalError);
    return;
  }
  call.succeeded = true;
  budgets_.refill(kernel, call, retryOf(kernel, call));
  endCall(kernel, call);
}

void Caller::failTry(Kernel& kernel, Call& call) {
  const RetryPolicy& retry = retryOf(kernel, call);
  if (retry.attempts >= limit::kAttempts) kernel.noteLap();
  if (++call.failures >= retry.attempts) {
    giveUp(kernel, call, Reason::outOfAttempts);
    return;
  }
  if (!budgets_.takeToken(kernel, call, retry)) {
    giveUp(kernel, call, Reason::outOfBudget);
    return;
  }
  kernel.drewLots = kernel.drewLots || (retry.jitter != Jitter::none && retry.delays.empty());
  const Draw wait = backoffAfter(retry, call.failures, call.lastWait, kernel.dice(call.aim));
  call.lastWait = wait.value;
  const Micros end = kernel.afterDraw(call.aim, kernel.now(), wait);
  if (kernel.reached(end)) {
    beginTry(kernel, call);
    return;
  }
  call.stage = Call::Stage::backingOff;
  kernel.advance(call, Kind::backoff).value = call.lastWait;
  kernel.agenda.at(end, {Task::Type::continueCall, call.node, call.slot, call.serial});
}

void Caller::giveUp(Kernel& kernel, Call& call, Reason reason) {
  recordGivingUp(kernel, call, reason);
  endCall(kernel, call);
}

void Caller::recordGivingUp(Kernel& kernel, Call& call, Reason reason) {
  const auto acknowledged =
      static_cast<std::size_t>(std::ranges::count_if(call.messages, &Message::acknowledged));
  if (acknowledged == 0) {
    kernel.advance(call, Kind::gaveUp).reason = reason;
    return;
  }
  for (const Message& message : call.messages) {
    if (!message.acknowledged) kernel.note(call, Kind::gaveUp, message).reason = reason;
  }
  call.succeeded = acknowledged == call.messages.size();
}

void Caller::onContinue(Kernel& kernel, Call& call) {
  kernel.resume(call);
  if (call.stage == Call::Stage::succeeding) {
    succeed(kernel, call);
    return;
  }
  if (call.stage == Call::Stage::backingOff) {
    beginTry(kernel, call);
    return;
  }
  ensure(call.stage == Call::Stage::fetching, "a call goes on only from a wait");
  const Fetch& fetch = fetches_.at(call.peer, fetchKey(kernel.plan(), call));
  call.messages.front().ticket = fetch.ticket;
  Event& returned = kernel.advance(call, Kind::fetchReturned);
  returned.attempt = 0;
  returned.value = fetch.last;
  send(kernel, call);
}

std::vector<Call*> Caller::callsOf(NodeId node) {
  std::vector<Call*> own = calls_.heldBy(node);
  std::ranges::sort(own, {}, &Call::order);
  return own;
}

std::vector<Call*> Caller::interrupt(Kernel& kernel, NodeId node) {
  budgets_.onCrash(kernel, node);
  std::vector<Call*> own = callsOf(node);
  // One that has ended is in its owner's hands already.
  std::erase_if(own, [](const Call* call) { return call->stage == Call::Stage::ended; });
  for (Call* call : own) {
    calls_.renew(*call);
    if (call->stage != Call::Stage::queued) call->stage = Call::Stage::held;
  }
  return own;
}

std::vector<Call*> Caller::restart(Kernel& kernel, NodeId node) {
  const EventId restarted = kernel.journal.last();
  std::vector<Call*> queued;
  for (Call* call : callsOf(node)) {
    if (call->stage == Call::Stage::queued) {
      queued.push_back(call);
      continue;
    }
    call->last = restarted;
    call->paused = false;
    call->failures = call->origin = 0;
    call->lastWait = 0;
    for (Message& message : call->messages) {
      message.seq = 0;
      message.acknowledged = message.settled = false;
    }
    start(kernel, *call);
  }
  return queued;
}

}  // namespace idem
