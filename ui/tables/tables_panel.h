#pragma once

#include <QWidget>
#include <map>

#include "core/tables/query.h"
#include "ui/common/job_bar.h"
#include "ui/session/session.h"
#include "ui/tables/run_table_model.h"

class QLineEdit;

class QSplitter;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace idem {

class TableView;

/// A tab for each table that suits the scenario, and one for SQL.
class TablesPanel : public QWidget {
 public:
  explicit TablesPanel(Session& session);

  /// Gives a widget the room to the right of the tables, and puts the button that shows it after the filter.
  void addBeside(QWidget* widget, QWidget* button);

  /// Leaves only what is beside the tables, or brings them back.
  void hideTables(bool hidden);
  /// The followed operation and the words in the filter.
  Scope filter() const;
  void showNextTab();
  void focusFilter();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  using Rows = std::vector<std::uint32_t>;

  void connectTable();
  void onRunChanged(const Snapshot* before);
  void countRows();
  void labelTabs();
  /// Shows the current tab and as many others as fit whole, and offers a list if that is not all.
  void fitTabs();
  void onTabChanged();
  void sortBy(int column);
  void query();
  void showSelection();
  void showReceiptActions();
  void showMenu(QPoint point);
  void actOnReceipt(Action action);
  const TableSpec* currentTable() const;

  Session& session_;
  Viewpoint& view_;
  RunTableModel model_;
  QTabBar* tabs_;
  QToolButton* allTabs_;
  QLineEdit* filter_;
  TableView* table_;
  QStackedWidget* pages_;
  QSplitter* halves_;
  QWidget* bar_;
  QWidget* receiptActions_;
  std::vector<const TableSpec*> tables_;
  /// The events of each table's rows, in order, for the counts on the tabs.
  std::map<const TableSpec*, Rows> events_;
  std::optional<Order> order_;
  bool syncing_ = false;
  Job counting_;
  Job querying_;
  JobBar* progress_;
};

}  // namespace idem
