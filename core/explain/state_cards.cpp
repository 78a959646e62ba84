#include "core/explain/state_cards.h"

#include "core/base/text.h"

namespace idem {
namespace {

StateCard emptyCard(StateTable table) {
  const auto card = [](const char* title, std::vector<std::string> columns) {
    return StateCard{title, std::move(columns), {}};
  };
  switch (table) {
    case StateTable::keys: return card("live keys", {"Key", "GID", "Time left"});
    case StateTable::outbox: return card("outbox", {"Row", "Key", "Status"});
    case StateTable::identities: return card("recorded", {"Identity", "Time left"});
    case StateTable::locks: return card("locks", {"Row", "Holder", "Waiting"});
    case StateTable::leases: return card("leases", {"Identity", "Number", "Time left"});
    case StateTable::fences: return card("fences", {"Identity", "Highest lease"});
    case StateTable::tokens: return card("tokens", {"Token", "For", "Time left"});
    case StateTable::versions: return card("versions", {"Row", "Version"});
    case StateTable::states: return card("states", {"Row", "State"});
    case StateTable::writers: return card("rows", {"Row", "Last changed by"});
    case StateTable::balance: return card("account", {"Balance"});
    case StateTable::eventIds: return card("event IDs", {"Event ID", "Receipt", "Time left"});
    case StateTable::workers: return card("workers", {"Busy", "In the queue"});
    case StateTable::subscribers: return card("subscribers", {"Service", "Waiting", "Under way"});
    case StateTable::budgets: return card("retry budgets", {"To", "Tokens"});
    case StateTable::actionKeys: break;
  }
  return card("action keys", {"Key", "Action", "Status"});
}

std::string statusText(const StateRow& row) {
  const std::string status(nameOf(row.status));
  return row.failures == 0 ? status : say("{}, failed {}×", status, row.failures);
}

}  // namespace

std::vector<std::string> stateCells(const Narrator& narrator, const StateRow& row, Micros now) {
  const Plan& plan = narrator.run().plan();
  const std::string key = narrator.key(row.key);
  const std::string number = fmt::to_string(row.number);
  const std::string left =
      expires(row.table) ? durationLabel(row.value == kNever ? kNever : row.value - now) : "";
  switch (row.table) {
    case StateTable::keys:
    case StateTable::eventIds: return {key, row.number == 0 ? "kept error" : gidText(row.number), left};
    case StateTable::outbox: return {number, key, statusText(row)};
    case StateTable::identities:
      return {row.number == kNoNode ? key : plan.nodes[row.number].name + ", " + key, left};
    case StateTable::locks: return {key, plan.opName(row.number), fmt::to_string(row.value)};
    case StateTable::leases: return {key, number, left};
    case StateTable::fences:
    case StateTable::versions: return {key, number};
    case StateTable::tokens: return {key, plan.opName(row.number), left};
    case StateTable::states: return {key, plan.nodes[row.node].service.states[row.number]};
    case StateTable::writers: return {key, plan.opName(row.number)};
    case StateTable::balance: return {grouped(row.value)};
    case StateTable::workers:
      return {say("{} of {}", grouped(row.number), grouped(plan.nodes[row.node].service.workers)),
              grouped(row.value)};
    case StateTable::subscribers:
      return {plan.nodes[row.number].name, grouped(row.value & 0xFFFFFFFF), grouped(row.value >> 32U)};
    case StateTable::budgets:
      return {plan.nodes[row.number].name, fmt::format("{}", static_cast<double>(row.value) / 1000)};
    case StateTable::actionKeys: break;
  }
  return {key, fmt::format("{} {}", nameOf(static_cast<Action>(row.value)), plan.opName(row.number)),
          statusText(row)};
}

std::vector<StateCard> stateCards(const Narrator& narrator, NodeId node, Instant instant, std::size_t most) {
  const Run& run = narrator.run();
  const ServicePlan& service = run.plan().nodes[node].service;
  std::vector<StateCard> cards;
  for (const StateTable table : kAll<StateTable>) {
    const bool hasBalance = table == StateTable::balance && service.effect == Effect::debit;
    if (!run.history().uses(node, table) && !hasBalance) continue;
    StateCard& card = cards.emplace_back(emptyCard(table));
    std::vector<StateRow> rows = run.history().rows(node, table, instant, most + 1);
    card.hasMore = rows.size() > most;
    rows.resize(std::min(rows.size(), most));
    std::ranges::reverse(rows);
    if (table == StateTable::outbox) std::ranges::sort(rows, {}, &StateRow::number);
    for (const StateRow& row : rows)
      card.rows.push_back(
          {stateCells(narrator, row, instant.time), run[row.from].time == run[instant.event].time});
    if (hasBalance && rows.empty()) card.rows.push_back({{grouped(service.balance)}});
  }
  return cards;
}

}  // namespace idem
