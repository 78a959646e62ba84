#include "core/plan/plan.h"

#include <array>

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/spelling.h"
#include "core/plan/request_log.h"

namespace idem {
namespace {

template <class Named>
std::size_t indexOfName(const std::vector<Named>& all, std::string_view name, std::string_view what) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found != all.end()) return static_cast<std::size_t>(found - all.begin());

  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const Named& each : all) names.push_back(each.name);
  refuse("there is no {} named \"{}\"{}", what, shortened(name, 60), didYouMean(name, names));
}

}  // namespace

Micros SendPlan::loggedOffset(OpId op) const { return log->rows[op - firstOp].offset; }

std::uint32_t SendPlan::firstLoggedRow(OpId op) const { return log->rows[op - firstOp].first; }

MessageAddress Plan::addressOf(MessageId message) const {
  const SendPlan& send = *(std::ranges::upper_bound(sends, message, {}, &SendPlan::firstMessage) - 1);
  const MessageId offset = message - send.firstMessage;
  return {send.firstOp + offset / send.size, static_cast<std::uint16_t>(offset % send.size + 1)};
}

MessageAddress Plan::factOf(MessageAddress message) const {
  const SendPlan& send = sendOf(message.op);
  if (send.facts.empty()) return {send.firstOp + send.factPlaceOf(message.op), message.item};
  const MessageRef first = send.facts[message.item - 1U];
  return {sends[first.send].firstOp + (message.op - send.firstOp), first.item};
}

std::vector<MessageAddress> Plan::carriersOf(MessageAddress fact) const {
  const SendPlan& send = sendOf(fact.op);
  std::vector<MessageAddress> carriers{fact};
  for (std::uint32_t row = fact.op - send.firstOp; send.log && (row = send.log->rows[row].next) != 0;)
    carriers.push_back({send.firstOp + row, 1});
  for (const MessageRef repeat : send.judged[fact.item - 1U].repeats) {
    const SendPlan& other = sends[repeat.send];
    if (send.numberOf(fact.op) <= other.count)
      carriers.push_back({other.firstOp + (fact.op - send.firstOp), repeat.item});
  }
  return carriers;
}

MessageId Plan::factIdOf(MessageAddress message) const {
  const MessageAddress fact = factOf(message);
  return sendOf(fact.op).messageId(fact.op, fact.item);
}

bool Plan::isNewer(MessageId fact, MessageId other) const {
  const auto rankOf = [&](MessageId id) {
    const OpId op = addressOf(id).op;
    return std::pair(sendOf(op).dueAt(op), id);
  };
  return rankOf(fact) > rankOf(other);
}

std::vector<StationId> Plan::stationsAfter(StationId station) const {
  const ServicePlan& service = nodes[stations[station].node].service;
  std::vector<StationId> next;
  for (const NodeId consumer : stations[station].consumers) next.push_back(nodes[consumer].service.station);
  for (const CallPlan& call : service.calls) next.push_back(call.message.channel);
  if (service.emit.channel != kNoStation) next.push_back(service.emit.channel);
  return next;
}

OpId Plan::targetOf(OpId operatorCall) const {
  const SendPlan& send = sendOf(operatorCall);
  if (!send.operatorCall) return kNoOp;
  const SendPlan& target = sends[send.operatorCall->targetSend];
  const std::uint32_t fixed = send.operatorCall->targetNumber;
  const std::uint32_t number = fixed != 0 ? fixed : send.numberOf(operatorCall);
  return number <= target.count ? target.firstOp + number - 1 : kNoOp;
}

std::string Plan::opName(OpId op) const {
  if (op == kNoOp) return {};
  const SendPlan& send = sendOf(op);
  return send.name + '#' + fmt::format_int(send.numberOf(op)).c_str();
}

std::string Plan::messageName(MessageAddress message) const {
  if (message.op == kNoOp || message.item == 0 || sendOf(message.op).size == 1) return opName(message.op);
  return fmt::format("{}.{}", opName(message.op), message.item);
}

std::string Plan::stationName(StationId station) const {
  const Station& named = stations[station];
  return named.name.empty() ? nodes[named.node].name : nodes[named.node].name + '/' + named.name;
}

NodeId Plan::nodeNamed(std::string_view name) const {
  return static_cast<NodeId>(indexOfName(nodes, name, "node"));
}

std::uint32_t Plan::sendNamed(std::string_view name) const {
  const auto known = sendsByName.find(name);
  return known != sendsByName.end() ? known->second
                                    : static_cast<std::uint32_t>(indexOfName(sends, name, "send"));
}

OpId Plan::opNamed(std::string_view name) const {
  const std::size_t mark = name.find('#');
  const std::string_view digits = mark == std::string_view::npos ? "" : trimmed(name.substr(mark + 1));
  const std::optional<std::uint64_t> number = numberIn<std::uint64_t>(digits);
  if (!number) {
    refuse("\"{}\" is not an operation; write the send and a number, as in \"pay#1\"", shortened(name, 60));
  }
  try {
    const SendPlan& send = sends[sendNamed(trimmed(name.substr(0, mark)))];
    if (*number < 1 || *number > send.count) {
      refuse("[send.{}] has {}, counted from 1", send.name, counted(send.count, "operation", "operations"));
    }
    return send.firstOp + static_cast<OpId>(*number) - 1;
  } catch (const InputError& cause) {
    refuse("there is no operation {}: {}", shortened(name, 60), cause.what());
  }
}

std::vector<std::string_view> Plan::countersOf(NodeId node) const {
  const NodePlan& plan = nodes[node];
  std::vector<std::string_view> names;
  if (plan.kind == NodeKind::broker) names = {"stored", "suppressed", "dead_letters"};
  if (plan.kind == NodeKind::gateway) {
    names = {"handed_off", "suppressed", "failed", "no_workflow", "replays", "conflicts", "refused"};
  }
  if (plan.kind == NodeKind::service) {
    names = {"applied", "suppressed"};
    if (plan.service.effect == Effect::debit) names.emplace_back("balance");
    if (plan.service.workers != kUnlimited || plan.service.dropLate) names.emplace_back("shed");
  }
  if (plan.kind == NodeKind::app || plan.outbox.relays > 0) {
    names.insert(names.end(), {"committed", "published", "pending"});
  }
  return names;
}

std::vector<std::string> pathOf(const NodePlan& node) { return {std::string(nameOf(node.kind)), node.name}; }

LogSource logsOf(const Plan& plan) {
  std::vector<SharedLog> logs;
  for (const SendPlan& send : plan.sends) {
    if (send.log && send.log->records) logs.push_back(send.log);
  }
  return [logs](const LogSpec& spec) {
    const auto found = std::ranges::find(logs, spec, &RequestLog::spec);
    if (found == logs.end()) refuse("this needs {}, which has not been read", shortened(spec.file, 200));
    return *found;
  };
}

}  // namespace idem
