#include "core/engine/world.h"

#include <absl/container/flat_hash_set.h>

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
      audit_(plan),
      watch_(options.watch) {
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
    reportProgress(progress, static_cast<double>(senders_.dueCount()), plan.opCount);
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
    case Task::Type::responseArrives:
      caller_.onResponse(kernel_, kernel_.exchanges[task.slot]);
      kernel_.exchanges.release(kernel_.exchanges[task.slot]);
      break;
    case Task::Type::firstTimer: caller_.onFirstTimer(kernel_, task.slot); break;
    case Task::Type::timeout:
      if (Call* call = caller_.current(task)) caller_.onTimeout(kernel_, *call);
      break;
    case Task::Type::continueCall:
      if (Call* call = caller_.current(task)) caller_.onContinue(kernel_, *call);
      break;
    case Task::Type::callEnded: onCallEnded(caller_[task.slot]); break;
    case Task::Type::lingerEnds:
      if (caller_.current(task)) deliveries_.pump(kernel_, caller_, task.node);
      break;
    case Task::Type::fetchArrives: services_.of(task.node).serve(kernel_, caller_.fetch(task.slot)); break;
  }
}

void World::onTimedFault(std::uint32_t index) {
  const Fault& fault = kernel_.plan().faults[index];
  if (fault.kind == FaultKind::partition) {
    kernel_.faults.openPartition(index);
  } else {
    kernel_.faults.noteFired(fault);
    kernel_.crash(fault.node, later(kernel_.now(), fault.duration));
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
  ensure(!kernel_.processes[exchange.node].down, "a node that is down does no work");
  kernel_.resume(exchange);
  if (kernel_.interrupted(exchange, Point::onArrival, Task::Type::continueWork)) return;
  if (exchange.stage != Exchange::Stage::answered && !answer(exchange)) return;
  exchange.stage = Exchange::Stage::answered;
  if (kernel_.interrupted(exchange, Point::beforeReply, Task::Type::continueWork)) return;
  sendResponse(kernel_, exchange);
  if (planOf(exchange.node).kind == NodeKind::service) services_.of(exchange.node).finish(kernel_, exchange);
  if (exchange.followUp != kNoSlot) deliveries_.startFollowUps(kernel_, caller_, exchange);
  releaseUnlessInbound(kernel_, exchange);
}

bool World::answer(Exchange& exchange) {
  switch (planOf(exchange.node).kind) {
    case NodeKind::broker: return brokers_.of(exchange.node).work(kernel_, caller_, exchange);
    case NodeKind::service: return services_.of(exchange.node).work(tools(), exchange);
    default: gateways_.of(exchange.node).work(kernel_, caller_, exchange); return true;
  }
}

void World::onCallEnded(Call& call) {
  ensure(call.serial != 0 && call.stage == Call::Stage::ended, "a call ends once");
  const NodePlan& node = planOf(call.node);
  switch (node.kind) {
    case NodeKind::relay: outboxes_.of(node.owner).onCallEnded(kernel_, caller_, call); break;
    case NodeKind::broker: deliveries_.onEnded(kernel_, caller_, call); break;
    case NodeKind::gateway: gateways_.of(call.node).onCallEnded(kernel_, caller_, call); break;
    case NodeKind::service: services_.of(call.node).onCallEnded(tools(), call); break;
    case NodeKind::client:
    case NodeKind::app: senders_.onCallEnded(tools(), call);
  }
}

void World::clearCrashed(NodeId node) {
  for (Exchange* exchange : kernel_.exchanges.heldBy(node)) {
    if (exchange->atReceiver()) kernel_.exchanges.release(*exchange);
  }
  switch (planOf(node).kind) {
    case NodeKind::client:
    case NodeKind::app: senders_.onCrash(tools(), node); break;
    case NodeKind::relay: outboxes_.of(planOf(node).owner).onRelayCrash(kernel_, caller_, node); break;
    case NodeKind::service: services_.of(node).onCrash(tools(), node); break;
    case NodeKind::broker: brokers_.of(node).onCrash(kernel_); [[fallthrough]];
    case NodeKind::gateway: caller_.interrupt(kernel_, node); break;
  }
}

void World::onRestart(NodeId node) {
  if (!kernel_.restart(node)) return;
  deliveries_.onRestart(kernel_, caller_, node, caller_.restart(kernel_, node));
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
  if (watch_) {
    for (const Event& event : journal.fresh()) watch_(kernel_.plan(), event);
  }
  trace_.summary.end = journal.fresh().back().time;
  if (journal.traced()) trace_.events.append(journal.fresh());
  journal.clearFresh();
  if (journal.count() >= (journal.traced() ? limit::kTracedEvents : limit::kEvents))
    kernel_.cut = Cut::events;
}

/// So that the audit, like any reader of the log, learns of it from events.
void World::recordUnfinishedWork() {
  absl::flat_hash_set<std::tuple<OpId, std::uint16_t, StationId>> recorded;
  // Its time is the last event's, since nothing happens.
  const auto record = [&, end = trace_.summary.end](NodeId node, MessageAddress message, StationId station) {
    if (station != kNoStation && !recorded.emplace(message.op, message.item, station).second) return;
    Event& event = kernel_.record(Kind::unfinished, node, kNoEvent, message);
    event.time = end;
    event.station = station;
    if (kernel_.journal.fresh().size() >= kEventsPerTaking) takeEvents();
  };
  const auto recordStrand = [&](const Strand& strand) {
    const StationId service = planOf(strand.aim.to).service.station;
    for (const Message& message : strand.messages) {
      if (!message.settled)
        record(strand.node, message.address(), service != kNoStation ? service : message.station);
    }
  };
  caller_.forEach(recordStrand);
  kernel_.exchanges.forEach([&](const Exchange& exchange) {
    if (exchange.stage != Exchange::Stage::inbound) recordStrand(exchange);
  });
  senders_.forEachUnfinished(kernel_.plan(), [&](OpId op) {
    const SendPlan& send = kernel_.plan().sendOf(op);
    record(send.from, {op, static_cast<std::uint16_t>(send.size == 1 ? 1 : 0)}, kNoStation);
  });
  for (const Outbox& outbox : outboxes_.all())
    outbox.forEachUnpublished(
        [&](NodeId owner, const Message& message) { record(owner, message.address(), message.station); });
  takeEvents();
  const bool any = trace_.summary.stoppedEarly();
  ensure(!any || kernel_.cut != Cut::none || kernel_.agenda.waitsUpTo(kNever),
         "unfinished work waits for something");

  const bool ranOutOfTime = kernel_.plan().until == kNever && !kernel_.agenda.waitsUpTo(kNever - 1) &&
                            kernel_.agenda.waitsUpTo(kNever);
  if (ranOutOfTime && (any || senders_.dueCount() < kernel_.plan().opCount)) kernel_.cut = Cut::time;
}

std::vector<StateRow> World::state() const {
  std::vector<StateRow> rows;
  caller_.appendState(rows);
  deliveries_.appendState(rows);
  for (const Outbox& outbox : outboxes_.all()) outbox.appendState(rows);
  for (const Broker& broker : brokers_.all()) broker.appendState(rows);
  for (const Service& service : services_.all()) service.appendState(rows);
  for (const Gateway& gateway : gateways_.all()) gateway.appendState(rows);
  return rows;
}

const Summary& World::conclude(Cut cut) {
  if (cut != Cut::none) kernel_.cut = cut;
  takeEvents();
  recordUnfinishedWork();
  Summary& summary = trace_.summary;
  summary.operations = senders_.dueCount();
  summary.events = kernel_.journal.count();
  summary.cut = kernel_.cut;
  audit_.conclude(summary, kernel_.journal.traced() ? &trace_.findings : nullptr);
  return summary;
}

Trace World::finish() && {
  conclude();
  trace_.drewLots = kernel_.drewLots;
  trace_.summary.idleFaults = kernel_.faults.idle();
  trace_.rows = kernel_.journal.releaseRows();
  trace_.texts = kernel_.interner.release();
  trace_.payloads = std::move(kernel_.payloads);
  return std::move(trace_);
}

}  // namespace idem
