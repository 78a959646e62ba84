#pragma once

#include "core/plan/plan.h"

namespace idem {

/// Numbers the operations and messages of the plan's sends.
void numberSends(Plan& plan);
/// Works out where each fact goes and is judged. Throws InputError for a circle, or past a limit.
void traceRoutes(Plan& plan);
void indexFaults(Plan& plan);

bool hasSubscriber(const Plan& plan);

/// Why nothing reaches one of Plan::unreached, with the channel that was probably meant.
std::string describeUnreached(const Plan& plan, NodeId service);

}  // namespace idem
