#include "core/trace/receipts.h"

#include "core/base/text.h"
#include "core/scenario/edit.h"
#include "core/scenario/settings.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

EventId firstReceiptOf(const Run& run, OpId op) {
  return firstOf(run, run.eventsOf(op), [](const Event& event) { return event.kind == Kind::received; });
}

/// Whether an action of this kind on `receipt` is among the first `passed` events, with `ending` if that is
/// given.
bool wasActedOn(const Run& run, EventId receipt, EventId passed, Kind action,
                std::optional<Kind> ending = {}) {
  return std::ranges::any_of(run.eventsAfter(receipt), [&](EventId id) {
    if (id >= passed || run[id].kind != action || run[id].linked() != receipt) return false;
    return !ending || (endOfReceipt(run, id) < passed && run[endOfReceipt(run, id)].kind == *ending);
  });
}

template <class Taken>
std::string freshName(std::string_view stem, Taken taken) {
  for (int number = 1;; ++number) {
    if (std::string name = fmt::format("{}-{}", stem, number); !taken(name)) return name;
  }
}

/// Ample for the preview to get through before the execute sets out.
Micros previewAllowance(const NodePlan& gateway) {
  return later(kSecond, 4 * std::min(later(gateway.link.latency.base, gateway.link.latency.spread), kDay));
}

void judgeReplay(const Run& run, EventId receipt, ActionPreview& preview) {
  const Station& endpoint = run.plan().stations[run[receipt].station];
  const Kind end = run[endOfReceipt(run, receipt)].kind;
  Reason objection = Reason::none;
  if (endpoint.consumers.empty()) objection = Reason::stillNoWorkflow;
  if (!endpoint.consumers.empty()) preview.at = std::max(preview.at, endpoint.workflowFrom);
  const Micros executed = later(preview.at, previewAllowance(run.nodeOf(receipt)));
  if (executed - run[receipt].time >= run.nodeOf(receipt).retention) objection = Reason::pastRetention;
  if (wasActedOn(run, receipt, run.size(), Kind::dismissed)) objection = Reason::eventDismissed;
  if (objection != Reason::none) {
    preview.possible = false;
    preview.consequence = say("The gateway would refuse: {}.", describeReason(objection));
    return;
  }
  const std::string& workflow = run.plan().nodes[endpoint.consumers.front()].name;
  const bool mended = wasActedOn(run, receipt, run.size(), Kind::replayed, Kind::handedOff);
  preview.runsAgain = mended || (end != Kind::handoffFailed && end != Kind::noWorkflow);
  if (end == Kind::suppressed) {
    preview.consequence =
        say("This receipt was suppressed as a repeat. A replay bypasses suppression, so {} will run again "
            "for the same event.",
            workflow);
  } else if (preview.runsAgain) {
    preview.consequence =
        say("This event has been handed off. A replay will run {} a second time.", workflow);
  } else {
    preview.consequence = say("The gateway will make a new receipt and hand the event to {}.", workflow);
    if (end == Kind::handoffFailed)
      preview.consequence +=
          ' ' + say("If the failed handoff did get through unanswered, the workflow runs again.");
  }
}

}  // namespace

Caption receiptOutcome(const Run& run, EventId receipt, EventId passed) {
  const EventId end = endOfReceipt(run, receipt);
  if (end >= passed) return {say("… under way"), Tone::info};
  switch (run[end].kind) {
    case Kind::suppressed: return {say("= suppressed"), Tone::notice};
    case Kind::noWorkflow: return {say("∅ no workflow"), Tone::bad};
    case Kind::handoffFailed: return {say("✗ failed"), Tone::bad};
    default:
      return run[receipt].kind == Kind::replayed ? Caption{say("↻ replayed"), Tone::replay}
                                                 : Caption{say("✓ handed off"), Tone::good};
  }
}

std::string receiptAdvice(const Run& run, EventId receipt, EventId passed) {
  const EventId end = endOfReceipt(run, receipt);
  if (end >= passed) return say("Wait: the handoff is still being tried.");
  if (run[end].kind == Kind::handedOff) return say("Nothing: the workflow has it.");
  if (run[end].kind == Kind::suppressed) return say("Nothing here: look at the first receipt.");
  const EventId source = run[receipt].kind == Kind::replayed ? run[receipt].linked() : receipt;
  if (wasActedOn(run, source, passed, Kind::replayed, Kind::handedOff))
    return say("Nothing: a replay has mended it.");
  if (wasActedOn(run, source, passed, Kind::dismissed)) return say("Nothing: it was dismissed.");
  return run[end].kind == Kind::noWorkflow ? say("Switch a workflow on, then replay.")
                                           : say("Mend the workflow, then replay; a resend is suppressed.");
}

ActionPreview previewAction(const Run& run, Action action, OpId target, int earlierPreviews) {
  const std::string key = freshName("action", [&](const std::string& name) {
    return contains(run.plan().source, name) || earlierPreviews-- > 0;
  });
  const Micros nextSecond = later(run.summary().end - run.summary().end % kSecond, kSecond);
  const EventId receipt = firstReceiptOf(run, target);
  ActionPreview preview{.action = action,
                        .target = target,
                        .key = key,
                        .receipt = gidText(run[receipt].gid),
                        .consequence = {},
                        .at = nextSecond};
  if (receipt == kNoEvent) {
    preview.possible = false;
    preview.consequence = say("The gateway would refuse: {}.", describeReason(Reason::noReceipt));
  } else if (action == Action::replay) {
    judgeReplay(run, receipt, preview);
  } else {
    preview.consequence = say("The gateway will drop the retained event. It cannot be replayed after that.");
  }
  return preview;
}

std::string withOperatorAction(const Run& run, const ActionPreview& preview, bool confirmed) {
  const Plan& plan = run.plan();
  const NodeId gateway = plan.nodes[plan.sendOf(preview.target).from].to;
  std::string text = plan.source;
  const auto own = std::ranges::find_if(plan.nodes, [&](const NodePlan& node) {
    return node.to == gateway && node.name.starts_with("operator");
  });
  const auto nodeTaken = [&](const std::string& name) {
    return std::ranges::count(plan.nodes, name, &NodePlan::name) > 0;
  };
  std::string client = nodeTaken("operator") ? freshName("operator", nodeTaken) : "operator";
  if (own != plan.nodes.end()) {
    client = own->name;
  } else {
    text = withTable(text, {"client", client}, fmt::format("to = {}\n", inQuotes(plan.nodes[gateway].name)));
  }
  const auto addCall = [&](std::string_view step, Micros at, std::string_view more) {
    text = withTable(text, {"send", fmt::format("{}-{}", preview.key, step)},
                     fmt::format("from = {}\nat = {}\nkey = {}\n{} = {}\ntarget = {}\n{}", inQuotes(client),
                                 inQuotes(durationSource(at)), inQuotes(preview.key), step,
                                 inQuotes(choiceOf(Section::send, step, preview.action).name),
                                 inQuotes(plan.opName(preview.target)), more));
  };
  const Micros executeAt = later(preview.at, previewAllowance(plan.nodes[gateway]));
  addCall("preview", preview.at, "");
  addCall("execute", executeAt, confirmed ? "confirm = true\n" : "");
  // A run that stops earlier would never show the action.
  if (const Micros needed = later(executeAt, kMinute); plan.until < needed)
    text = withValue(text, {"until"}, inQuotes(durationSource(needed)));
  return text;
}

}  // namespace idem
