#pragma once

#include <vector>
#include "core/kernel/fingerprint.h"
#include "core/search/terms.h"

namespace idem {

/// For each node, those that it sends to. The owner of an outbox sends to its first relay.
std::vector<std::vector<NodeId>> receiversOf(const Plan& plan);

Relevance relevanceOf(const Plan& plan, Grain grain);

/// The longest time or wait in a plan, expiries aside.
Micros longestTimeIn(const Plan& plan);
/// The longest from the striking of a fault to the beginning of its length: a packet's own way.
Micros longestLeadIn(const Plan& plan);

}  // namespace idem
