#include "core/engine/world.h"

#include "core/base/limits.h"
#include "core/kernel/network.h"

namespace idem {
namespace {

/// Few enough to stay in the first-level cache until the audit reads them.
constexpr std::size_t kEventsPerTaking = 256;

}  // namespace

World::World(const Plan& plan, const RunOptions& options)
    : kernel_(plan, options),
      caller_(plan),
      senders_(plan),
      outboxes_(plan),
      brokers_(plan),
      services_(plan),
      gateways_(plan),
      audit_(plan) {
  trace_.summary.tally = Tally(plan.nodes.size());
  for (std::uint32_t index = 0; index < plan.faults.size(); ++index) {
    if (plan.faults[index].timed())
      kernel_.agenda.at(plan.faults[index].at, {Task::Type::timedFault, kNoNode, index});
  }
  senders_.scheduleFirst(kernel_);
}

void World::runUntil(Micros time, Progress* progress) {
  const Plan& plan = kernel_.plan();
  // A timer that overflowed waits at kNever, and matters only if work is left when all else is done.
  const Micros end = std::min({time, plan.until, kNever - 1});
  Agenda& agenda = kernel_.agenda;
  while (agenda.hasDueBy(end) && kernel_.cut == Cut::none) {
    perform(agenda.next());
    while (!kernel_.justCrashed.empty()) clearCrashed(kernel_.justCrashed.pop());
    if (kernel_.journal.fresh().size() < kEventsPerTaking) continue;
    takeEvents();
    if (progress)
      reportProgress(progress, static_cast<double>(trace_.summary.tally.total(Kind::started)), plan.opCount);
  }
}

void World::perform(const Task& task) {
  switch (task.type) {
    case Task::Type::timedFault: onTimedFault(task.slot); break;
    case Task::Type::restart: onRestart(task.node); break;
    case Task::Type::operationDue: senders_.onDue(tools(), task.slot); break;
    case Task::Type::resumeCommit: senders_.onResumeCommit(tools(), task); break;
    case Task::Type::poll: outboxes_.of(task.node).onPoll(kernel_, caller_); break;
    case Task::Type::requestArrives: onRequest(kernel_.exchanges[task.slot]); break;
    case Task::Type::continueWork:
      if (Exchange* exchange = kernel_.exchanges.current(task.slot, task.serial)) work(*exchange);
      break;
    case Task::Type::responseArrives: {
      Exchange& response = kernel_.exchanges[task.slot];
      Call* ended = caller_.onResponse(kernel_, response);
      kernel_.exchanges.release(response);
      onCallEnded(ended);
      break;
    }
    case Task::Type::timeout: onCallEnded(caller_.onTimeout(kernel_, task.node)); break;
    case Task::Type::continueCall: onCallEnded(caller_.onContinue(kernel_, task)); break;
    case Task::Type::fetchArrives: services_.of(task.node).serve(kernel_, caller_.fetch(task.slot)); break;
  }
}

void World::onTimedFault(std::uint32_t index) {
  const Fault& fault = kernel_.plan().faults[index];
  if (fault.kind == FaultKind::partition) {
    kernel_.faults.openPartition(index);
  } else {
    kernel_.crashAtTime(fault);
  }
}

void World::onRequest(Exchange& exchange) {
  if (receiveRequest(kernel_, exchange)) {
    work(exchange);
  } else {
    kernel_.exchanges.release(exchange);
  }
}

/// The course of a request at any receiver. It is entered again after each wait, and skips what is behind it.
void World::work(Exchange& exchange) {
  kernel_.resume(exchange);
  if (kernel_.interrupted(exchange, Point::onArrival, Task::Type::continueWork)) return;
  if (exchange.stage != Exchange::Stage::answered && !answer(exchange)) return;
  exchange.stage = Exchange::Stage::answered;
  if (kernel_.interrupted(exchange, Point::beforeReply, Task::Type::continueWork)) return;
  const bool underWay = sendResponse(kernel_, exchange);
  if (planOf(exchange.node).kind == NodeKind::service)
    services_.of(exchange.node).afterReply(kernel_, exchange);
  caller_.startFollowUps(kernel_, exchange);
  if (!underWay) kernel_.exchanges.release(exchange);
}

bool World::answer(Exchange& exchange) {
  switch (planOf(exchange.node).kind) {
    case NodeKind::broker: return brokers_.of(exchange.node).work(kernel_, caller_, exchange);
    case NodeKind::service: return services_.of(exchange.node).work(kernel_, outboxes_, exchange);
    default: gateways_.of(exchange.node).work(kernel_, caller_, exchange); return true;
  }
}

void World::onCallEnded(Call* call) {
  if (!call) return;
  const NodePlan& node = planOf(call->node);
  switch (node.kind) {
    case NodeKind::relay: outboxes_.of(node.owner).onCallEnded(kernel_, caller_, *call); break;
    case NodeKind::broker: Broker::onCallEnded(kernel_, caller_, *call); break;
    case NodeKind::gateway: gateways_.of(call->node).onCallEnded(kernel_, caller_, *call); break;
    default: senders_.onCallEnded(tools(), *call);
  }
}

void World::clearCrashed(NodeId node) {
  kernel_.exchanges.forEach([&](Exchange& exchange) {
    if (exchange.node == node && exchange.atReceiver()) kernel_.exchanges.release(exchange);
  });
  switch (planOf(node).kind) {
    case NodeKind::client:
    case NodeKind::app: senders_.onCrash(tools(), node); break;
    case NodeKind::relay: outboxes_.of(planOf(node).owner).onRelayCrash(kernel_, caller_, node); break;
    case NodeKind::service: services_.of(node).onCrash(kernel_); break;
    case NodeKind::broker: brokers_.of(node).onCrash(kernel_); [[fallthrough]];
    case NodeKind::gateway: caller_.interrupt(node); break;
  }
}

void World::onRestart(NodeId node) {
  if (!kernel_.restart(node)) return;
  caller_.restart(kernel_, node);
  senders_.onRestart(tools(), node);
  if (planOf(node).kind == NodeKind::relay) outboxes_.of(planOf(node).owner).schedulePoll(kernel_);
}

void World::takeEvents() {
  Journal& journal = kernel_.journal;
  if (journal.fresh().empty()) return;
  for (Event& event : journal.fresh()) {
    trace_.summary.tally.add(event);
    audit_.observe(event);
  }
  trace_.summary.end = journal.fresh().back().time;
  if (journal.traced()) trace_.events.append(journal.fresh());
  journal.clearFresh();
  if (journal.count() >= (journal.traced() ? limit::kTracedEvents : limit::kEvents))
    kernel_.cut = Cut::events;
}

void World::noteUnfinishedWork() {
  bool any = false;
  const auto noteStrand = [&](const Strand& strand) {
    any = true;
    const StationId service = planOf(strand.aim.to).service.station;
    for (const Message& message : strand.messages) {
      if (message.settled) continue;
      audit_.noteOutstanding({strand.aim.op, message.item},
                             service != kNoStation ? service : message.station);
    }
  };
  caller_.forEach(noteStrand);
  kernel_.exchanges.forEach([&](const Exchange& exchange) {
    if (exchange.stage != Exchange::Stage::inbound) noteStrand(exchange);
  });
  senders_.forEachUnfinished(kernel_.plan(), [&](OpId op) {
    any = true;
    audit_.noteUnfinished(op);
  });
  for (const Outbox& outbox : outboxes_.all()) {
    outbox.forEachOutstanding(
        [&](MessageAddress message, StationId station) { audit_.noteOutstanding(message, station); });
  }
  const bool ranOutOfTime = kernel_.plan().until == kNever && !kernel_.agenda.hasDueBy(kNever - 1) &&
                            kernel_.agenda.hasDueBy(kNever);
  if (ranOutOfTime && (any || senders_.dueCount() < kernel_.plan().opCount)) kernel_.cut = Cut::time;
}

std::vector<StateRow> World::state() const {
  std::vector<StateRow> rows;
  for (const Outbox& outbox : outboxes_.all()) outbox.appendState(rows);
  for (const Broker& broker : brokers_.all()) broker.appendState(rows);
  for (const Service& service : services_.all()) service.appendState(rows);
  for (const Gateway& gateway : gateways_.all()) gateway.appendState(rows);
  return rows;
}

Trace World::finish() && {
  takeEvents();
  noteUnfinishedWork();
  Summary& summary = trace_.summary;
  audit_.conclude(summary, kernel_.journal.traced() ? &trace_.findings : nullptr);
  summary.operations = senders_.dueCount();
  summary.events = kernel_.journal.count();
  summary.cut = kernel_.cut;
  summary.idleFaults = kernel_.faults.idle();
  trace_.rows = kernel_.journal.releaseRows();
  trace_.texts = kernel_.interner.release();
  trace_.payloads = std::move(kernel_.payloads);
  return std::move(trace_);
}

}  // namespace idem
