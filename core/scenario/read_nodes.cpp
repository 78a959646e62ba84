#include <algorithm>

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/scenario/preset.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

constexpr std::int64_t kLargestCount = 1'000'000'000;

RetryPolicy readRetry(const Fields& fields) {
  RetryPolicy retry;
  retry.attempts = static_cast<std::uint32_t>(fields.integer("attempts", 1, kLargestCount));
  retry.timeout = fields.positiveDuration("timeout");
  retry.base = fields.duration("base");
  retry.cap = fields.duration("cap");
  retry.jitter = fields.choice<Jitter>("jitter");
  retry.anyError = fields.is("on", "any-error");
  if (fields.has("delays")) {
    retry.delays = fields.durations("delays");
    retry.attempts = static_cast<std::uint32_t>(retry.delays.size()) + 1;
  }
  return retry;
}

OutboxPlan readOutbox(const Fields& fields, bool used) {
  OutboxPlan outbox;
  outbox.poll = fields.positiveDuration("poll");
  outbox.rowsPerPoll = static_cast<std::uint32_t>(fields.integer("rows_per_poll", 1, kLargestCount));
  outbox.parkAfter = static_cast<std::uint32_t>(fields.integer("park_after", 1, kLargestCount));
  outbox.relays = static_cast<NodeId>(fields.integer("relays", 1, limit::kNodes));
  outbox.claim = fields.flag("claim");
  outbox.cursor = fields.flag("cursor");
  if (!used) outbox.relays = 0;
  return outbox;
}

/// A preset's waits stand unless the broker has waits of its own.
void inheritRetry(const Fields& broker, const Fields& preset, NodePlan& node) {
  Fields own = broker.table("retry");
  const Fields fromPreset = preset.table("retry");
  if (std::ranges::none_of(std::array{"attempts", "base", "cap", "jitter"},
                           [&](const char* key) { return own.has(key); }))
    own.inherit(fromPreset);
  node.retry = readRetry(own);
}

void readBroker(Fields fields, NodePlan& node) {
  std::optional<Fields> preset;
  if (fields.has("preset")) {
    const Preset* found = fields.blame("preset", [&] { return &presetNamed(fields.text("preset")); });
    inheritRetry(fields, preset.emplace(presetSettings(*found), Section::broker, found->name), node);
    fields.inherit(*preset);
  }
  node.window = fields.duration("window");
  BrokerPlan& broker = node.broker;
  broker.stepTime = fields.duration("step_time");
  broker.maxBatch = static_cast<std::size_t>(fields.integer("max_batch", 1, kLargestCount));
  broker.maxKeyLength = static_cast<std::size_t>(fields.integer("max_key_length", 1, kLargestCount));
  broker.oneKeySpace = fields.is("scope", "broker");
  broker.rejectMismatch = fields.is("on_mismatch", "reject");
  broker.rejectInFlight = fields.is("in_flight", "reject");
  broker.cacheErrors = fields.flag("cache_errors");
  broker.keysInMemory = fields.is("key_store", "memory");
}

/// Everything but its links to other nodes, which may not exist yet.
NodePlan readNode(const Fields& fields) {
  NodePlan node;
  node.name = fields.name();
  node.line = fields.line();
  node.retry = readRetry(fields.table("retry"));
  switch (fields.section()) {
    case Section::client: node.forgets = fields.is("on_restart", "forget"); break;
    case Section::app:
      node.kind = NodeKind::app;
      node.pattern = fields.choice<Pattern>("pattern");
      node.outbox = readOutbox(fields, node.pattern == Pattern::outbox);
      break;
    case Section::broker:
      node.kind = NodeKind::broker;
      readBroker(fields, node);
      break;
    case Section::service:
      node.kind = NodeKind::service;
      node.service = readService(fields);
      node.outbox = readOutbox(fields, fields.has("to"));
      if (fields.has("window")) node.window = fields.duration("window");
      break;
    default:
      node.kind = NodeKind::gateway;
      node.window = fields.duration("window");
      node.retention = fields.duration("retention");
  }
  return node;
}

void addNode(Plan& plan, NodePlan node) {
  if (plan.nodes.size() == limit::kNodes) {
    refuseAt(node.line, "a scenario may have at most {} nodes, relays included", grouped(limit::kNodes));
  }
  const auto twin = std::ranges::find(plan.nodes, node.name, &NodePlan::name);
  if (twin != plan.nodes.end()) {
    refuseAt(node.line, "the name \"{}\" is taken by the {} at line {}", node.name, kindName(twin->kind),
             twin->line);
  }
  node.nameHash = stableHash(node.name);
  plan.nodes.push_back(std::move(node));
}

void addWithRelays(Plan& plan, const NodePlan& node) {
  NodePlan relay;
  relay.kind = NodeKind::relay;
  relay.line = node.line;
  relay.owner = static_cast<NodeId>(plan.nodes.size());
  relay.retry = node.retry;
  addNode(plan, node);
  for (int number = 1; number <= node.outbox.relays; ++number) {
    relay.name = fmt::format("{}-relay-{}", node.name, number);
    addNode(plan, relay);
  }
}

void addConsumer(const Fields& fields, std::string_view key, Draft& draft, StationId station,
                 NodeId service) {
  const NodePlan& node = draft.plan.nodes[service];
  if (node.service.needsTicket()) {
    fields.refuseKey(
        key, "the {} guard of {} takes direct calls only: a client must first fetch its token or version",
        choiceOf(Section::service, "guard", node.service.guard).name, node.name);
  }
  draft.plan.stations[station].consumers.push_back(service);
}

void subscribe(const Fields& fields, Draft& draft, NodeId service) {
  const std::string text = fields.text("subscribes");
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos || slash + 1 == text.size()) {
    fields.refuseKey("subscribes", "write the broker and its channel, as in \"bus/payments\"");
  }
  const StationId channel = fields.blame("subscribes", [&] {
    const NodeId broker = draft.plan.nodeNamed(text.substr(0, slash));
    if (draft.plan.nodes[broker].kind != NodeKind::broker)
      refuse("{} is not a broker", draft.plan.nodes[broker].name);
    return draft.station(broker, text.substr(slash + 1));
  });
  addConsumer(fields, "subscribes", draft, channel, service);
}

void wireService(const Fields& fields, Draft& draft, NodeId id) {
  NodePlan& node = draft.plan.nodes[id];
  node.service.station = fields.blame("", [&] { return draft.station(id, ""); });
  if (fields.has("subscribes")) subscribe(fields, draft, id);
  if (!fields.has("to")) {
    if (fields.has("emit")) fields.refuseKey("emit", "needs \"to\", the broker that the outbox publishes to");
    return;
  }
  node.to = draft.node(fields, "to", {NodeKind::broker});
  const Fields emit = fields.table("emit");
  EmitPlan& plan = node.service.emit;
  plan.channel = emit.blame("channel", [&] { return draft.station(node.to, emit.text("channel")); });
  plan.key = emit.pattern("key");
  if (emit.has("payload"))
    checkPayloadFields(emit, "key", plan.key, plan.payload.emplace(emit.payload("payload")));
}

void wireEndpoint(const Fields& fields, Draft& draft, NodeId gateway) {
  const StationId station = fields.blame("", [&] { return draft.station(gateway, fields.name()); });
  draft.plan.stations[station].workflowFrom = fields.duration("workflow_from");
  if (fields.textOr("workflow", "").empty()) return;
  addConsumer(fields, "workflow", draft, station, draft.node(fields, "workflow", {NodeKind::service}));
}

void wire(const Fields& fields, Draft& draft) {
  const NodeId id = draft.plan.nodeNamed(fields.name());
  NodePlan& node = draft.plan.nodes[id];
  switch (node.kind) {
    case NodeKind::client:
      node.to = draft.node(fields, "to", {NodeKind::broker, NodeKind::service, NodeKind::gateway});
      break;
    case NodeKind::app: node.to = draft.node(fields, "to", {NodeKind::broker}); break;
    case NodeKind::service: wireService(fields, draft, id); break;
    case NodeKind::gateway:
      for (const Fields& endpoint : fields.tables("endpoint")) wireEndpoint(endpoint, draft, id);
      break;
    default:
      for (const Fields& channel : fields.tables("channel")) {
        const StationId station = channel.blame("", [&] { return draft.station(id, channel.name()); });
        if (channel.has("window")) draft.plan.stations[station].window = channel.duration("window");
      }
  }
  for (std::size_t relay = 1; relay <= node.outbox.relays; ++relay) draft.plan.nodes[id + relay].to = node.to;
}

Link readLink(const Fields& fields) {
  return {fields.latency("latency"), fields.probability("lose_request"), fields.probability("lose_response"),
          fields.probability("duplicate")};
}

void readNetwork(const Fields& network, Plan& plan) {
  const Link common = readLink(network);
  for (NodePlan& node : plan.nodes) node.link = common;
  for (Fields& link : network.tables("to")) {
    link.inherit(network);
    plan.nodes[link.blame("", [&] { return plan.nodeNamed(link.name()); })].link = readLink(link);
  }
}

}  // namespace

StationId Draft::station(NodeId node, const std::string& name) {
  if (name.empty() && plan.nodes[node].kind != NodeKind::service) refuse("a channel needs a name");
  const auto [entry, added] =
      stationIds.try_emplace({node, name}, static_cast<StationId>(plan.stations.size()));
  if (added && plan.stations.size() == limit::kChannels) {
    refuse("a scenario may have at most {} channels", grouped(limit::kChannels));
  }
  if (added) plan.stations.push_back({node, name, plan.nodes[node].window});
  return entry->second;
}

NodeId Draft::node(const Fields& fields, std::string_view key, std::initializer_list<NodeKind> kinds) const {
  const NodeId id = fields.blame(key, [&] { return plan.nodeNamed(trimmed(fields.text(key))); });
  if (std::ranges::find(kinds, plan.nodes[id].kind) != kinds.end()) return id;
  std::vector<std::string_view> names;
  for (const NodeKind kind : kinds) names.push_back(kindName(kind));
  fields.refuseKey(key, "the {} \"{}\" will not do here; name a node of the kind {}",
                   kindName(plan.nodes[id].kind), plan.nodes[id].name,
                   fmt::format("{}", fmt::join(names, " or ")));
}

void readNodes(const Fields& top, Draft& draft) {
  std::vector<Fields> nodes;
  for (const std::string_view kind : {"client", "app", "broker", "service", "gateway"}) {
    std::ranges::move(top.tables(kind), std::back_inserter(nodes));
  }
  std::ranges::stable_sort(nodes,
                           [](const Fields& a, const Fields& b) { return a.position() < b.position(); });
  for (const Fields& fields : nodes) {
    fields.blame("", [&] { checkName(fields.name()); });
    addWithRelays(draft.plan, readNode(fields));
  }
  for (const Fields& fields : nodes) wire(fields, draft);
  readNetwork(top.table("network"), draft.plan);
}

}  // namespace idem
