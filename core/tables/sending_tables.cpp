#include "core/plan/routes.h"
#include "core/tables/columns.h"

// A row for each try of each message, with what either end made of it.
namespace idem::tables {
namespace {

bool sendsOneMessage(const Event& event) { return holds(event.kind, KindRow::payload) && event.item != 0; }

template <NodeKind kSender>
bool isSentBy(const Run& run, EventId id) {
  return sendsOneMessage(run[id]) && run.nodeOf(id).kind == kSender;
}

bool isBatchMessage(const Run& run, EventId id) {
  if (!sendsOneMessage(run[id])) return false;
  const SendPlan& send = run.plan().sendOf(run[id].op);
  return send.mode == Mode::batch && send.from == run[id].node;
}

EventId answerOf(Row r) {
  return ifPassed(r, answerTo(r.run(), requestOf(r.run(), r.row), r.event().message()));
}

enum class Reception : std::uint8_t { none, stored, applied, suppressed, rejected, shed, lost };
constexpr Standing rowOf(Reception reception) {
  switch (reception) {
    case Reception::none: return {"none", "… no effect"};
    case Reception::stored: return {"stored", "+ stored", Tone::good};
    case Reception::applied: return {"applied", "+ applied", Tone::good};
    case Reception::suppressed: return {"suppressed", "= suppressed", Tone::notice};
    case Reception::rejected: return {"rejected", "✗ rejected", Tone::bad};
    case Reception::shed: return {"shed", "✗ shed", Tone::bad};
    case Reception::lost: return {"lost", "✗ request lost", Tone::bad};
  }
  return {};
}

Reception receptionOf(Row r) {
  const EventId answer = answerOf(r);
  if (answer == kNoEvent) return Reception::none;
  switch (r.run()[answer].kind) {
    case Kind::stored: return Reception::stored;
    case Kind::applied: return Reception::applied;
    case Kind::suppressed: return Reception::suppressed;
    case Kind::shed: return Reception::shed;
    case Kind::requestLost: return Reception::lost;
    default: return Reception::rejected;
  }
}

Caption receptionBadge(Row r) {
  const Reception reception = receptionOf(r);
  const Event& answer = r.run()[answerOf(r)];
  if (reception == Reception::rejected || reception == Reception::shed)
    return {say("✗ {}", traitsOf(answer.reason).words), Tone::bad};
  return auditBadge(r, answer, badgeFor(reception));
}

enum class Reaction : std::uint8_t { waiting, acknowledged, unconfirmed, error, timeout, gaveUp, deadLetter };
constexpr Standing rowOf(Reaction reaction) {
  switch (reaction) {
    case Reaction::waiting: return {"none", "… no answer"};
    case Reaction::acknowledged: return {"acknowledged", "✓ acknowledged", Tone::good};
    case Reaction::unconfirmed: return {"unconfirmed", "○ taken as done", Tone::info};
    case Reaction::error: return {"error", "✗ got an error", Tone::notice};
    case Reaction::timeout: return {"timed_out", "○ timed out", Tone::notice};
    case Reaction::gaveUp: return {"gave_up", "✗ gave up", Tone::bad};
    case Reaction::deadLetter: return {"dead_letter", "✗ dead letter", Tone::bad};
  }
  return {};
}

Reaction reactionAt(const Event& event) {
  switch (event.kind) {
    case Kind::acknowledged: return Reaction::acknowledged;
    case Kind::unconfirmed: return Reaction::unconfirmed;
    case Kind::errorReceived: return Reaction::error;
    case Kind::timedOut: return Reaction::timeout;
    case Kind::gaveUp: return Reaction::gaveUp;
    case Kind::deadLettered: return Reaction::deadLetter;
    default: return Reaction::waiting;
  }
}

Reaction reactionOf(Row r) {
  const Run& run = r.run();
  const Event& sent = r.event();
  const EventId request = requestOf(run, r.row);
  const auto reacts = [&](EventId id) {
    return run[id].node == sent.node && reactionAt(run[id]) != Reaction::waiting &&
           requestOf(run, id) == request;
  };
  const EventId whole = run.eventsAfter(request).before(r.passed).first(reacts);
  if (whole == kNoEvent) return Reaction::waiting;
  // What follows for this message alone does so at once.
  const bool delivered = run.nodeOf(r.row).kind == NodeKind::broker;
  const EventId passed = std::min(r.passed, run.at(run[whole].time).passed());
  const EventId own = run.eventsOf(sent.message()).after(whole).before(passed).last([&](EventId id) {
    return reacts(id) && (run[id].item == 0 || run[id].gid == sent.gid || !delivered) &&
           (!delivered || run[id].kind != Kind::gaveUp);
  });
  return reactionAt(run[own == kNoEvent ? whole : own]);
}

std::int64_t batchSizeOf(Row r) {
  const auto [first, end] = messagesOf(r.run(), requestOf(r.run(), r.row));
  return std::max<std::int64_t>(end - first, 1);
}

constexpr Column kReception{"Outcome", Style::badge, receptionBadge};
constexpr Column kReaction{"At the sender", Style::badge, [](Row r) { return badgeFor(reactionOf(r)); }};

}  // namespace

TableSpec batches() {
  return {"batches",
          "Batches",
          "Nothing was sent as a batch. Set a send's mode to batch.",
          isBatchMessage,
          [](const Plan& plan) { return hasMode(plan, Mode::batch); },
          {kTime,
           retitled(kOperation, "Message"),
           kAttempt,
           kKey,
           kReception,
           {"GID", Style::code, [](Row r) { return Caption{gidText(r.run()[answerOf(r)].gid)}; }}},
          {{"time_us"},
           {"op"},
           {"item"},
           attemptField(),
           {"key"},
           namedField<receptionOf>("outcome"),
           gidField<answerOf>("gid")}};
}

TableSpec deliveries() {
  return {"deliveries",
          "Deliveries",
          "No broker has delivered to a subscriber.",
          isSentBy<NodeKind::broker>,
          hasSubscriber,
          {kTime, kGid, kOperation, retitled(kPeer, "Subscriber"), kAttempt,
           retitled(kReception, "At the subscriber"), retitled(kReaction, "At the broker"),
           numberColumn<batchSizeOf>("Batch")},
          {{"time_us"},
           {"broker", "e.node"},
           {"gid"},
           {"op"},
           {"item"},
           {"subscriber", "e.peer"},
           attemptField(),
           namedField<receptionOf>("outcome"),
           namedField<reactionOf>("answer"),
           {"batch", "", batchSizeOf}}};
}

TableSpec calls() {
  const auto suits = [](const Plan& plan) {
    return std::ranges::any_of(plan.nodes, [](const NodePlan& node) { return !node.service.calls.empty(); });
  };
  return {"calls",
          "Calls",
          "No handler has called another node.",
          isSentBy<NodeKind::service>,
          suits,
          {kTime, retitled(kNode, "Caller"), retitled(kPeer, "Callee"), kOperation, kAttempt, kKey,
           retitled(kReception, "At the callee"), retitled(kReaction, "At the caller")},
          {{"time_us"},
           {"caller", "e.node"},
           {"callee", "e.peer"},
           {"op"},
           {"item"},
           attemptField(),
           {"key"},
           namedField<receptionOf>("outcome"),
           namedField<reactionOf>("answer")}};
}

}  // namespace idem::tables
