#pragma once

#include "core/record/event.h"

namespace idem {

/// The tables that nodes keep. Comments give the meaning of StateRow::number and StateRow::value.
enum class StateTable : std::uint8_t {
  keys,        // GID, or 0 for a kept error; expiry
  outbox,      // row ID; operation
  identities,  // sender, or kNoNode; expiry
  locks,       // holder's operation; handlers waiting
  leases,      // lease number; expiry
  fences,      // highest lease number seen
  tokens,      // operation; expiry
  versions,    // version
  states,      // place among the states
  writers,     // operation that last changed the row
  balance,     // nothing; balance
  eventIds,    // first receipt; expiry
  actionKeys,  // target operation; Action
};
inline constexpr std::size_t kStateTableCount = static_cast<std::size_t>(StateTable::actionKeys) + 1;

constexpr bool expires(StateTable table) {
  return table == StateTable::keys || table == StateTable::identities || table == StateTable::leases ||
         table == StateTable::tokens || table == StateTable::eventIds;
}

enum class RowStatus : std::uint8_t { none, pending, claimed, parked, published, previewed, executed };
inline constexpr std::size_t kRowStatusCount = static_cast<std::size_t>(RowStatus::executed) + 1;

/// One version of one row, which holds from one event until before another.
struct StateRow {
  StateTable table = StateTable::keys;
  RowStatus status = RowStatus::none;
  /// Failed publishes of an outbox row.
  std::uint16_t failures = 0;
  NodeId node = kNoNode;
  StationId station = kNoStation;
  TextId key = kNoText;
  std::uint32_t number = 0;
  std::int64_t value = 0;
  EventId from = 0;
  EventId until = kNoEvent;

  bool expiredAt(Micros time) const { return expires(table) && value <= time; }
  auto operator<=>(const StateRow&) const = default;
};
static_assert(sizeof(StateRow) == 32);

}  // namespace idem
