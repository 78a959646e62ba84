#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/time.h"
#include "core/scenario/template.h"

namespace idem {

using NodeId = std::uint16_t;
/// Where messages go: a broker's channel, a gateway's endpoint, or a service.
using StationId = std::uint16_t;

inline constexpr NodeId kNoNode = 0xFFFF;
inline constexpr StationId kNoStation = 0xFFFF;

enum class NodeKind : std::uint8_t { client, app, relay, broker, service, gateway };
enum class Jitter : std::uint8_t { none, full, equal, decorrelated };
enum class Pattern : std::uint8_t { outbox, commitThenPublish, publishThenCommit };
enum class Effect : std::uint8_t { insert, debit, external, read, set, remove };
enum class Identity : std::uint8_t { key, gid, payloadField };
enum class Guard : std::uint8_t {
  none,
  selectInsert,
  uniqueIndex,
  sourceSeq,
  pessimisticLock,
  distributedLock,
  token,
  tokenSelectDelete,
  optimisticLock,
  conditionalUpdate,
  stateMachine,
  ownSteps,
};
/// What a guard's `check` and `record` use.
enum class Ledger : std::uint8_t { identities, tokens, versions, balance, states };

/// The parts of a step, in the order in which they act when joined.
enum class Part : std::uint8_t { lock, lease, check, apply, record };
inline constexpr unsigned kPartCount = 5;

struct Step {
  unsigned parts = 0;
  bool has(Part part) const { return (parts >> static_cast<unsigned>(part) & 1U) != 0; }
};

struct Latency {
  bool normal = false;
  /// The least and the width of a uniform range, or the mean and deviation of a normal one.
  Micros base = 0;
  Micros spread = 0;
};

struct Link {
  Latency latency;
  double loseRequest = 0;
  double loseResponse = 0;
  double duplicate = 0;
};

struct RetryPolicy {
  std::uint32_t attempts = 0;
  Micros timeout = 0;
  Micros base = 0;
  Micros cap = 0;
  Jitter jitter = Jitter::none;
  std::vector<Micros> delays;
  bool anyError = false;
};

struct OutboxPlan {
  Micros poll = 0;
  std::uint32_t rowsPerPoll = 0;
  std::uint32_t parkAfter = 0;
  /// The relays follow their owner in the list of nodes. None means no outbox.
  NodeId relays = 0;
  bool claim = false;
  bool cursor = false;
};

struct BrokerPlan {
  Micros stepTime = 0;
  std::size_t maxBatch = 0;
  std::size_t maxKeyLength = 0;
  bool oneKeySpace = false;
  bool rejectMismatch = false;
  bool rejectInFlight = false;
  bool cacheErrors = false;
  bool keysInMemory = false;
};

struct EmitPlan {
  StationId channel = kNoStation;
  Template key;
  std::optional<PayloadTemplate> payload;
};

struct ServicePlan {
  StationId station = kNoStation;
  Guard guard = Guard::none;
  Ledger ledger = Ledger::identities;
  std::vector<Step> steps;
  Effect effect = Effect::insert;
  Identity identity = Identity::key;
  std::string identityField;
  Micros stepTime = 0;
  Micros leaseTtl = 0;
  Micros tokenTtl = 0;
  bool fencing = false;
  bool reread = false;
  std::vector<std::string> states;
  std::int64_t amount = 0;
  std::int64_t balance = 0;
  EmitPlan emit;

  /// Whether a client fetches a token or version before it calls.
  bool needsTicket() const { return ledger == Ledger::tokens || ledger == Ledger::versions; }
  /// The position of the first step that holds `part`, or the number of steps.
  std::size_t firstStepWith(Part part) const {
    return static_cast<std::size_t>(std::ranges::find_if(steps, [&](Step step) { return step.has(part); }) -
                                    steps.begin());
  }
  bool has(Part part) const { return firstStepWith(part) < steps.size(); }
  /// The place of a send's `state` among the states.
  std::uint32_t placeOf(const std::string& state) const {
    return state.empty() ? 1 : static_cast<std::uint32_t>(std::ranges::find(states, state) - states.begin());
  }
};

struct NodePlan {
  std::string name;
  NodeKind kind = NodeKind::client;
  int line = 0;
  /// Random draws hang on names, so that adding a node leaves the others' weather alone.
  std::uint64_t nameHash = 0;
  NodeId to = kNoNode;
  /// A relay's app or service.
  NodeId owner = kNoNode;
  /// For requests to this node, and its responses.
  Link link;
  RetryPolicy retry;
  /// How long a broker, service or gateway remembers a key.
  Micros window = kNever;
  Micros retention = 0;
  bool forgets = false;
  Pattern pattern = Pattern::outbox;
  OutboxPlan outbox;
  BrokerPlan broker;
  ServicePlan service;
};

struct Station {
  NodeId node = kNoNode;
  /// Empty for a service.
  std::string name;
  Micros window = 0;
  /// The subscribers of a channel, or the workflow of an endpoint.
  std::vector<NodeId> consumers = {};
  Micros workflowFrom = 0;
  /// The stations from here on at which a fact is judged, and the nodes that it passes. Both sorted.
  std::vector<StationId> places = {};
  std::vector<NodeId> receivers = {};
};

}  // namespace idem
