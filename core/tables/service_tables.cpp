#include "core/explain/commands.h"
#include "core/tables/columns.h"

// What services do.
namespace idem::tables {
namespace {

bool waitsOrIsShed(const Run& run, EventId id) {
  return run[id].kind == Kind::queued ||
         (run[id].kind == Kind::shed && run[run[id].cause].kind != Kind::admitted);
}

/// When a queued request got its worker, or the crash that emptied the queue.
EventId endOfWait(Row r) {
  if (r.event().kind != Kind::queued) return kNoEvent;
  const Run& run = r.run();
  const EventId crash = run.crashAfter(r.event().node, r.row);
  const EventId admitted = firstOf(run, run.eventsAfter(r.row).before(crash), [&](const Event& event) {
    return event.kind == Kind::admitted && event.cause == r.row;
  });
  return ifPassed(r, std::min(admitted, crash));
}

Micros waitOf(Row r) {
  const EventId end = endOfWait(r);
  return end == kNoEvent ? SqlField::kNull : r.run()[end].time - r.event().time;
}

std::int64_t placeInQueue(Row r) {
  return r.event().kind == Kind::queued ? r.event().value : SqlField::kNull;
}

enum class Admission : std::uint8_t { waiting, served, refused, dropped, crashed };
constexpr Standing rowOf(Admission admission) {
  switch (admission) {
    case Admission::waiting: return {"waiting", "… waiting", Tone::info};
    case Admission::served: return {"served", "✓ got a worker", Tone::good};
    case Admission::refused: return {"refused", "✗ the queue was full", Tone::bad};
    case Admission::dropped: return {"dropped", "✗ dropped as late", Tone::notice};
    case Admission::crashed: return {"crashed", "✗ lost in a crash", Tone::bad};
  }
  return {};
}

Admission admissionOf(Row r) {
  if (r.event().kind == Kind::shed)
    return r.event().reason == Reason::late ? Admission::dropped : Admission::refused;
  const EventId end = endOfWait(r);
  if (end == kNoEvent) return Admission::waiting;
  if (r.run()[end].kind == Kind::crashed) return Admission::crashed;
  return r.run()[end + 1].kind == Kind::shed && r.run()[end + 1].cause == end ? Admission::dropped
                                                                              : Admission::served;
}

std::int64_t balanceAfter(Row r) {
  const auto rows = r.run().history().rows(r.event().node, StateTable::balance, r.run().after(r.row), 1);
  return rows.empty() ? 0 : rows.front().value;
}

bool debits(const Plan& plan) {
  return std::ranges::any_of(plan.nodes,
                             [](const NodePlan& node) { return node.service.effect == Effect::debit; });
}

Caption effectBadge(Row r) {
  const bool idle = r.event().reason == Reason::noRows;
  return auditBadge(r, r.event(),
                    idle ? Caption{"○ no change", Tone::info} : Caption{"+ applied", Tone::good});
}

bool hasCommand(const Run& run, EventId id) {
  if (!mayHaveCommand(run.plan(), run[id])) return false;
  // Wording a command is dear, and every step that goes by identities has one.
  const bool surely = run[id].kind != Kind::rejected && run.nodeOf(id).service.ledger == Ledger::identities;
  return surely || !commandOf(Narrator(run), id).all().empty();
}

std::vector<Command::Statement> statementsOf(Row r) { return commandOf(r.narrator, r.row).all(); }

Caption commandText(Row r) {
  const std::vector<Command::Statement> statements = statementsOf(r);
  if (r.line != 0) return {statements[r.line - 1].text};
  std::string text;
  for (const Command::Statement& statement : statements) text += (text.empty() ? "" : "; ") + statement.text;
  return {text};
}

Caption commandResult(Row r) {
  return {r.line != 0 ? statementsOf(r)[r.line - 1].result : commandOf(r.narrator, r.row).main.result};
}

Caption commandTarget(Row r) {
  const Command command = commandOf(r.narrator, r.row);
  // What surrounds a call to the outside is still SQL.
  const bool surrounds = r.line != 0 && r.line != command.before.size() + 1;
  return {std::string(nameOf(
      surrounds && command.target == Command::Target::outside ? Command::Target::database : command.target))};
}

std::int64_t handlerOf(Row r) {
  const EventId arrival = arrivalOf(r.run(), r.row);
  return arrival == kNoEvent ? SqlField::kNull : arrival + 1;
}

}  // namespace

TableSpec queue() {
  const auto suits = [](const Plan& plan) {
    return std::ranges::any_of(plan.nodes, [](const NodePlan& node) {
      return node.service.workers != kUnlimited || node.service.dropLate;
    });
  };
  return {"queue",
          "Queue",
          "No request has had to wait for a worker.",
          waitsOrIsShed,
          suits,
          {kTime,
           retitled(kNode, "Service"),
           {"Operation", Style::text, [](Row r) { return Caption{describeLoad(r.run(), r.row)}; },
            kOperation.code},
           kAttempt,
           numberColumn<placeInQueue>("Place"),
           timeColumn<waitOf, durationLabel>("Waited"),
           {"Outcome", Style::badge, [](Row r) { return badgeFor(admissionOf(r)); }}},
          {{"time_us"},
           {"service", "e.node"},
           {"op"},
           {"item"},
           attemptField(),
           {"place", "", placeInQueue},
           {"waited_us", "", waitOf},
           namedField<admissionOf>("outcome")}};
}

TableSpec effects() {
  return {
      "effects",
      "Effects",
      "No service has applied anything.",
      isOf<Kind::applied>,
      hasNode<NodeKind::service>,
      {kTime,
       {"Service", Style::text,
        [](Row r) { return Caption{describePlace(r.run().plan(), r.run().nodeOf(r.row).service.station)}; },
        kNode.code, false, [](Row r) { return kNode.plainText(r); }},
       {"Fact", Style::text,
        [](Row r) { return Caption{r.run().plan().messageName(r.run().plan().factOf(r.event().message()))}; },
        [](Row r) { return std::int64_t{r.run().plan().factIdOf(r.event().message())}; }},
       kAttempt,
       retitled(kKey, "Identity"),
       {"Outcome", Style::badge, effectBadge},
       {"Balance", Style::number,
        [](Row r) {
          return Caption{r.run().nodeOf(r.row).service.effect == Effect::debit ? grouped(balanceAfter(r))
                                                                               : ""};
        },
        balanceAfter, true, nullptr, debits}},
      {{"time_us"},
       {"service", "e.node"},
       {"op"},
       {"item"},
       attemptField(),
       {"identity", "e.key"},
       {"gid"},
       {"changed", "e.reason IS NULL"},
       {"mark"}}};
}

TableSpec commands() {
  return {.name = "commands",
          .title = "Commands",
          .whenEmpty = "No handler has taken a step.",
          .lists = hasCommand,
          .suits = hasNode<NodeKind::service>,
          .columns = {kSeq,
                      kTime,
                      retitled(kNode, "Service"),
                      numberColumn<handlerOf>("Handler"),
                      {"Target", Style::text, commandTarget},
                      {"Command", Style::code, commandText},
                      {"Result", Style::text, commandResult}},
          .lines = [](Row r) { return statementsOf(r).size(); }};
}

}  // namespace idem::tables
