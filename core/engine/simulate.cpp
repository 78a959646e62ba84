#include "core/engine/simulate.h"

#include "core/engine/world.h"

namespace idem {

Trace simulate(const Plan& plan, const RunOptions& options, Progress* progress) {
  World world(plan, options);
  world.runUntil(kNever, progress);
  return std::move(world).finish();
}

Summary summarise(const Plan& plan, Progress* progress) { return simulate(plan, {}, progress).summary; }

Trace traceOf(SharedPlan plan, Progress* progress) {
  Trace trace = simulate(*plan, {.traced = true}, progress);
  trace.plan = std::move(plan);
  return trace;
}

}  // namespace idem
