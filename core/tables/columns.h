#pragma once

#include <algorithm>

#include "core/base/text.h"
#include "core/tables/tables.h"
#include "core/trace/lineage.h"

namespace idem::tables {

// What the definitions of the tables are made from.

using Style = Column::Style;
using Row = const RowView&;

TableSpec messages();
TableSpec suppressed();
TableSpec transactions();
TableSpec outbox();
TableSpec receipts();
TableSpec batches();
TableSpec deliveries();
TableSpec calls();
TableSpec queue();
TableSpec effects();
TableSpec commands();

constexpr Column retitled(Column column, std::string_view title) {
  column.title = title;
  return column;
}

/// Empty where there is none.
template <std::int64_t (*Number)(Row)>
constexpr Column numberColumn(std::string_view title) {
  const auto cell = [](Row r) {
    const std::int64_t number = Number(r);
    return Caption{number == SqlField::kNull ? "" : grouped(number)};
  };
  return {title, Style::number, cell, Number};
}

template <Micros (*Time)(Row), std::string (*Label)(Micros) = instantLabel>
constexpr Column timeColumn(std::string_view title) {
  const auto cell = [](Row r) {
    const Micros time = Time(r);
    return Caption{time == SqlField::kNull ? "" : Label(time)};
  };
  return {title, Style::number, cell, Time, true, [](Row r) { return numberColumn<Time>("").plainText(r); }};
}

inline Micros timeOf(Row r) { return r.event().time; }
inline std::int64_t attemptOf(Row r) {
  return r.event().attempt == 0 ? SqlField::kNull : tryOf(r.run(), r.row);
}

/// In order of operation and item, with no gaps, so that they sort in one pass.
inline std::int64_t placeOfMessage(Row r) {
  const Event& event = r.event();
  if (event.op == kNoOp) return -1;
  return std::int64_t{r.run().plan().sendOf(event.op).messageId(event.op, 1)} + event.op + event.item;
}

inline constexpr Column kSeq{"Seq", Style::number, [](Row r) { return Caption{fmt::to_string(r.row + 1)}; },
                             [](Row r) { return std::int64_t{r.row}; }};
inline constexpr Column kTime = timeColumn<timeOf>("Time");
inline constexpr Column kAttempt = numberColumn<attemptOf>("Attempt");
inline constexpr Column kOperation{
    "Operation", Style::text, [](Row r) { return Caption{r.run().plan().messageName(r.event().message())}; },
    placeOfMessage};
inline constexpr Column kNode{"Node", Style::text,
                              [](Row r) { return Caption{r.narrator.node(r.event().node)}; },
                              [](Row r) { return std::int64_t{r.event().node}; }, false};
inline constexpr Column kPeer{"To", Style::text,
                              [](Row r) { return Caption{r.narrator.node(r.event().peer)}; },
                              [](Row r) { return std::int64_t{r.event().peer}; }, false};
inline constexpr Column kKey{"Key", Style::code, [](Row r) { return Caption{r.narrator.key(r.event().key)}; },
                             [](Row r) { return std::int64_t{r.event().key}; }, false};
inline constexpr Column kGid{"GID", Style::code, [](Row r) { return Caption{gidText(r.event().gid)}; },
                             [](Row r) { return std::int64_t{r.event().gid}; }};

/// One of the ways in which a row can stand.
struct Standing {
  /// In SQL.
  std::string_view name;
  std::string_view badge = {};
  Tone tone = Tone::plain;
};

template <class Enum>
Caption badgeFor(Enum standing) {
  return {std::string(traitsOf(standing).badge), traitsOf(standing).tone};
}

/// The name of the value that `Of` gives.
template <auto Of>
SqlField namedField(std::string_view name) {
  std::string expression = "CASE ?";
  for (const auto value : kAll<std::invoke_result_t<decltype(Of), Row>>)
    expression += fmt::format(" WHEN {} THEN '{}'", indexOf(value), nameOf(value));
  return {name, expression + " END", [](Row r) { return static_cast<std::int64_t>(Of(r)); }};
}

/// The GID of the event that `Of` gives.
template <EventId (*Of)(Row)>
SqlField gidField(std::string_view name) {
  return {name, "(SELECT gid FROM events WHERE seq = ?)", [](Row r) { return std::int64_t{Of(r) + 1}; }};
}

inline SqlField attemptField() { return {"attempt", "", attemptOf}; }

/// The audit's mark on an event, as far as it is known by now.
inline Caption auditBadge(Row r, const Event& event, Caption otherwise) {
  Caption badge = badgeOf(markOf(event, r.passed < r.run().size() ? r.passed : kNoEvent));
  return badge.text.empty() ? std::move(otherwise) : std::move(badge);
}

/// kNoEvent for one that is yet to happen.
inline EventId ifPassed(Row r, EventId id) { return id < r.passed ? id : kNoEvent; }

template <Kind... kKinds>
bool isOf(const Run& run, EventId id) {
  return ((run[id].kind == kKinds) || ...);
}

template <NodeKind kKind>
bool hasNode(const Plan& plan) {
  return std::ranges::count(plan.nodes, kKind, &NodePlan::kind) > 0;
}

inline bool hasMode(const Plan& plan, Mode mode) {
  return std::ranges::count(plan.sends, mode, &SendPlan::mode) > 0;
}
inline bool always(const Plan& /*plan*/) { return true; }

}  // namespace idem::tables
