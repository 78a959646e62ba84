#pragma once

#include <vector>

#include "core/plan/plan.h"

namespace idem {

/// A plan without some subscribers, and without all that only they lead to. What is left out can touch the
/// rest in one way alone: its broker may crash while it delivers to them.
struct Slice {
  Plan plan;
  std::vector<NodeId> brokers = {};
};

/// Slices that between them hold each place of a plan, with all that bears on it. None if it does not divide.
std::vector<Slice> slicesOf(const Plan& plan);

}  // namespace idem
