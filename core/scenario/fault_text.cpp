#include "core/scenario/fault_text.h"

#include "core/base/text.h"
#include "core/scenario/settings.h"

namespace idem {
namespace {

std::string describeRequest(const Plan& plan, std::span<const Fault> entry) {
  const Fault& fault = entry.front();
  std::string text = plan.messageName({fault.aim.op, fault.item});
  if (fault.aim.to != defaultReceiver(plan, fault))
    text = say("{} at {}", text, plan.nodes[fault.aim.to].name);
  if (isCommitPoint(fault.point)) return text;
  if (fault.aim.attempt == kEveryAttempt) return say("{}, every attempt", text);
  if (entry.size() == 1) return say("{}, attempt {}", text, fault.aim.attempt);
  std::vector<std::uint32_t> attempts;
  for (const Fault& each : entry) attempts.push_back(each.aim.attempt);
  return say("{}, attempts {}", text, shortened(fmt::format("{}", fmt::join(attempts, ", ")), 40));
}

std::string describeTimed(const Plan& plan, const Fault& fault) {
  const std::string& node = plan.nodes[fault.node].name;
  const std::string when = say("at {} for {}", instantLabel(fault.at), durationLabel(fault.duration));
  if (fault.kind == FaultKind::crash) return say("Crash {} {}", node, when);
  return say("Partition {} {} {} {}", node, fault.oneWay ? "→" : "↔", plan.nodes[fault.other].name, when);
}

std::string struckNode(const Plan& plan, const Fault& fault) {
  const bool atSender = fault.point == Point::afterSend || fault.point == Point::afterResponse;
  if (!atSender) return plan.nodes[fault.aim.to].name;
  const NodePlan& from = plan.nodes[plan.sendOf(fault.aim.op).from];
  return from.to == fault.aim.to && from.outbox.relays == 0 ? from.name : say("the sender");
}

}  // namespace

std::vector<std::string_view> keysOfFault(FaultKind kind, bool timed, Point point) {
  if (kind == FaultKind::partition) return {"do", "at", "for", "between", "one_way"};
  if (timed) return {"do", "at", "for", "node"};
  if (isCommitPoint(point)) return {"do", "op", "point", "for"};
  if (kind == FaultKind::crash || kind == FaultKind::pause)
    return {"do", "op", "to", "attempt", "point", "for"};
  if (kind == FaultKind::fail) return {"do", "op", "to", "attempt", "item", "final"};
  if (hasDuration(kind)) return {"do", "op", "to", "attempt", "by"};
  return {"do", "op", "to", "attempt"};
}

NodeId defaultReceiver(const Plan& plan, const Fault& fault) {
  const NodeId sender = plan.sendOf(fault.aim.op).from;
  return isCommitPoint(fault.point) ? sender : plan.nodes[sender].to;
}

std::string faultSource(const Plan& plan, const Fault& fault) {
  std::string text;
  const auto add = [&](std::string_view key, std::string_view value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  const auto nameOf = [&](NodeId node) { return inQuotes(plan.nodes[node].name); };
  if (fault.timed()) {
    add("at", inQuotes(durationSource(fault.at)));
  } else {
    add("op", inQuotes(plan.opName(fault.aim.op)));
    if (fault.aim.to != defaultReceiver(plan, fault)) add("to", nameOf(fault.aim.to));
    if (fault.aim.attempt != 1)
      add("attempt", fault.aim.attempt == kEveryAttempt ? "\"all\"" : fmt::to_string(fault.aim.attempt));
  }
  add("do", inQuotes(choiceOf(Section::fault, "do", fault.kind).name));
  if (fault.point != Point::none) add("point", inQuotes(choiceOf(Section::fault, "point", fault.point).name));
  if (fault.kind == FaultKind::partition)
    add("between", fmt::format("[{}, {}]", nameOf(fault.node), nameOf(fault.other)));
  if (fault.kind == FaultKind::crash && fault.timed()) add("node", nameOf(fault.node));
  if (fault.oneWay) add("one_way", "true");
  if (fault.item != 0) add("item", fmt::to_string(fault.item));
  if (fault.final) add("final", "true");
  if (hasDuration(fault.kind) && (fault.kind != FaultKind::duplicate || fault.duration > 0)) {
    add(fault.kind >= FaultKind::crash ? "for" : "by", inQuotes(durationSource(fault.duration)));
  }
  return text;
}

std::string describeFault(const Plan& plan, std::span<const Fault> entry) {
  const Fault& fault = entry.front();
  if (fault.timed()) return describeTimed(plan, fault);
  const std::string request = describeRequest(plan, entry);
  const std::string length = durationLabel(fault.duration);
  switch (fault.kind) {
    case FaultKind::loseRequest: return say("Lose the request of {}", request);
    case FaultKind::loseResponse: return say("Lose the response to {}", request);
    case FaultKind::delayRequest: return say("Delay the request of {}, by {}", request, length);
    case FaultKind::delayResponse: return say("Delay the response to {}, by {}", request, length);
    case FaultKind::duplicate:
      return fault.duration == 0 ? say("Duplicate {}", request)
                                 : say("Duplicate {}, {} later", request, length);
    case FaultKind::fail: return fault.final ? say("Fail {}, for good", request) : say("Fail {}", request);
    case FaultKind::pause:
      return say("Pause {} for {} {} ({})", struckNode(plan, fault), length, describePoint(fault.point),
                 request);
    default:
      return say("Crash {} for {} {} ({})", struckNode(plan, fault), length, describePoint(fault.point),
                 request);
  }
}

std::span<const Fault> faultsOfEntry(const Plan& plan, std::uint32_t entry) {
  const auto range = std::ranges::equal_range(plan.faults, entry, {}, &Fault::entry);
  return {range.begin(), range.end()};
}

std::string describePoint(Point point) {
  switch (point) {
    case Point::beforeCommit: return say("before the commit");
    case Point::afterCommit: return say("after the commit");
    case Point::afterSend: return say("after sending");
    case Point::afterResponse: return say("before acting on the answer");
    case Point::onArrival: return say("on arrival");
    case Point::afterLock: return say("after the lock");
    case Point::afterLease: return say("after the lease");
    case Point::afterCheck: return say("after the check");
    case Point::afterApply: return say("after the effect");
    case Point::afterRecord: return say("after the record");
    case Point::beforeReply: return say("before the reply");
    case Point::none: break;
  }
  return {};
}

}  // namespace idem
