#pragma once

#include <QAbstractTableModel>

#include "ui/session/viewpoint.h"

namespace idem {

/// One of core's tables. It holds only row numbers, which core filters and sorts; text is made when it is
/// shown.
class RunTableModel : public QAbstractTableModel {
 public:
  explicit RunTableModel(const Viewpoint& view)
      : view_(view), snapshot_(view.sharedSnapshot()), table_(&allTables().back()) {}

  void show(SharedSnapshot snapshot, const TableSpec& table, std::vector<std::uint32_t> rows, bool inOrder);
  const TableSpec& table() const { return *table_; }
  /// Whether its rows are of the run in view. For a moment after each run, they are not.
  bool isCurrent() const { return snapshot_ == view_.sharedSnapshot(); }

  EventId eventOf(int row) const;
  /// The row of an event, or else of the nearest listed one of the same operation, or -1.
  int rowFor(EventId id) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  int positionOf(std::uint32_t row) const;

  const Viewpoint& view_;
  SharedSnapshot snapshot_;
  const TableSpec* table_;
  std::vector<std::uint32_t> rows_;
  bool inOrder_ = true;
};

}  // namespace idem
