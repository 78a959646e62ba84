#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/explain/narrator.h"
#include "core/trace/run.h"

namespace idem {

/// One row of a table, as of the first `passed` events.
struct RowView {
  const Narrator& narrator;
  /// An event, or in the table of findings a finding.
  std::uint32_t row;
  EventId passed;
  /// In CSV, one of the row's TableSpec::lines, from 1.
  std::size_t line = 0;

  const Run& run() const { return narrator.run(); }
  const Event& event() const { return run()[row]; }
};

struct Column {
  /// The text of a badge is a symbol, a space and words.
  enum class Style : std::uint8_t { text, code, number, badge };

  std::string_view title;
  Style style;
  Caption (*cell)(const RowView&);
  /// Cheaper than the cell, and equal where cells are equal. Without it, sorting reads every cell.
  std::int64_t (*code)(const RowView&) = nullptr;
  /// Whether codes are in the right order themselves.
  bool codeSorts = true;
  /// The bare value, where the cell has put it into words.
  std::string (*value)(const RowView&) = nullptr;
  /// Whether a scenario can fill it, if not every one can. Exports have it either way.
  bool (*suits)(const Plan&) = nullptr;

  /// For a spreadsheet: times in microseconds, numbers without commas, and no symbol that would look like a
  /// formula.
  std::string plainText(const RowView& row) const;
};

/// A column of a table's SQL view.
struct SqlField {
  /// What `derive` gives for NULL.
  static constexpr std::int64_t kNull = -1;

  std::string_view name;
  /// Over `e`, the row's event in the view `events`; `?` stands for the derived number. Without one, the
  /// field is that number, or else the event's field of the same name.
  std::string expression = {};
  /// What the panel's cell is made from. A run file stores it.
  std::int64_t (*derive)(const RowView&) = nullptr;
};

struct TableSpec {
  /// On the command line and in SQL.
  std::string_view name;
  std::string_view title;
  /// What to say when it has no rows.
  std::string_view whenEmpty;
  /// Which events are rows. Without it, the rows are the findings.
  bool (*lists)(const Run&, EventId);
  /// Whether a scenario can have any rows.
  bool (*suits)(const Plan&);
  std::vector<Column> columns;
  /// A table that has any gets a view, which begins with `seq`.
  std::vector<SqlField> fields = {};
  /// How many lines of CSV a row takes, if not one.
  std::size_t (*lines)(const RowView&) = nullptr;

  EventId eventOf(const Run& run, std::uint32_t row) const { return lists ? row : run.anchorOf(row); }
};

/// The findings come first, and the events last.
std::span<const TableSpec> allTables();
const TableSpec* findTable(std::string_view name);

}  // namespace idem
