#include "core/explain/receipts.h"

#include "core/base/text.h"

#include "core/trace/lineage.h"

namespace idem {
namespace {

/// Whether an action of this kind on `receipt` is among the first `passed` events, with `ending` if that is
/// given.
bool wasActedOn(const Run& run, EventId receipt, EventId passed, Kind action,
                std::optional<Kind> ending = {}) {
  return kNoEvent != run.eventsAfter(receipt).first([&](EventId id) {
    if (id >= passed || run[id].kind != action || run[id].linked() != receipt) return false;
    return !ending || (endOfReceipt(run, id) < passed && run[endOfReceipt(run, id)].kind == *ending);
  });
}

}  // namespace

Caption receiptOutcome(const Run& run, EventId receipt, EventId passed) {
  const EventId end = endOfReceipt(run, receipt);
  if (end >= passed) return {"… under way", Tone::info};
  switch (run[end].kind) {
    case Kind::suppressed: return {"= suppressed", Tone::notice};
    case Kind::noWorkflow: return {"∅ no workflow", Tone::bad};
    case Kind::handoffFailed: return {"✗ failed", Tone::bad};
    default:
      return run[receipt].kind == Kind::replayed ? Caption{"↻ replayed", Tone::replay}
                                                 : Caption{"✓ handed off", Tone::good};
  }
}

std::string receiptAdvice(const Run& run, EventId receipt, EventId passed) {
  const EventId end = endOfReceipt(run, receipt);
  if (end >= passed) return "Wait: the handoff is still being tried.";
  if (run[end].kind == Kind::handedOff) return "Nothing: the workflow has it.";
  if (run[end].kind == Kind::suppressed) return "Nothing here: look at the first receipt.";
  const EventId source = run[receipt].kind == Kind::replayed ? run[receipt].linked() : receipt;
  if (wasActedOn(run, source, passed, Kind::replayed, Kind::handedOff))
    return "Nothing: a replay has mended it.";
  if (wasActedOn(run, source, passed, Kind::dismissed)) return "Nothing: it was dismissed.";
  return run[end].kind == Kind::noWorkflow ? "Switch a workflow on, then replay."
                                           : "Mend the workflow, then replay; a resend is suppressed.";
}

}  // namespace idem
