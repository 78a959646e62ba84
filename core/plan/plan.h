#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/plan/fault.h"
#include "core/plan/node_plan.h"

namespace idem {

/// Messages are numbered from 0 across all operations. A fact has the number of the message that first
/// announces it.
using MessageId = std::uint32_t;

/// The numbers of a summary, apart from those of single nodes.
inline constexpr auto kSummaryFields = std::to_array<std::string_view>(
    {"once", "duplicated", "lost", "phantom", "undelivered", "stale", "violations", "unreached", "operations",
     "succeeded", "failed", "failed_but_applied", "replayed", "attempts", "events", "end_ms"});

/// Message `item` (from 1) of each operation of a send.
struct MessageRef {
  std::uint32_t send = 0;
  std::uint16_t item = 1;
  auto operator<=>(const MessageRef&) const = default;
};

struct MessagePlan {
  StationId station = kNoStation;
  Template key;
  PayloadTemplate payload;
};

struct OperatorPlan {
  Action action = Action::replay;
  bool executes = false;
  bool confirmed = false;
  std::uint32_t targetSend = 0;
  /// 0 for the number of the operator's own operation.
  std::uint32_t targetNumber = 0;
};

/// Where the facts that one item of a send first announces are judged, repeats included.
struct JudgedPlaces {
  std::uint32_t offset = 0;
  std::vector<StationId> places;
  /// The messages that repeat them.
  std::vector<MessageRef> repeats;
};

/// The `log` table of a send.
struct LogSpec {
  std::string file;
  std::string time;
  std::vector<std::string> fact;
  /// Of times that are numbers, or 0.
  Micros unit = 0;

  bool operator==(const LogSpec&) const = default;
};

struct RequestLog;
using SharedLog = std::shared_ptr<const RequestLog>;
/// Gives the loader the log that a send names. Throws InputError.
using LogSource = std::function<SharedLog(const LogSpec&)>;

struct SendPlan {
  std::string name;
  int line = 0;
  std::uint64_t nameHash = 0;
  NodeId from = kNoNode;
  Micros at = 0;
  Micros every = 0;
  std::uint32_t count = 0;
  std::uint32_t concurrency = 0;
  Mode mode = Mode::single;
  std::uint16_t size = 1;
  bool resendAll = true;
  /// One for all items, or one for each.
  std::vector<MessagePlan> messages;
  /// For each item, the message whose fact it announces. Empty if all announce their own.
  std::vector<MessageRef> facts;
  Template row;
  std::string state;
  std::optional<OperatorPlan> operatorCall;
  /// If there is one, its rows give the operations their times, payloads and facts.
  SharedLog log;

  OpId firstOp = 0;
  MessageId firstMessage = 0;
  /// Every node that its operations send requests to. Sorted.
  std::vector<NodeId> receivers;
  /// Numbers each (operation, receiver) and each (fact, place), so that a run keeps them in flat arrays.
  std::size_t firstHop = 0;
  std::size_t firstPair = 0;
  std::size_t pairsPerOp = 0;
  std::vector<JudgedPlaces> judged;
  /// Whether the key of each of its messages differs from every other key of the run.
  bool hasDistinctKeys = false;

  const MessagePlan& message(std::uint16_t item) const {
    return messages[messages.size() == 1 ? 0 : item - 1U];
  }
  /// From 1, as users count.
  std::uint32_t numberOf(OpId op) const { return op - firstOp + 1; }
  Micros dueAt(OpId op) const { return at + (log ? loggedOffset(op) : every * (op - firstOp)); }
  /// The place, from 0 and in the send that first announces them, of the operation with the same facts.
  std::uint32_t factPlaceOf(OpId op) const { return log ? firstLoggedRow(op) : op - firstOp; }
  Micros loggedOffset(OpId op) const;
  std::uint32_t firstLoggedRow(OpId op) const;
  MessageId messageId(OpId op, std::uint16_t item) const {
    return firstMessage + (op - firstOp) * size + item - 1;
  }
};

/// One message of one operation.
struct MessageAddress {
  OpId op = kNoOp;
  std::uint16_t item = 1;
  auto operator<=>(const MessageAddress&) const = default;
};

struct Expectation {
  /// As in the summary: "once", "node.bus.stored".
  std::string field;
  int line = 0;
  std::string verdict = {};
  static constexpr double kNoBound = std::numeric_limits<double>::max();
  double least = -kNoBound;
  double most = kNoBound;
};

/// Something to tell about one line of a scenario.
struct Remark {
  int line = 0;
  std::string text;
};

/// A checked scenario. Nothing changes it once it is loaded.
struct Plan {
  std::string source;
  std::string title;
  std::string description;
  std::int64_t seed = 1;
  Micros until = kNever;
  std::vector<NodePlan> nodes;
  std::vector<Station> stations;
  std::vector<SendPlan> sends;
  std::map<std::string, std::uint32_t, std::less<>> sendsByName;
  std::vector<Fault> faults;
  /// Indexes of the aimed faults, sorted by aim.
  std::vector<std::uint32_t> faultsByAim;
  /// The line of each [[fault]].
  std::vector<int> faultLines;
  std::vector<Expectation> expectations;
  /// What is allowed, but probably not meant.
  std::vector<Remark> warnings;
  /// The services that the wiring lets no send reach.
  std::vector<NodeId> unreached;
  std::uint32_t timerCount = 0;
  std::uint32_t opCount = 0;
  std::uint32_t messageCount = 0;
  std::size_t hopCount = 0;
  std::size_t pairCount = 0;

  std::uint32_t sendIndexOf(OpId op) const {
    if (op >= sends.back().firstOp) return static_cast<std::uint32_t>(sends.size() - 1);
    return static_cast<std::uint32_t>(std::ranges::upper_bound(sends, op, {}, &SendPlan::firstOp) -
                                      sends.begin() - 1);
  }
  const SendPlan& sendOf(OpId op) const {
    return op >= sends.back().firstOp ? sends.back() : sends[sendIndexOf(op)];
  }
  MessageAddress addressOf(MessageId message) const;
  /// The message that first announces the same fact.
  MessageAddress factOf(MessageAddress message) const;
  /// All messages that announce `fact`, the first included.
  std::vector<MessageAddress> carriersOf(MessageAddress fact) const;
  MessageId factIdOf(MessageAddress message) const;
  /// Facts are ranked by when they first fall due, then by their place in the file.
  bool isNewer(MessageId fact, MessageId other) const;
  /// How `from` retries its requests to `to`.
  const RetryPolicy& retryOf(NodeId from, NodeId to) const {
    const NodePlan& sender = nodes[from];
    if (sender.kind == NodeKind::broker) return nodes[to].service.delivery.retry;
    return sender.kind == NodeKind::service ? sender.service.callTo(to).retry : sender.retry;
  }
  /// Whose counter a request from `peer` carries: that of a service that calls, or else of the first sender.
  NodeId counterOwnerOf(OpId op, NodeId peer) const {
    return nodes[peer].kind == NodeKind::service ? peer : sendOf(op).from;
  }
  /// The stations that a message goes to next.
  std::vector<StationId> stationsAfter(StationId station) const;
  /// The operation that an operator's call acts on, or kNoOp if its send has too few.
  OpId targetOf(OpId operatorCall) const;

  /// "pay#3".
  std::string opName(OpId op) const;
  /// "pay#3", or "load#1.2" where the operation has several messages and `item` is not 0.
  std::string messageName(MessageAddress message) const;
  /// "bus/payments" or "billing".
  std::string stationName(StationId station) const;

  /// These throw InputError, without a line, and suggest the nearest name.
  NodeId nodeNamed(std::string_view name) const;
  std::uint32_t sendNamed(std::string_view name) const;
  OpId opNamed(std::string_view name) const;

  /// The names of the counts that the summary has for a node.
  std::vector<std::string_view> countersOf(NodeId node) const;
};

using SharedPlan = std::shared_ptr<const Plan>;

/// The logs that a plan has read and no others, for loading a changed copy of its scenario.
LogSource logsOf(const Plan& plan);

/// "service.billing", as the scenario's text names a node that is no relay.
std::vector<std::string> pathOf(const NodePlan& node);

}  // namespace idem
