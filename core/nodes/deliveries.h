#pragma once

#include <absl/container/btree_map.h>

#include "core/nodes/caller.h"

namespace idem {

/// Starts the deliveries and handoffs that follow a reply, and holds back those of a subscriber that takes
/// batches or only so many at once.
class Deliveries {
 public:
  void startFollowUps(Kernel& kernel, Caller& caller, const Exchange& exchange);
  /// Starts what a subscriber can be given now.
  void pump(Kernel& kernel, Caller& caller, NodeId subscriber);
  void onEnded(Kernel& kernel, Caller& caller, Call& delivery);
  void onRestart(Kernel& kernel, Caller& caller, NodeId node, std::span<Call* const> queued);

  void describe(Fingerprint& print) const;
  void appendState(std::vector<StateRow>& out) const { shown_.appendShown(out); }

 private:
  struct Subscription {
    /// The slots of the queued calls, in the order of storing.
    absl::btree_map<std::uint32_t, std::uint32_t> waiting;
    std::uint32_t unfinished = 0;
    /// The serial of the call for whose lingering a task is on the agenda.
    std::uint32_t lingering = 0;
    bool touched = false;
  };

  struct Backlog {
    NodeId broker = kNoNode;
    std::uint32_t waiting = 0;
    std::uint32_t unfinished = 0;

    std::optional<StateRow> shown(std::uint32_t subscriber, std::uint16_t /*scope*/) const {
      return StateRow{.table = StateTable::subscribers,
                      .node = broker,
                      .number = subscriber,
                      .value = packed(waiting, unfinished)};
    }
  };

  void enqueue(Caller& caller, const Call& call);
  void touch(NodeId subscriber);
  void pumpAll(Kernel& kernel, Caller& caller);
  static bool isReady(Kernel& kernel, Caller& caller, Subscription& subscription, const Call& oldest);

  IdMap<Subscription> subscriptions_;
  /// The subscribers that have been given messages since they were last pumped.
  std::vector<NodeId> touched_;
  Table<Backlog> shown_{kNoNode};
};

}  // namespace idem
