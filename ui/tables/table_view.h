#pragma once

#include <QTableView>

namespace idem {

/// Beside the usual roles, a model gives these for a TableView to draw with.
enum CellRole : std::uint16_t {
  kToneRole = Qt::UserRole,
  kStyleRole,
  kFaintRole,
  kRelatedRole,
  kFinalTextRole
};

/// Rows in the window's style, at any size. It copies its selection as tab-separated text.
class TableView : public QTableView {
 public:
  TableView();

  void setEmptyText(const QString& text);
  /// From a sample of rows.
  void fitColumns();
  void copySelection();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void spreadColumns();

  QString emptyText_;
  std::vector<int> wanted_;
};

}  // namespace idem
