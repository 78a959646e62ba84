#include "core/nodes/senders.h"

#include <set>

namespace idem {
namespace {

void addMessagesOf(const Plan& plan, const SendPlan& send, Strand& strand) {
  for (std::uint16_t item = 1; item <= send.size; ++item) {
    Message& message = strand.messages.emplace_back();
    message.station = send.message(item).station;
    message.op = strand.aim.op;
    message.attempt = strand.aim.attempt;
    message.item = item;
    message.version = plan.factIdOf(message.address());
  }
}

}  // namespace

void Senders::scheduleFirst(Kernel& kernel) const {
  for (std::uint32_t send = 0; send < series_.size(); ++send) {
    kernel.agenda.at(kernel.plan().sends[send].at, {Task::Type::operationDue, kNoNode, send});
  }
}

void Senders::onDue(const Tools& tools, std::uint32_t send) {
  Kernel& kernel = tools.kernel;
  const SendPlan& plan = kernel.plan().sends[send];
  Series& series = series_[send];
  // Operations that all fall due at once, and can only wait, need no task each.
  if (plan.every == 0 && !plan.log && series.unfinished >= plan.concurrency && !kernel.isSearched() &&
      !kernel.processes[plan.from].down && !kernel.agenda.hasDueBy(kernel.now())) {
    series.waiting.push(plan.firstOp + series.due, plan.count - series.due);
    dueCount_ += plan.count - std::exchange(series.due, plan.count);
    return;
  }
  const OpId op = plan.firstOp + series.due++;
  ++dueCount_;
  if (series.due < plan.count)
    kernel.agenda.after(plan.dueAt(op + 1) - plan.dueAt(op), {Task::Type::operationDue, kNoNode, send});
  const Process& process = kernel.processes[plan.from];
  if (process.down && kernel.plan().nodes[plan.from].kind == NodeKind::app) {
    kernel.record(Kind::failed, plan.from, process.crash, {op, 1}).reason = Reason::nodeDown;
    return;
  }
  series.waiting.push(op);
  startWaiting(tools, send);
}

bool Senders::canStart(const Kernel& kernel, std::uint32_t send) const {
  const SendPlan& plan = kernel.plan().sends[send];
  return !series_[send].waiting.empty() && series_[send].unfinished < plan.concurrency &&
         !kernel.processes[plan.from].down;
}

void Senders::startWaiting(const Tools& tools, std::uint32_t send) {
  while (canStart(tools.kernel, send)) startNext(tools, send);
}

void Senders::startNext(const Tools& tools, std::uint32_t send) {
  Kernel& kernel = tools.kernel;
  const SendPlan& plan = kernel.plan().sends[send];
  const NodePlan& from = kernel.plan().nodes[plan.from];
  const OpId op = series_[send].waiting.pop();
  ++series_[send].unfinished;
  kernel.record(Kind::started, plan.from, kNoEvent, {op, static_cast<std::uint16_t>(plan.size == 1 ? 1 : 0)});
  if (from.kind == NodeKind::app) {
    startWrite(tools, op);
    return;
  }
  Call& call = tools.caller.open(plan.from, from.to, op, kernel.journal.last());
  addMessagesOf(kernel.plan(), plan, call);
  tools.caller.start(kernel, call);
}

void Senders::startWrite(const Tools& tools, OpId op) {
  const SendPlan& send = tools.kernel.plan().sendOf(op);
  const Pattern pattern = tools.kernel.plan().nodes[send.from].pattern;
  Write& write = writes_.acquire(send.from);
  write.aim = {op, send.from, 1};
  write.node = send.from;
  write.last = tools.kernel.journal.last();
  addMessagesOf(tools.kernel.plan(), send, write);
  if (pattern == Pattern::outbox) write.row = tools.outboxes.of(write.node).takeRowId();
  if (pattern == Pattern::publishThenCommit) {
    publish(tools, write);
  } else {
    commit(tools, write);
  }
}

void Senders::commit(const Tools& tools, Write& write) {
  Kernel& kernel = tools.kernel;
  const Pattern pattern = kernel.plan().nodes[write.node].pattern;
  if (kernel.interrupted(write, Point::beforeCommit, Task::Type::resumeCommit)) return;
  if (!std::exchange(write.committed, true)) {
    if (pattern == Pattern::outbox) {
      const MessagePlan& source = kernel.plan().sendOf(write.aim.op).message(1);
      Stamp stamp{.author = write.node, .turn = write.row};
      kernel.compose(write.messages.front(), source.key, &source.payload, stamp);
      write.last = tools.outboxes.of(write.node).commit(kernel, write, write.row, write.messages.front());
    } else {
      kernel.advance(write, Kind::committed).attempt = 0;
    }
    kernel.record(Kind::succeeded, write.node, write.last, {write.aim.op, 1});
  }
  if (kernel.interrupted(write, Point::afterCommit, Task::Type::resumeCommit)) return;
  if (pattern == Pattern::commitThenPublish) {
    publish(tools, write);
  } else {
    endWrite(kernel, write);
  }
}

void Senders::publish(const Tools& tools, const Write& write) {
  Call& call = tools.caller.open(write.node, tools.kernel.plan().nodes[write.node].to, write.aim.op,
                                 write.last, write.slot);
  call.messages = write.messages;
  tools.caller.start(tools.kernel, call);
}

void Senders::rollBack(Kernel& kernel, Write& write, Reason reason) {
  kernel.record(Kind::rolledBack, write.node, write.last, {write.aim.op, 1}).reason = reason;
  kernel.record(Kind::failed, write.node, kernel.journal.last(), {write.aim.op, 1}).reason = reason;
  endWrite(kernel, write);
}

void Senders::endWrite(const Kernel& kernel, Write& write) {
  --series_[kernel.plan().sendIndexOf(write.aim.op)].unfinished;
  writes_.release(write);
}

void Senders::onResumeCommit(const Tools& tools, const Task& task) {
  Write* write = writes_.current(task.slot, task.serial);
  if (!write) return;
  const std::uint32_t send = tools.kernel.plan().sendIndexOf(write->aim.op);
  tools.kernel.resume(*write);
  commit(tools, *write);
  startWaiting(tools, send);
}

void Senders::endCall(const Tools& tools, Call& call) {
  tools.kernel.advance(call, call.succeeded ? Kind::succeeded : Kind::failed);
  --series_[tools.kernel.plan().sendIndexOf(call.aim.op)].unfinished;
  tools.caller.release(call);
}

void Senders::onCallEnded(const Tools& tools, Call& call) {
  const std::uint32_t send = tools.kernel.plan().sendIndexOf(call.aim.op);
  if (tools.kernel.plan().nodes[call.node].kind == NodeKind::client) {
    endCall(tools, call);
  } else if (tools.kernel.processes[call.node].down) {
    // Another publish of the same instant brought the app down, and this one's write with it.
    tools.caller.release(call);
  } else {
    Write& write = writes_[call.purpose];
    write.last = call.last;
    if (write.committed) {
      endWrite(tools.kernel, write);
    } else if (call.succeeded) {
      commit(tools, write);
    } else {
      rollBack(tools.kernel, write, Reason::publishFailed);
    }
    tools.caller.release(call);
  }
  startWaiting(tools, send);
}

void Senders::onCrash(const Tools& tools, NodeId node) {
  Kernel& kernel = tools.kernel;
  const NodePlan& plan = kernel.plan().nodes[node];
  const EventId crash = kernel.processes[node].crash;
  for (Call* call : tools.caller.interrupt(kernel, node)) {
    if (plan.kind == NodeKind::app) {
      tools.caller.release(*call);
    } else if (plan.forgets) {
      call->last = crash;
      Caller::recordGivingUp(kernel, *call, Reason::crash);
      endCall(tools, *call);
    }
  }
  std::vector<Write*> cutShort = writes_.heldBy(node);
  std::ranges::sort(cutShort, {}, &Write::serial);
  for (Write* write : cutShort) {
    write->last = crash;
    if (write->committed) {
      endWrite(kernel, *write);
    } else {
      rollBack(kernel, *write, Reason::crash);
    }
  }
}

void Senders::onRestart(const Tools& tools, NodeId node) {
  const Plan& plan = tools.kernel.plan();
  // In the order in which they fell due, across all the node's sends.
  std::set<std::pair<Micros, std::uint32_t>> ready;
  const auto offer = [&](std::uint32_t send) {
    if (plan.sends[send].from == node && canStart(tools.kernel, send))
      ready.emplace(plan.sends[send].dueAt(series_[send].waiting.front()), send);
  };
  for (std::uint32_t send = 0; send < series_.size(); ++send) offer(send);
  while (!ready.empty() && !tools.kernel.processes[node].down) {
    const std::uint32_t send = ready.extract(ready.begin()).value().second;
    startNext(tools, send);
    offer(send);
  }
}

}  // namespace idem
