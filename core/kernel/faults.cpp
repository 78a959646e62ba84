#include "core/kernel/faults.h"

namespace idem {

std::span<const std::uint32_t> Faults::scriptedAt(const Aim& aim) const {
  const auto range = std::ranges::equal_range(plan_->faultsByAim, aim, {},
                                              [&](std::uint32_t index) { return plan_->faults[index].aim; });
  return {range.begin(), range.end()};
}

bool Faults::crossesPartition(NodeId from, NodeId to, Micros now) {
  std::erase_if(partitions_, [&](std::uint32_t index) {
    return now - plan_->faults[index].at >= plan_->faults[index].duration;
  });
  bool crosses = false;
  for (const std::uint32_t index : partitions_) {
    const Fault& fault = plan_->faults[index];
    if ((fault.node == from && fault.other == to) ||
        (!fault.oneWay && fault.node == to && fault.other == from)) {
      noteFired(fault);
      crosses = true;
    }
  }
  return crosses;
}

std::vector<std::uint32_t> Faults::idle() const {
  std::vector<std::uint32_t> entries;
  for (std::uint32_t entry = 0; entry < fired_.size(); ++entry) {
    if (!fired_[entry]) entries.push_back(entry);
  }
  return entries;
}

}  // namespace idem
