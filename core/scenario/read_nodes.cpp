#include <algorithm>

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "core/scenario/preset.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

OutboxPlan readOutbox(const Fields& fields, bool used) {
  OutboxPlan outbox;
  outbox.poll = fields.positiveDuration("poll");
  outbox.rowsPerPoll = static_cast<std::uint32_t>(fields.integer("rows_per_poll", 1, limit::kCount));
  outbox.parkAfter = static_cast<std::uint32_t>(fields.integer("park_after", 1, limit::kCount));
  outbox.relays = static_cast<NodeId>(fields.integer("relays", 1, limit::kNodes));
  outbox.claim = fields.flag("claim");
  outbox.cursor = fields.flag("cursor");
  if (!used) outbox.relays = 0;
  return outbox;
}

void readBroker(Fields fields, NodePlan& node) {
  const Fields preset = presetOf(fields, Section::broker);
  node.retry = readRetry({fields.table("retry"), preset.table("retry")});
  fields.inherit(preset);
  node.window = fields.duration("window");
  BrokerPlan& broker = node.broker;
  broker.stepTime = fields.duration("step_time");
  broker.maxBatch = static_cast<std::size_t>(fields.integer("max_batch", 1, limit::kCount));
  broker.maxKeyLength = static_cast<std::size_t>(fields.integer("max_key_length", 1, limit::kCount));
  broker.maxTransaction =
      fields.has("max_transaction") ? fields.limitOr("max_transaction", 0) : broker.maxBatch;
  broker.dedupe = fields.choice<Dedupe>("dedupe");
  broker.requireKey = fields.flag("require_key");
  broker.atomicBatches = fields.flag("atomic_batches");
  broker.oneKeySpace = fields.is("scope", "broker");
  broker.rejectMismatch = fields.is("on_mismatch", "reject") && broker.dedupe == Dedupe::key;
  broker.rejectInFlight = fields.is("in_flight", "reject");
  broker.cacheErrors = fields.flag("cache_errors") && broker.dedupe == Dedupe::key;
  broker.keysInMemory = fields.is("key_store", "memory");
}

void readPromise(const Fields& fields, NodePlan& node) {
  node.does = trimmed(fields.textOr("does", ""));
  if (shortened(node.does, limit::kDoesCharacters) != node.does)
    fields.refuseKey("does", "keep it to one line of at most {} characters", limit::kDoesCharacters);
  node.thirdParty = fields.flag("third_party");
  node.promise = fields.choice<Promise>("promise");
}

/// Everything but its links to other nodes, which may not exist yet.
NodePlan readNode(const Fields& fields) {
  NodePlan node;
  node.name = fields.name();
  node.line = fields.line();
  fields.checkConditions();
  node.retry = readRetry({fields.table("retry")});
  if (findSetting(fields.section(), "promise")) readPromise(fields, node);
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
    refuseAt(node.line, "the name \"{}\" is taken by the {} at line {}", node.name, nameOf(twin->kind),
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

void wireEndpoint(const Fields& fields, Draft& draft, NodeId gateway) {
  const StationId station = fields.blame("", [&] { return draft.station(gateway, fields.name()); });
  draft.plan.stations[station].workflowFrom = fields.duration("workflow_from");
  if (fields.textOr("workflow", "").empty()) return;
  addConsumer(fields, "workflow", draft, station, draft.node(fields, "workflow"));
}

void wireOnlyWith(const Fields& fields, NodeId id, Draft& draft) {
  const NodeId other = draft.node(fields, "only_with");
  if (other == id) fields.refuseKey("only_with", "name another service");
  if (!draft.plan.nodes[other].service.has(Part::apply))
    fields.refuseKey("only_with", "{} has no apply step, so nothing takes effect there",
                     draft.plan.nodes[other].name);
  draft.plan.nodes[id].onlyWith = other;
}

void wire(const std::map<NodeId, Fields>& nodes, NodeId id, Draft& draft) {
  const Fields& fields = nodes.at(id);
  NodePlan& node = draft.plan.nodes[id];
  if (fields.has("only_with")) wireOnlyWith(fields, id, draft);
  switch (node.kind) {
    case NodeKind::client:
    case NodeKind::app: node.to = draft.node(fields, "to"); break;
    case NodeKind::service: wireService(nodes, id, draft); break;
    case NodeKind::gateway: break;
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

NodeId Draft::node(const Fields& fields, std::string_view key) const {
  return node(fields, key, trimmed(fields.text(key)));
}

NodeId Draft::node(const Fields& fields, std::string_view key, std::string_view name) const {
  // The key is named for the step, but what the step says is limited by `call`.
  const std::vector<NodeKind>& kinds = findSetting(fields.section(), key == "steps" ? "call" : key)->nodes;
  const NodeId id = fields.blame(key, [&] { return plan.nodeNamed(name); });
  if (std::ranges::count(kinds, plan.nodes[id].kind) > 0) return id;
  std::string wanted;
  for (const NodeKind kind : kinds) {
    if (!wanted.empty()) wanted += kind == kinds.back() ? " or " : ", ";
    wanted += say("{} {}", kind == NodeKind::app ? "an" : "a", nameOf(kind));
  }
  fields.refuseKey(key, "the {} \"{}\" will not do here; name {}", nameOf(plan.nodes[id].kind),
                   plan.nodes[id].name, wanted);
}

StationId Draft::stationAt(const Fields& fields, NodeId receiver) {
  const NodePlan& node = plan.nodes[receiver];
  const std::string channel = fields.text("channel");
  if (node.kind == NodeKind::gateway && !stationIds.contains({receiver, channel})) {
    std::vector<std::string_view> known;
    for (const Station& each : plan.stations) {
      if (each.node == receiver) known.push_back(each.name);
    }
    fields.refuseKey("channel", "there is no [gateway.{}.endpoint.{}]{}", node.name, shortened(channel, 60),
                     didYouMean(channel, known));
  }
  return fields.blame("channel",
                      [&] { return station(receiver, node.kind == NodeKind::service ? "" : channel); });
}

Fields presetOf(const Fields& broker, Section section) {
  static const toml::table empty;
  const std::string name = broker.textOr("preset", "");
  const toml::table* edition = broker.sheet().edition;
  const toml::table* file = edition ? (*edition)["presets"][name].as_table() : nullptr;
  if (!file && broker.has("preset")) file = broker.blame("preset", [&] { return &presetNamed(name).file; });
  const toml::node* settings = file ? file->get(nameOf(section)) : nullptr;
  return {broker.sheet(), settings ? *settings : empty, section, name};
}

void readNodes(const Fields& top, Draft& draft) {
  std::vector<Fields> nodes;
  for (const std::string_view kind : {"client", "app", "broker", "service", "gateway"}) {
    std::ranges::move(top.tables(kind), std::back_inserter(nodes));
  }
  std::ranges::stable_sort(nodes,
                           [](const Fields& a, const Fields& b) { return a.position() < b.position(); });
  std::map<NodeId, Fields> byId;
  for (const Fields& fields : nodes) {
    fields.blame("", [&] { checkName(fields.name()); });
    byId.emplace(static_cast<NodeId>(draft.plan.nodes.size()), fields);
    addWithRelays(draft.plan, readNode(fields));
  }
  for (const auto& [id, fields] : byId) {
    if (fields.section() == Section::gateway) {
      for (const Fields& endpoint : fields.tables("endpoint")) wireEndpoint(endpoint, draft, id);
    }
    wire(byId, id, draft);
  }
  // Only now does every endpoint exist.
  for (const auto& [id, fields] : byId) {
    if (fields.section() == Section::service) wireCalls(fields, id, draft);
  }
  readNetwork(top.table("network"), draft.plan);
}

}  // namespace idem
