#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/kernel/containers.h"
#include "core/record/state_row.h"

namespace idem {

/// Takes what happens: events always, and versions of rows if the run is traced.
class Journal {
 public:
  explicit Journal(bool traced) : traced_(traced) {}

  bool traced() const { return traced_; }
  EventId count() const { return count_; }
  EventId last() const { return count_ - 1; }

  /// The reference is valid until the next event.
  Event& add() {
    if (waiting_ == room_) [[unlikely]]
      grow();
    ++count_;
    return fresh_[waiting_++] = {};
  }

  /// Events wait here until the world takes them in bulk.
  std::span<Event> fresh() { return {fresh_.data(), waiting_}; }
  void clearFresh() { waiting_ = 0; }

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
  [[gnu::noinline]] void grow() { fresh_.resize(room_ = 2 * room_ + 16); }

  std::vector<Event> fresh_;
  std::size_t room_ = 0;
  std::size_t waiting_ = 0;
  Chunked<StateRow> rows_;
  EventId count_ = 0;
  bool traced_;
};

/// State that users can inspect. It changes only through `put` and `clear`, which log it, so that the state
/// at an instant is a query and not a second model. Row::shown gives a row as users see it, if they do.
template <class Row>
class Table {
 public:
  /// With kNoNode, each row says whose it is.
  explicit Table(NodeId node) : node_(node) {}
  Table(const Table&) = default;
  Table(Table&&) noexcept = default;
  ~Table() = default;
  Table& operator=(Table&&) noexcept = default;
  /// A search copies a world at every step, and most of its tables are never used.
  Table& operator=(const Table& other) {
    if (this != &other && pages_.size() + other.pages_.size() > 0) {
      pages_ = other.pages_;
      versions_ = other.versions_;
    }
    node_ = other.node_;
    return *this;
  }

  /// Valid until the next `put`.
  const Row* find(std::uint32_t id, std::uint16_t scope = 0) const {
    const std::uint32_t index = pages_.indexOf(scope, id / kPageRows);
    if (index == kNoSlot) return nullptr;
    const Page& page = pages_.entry(index).value;
    return page.has(id % kPageRows) ? &page.rows[id % kPageRows] : nullptr;
  }

  /// The row, or a new one.
  Row get(std::uint32_t id, std::uint16_t scope = 0) const {
    const Row* row = find(id, scope);
    return row ? *row : Row{};
  }

  void put(Journal& journal, std::uint32_t id, const Row& row, std::uint16_t scope = 0) {
    const std::uint32_t pageIndex = pages_.findOrAdd(scope, id / kPageRows);
    Page& page = pages_.entry(pageIndex).value;
    page.rows[id % kPageRows] = row;
    page.present |= static_cast<std::uint8_t>(1U << id % kPageRows);
    if (!journal.traced()) return;
    const std::uint32_t index = pageIndex * kPageRows + id % kPageRows;
    while (versions_.size() <= index) versions_.push(kNoSlot);
    journal.closeRow(versions_[index]);
    const std::optional<StateRow> shown = show(row, id, scope);
    versions_[index] = shown ? journal.openRow(*shown) : kNoSlot;
  }

  void clear(Journal& journal) {
    for (std::uint32_t index = 0; index < versions_.size(); ++index) journal.closeRow(versions_[index]);
    versions_ = {};
    pages_ = {};
  }

  template <class Visit>
  void forEach(Visit visit) const {
    visitRows(pages_, [&](std::uint32_t id, std::uint16_t /*scope*/, const Row& row) { visit(id, row); });
  }

  /// For a run without a trace. `visit` may put times into another form, and must change nothing else.
  template <class Visit>
  void inspect(Visit visit) {
    visitRows(pages_, visit);
  }

  void appendShown(std::vector<StateRow>& out) const {
    visitRows(pages_, [&](std::uint32_t id, std::uint16_t scope, const Row& row) {
      if (const std::optional<StateRow> shown = show(row, id, scope)) out.push_back(*shown);
    });
  }

 private:
  static constexpr std::uint32_t kPageRows = 8;

  /// IDs are mostly used in order, so neighbours share what it takes to find them.
  struct Page {
    std::array<Row, kPageRows> rows{};
    std::uint8_t present = 0;

    bool has(std::uint32_t place) const { return (present >> place & 1U) != 0; }
  };

  template <class Pages, class Visit>
  static void visitRows(Pages& pages, Visit visit) {
    for (std::uint32_t index = 0; index < pages.size(); ++index) {
      for (std::uint32_t place = 0; pages.entry(index).value.present >> place != 0; ++place) {
        auto& entry = pages.entry(index);
        if (entry.value.has(place)) visit(entry.id * kPageRows + place, entry.scope, entry.value.rows[place]);
      }
    }
  }
  std::optional<StateRow> show(const Row& row, std::uint32_t id, std::uint16_t scope) const {
    std::optional<StateRow> shown = row.shown(id, scope);
    if (shown && shown->node == kNoNode) shown->node = node_;
    return shown;
  }

  IdMap<Page> pages_;
  /// The latest logged version of each row. Empty without a trace.
  Chunked<std::uint32_t> versions_;
  NodeId node_;
};

}  // namespace idem
