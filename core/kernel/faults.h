#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/scenario/plan.h"

namespace idem {

/// A place that a run passed where a fault could have struck.
struct Site {
  Fault fault;
  /// When the work would go on if the fault took no time.
  Micros resumesAt = 0;
};

/// The one seam: wherever something can go wrong, the engine asks here.
class Faults {
 public:
  /// `added` strike beside the plan's own. If `sites` is given, every question is noted there.
  Faults(const Plan& plan, std::span<const Fault> added, std::vector<Site>* sites)
      : plan_(&plan),
        added_(added),
        sites_(sites),
        fired_(plan.faultLines.size()),
        quiet_(plan.faultsByAim.empty() && added.empty() && !sites) {}

  /// Calls `hit` with each fault that strikes the site. It returns whether the fault had an effect.
  template <class Hit>
  void ask(const Aim& aim, FaultKind kind, Point point, Micros resumesAt, Hit hit) {
    if (quiet_) return;
    if (sites_) sites_->push_back({{kind, aim, point}, resumesAt});
    for (const std::uint32_t attempt : {kEveryAttempt, aim.attempt}) {
      for (const std::uint32_t index : scriptedAt({aim.op, aim.to, attempt})) {
        const Fault& fault = plan_->faults[index];
        if (fault.kind == kind && fault.point == point && hit(fault)) fired_[fault.entry] = true;
      }
    }
    for (const Fault& fault : added_) {
      if (fault.aim == aim && fault.kind == kind && fault.point == point) hit(fault);
    }
  }

  /// How long the faults at a site last, if there are any. Outages overlap; delays add up.
  std::optional<Micros> strike(const Aim& aim, FaultKind kind, Point point, Micros resumesAt) {
    std::optional<Micros> total;
    ask(aim, kind, point, resumesAt, [&](const Fault& fault) {
      const Micros before = total.value_or(0);
      total = kind == FaultKind::crash ? std::max(before, fault.duration) : later(before, fault.duration);
      return true;
    });
    return total;
  }

  /// Whether no question can have an answer.
  bool quiet() const { return quiet_; }
  void noteFired(const Fault& fault) { fired_[fault.entry] = true; }
  void openPartition(std::uint32_t fault) { partitions_.push_back(fault); }
  bool partitioned(NodeId from, NodeId to, Micros now) {
    return !partitions_.empty() && crossesPartition(from, to, now);
  }

  /// The [[fault]] entries that have not fired.
  std::vector<std::uint32_t> idle() const;

 private:
  std::span<const std::uint32_t> scriptedAt(const Aim& aim) const;
  bool crossesPartition(NodeId from, NodeId to, Micros now);

  const Plan* plan_;
  std::span<const Fault> added_;
  std::vector<Site>* sites_;
  std::vector<bool> fired_;
  std::vector<std::uint32_t> partitions_;
  bool quiet_;
};

}  // namespace idem
