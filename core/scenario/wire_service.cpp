#include "core/base/limits.h"
#include "core/scenario/readers.h"

namespace idem {

namespace {

void refuseTicketGuard(const Fields& fields, std::string_view key, const NodePlan& node) {
  if (!node.service.needsTicket()) return;
  fields.refuseKey(
      key, "the {} guard of {} takes direct calls only: a client must first fetch its token or version",
      nameOf(node.service.guard.value_or(Guard::none)), node.name);
}

void readDelivery(Fields fields, const Fields& broker, DeliveryPlan& delivery) {
  const Fields preset = presetOf(broker, Section::delivery);
  delivery.retry = readRetry(
      {fields.table("retry"), broker.table("retry"), presetOf(broker, Section::broker).table("retry")});
  fields.inherit(preset);
  delivery.batch = static_cast<std::uint32_t>(fields.integer("batch", 1, limit::kMessagesPerOperation));
  delivery.linger = fields.duration("linger");
  delivery.prefetch = fields.limitOr("prefetch", 1);
  delivery.resendAll = fields.is("resend", "all");
}

void subscribe(const std::map<NodeId, Fields>& nodes, NodeId service, Draft& draft) {
  const Fields& fields = nodes.at(service);
  const std::string text = fields.text("subscribes");
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos || slash + 1 == text.size())
    fields.refuseKey("subscribes", "write the broker and its channel, as in \"bus/payments\"");
  DeliveryPlan& delivery = draft.plan.nodes[service].service.delivery;
  delivery.channel = fields.blame("subscribes", [&] {
    const NodeId broker = draft.plan.nodeNamed(text.substr(0, slash));
    if (draft.plan.nodes[broker].kind != NodeKind::broker)
      refuse("{} is not a broker", draft.plan.nodes[broker].name);
    return draft.station(broker, text.substr(slash + 1));
  });
  addConsumer(fields, "subscribes", draft, delivery.channel, service);
  readDelivery(fields.table("delivery"), nodes.at(draft.plan.stations[delivery.channel].node), delivery);
}

void readMade(const Fields& fields, NodeId receiver, Draft& draft, EmitPlan& made) {
  made.channel = draft.stationAt(fields, receiver);
  if (fields.has("key") || fields.section() == Section::emit) made.key = fields.pattern("key");
  if (fields.has("payload")) made.payload = fields.payload("payload");
  checkPlaceholders(fields, made.key, made.payload ? &*made.payload : nullptr,
                    fields.section() == Section::emit, true);
}

}  // namespace

void addConsumer(const Fields& fields, std::string_view key, Draft& draft, StationId station,
                 NodeId service) {
  refuseTicketGuard(fields, key, draft.plan.nodes[service]);
  draft.plan.stations[station].consumers.push_back(service);
}

void wireService(const std::map<NodeId, Fields>& nodes, NodeId id, Draft& draft) {
  const Fields& fields = nodes.at(id);
  NodePlan& node = draft.plan.nodes[id];
  node.service.station = fields.blame("", [&] { return draft.station(id, ""); });
  if (fields.has("subscribes")) subscribe(nodes, id, draft);
  if (fields.has("retry") && !fields.has("to"))
    draft.plan.warnings.push_back(
        {fields.line("retry"),
         say("{} has no outbox, so its retry does nothing; write call.NODE.retry or delivery.retry",
             node.name)});
  if (!fields.has("to")) return;
  node.to = draft.node(fields, "to");
  readMade(fields.table("emit"), node.to, draft, node.service.emit);
}

void wireCalls(const Fields& fields, NodeId id, Draft& draft) {
  static const toml::table empty;
  ServicePlan& service = draft.plan.nodes[id].service;
  std::vector<Fields> tables = fields.tables("call");
  const std::vector<std::string> steps =
      fields.has("steps") ? fields.texts("steps") : std::vector<std::string>{};
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const std::optional<std::string_view> name = calleeOf(steps[index]);
    if (!name) continue;
    const NodeId callee = service.steps[index].callee = draft.node(fields, "steps", *name);
    refuseTicketGuard(fields, "steps", draft.plan.nodes[callee]);
    if (std::ranges::count(service.calls, callee, &CallPlan::to) > 0)
      fields.refuseKey("steps", "a handler calls {} at most once", *name);
    CallPlan& call = service.calls.emplace_back();
    call.to = callee;
    const auto read = [&](const Fields& table) {
      readMade(table, callee, draft, call.message);
      call.retry = readRetry({table.table("retry")});
      call.swallowErrors = table.flag("swallow_errors");
    };
    if (const auto table = std::ranges::find(tables, *name, &Fields::name); table != tables.end()) {
      read(*table);
      tables.erase(table);
      continue;
    }
    try {
      read({fields.sheet(), empty, Section::call, fmt::format("service.{}.call.{}", fields.name(), *name)});
    } catch (const InputError& error) {
      throw InputError(error.what(), fields.line("steps"));
    }
  }
  if (!tables.empty())
    tables.front().refuseKey("", "the handler has no such step; add \"call {}\" to its steps",
                             shortened(tables.front().name(), 60));
}

}  // namespace idem
