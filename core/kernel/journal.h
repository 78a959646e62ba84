#pragma once

#include <span>
#include <vector>

#include "core/kernel/containers.h"
#include "core/record/state_row.h"

namespace idem {

/// Takes what happens: events always, and versions of rows if the run is traced.
class Journal {
 public:
  explicit Journal(bool traced) : traced_(traced) { fresh_.reserve(16); }

  bool traced() const { return traced_; }
  EventId count() const { return count_; }
  EventId last() const { return count_ - 1; }

  /// The reference is valid until the next event.
  Event& add(const Event& event) {
    ++count_;
    return fresh_.emplace_back(event);
  }

  /// Events wait here until the world takes them in bulk.
  std::span<Event> fresh() { return fresh_; }
  void clearFresh() { fresh_.clear(); }

  /// Versions begin and end at the last event, so record the event first.
  std::uint32_t openRow(StateRow row) {
    row.from = last();
    rows_.push(row);
    return rows_.size() - 1;
  }
  void closeRow(std::uint32_t version) {
    if (version != kNoSlot) rows_[version].until = last();
  }
  Chunked<StateRow> releaseRows() { return std::move(rows_); }

 private:
  std::vector<Event> fresh_;
  Chunked<StateRow> rows_;
  EventId count_ = 0;
  bool traced_;
};

/// State that users can inspect. It changes only through `put` and `clear`, which log it, so that the state
/// at an instant is a query and not a second model. Row::shown gives a row as users see it, if they do.
template <class Row>
class Table {
 public:
  explicit Table(NodeId node) : node_(node) {}

  /// Valid until the next `put`.
  const Row* find(std::uint32_t id, std::uint16_t scope = 0) const {
    const std::uint32_t index = rows_.indexOf(scope, id);
    return index == kNoSlot ? nullptr : &rows_.entry(index).value.row;
  }

  /// The row, or a new one.
  Row get(std::uint32_t id, std::uint16_t scope = 0) const {
    const Row* row = find(id, scope);
    return row ? *row : Row{};
  }

  void put(Journal& journal, std::uint32_t id, const Row& row, std::uint16_t scope = 0) {
    Versioned& slot = rows_.at(scope, id);
    slot.row = row;
    if (!journal.traced()) return;
    journal.closeRow(slot.version);
    const std::optional<StateRow> shown = show(row, id, scope);
    slot.version = shown ? journal.openRow(*shown) : kNoSlot;
  }

  void clear(Journal& journal) {
    for (std::uint32_t index = 0; index < rows_.size(); ++index)
      journal.closeRow(rows_.entry(index).value.version);
    rows_ = {};
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t index = 0; index < rows_.size(); ++index)
      visit(rows_.entry(index).id, rows_.entry(index).value.row);
  }

  void appendShown(std::vector<StateRow>& out) const {
    for (std::uint32_t index = 0; index < rows_.size(); ++index) {
      const auto& entry = rows_.entry(index);
      if (const std::optional<StateRow> shown = show(entry.value.row, entry.id, entry.scope))
        out.push_back(*shown);
    }
  }

 private:
  struct Versioned {
    Row row;
    std::uint32_t version = kNoSlot;
  };

  std::optional<StateRow> show(const Row& row, std::uint32_t id, std::uint16_t scope) const {
    std::optional<StateRow> shown = row.shown(id, scope);
    if (shown) shown->node = node_;
    return shown;
  }

  IdMap<Versioned> rows_;
  NodeId node_;
};

}  // namespace idem
