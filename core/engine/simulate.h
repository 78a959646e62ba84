#pragma once

#include "core/base/progress.h"
#include "core/kernel/kernel.h"
#include "core/record/trace.h"

namespace idem {

/// Runs a plan to its end. Throws Cancelled if `progress` asks for that.
Trace simulate(const Plan& plan, const RunOptions& options, Progress* progress = nullptr);

/// Without a trace, which it then does not pay for.
Summary summarise(const Plan& plan, Progress* progress = nullptr);
Trace traceOf(SharedPlan plan, Progress* progress = nullptr);

}  // namespace idem
