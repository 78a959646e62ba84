#pragma once

#include <span>
#include "core/audit/audit.h"
#include "core/base/progress.h"
#include "core/kernel/fingerprint.h"
#include "core/nodes/broker.h"
#include "core/nodes/deliveries.h"
#include "core/nodes/gateway.h"
#include "core/nodes/senders.h"
#include "core/nodes/service.h"

namespace idem {

/// A run in progress: a plain value over a plan, which must outlive it. A copy goes on by itself.
class World {
 public:
  World(const Plan& plan, const RunOptions& options);

  /// Does everything that is due up to `time`, unless the run ends first.
  void runUntil(Micros time, Progress* progress = nullptr);
  /// The rows that the nodes hold now, expired ones included.
  std::vector<StateRow> state() const;
  /// Ends the run here. All but the summary is empty unless it was traced; the plan is left for the caller to
  /// set.
  Trace finish() &&;

  // For a world with an adversary, which orders the tasks.

  /// The tasks that wait, without those that could change nothing.
  std::span<const Agenda::Entry> waiting();
  /// Does one of them, and all that follows it at once.
  void performWaiting(std::size_t index);
  /// In place of the next task.
  void crashBetweenTasks(NodeId node, Micros time, Micros until);
  bool isDown(NodeId node) const { return kernel_.processes[node].down; }
  void addNoMoreFaults() { kernel_.faults.dismissAdversary(); }
  void describe(Fingerprint& print, const Adversary& adversary, bool faultsMayStrike);
  EventId eventCount() const { return kernel_.journal.count(); }
  Cut cut() const { return kernel_.cut; }
  /// The summary so far has only its tally.
  const Summary& summary() const { return trace_.summary; }
  /// Ends the run here, and completes the summary.
  const Summary& conclude(Cut cut = Cut::none);

 private:
  bool isIdle(const Task& task);
  void describeExchange(Fingerprint& print, Exchange& exchange);
  void describeTasks(Fingerprint& print);
  void perform(const Task& task);
  void onTimedFault(std::uint32_t index);
  void onRestart(NodeId node);
  void onRequest(Exchange& exchange);
  void work(Exchange& exchange);
  bool answer(Exchange& exchange);
  void onCallEnded(Call& call);
  void clearCrashed(NodeId node);
  void takeEvents();
  void recordUnfinishedWork();
  Tools tools() { return {kernel_, caller_, outboxes_}; }
  const NodePlan& planOf(NodeId node) const { return kernel_.plan().nodes[node]; }

  Kernel kernel_;
  Caller caller_;
  Deliveries deliveries_;
  Senders senders_;
  Outboxes outboxes_;
  Roster<Broker> brokers_;
  Roster<Service> services_;
  Roster<Gateway> gateways_;
  Audit audit_;
  Trace trace_;
  EventWatcher watch_;
};

}  // namespace idem
