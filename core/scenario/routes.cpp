#include <algorithm>

#include "core/base/limits.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

template <class Id>
void mergeSorted(std::vector<Id>& into, const std::vector<Id>& more) {
  std::vector<Id> merged;
  std::ranges::set_union(into, more, std::back_inserter(merged));
  into = std::move(merged);
}

enum class Visit : std::uint8_t { notYet, underWay, done };

void traceFrom(Plan& plan, StationId id, std::vector<Visit>& visits) {
  Station& station = plan.stations[id];
  const NodePlan& node = plan.nodes[station.node];
  if (visits[id] == Visit::done) return;
  if (visits[id] == Visit::underWay) {
    refuseAt(node.line, "the wiring goes in a circle: messages that pass {} come back to it",
             plan.stationName(id));
  }
  visits[id] = Visit::underWay;
  std::vector<StationId> next;
  next.reserve(station.consumers.size());
  for (const NodeId consumer : station.consumers) next.push_back(plan.nodes[consumer].service.station);
  if (node.service.emit.channel != kNoStation) next.push_back(node.service.emit.channel);
  station.receivers = {station.node};
  if (node.kind == NodeKind::service || next.empty()) station.places = {id};
  for (const StationId onward : next) {
    traceFrom(plan, onward, visits);
    mergeSorted(station.places, plan.stations[onward].places);
    mergeSorted(station.receivers, plan.stations[onward].receivers);
  }
  visits[id] = Visit::done;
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
             plan.nodes[receiver].name, shortened(send.state, 60),
             fmt::format("{}", fmt::join(service.states, ", ")));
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

}  // namespace

void traceRoutes(Plan& plan) {
  std::vector<Visit> visits(plan.stations.size(), Visit::notYet);
  for (std::size_t id = 0; id < plan.stations.size(); ++id)
    traceFrom(plan, static_cast<StationId>(id), visits);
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
}

}  // namespace idem
