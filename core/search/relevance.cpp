#include "core/search/relevance.h"
#include "core/search/open_run.h"

#include <algorithm>

namespace idem {

namespace {

/// Past this attempt, the coarse grain takes a draw as its whole range, so that a retry loop repeats itself.
constexpr std::uint32_t kCoarseDraws = 8;

/// Calls `visit` with the key and the payload of each message that a plan can make, and its receiver if they
/// are made anew at each try.
template <class Visit>
void forEachTemplate(const Plan& plan, Visit visit) {
  const auto visitMade = [&](const EmitPlan& made, NodeId receiver) {
    visit(made.key, made.payload ? made.payload->json : Template{}, receiver);
  };
  for (const SendPlan& send : plan.sends) {
    const NodePlan& sender = plan.nodes[send.from];
    for (const MessagePlan& message : send.messages)
      visit(message.key, message.payload.json, sender.outbox.relays > 0 ? kNoNode : sender.to);
  }
  for (const NodePlan& node : plan.nodes) {
    if (node.service.emit.channel != kNoStation) visitMade(node.service.emit, kNoNode);
    for (const CallPlan& call : node.service.calls) visitMade(call.message, call.to);
  }
}

/// Calls `visit` with each way that requests can take.
template <class Visit>
void forEachLink(const Plan& plan, const std::vector<std::vector<NodeId>>& receivers, Visit visit) {
  for (std::size_t from = 0; from < receivers.size(); ++from) {
    for (const NodeId to : receivers[from]) {
      if (plan.nodes[to].kind != NodeKind::relay) visit(plan.retryOf(static_cast<NodeId>(from), to), to);
    }
  }
}

}  // namespace

std::vector<std::vector<NodeId>> receiversOf(const Plan& plan) {
  std::vector<std::vector<NodeId>> receivers(plan.nodes.size());
  for (std::size_t index = 0; index < plan.nodes.size(); ++index) {
    const NodePlan& node = plan.nodes[index];
    if (node.to != kNoNode)
      receivers[index].push_back(node.outbox.relays > 0 ? static_cast<NodeId>(index + 1) : node.to);
    for (const CallPlan& call : node.service.calls) receivers[index].push_back(call.to);
  }
  for (const Station& station : plan.stations)
    std::ranges::copy(station.consumers, std::back_inserter(receivers[station.node]));
  return receivers;
}

Relevance relevanceOf(const Plan& plan, Grain grain) {
  Relevance relevance{std::vector<std::uint32_t>(plan.nodes.size()), receiversOf(plan)};
  const auto tellApart = [&](NodeId node, std::uint32_t attempts) {
    relevance.attempts[node] = std::max(relevance.attempts[node], attempts);
  };
  for (const Fault& fault : plan.faults) {
    if (!fault.timed()) tellApart(fault.aim.to, fault.aim.attempt);
  }
  forEachLink(plan, relevance.receivers, [&](const RetryPolicy& retry, NodeId to) {
    if (plan.nodes[to].link.latency.spread > 0 || (retry.jitter != Jitter::none && retry.delays.empty()))
      tellApart(to, grain == Grain::coarse ? kCoarseDraws : kUnlimited);
  });

  bool keyMayBeEmpty = false;
  forEachTemplate(plan, [&](const Template& key, const Template& payload, NodeId receiver) {
    const auto uses = [&](Placeholder placeholder) {
      return key.uses(placeholder) || payload.uses(placeholder);
    };
    keyMayBeEmpty = keyMayBeEmpty || std::ranges::all_of(key.parts, [](const Template::Part& part) {
                      return (traitsOf(part.placeholder).dependence & (kOnRequest | kOnPayload)) != 0;
                    });
    relevance.counters = relevance.counters || ((key.dependence | payload.dependence) & kOnStart) != 0 ||
                         uses(Placeholder::uuidPerTry);
    if (receiver != kNoNode && (uses(Placeholder::uuidPerTry) || uses(Placeholder::row)))
      tellApart(receiver, kUnlimited);
  });
  for (const NodePlan& node : plan.nodes) {
    const ServicePlan& service = node.service;
    for (const CallPlan& call : service.calls) {
      const EmitPlan& made = call.message;
      if (made.key.uses(Placeholder::uuid) || (made.payload && made.payload->json.uses(Placeholder::uuid)))
        tellApart(call.to, kUnlimited);
    }
    const bool goesByGid =
        service.identity == Identity::gid || (service.identity == Identity::key && keyMayBeEmpty);
    const bool guarded = service.has(Part::check) || service.has(Part::lock) || service.has(Part::lease);
    relevance.gids = relevance.gids || service.ledger == Ledger::tokens || (guarded && goesByGid);
  }
  relevance.operators =
      std::ranges::any_of(plan.sends, [](const SendPlan& send) { return send.operatorCall.has_value(); });
  return relevance;
}

Micros longestTimeIn(const Plan& plan) {
  Micros longest = plan.until == kNever ? 0 : plan.until;
  const auto consider = [&](auto... times) { longest = std::max({longest, times...}); };
  for (const Fault& fault : plan.faults) consider(fault.at, fault.duration);
  for (const SendPlan& send : plan.sends)
    consider(send.count == 0 ? 0 : send.dueAt(send.firstOp + send.count - 1));
  for (const Station& station : plan.stations) consider(station.workflowFrom);
  for (const NodePlan& node : plan.nodes) {
    consider(node.link.latency.base, node.link.latency.spread, node.outbox.poll, node.broker.stepTime,
             node.service.stepTime, node.service.delivery.linger);
  }
  forEachLink(plan, receiversOf(plan), [&](const RetryPolicy& retry, NodeId /*to*/) {
    consider(retry.timeout, retry.base, retry.cap, retry.delays.empty() ? 0 : std::ranges::max(retry.delays));
  });
  return longest;
}

Micros longestLeadIn(const Plan& plan) {
  Micros longest = 0;
  for (const NodePlan& node : plan.nodes)
    longest = std::max(longest, Dice().latency(Purpose::requestLatency, node.link.latency).most);
  for (const Fault& fault : plan.faults) {
    // An added pause or delay begins where the scenario's own ends.
    if (!fault.timed() && fault.kind != FaultKind::crash && fault.kind != FaultKind::duplicate)
      longest = later(longest, fault.duration);
  }
  return std::min(longest, kLongestSearchedTime);
}

}  // namespace idem
