#include "core/nodes/ledgers.h"

namespace idem {
namespace {

MessageAddress addressOf(const Exchange& request) { return {request.aim.op, request.messages.front().item}; }

TextId rowOf(Kernel& kernel, MessageAddress message) {
  return kernel.interner.intern(kernel.payloads.rowName(kernel.plan(), message));
}

bool overwritesRow(Effect effect) { return effect == Effect::set || effect == Effect::remove; }

}  // namespace

std::optional<StateRow> Ledgers::Recorded::shown(TextId identity, std::uint16_t sender) const {
  return StateRow{.table = StateTable::identities, .key = identity, .number = sender, .value = expires};
}

std::optional<StateRow> Ledgers::Token::shown(TextId token, std::uint16_t /*scope*/) const {
  if (spent != kNoEvent) return std::nullopt;
  return StateRow{.table = StateTable::tokens, .key = token, .number = op, .value = expires};
}

std::optional<StateRow> Ledgers::Progress::shown(TextId row, std::uint16_t /*scope*/) const {
  return StateRow{.table = table, .key = row, .number = table == StateTable::versions ? writes + 1 : writes};
}

std::optional<StateRow> Ledgers::Writer::shown(TextId row, std::uint16_t /*scope*/) const {
  return StateRow{.table = StateTable::writers, .key = row, .number = fact.op};
}

std::optional<StateRow> Ledgers::Balance::shown(TextId /*none*/, std::uint16_t /*scope*/) const {
  return StateRow{.table = StateTable::balance, .value = amount};
}

Ledgers::Ledgers(const Plan& plan, NodeId node)
    : node_(&plan.nodes[node]),
      id_(node),
      identities_(node),
      tokens_(node),
      rows_(node),
      writers_(node),
      balance_(node) {}

TextId Ledgers::identityOf(Kernel& kernel, const Exchange& request) const {
  const Message& message = request.messages.front();
  if (service().identity == Identity::payloadField) {
    return kernel.interner.intern(
        kernel.payloads.field(kernel.plan(), message.payload, service().identityField), true);
  }
  if (service().identity == Identity::key && message.key != kNoText) return message.key;
  return kernel.interner.intern(gidText(message.gid));
}

TextId Ledgers::subjectOf(Kernel& kernel, const Exchange& request) const {
  switch (service().ledger) {
    case Ledger::tokens: return request.messages.front().ticket;
    case Ledger::versions:
    case Ledger::states: return rowOf(kernel, addressOf(request));
    case Ledger::identities:
    case Ledger::balance: break;
  }
  return request.identity;
}

std::uint32_t Ledgers::issueTicket(Kernel& kernel, MessageAddress message, NodeId client, EventId cause) {
  const bool token = service().ledger == Ledger::tokens;
  const TextId subject =
      token ? kernel.interner.intern("tok_" + gidText(kernel.newGid(message, kMessageGid)).substr(4))
            : rowOf(kernel, message);
  const std::uint32_t version = token ? 0 : rows_.get(subject).writes + 1;
  Event& event = kernel.record(Kind::fetchServed, id_, cause, message);
  event.peer = client;
  event.key = subject;
  event.value = version;
  if (!token) return version;
  tokens_.put(kernel.journal, subject,
              {later(kernel.now(), service().tokenTtl), message.op, kernel.journal.last()});
  return subject;
}

std::uint16_t Ledgers::senderScope(const Kernel& kernel, const Exchange& request) const {
  return service().guard == Guard::sourceSeq ? kernel.plan().sendOf(request.aim.op).from : kNoNode;
}

std::int64_t Ledgers::balance() const {
  const Balance* changed = balance_.find(0);
  return changed ? changed->amount : service().balance;
}

Ruling Ledgers::check(Kernel& kernel, const Exchange& request, TextId subject) const {
  switch (service().ledger) {
    case Ledger::identities: {
      const Recorded recorded = identities_.get(subject, senderScope(kernel, request));
      return kernel.now() < recorded.expires ? Ruling{true, Reason::none, recorded.event} : Ruling{};
    }
    case Ledger::tokens: {
      const Token token = tokens_.get(subject);
      if (token.spent != kNoEvent) return {true, Reason::none, token.spent};
      return kernel.now() < token.expires ? Ruling{} : Ruling{true, Reason::tokenExpired, token.issued};
    }
    case Ledger::versions: {
      const Progress row = rows_.get(subject);
      if (row.writes + 1 == request.messages.front().ticket) return {};
      return {false, service().reread ? Reason::versionMoved : Reason::staleVersion, row.event};
    }
    case Ledger::balance: return balance() < service().amount ? Ruling{false, Reason::overdraft} : Ruling{};
    case Ledger::states: break;
  }
  return checkState(kernel, request, subject);
}

Ruling Ledgers::checkState(const Kernel& kernel, const Exchange& request, TextId row) const {
  const std::uint32_t wanted = service().placeOf(kernel.plan().sendOf(request.aim.op).state);
  const Progress current = rows_.get(row);
  if (wanted == current.writes + 1) return {};
  if (wanted == current.writes) return {true, Reason::none, current.event};
  return {false, wanted < current.writes ? Reason::statePassed : Reason::stateAhead, current.event};
}

void Ledgers::record(Kernel& kernel, const Exchange& request, TextId subject) {
  const EventId event = kernel.journal.last();
  if (service().ledger == Ledger::tokens) {
    Token token = tokens_.get(subject);
    token.spent = std::min(token.spent, event);
    tokens_.put(kernel.journal, subject, token);
  } else if (service().ledger != Ledger::identities) {
    const StateTable table = service().ledger == Ledger::versions ? StateTable::versions : StateTable::states;
    rows_.put(kernel.journal, subject, {table, rows_.get(subject).writes + 1, event});
  } else if (subject != kNoText) {
    const std::uint16_t sender = senderScope(kernel, request);
    const Recorded before = identities_.get(subject, sender);
    identities_.put(
        kernel.journal, subject,
        {later(kernel.now(), node_->window), kernel.now() < before.expires ? before.event : event}, sender);
  }
}

bool Ledgers::changesNothing(Kernel& kernel, const Exchange& request) const {
  if (!overwritesRow(service().effect)) return service().effect == Effect::read;
  const Writer* last = writers_.find(rowOf(kernel, addressOf(request)));
  // A row that is gone stays gone, whoever deleted it.
  return last &&
         (service().effect == Effect::remove || last->fact == kernel.plan().factOf(addressOf(request)));
}

void Ledgers::apply(Kernel& kernel, const Exchange& request) {
  if (service().effect == Effect::debit) balance_.put(kernel.journal, 0, {balance() - service().amount});
  if (overwritesRow(service().effect)) {
    writers_.put(kernel.journal, rowOf(kernel, addressOf(request)),
                 {kernel.plan().factOf(addressOf(request))});
  }
}

void Ledgers::appendState(std::vector<StateRow>& out) const {
  identities_.appendShown(out);
  tokens_.appendShown(out);
  rows_.appendShown(out);
  writers_.appendShown(out);
  balance_.appendShown(out);
}

}  // namespace idem
