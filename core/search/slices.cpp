#include "core/search/slices.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/plan/routes.h"
#include "core/search/relevance.h"

namespace idem {

namespace {

/// Channels side by side multiply their slices.
constexpr std::size_t kMostSlices = 200;

using Links = std::vector<std::vector<NodeId>>;

void markFrom(const Links& links, NodeId node, std::vector<bool>& marked) {
  if (marked[node]) return;
  marked[node] = true;
  for (const NodeId next : links[node]) markFrom(links, next, marked);
}

/// Whether its subscription is the only way into the nodes that a subscriber leads to.
bool isOnItsOwn(const Plan& plan, const Links& links, NodeId subscriber) {
  std::vector<bool> below(plan.nodes.size());
  markFrom(links, subscriber, below);
  std::ptrdiff_t waysIn = 0;
  for (std::size_t from = 0; from < links.size(); ++from) {
    const NodePlan& node = plan.nodes[from];
    if (!below[node.kind == NodeKind::relay ? node.owner : from])
      waysIn += std::ranges::count_if(links[from], [&](NodeId to) { return below[to]; });
  }
  const NodeId broker = plan.stations[plan.nodes[subscriber].service.delivery.channel].node;
  const auto mayCrashBroker = [&](const Fault& fault) {
    return fault.kind == FaultKind::crash && !fault.timed() && fault.aim.to == subscriber;
  };
  return waysIn == 1 && !below[broker] && std::ranges::none_of(plan.faults, mayCrashBroker);
}

/// At the first channel that has several subscribers on their own, into at most `most` slices.
std::vector<Slice> divide(const Plan& plan, const std::vector<NodeId>& brokers, std::size_t most) {
  const Links links = receiversOf(plan);
  for (std::size_t channel = 0; channel < plan.stations.size(); ++channel) {
    const Station& station = plan.stations[channel];
    if (station.consumers.size() < 2 || plan.nodes[station.node].kind != NodeKind::broker ||
        std::ranges::count(plan.unreached, station.consumers.front()) > 0)
      continue;
    std::vector<NodeId> apart = station.consumers;
    std::erase_if(apart, [&](NodeId subscriber) { return !isOnItsOwn(plan, links, subscriber); });
    if (apart.size() < 2 || apart.size() > most) continue;
    std::vector<Slice> slices(apart.size(), {plan, brokers});
    for (std::size_t index = 0; Slice & slice : slices) {
      std::erase_if(slice.plan.stations[channel].consumers, [&, kept = apart[index++]](NodeId subscriber) {
        return subscriber != kept && std::ranges::count(apart, subscriber) > 0;
      });
      traceRoutes(slice.plan);
      if (std::ranges::count(brokers, station.node) == 0) slice.brokers.push_back(station.node);
    }
    return slices;
  }
  return {};
}

}  // namespace

std::vector<Slice> slicesOf(const Plan& plan) {
  std::vector<Slice> slices = divide(plan, {}, kMostSlices);
  for (auto slice = slices.begin(); slice != slices.end();) {
    std::vector<Slice> finer = divide(slice->plan, slice->brokers, kMostSlices + 1 - slices.size());
    slice = finer.empty() ? slice + 1 : slices.insert(slices.erase(slice), finer.begin(), finer.end());
  }
  return slices;
}

}  // namespace idem
