#include <algorithm>

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/spelling.h"
#include "core/plan/request_log.h"
#include "core/plan/routes.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

SharedLog readLogTable(const Fields& table, const LogSource& logs) {
  LogSpec spec{table.text("file"), table.text("time"),
               table.value("fact").is_string() ? std::vector{table.text("fact")} : table.texts("fact")};
  for (const LogUnit& unit : kLogUnits) {
    if (table.has("unit") && table.is("unit", unit.name)) spec.unit = unit.length;
  }
  if (!logs) table.refuseKey("file", "no request log is read here");
  try {
    return logs(spec);
  } catch (const InputError& error) {
    table.refuseKey("", "{}", error.in(shortened(spec.file, 200)));
  }
}

/// A log's fields are not templates, so they stand here only under the names that the key knows them by.
PayloadTemplate payloadOfLog(const Fields& fields, const RequestLog* log, const Template& key) {
  PayloadTemplate payload;
  for (const Template::Part& part : key.parts) {
    if (part.placeholder != Placeholder::payloadField) continue;
    if (log) fields.blame("key", [&] { return log->records->fieldNamed(part.text); });
    payload.fields[part.text];
  }
  return payload;
}

MessagePlan readMessage(const Fields& fields, Draft& draft, const SendPlan& send, bool carriesFact) {
  const NodePlan& from = draft.plan.nodes[send.from];
  const bool hasRow = from.outbox.relays > 0;
  MessagePlan message;
  if (carriesFact) message.station = draft.stationAt(fields, from.to);
  message.key = fields.has("key") ? fields.pattern("key") : Template::parse(hasRow ? "outbox-{row}" : "");
  message.payload =
      fields.has("log") ? payloadOfLog(fields, send.log.get(), message.key) : fields.payload("payload");
  checkPlaceholders(fields, message.key, &message.payload, hasRow, false);
  return message;
}

std::vector<Fields> listedMessages(const Fields& send) {
  std::vector<Fields> listed = send.tables("message");
  for (Fields& message : listed) message.inherit(send);
  return listed;
}

void readMessages(const Fields& fields, Draft& draft, SendPlan& send) {
  const std::vector<Fields> listed = listedMessages(fields);
  const std::string_view sizeKey = listed.empty() ? "size" : "message";
  const std::int64_t size =
      listed.empty() ? fields.integer("size", 1, limit::kMessagesPerOperation) : std::ssize(listed);
  if (size > limit::kMessagesPerOperation) {
    fields.refuseKey(sizeKey, "an operation may have at most {} messages",
                     grouped(limit::kMessagesPerOperation));
  }
  if (fields.has("size") && fields.integer("size", 1, limit::kMessagesPerOperation) != size) {
    fields.refuseKey("size", "differs from the {} listed; leave it out",
                     counted(size, "message", "messages"));
  }
  if (size > 1 && send.mode == Mode::single) {
    fields.refuseKey(sizeKey, "several messages need mode = \"batch\" or mode = \"transaction\"");
  }
  send.size = static_cast<std::uint16_t>(size);
  const bool carriesFact = !fields.has("preview") && !fields.has("execute");
  if (listed.empty()) send.messages.push_back(readMessage(fields, draft, send, carriesFact));
  for (const Fields& message : listed) {
    send.messages.push_back(readMessage(message, draft, send, carriesFact));
    if (send.mode == Mode::batch && send.messages.back().station != send.messages.front().station) {
      message.refuseKey("channel", "a batch goes to one channel; for several, use mode = \"transaction\"");
    }
  }
}

void readRow(const Fields& fields, SendPlan& send) {
  if (!fields.has("row")) return;
  send.row = fields.pattern("row");
  if (send.row.dependence != 0) {
    fields.refuseKey("row",
                     "a row stays the same between tries, so it may use only {{n}}, {{i}}, {{from}}, "
                     "{{created}} and {{uuid-stored}}");
  }
}

void addSend(const Fields& fields, Draft& draft) {
  Plan& plan = draft.plan;
  fields.blame("", [&] { checkName(fields.name()); });
  SendPlan send;
  send.name = fields.name();
  send.line = fields.line();
  send.nameHash = stableHash(send.name);
  send.from = draft.node(fields, "from");
  send.at = fields.duration("at");
  send.every = fields.duration("every");
  send.count = static_cast<std::uint32_t>(fields.integer("count", 1, limit::kMessages));
  if (send.every > 0 && send.count - 1 > (kNever - send.at) / send.every) {
    fields.refuseKey("every", "with this count, the last operation falls past the last possible time");
  }
  send.mode = fields.choice<Mode>("mode");
  fields.checkConditions();
  if (fields.has("log")) {
    send.log = readLogTable(fields.table("log"), draft.logs);
    send.count = static_cast<std::uint32_t>(send.log ? send.log->rows.size() : limit::kLogLines);
    if (send.log && send.log->rows.back().offset > kNever - send.at)
      fields.refuseKey("at", "the log's last row falls past the last possible time");
  }
  send.concurrency = fields.has("concurrency")
                         ? static_cast<std::uint32_t>(fields.integer("concurrency", 1, limit::kMessages))
                         : send.count;

  send.resendAll = fields.is("resend", "all");
  send.state = fields.textOr("state", "");
  readMessages(fields, draft, send);
  readRow(fields, send);

  plan.sends.push_back(std::move(send));
}

void readOperatorCall(const Fields& fields, const Plan& plan, SendPlan& send) {
  if (!fields.has("preview") && !fields.has("execute")) return;
  OperatorPlan call;
  call.executes = fields.has("execute");
  const std::string_view key = call.executes ? "execute" : "preview";
  if (call.executes && fields.has("preview"))
    fields.refuseKey(key, "preview and execute are two sends, with one key");

  if (send.message(1).key.parts.empty())
    fields.refuseKey(key, "needs a \"key\", which ties the preview to the execute");
  if (fields.has("same_as")) fields.refuseKey("same_as", "an operator's call carries no fact to repeat");
  call.action = fields.choice<Action>(key);
  call.confirmed = fields.flag("confirm");
  const std::string target = fields.text("target");
  const std::size_t mark = target.find('#');
  const std::string number = mark == std::string::npos ? "" : target.substr(mark + 1);
  call.targetNumber = numberIn<std::uint32_t>(number).value_or(0);
  if (call.targetNumber == 0 && number != "{n}")
    fields.refuseKey("target", "write an operation, as in \"order#1\"");
  call.targetSend = fields.blame("target", [&] { return plan.sendNamed(target.substr(0, mark)); });
  send.operatorCall = call;
}

MessageRef readSameAs(const std::string& text, const Plan& plan, const SendPlan& send, std::uint16_t item) {
  const std::size_t dot = text.find('.');
  const std::uint32_t index = plan.sendNamed(text.substr(0, dot));
  const SendPlan& other = plan.sends[index];
  const std::uint32_t bare = other.size == 1 ? 1U : item;
  const std::uint32_t position =
      dot == std::string::npos ? bare : numberIn<std::uint32_t>(text.substr(dot + 1)).value_or(0);
  if (other.operatorCall) refuse("{} is an operator's call, which carries no fact", other.name);
  if (other.log) refuse("{} replays a log, whose facts only its own rows repeat", other.name);
  if (position < 1 || position > other.size) {
    refuse("the operations of {} have only {}", other.name, counted(other.size, "message", "messages"));
  }
  if (other.count < send.count) {
    refuse("{} has {}, too few to repeat {}", other.name, counted(other.count, "operation", "operations"),
           send.count);
  }
  return {index, static_cast<std::uint16_t>(position)};
}

void readFacts(const Fields& fields, Plan& plan, std::uint32_t index) {
  const std::vector<Fields> listed = listedMessages(fields);
  const auto repeats = [](const Fields& message) { return message.has("same_as"); };
  if (!repeats(fields) && std::ranges::none_of(listed, repeats)) return;
  SendPlan& send = plan.sends[index];
  for (std::uint16_t item = 1; item <= send.size; ++item) {
    const Fields& message = listed.empty() ? fields : listed[item - 1U];
    send.facts.push_back(message.blame("same_as", [&] {
      if (!repeats(message)) return MessageRef{index, item};
      const MessageRef first = readSameAs(message.text("same_as"), plan, send, item);
      if (first == MessageRef{index, item}) refuse("a message cannot repeat itself");
      return first;
    }));
  }
}

/// Follows each repeat of a repeat to the first announcement.
void shortenFactChains(const std::vector<Fields>& fields, Plan& plan) {
  std::size_t repeats = 0;
  for (const SendPlan& send : plan.sends) repeats += send.facts.size();
  for (std::uint32_t index = 0; index < plan.sends.size(); ++index) {
    for (MessageRef& fact : plan.sends[index].facts) {
      MessageRef first = fact;
      for (std::size_t steps = 0; !plan.sends[first.send].facts.empty(); ++steps) {
        const MessageRef next = plan.sends[first.send].facts[first.item - 1U];
        if (next == first) break;
        if (steps > repeats) fields[index].refuseKey("same_as", "these sends repeat each other in a circle");
        first = next;
      }
      fact = first;
    }
  }
}

}  // namespace

void checkPlaceholders(const Fields& fields, const Template& key, const PayloadTemplate* payload, bool hasRow,
                       bool hasRequest) {
  if (!hasRow && key.dependsOn(kOnRow))
    fields.refuseKey("key", "{{row}} is the ID of an outbox row, and this message has no outbox");
  if (!hasRequest && (key.dependsOn(kOnRequest) || (payload && payload->json.dependsOn(kOnRequest)))) {
    fields.refuseKey(
        key.dependsOn(kOnRequest) ? "key" : "payload",
        "{{key}} is the key of the request that a service handles, so it is for its calls and for emit");
  }
  if (!payload) return;
  for (const Template::Part& part : key.parts) {
    if (part.placeholder != Placeholder::payloadField || payload->fields.contains(part.text)) continue;
    std::vector<std::string_view> known;
    known.reserve(payload->fields.size());
    for (const auto& [name, value] : payload->fields) known.push_back(name);
    fields.refuseKey("key", "the payload has no field \"{}\"{}", shortened(part.text, 60),
                     didYouMean(part.text, known));
  }
}

void readSends(const Fields& top, Draft& draft) {
  const std::vector<Fields> sends = top.tables("send");
  Plan& plan = draft.plan;
  for (const Fields& fields : sends) addSend(fields, draft);
  numberSends(plan);
  for (std::uint32_t index = 0; index < sends.size(); ++index)
    readOperatorCall(sends[index], plan, plan.sends[index]);
  for (std::uint32_t index = 0; index < sends.size(); ++index) readFacts(sends[index], plan, index);
  shortenFactChains(sends, plan);
}

}  // namespace idem
