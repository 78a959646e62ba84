#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "core/plan/distinct_keys.h"
#include "core/plan/routes.h"

namespace idem {
namespace {

template <class Id>
void mergeSorted(std::vector<Id>& into, const std::vector<Id>& more) {
  std::vector<Id> merged;
  std::ranges::set_union(into, more, std::back_inserter(merged));
  into = std::move(merged);
}

[[noreturn]] void refuseCircle(const Plan& plan, std::span<const StationId> circle) {
  std::vector<std::string> names;
  for (const StationId station : circle) names.push_back(plan.stationName(station));
  refuseAt(plan.nodes[plan.stations[circle.front()].node].line, "the wiring goes in a circle: {} → {}",
           shortened(joined(names, " → "), 400), names.front());
}

/// `way` holds the stations that led here.
void traceFrom(Plan& plan, StationId id, std::vector<StationId>& way) {
  Station& station = plan.stations[id];
  if (!station.receivers.empty()) return;
  if (const auto passed = std::ranges::find(way, id); passed != way.end())
    refuseCircle(plan, {passed, way.end()});
  const NodePlan& node = plan.nodes[station.node];
  const std::vector<StationId> next = plan.stationsAfter(id);
  way.push_back(id);
  for (const StationId onward : next) traceFrom(plan, onward, way);
  way.pop_back();
  station.receivers = {station.node};
  if (node.kind == NodeKind::service ? node.service.isJudged() : next.empty()) station.places = {id};
  for (const StationId onward : next) {
    mergeSorted(station.places, plan.stations[onward].places);
    mergeSorted(station.receivers, plan.stations[onward].receivers);
  }
}

void numberTimers(Plan& plan) {
  std::map<Micros, std::uint32_t> timers;
  const auto number = [&](RetryPolicy& retry) {
    retry.timer = timers.emplace(retry.timeout, timers.size()).first->second;
  };
  for (NodePlan& node : plan.nodes) {
    number(node.retry);
    if (node.service.delivery.channel != kNoStation) number(node.service.delivery.retry);
    for (CallPlan& call : node.service.calls) number(call.retry);
  }
  plan.timerCount = static_cast<std::uint32_t>(timers.size());
}

std::vector<bool> reachedStations(const Plan& plan) {
  std::vector<bool> reached(plan.stations.size());
  const auto visit = [&](const auto& self, StationId station) -> void {
    if (station == kNoStation || reached[station]) return;
    reached[station] = true;
    for (const StationId onward : plan.stationsAfter(station)) self(self, onward);
  };
  for (const SendPlan& send : plan.sends) {
    for (const MessagePlan& message : send.messages) visit(visit, message.station);
  }
  return reached;
}

void findUnreached(Plan& plan) {
  const std::vector<bool> reached = reachedStations(plan);
  for (const NodePlan& node : plan.nodes) {
    if (node.kind == NodeKind::service && !reached[node.service.station])
      plan.unreached.push_back(plan.stations[node.service.station].node);
  }
}

void checkHops(const SendPlan& send, std::int64_t hops) {
  if (hops <= limit::kHops) return;
  refuseAt(send.line, "send.{}.count: messages times the nodes that each passes may be at most {}", send.name,
           grouped(limit::kHops));
}

void checkState(const Plan& plan, const SendPlan& send) {
  if (send.state.empty()) return;
  for (const NodeId receiver : send.receivers) {
    const ServicePlan& service = plan.nodes[receiver].service;
    if (service.ledger != Ledger::states || std::ranges::count(service.states, send.state) > 0) continue;
    refuseAt(send.line, "send.{}.state: {} has no state \"{}\"; its states are {}", send.name,
             plan.nodes[receiver].name, shortened(send.state, 60), joined(service.states, ", "));
  }
}

void numberPairs(Plan& plan) {
  for (SendPlan& send : plan.sends) send.judged.resize(send.size);
  for (std::uint32_t index = 0; index < plan.sends.size(); ++index) {
    const SendPlan& send = plan.sends[index];
    for (std::uint16_t item = 1; item <= send.size && !send.operatorCall; ++item) {
      const MessageRef own{index, item};
      const MessageRef fact = send.facts.empty() ? own : send.facts[item - 1U];
      JudgedPlaces& judged = plan.sends[fact.send].judged[fact.item - 1U];
      mergeSorted(judged.places, plan.stations[send.message(item).station].places);
      if (fact != own) judged.repeats.push_back(own);
    }
  }
  for (SendPlan& send : plan.sends) {
    for (JudgedPlaces& judged : send.judged) {
      judged.offset =
          static_cast<std::uint32_t>(std::exchange(send.pairsPerOp, send.pairsPerOp + judged.places.size()));
    }
    send.firstPair = std::exchange(plan.pairCount, plan.pairCount + send.count * send.pairsPerOp);
    checkHops(send, static_cast<std::int64_t>(plan.pairCount));
  }
}

void forgetRoutes(Plan& plan) {
  for (Station& station : plan.stations) {
    station.receivers.clear();
    station.places.clear();
  }
  for (SendPlan& send : plan.sends) {
    send.judged.clear();
    send.pairsPerOp = 0;
  }
  plan.unreached.clear();
  plan.hopCount = plan.pairCount = 0;
}

}  // namespace

void numberSends(Plan& plan) {
  for (SendPlan& send : plan.sends) {
    if (plan.messageCount + std::int64_t{send.count} * send.size > limit::kMessages)
      refuseAt(send.line, "send.{}.count: a scenario may have at most {} messages in all", send.name,
               grouped(limit::kMessages));
    send.firstOp = std::exchange(plan.opCount, plan.opCount + send.count);
    send.firstMessage = std::exchange(plan.messageCount, plan.messageCount + send.count * send.size);
    plan.sendsByName.emplace(send.name, &send - plan.sends.data());
  }
}

void traceRoutes(Plan& plan) {
  forgetRoutes(plan);
  std::vector<StationId> way;
  for (std::size_t id = 0; id < plan.stations.size(); ++id) traceFrom(plan, static_cast<StationId>(id), way);
  std::int64_t hops = 0;
  for (SendPlan& send : plan.sends) {
    send.receivers = {plan.nodes[send.from].to};
    for (const MessagePlan& message : send.messages) {
      if (message.station != kNoStation)
        mergeSorted(send.receivers, plan.stations[message.station].receivers);
    }
    checkState(plan, send);
    hops += std::int64_t{send.count} * send.size * std::ssize(send.receivers);
    checkHops(send, hops);
    send.firstHop = std::exchange(plan.hopCount, plan.hopCount + send.count * send.receivers.size());
  }
  numberPairs(plan);
  numberTimers(plan);
  findDistinctKeys(plan);
  findUnreached(plan);
}

void indexFaults(Plan& plan) {
  for (std::uint32_t index = 0; index < plan.faults.size(); ++index) {
    if (!plan.faults[index].timed()) plan.faultsByAim.push_back(index);
  }
  std::ranges::stable_sort(plan.faultsByAim, {}, [&](std::uint32_t index) { return plan.faults[index].aim; });
}

std::string describeUnreached(const Plan& plan, NodeId service) {
  const NodePlan& node = plan.nodes[service];
  const StationId channel = node.service.delivery.channel;
  if (channel == kNoStation) return say("no send reaches {}", node.name);
  // Best one of the same broker that nobody reads.
  const std::vector<bool> reached = reachedStations(plan);
  std::map<int, std::vector<std::string>> byLikelihood;
  for (std::size_t id = 0; id < reached.size(); ++id) {
    const Station& other = plan.stations[id];
    if (!reached[id] || plan.nodes[other.node].kind != NodeKind::broker) continue;
    byLikelihood[(other.node == plan.stations[channel].node ? 0 : 2) + (other.consumers.empty() ? 0 : 1)]
        .push_back(plan.stationName(static_cast<StationId>(id)));
  }
  const std::string name = plan.stationName(channel);
  std::string text =
      say("no send reaches {}, since nothing is published on \"{}\"", node.name, shortened(name, 60));
  if (byLikelihood.empty()) return text;
  const std::vector<std::string_view> names(byLikelihood.begin()->second.begin(),
                                            byLikelihood.begin()->second.end());
  return text + didYouMean(name, names);
}

bool hasSubscriber(const Plan& plan) {
  return std::ranges::any_of(
      plan.nodes, [](const NodePlan& node) { return node.service.delivery.channel != kNoStation; });
}

}  // namespace idem
