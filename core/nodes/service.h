#pragma once

#include "core/nodes/ledgers.h"
#include "core/nodes/locks.h"
#include "core/nodes/outbox.h"

namespace idem {

/// Runs a handler for each request, step by step and side by side. Every guard is a list of these steps.
class Service {
 public:
  static bool serves(const NodePlan& node) { return node.kind == NodeKind::service; }
  Service(const Plan& plan, NodeId node)
      : plan_(&plan.nodes[node].service), ledgers_(plan, node), locks_(plan, node) {}

  /// Takes a handler as far as it can go now. Returns true once it has its answer.
  bool work(Kernel& kernel, Outboxes& outboxes, Exchange& handler);
  void afterReply(Kernel& kernel, const Exchange& handler) { locks_.release(kernel, handler); }
  void serve(Kernel& kernel, Fetch& fetch);
  void onCrash(Kernel& kernel) { locks_.onCrash(kernel); }
  void appendState(std::vector<StateRow>& out) const;

 private:
  enum class StepEnd : std::uint8_t { done, waits, stops };

  StepEnd act(Kernel& kernel, Outboxes& outboxes, Exchange& handler, Step step);
  static StepEnd stop(Kernel& kernel, Exchange& handler, const Ruling& ruling, TextId subject);
  void apply(Kernel& kernel, Outboxes& outboxes, Exchange& handler, TextId subject);
  bool interruptedAfterStep(Kernel& kernel, Exchange& handler) const;

  const ServicePlan* plan_;
  Ledgers ledgers_;
  Locks locks_;
};

}  // namespace idem
