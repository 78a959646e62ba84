#include "ui/tables/tables_panel.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

#include "ui/common/table_view.h"
#include "ui/tables/action_dialog.h"
#include "ui/tables/sql_panel.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"

namespace idem {

TablesPanel::TablesPanel(Session& session)
    : session_(session),
      view_(session.view()),
      model_(view_),
      tabs_(named(new QTabBar, "tableTabs", words("Tables"))),
      allTabs_(named(new QToolButton, "allTables", words("All tables"))),
      filter_(named(new QLineEdit, "filter", words("Filter the table"))),
      table_(named(new TableView([this](const std::vector<int>& rows, bool withPayloads) {
                     copyRows(model_, rows, withPayloads ? Qt::EditRole : int{kSharedTextRole});
                   }),
                   "table", words("Table"))),
      pages_(new QStackedWidget),
      halves_(new QSplitter),
      bar_(new QWidget),
      receiptActions_(new QWidget),
      progress_(new JobBar(querying_, "", [this] { querying_.cancel(); })) {
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  allTabs_->setIcon(themedIcon("chevron"));
  allTabs_->setToolTip(allTabs_->accessibleName());
  allTabs_->setPopupMode(QToolButton::InstantPopup);
  allTabs_->setMenu(new QMenu(allTabs_));
  connect(allTabs_->menu(), &QMenu::aboutToShow, this, [this] {
    allTabs_->menu()->clear();
    for (int index = 0; index < tabs_->count(); ++index)
      allTabs_->menu()->addAction(tabs_->tabText(index), this,
                                  [this, index] { tabs_->setCurrentIndex(index); });
  });
  filter_->setPlaceholderText(words("Filter"));
  filter_->setClearButtonEnabled(true);
  filter_->setFixedWidth(124);
  progress_->setMaximumWidth(170);
  table_->setModel(&model_);
  pages_->addWidget(table_);
  pages_->addWidget(new SqlPanel(view_));
  receiptActions_->setLayout(
      rowOf({makeButton(words("Replay…"), "replay", [this] { actOnReceipt(Action::replay); }),
             makeButton(words("Dismiss…"), "dismiss", [this] { actOnReceipt(Action::dismiss); }),
             makeLabel(words("the selected receipt"), Role::hint)}));
  receiptActions_->layout()->setContentsMargins(8, 2, 8, 2);
  qobject_cast<QBoxLayout*>(receiptActions_->layout())->setStretch(2, 1);
  bar_->setLayout(rowOf({tabs_, allTabs_, nullptr, progress_, filter_}, 6));
  bar_->setContentsMargins(3, 2, 8, 0);
  pages_->setMinimumWidth(160);
  halves_->addWidget(pages_);
  halves_->setHandleWidth(1);
  halves_->setChildrenCollapsible(false);
  QVBoxLayout* column = columnIn(this, 0, 0);
  column->addWidget(bar_);
  column->addWidget(makeRule());
  column->addWidget(halves_, 1);
  column->addWidget(receiptActions_);

  connectTable();
  connect(tabs_, &QTabBar::currentChanged, this, &TablesPanel::onTabChanged);
  connect(filter_, &QLineEdit::textChanged, this, &TablesPanel::query);
  connect(&view_, &Viewpoint::runChanged, this, &TablesPanel::onRunChanged);
  connect(&view_, &Viewpoint::selectionChanged, this, &TablesPanel::showSelection);
  connect(&view_, &Viewpoint::horizonChanged, this, [this] { onRunChanged(&view_.snapshot()); });
  connect(&view_, &Viewpoint::focusChanged, this, [this] { table_->viewport()->update(); });
  connect(&view_, &Viewpoint::playheadChanged, this, [this] {
    labelTabs();
    table_->viewport()->update();
  });
  onRunChanged(nullptr);
}

void TablesPanel::addBeside(QWidget* widget, QWidget* button) {
  halves_->addWidget(widget);
  halves_->setSizes({3800, 6200});
  bar_->layout()->addWidget(button);
}

void TablesPanel::hideTables(bool hidden) {
  bar_->setHidden(hidden);
  pages_->setHidden(hidden);
  showReceiptActions();
}

void TablesPanel::showReceiptActions() {
  const TableSpec* table = currentTable();
  receiptActions_->setVisible(table && table->name == "receipts" && !view_.concealed() &&
                              !pages_->isHidden());
}

void TablesPanel::connectTable() {
  connect(table_, &QWidget::customContextMenuRequested, this, &TablesPanel::showMenu);
  connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, &TablesPanel::sortBy);
  connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) {
    if (model_.isCurrent()) view_.goTo(model_.eventOf(index.row()));
  });
  const auto selectRow = [this](const QModelIndex& current) {
    if (syncing_ || !current.isValid() || !model_.isCurrent()) return;
    const QScopedValueRollback guard(syncing_, true);
    view_.select(model_.eventOf(current.row()));
  };
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, selectRow);
  // The row may be current already, standing in for an event of the diagram.
  connect(table_, &QTableView::clicked, this, selectRow);
}

Scope TablesPanel::filter() const {
  return {.op = view_.followed(), .words = filter_->text().trimmed().toStdString()};
}

void TablesPanel::showNextTab() {
  tabs_->setCurrentIndex((tabs_->currentIndex() + 1) % tabs_->count());
  table_->setFocus();
}

void TablesPanel::focusFilter() { filter_->setFocus(); }

const TableSpec* TablesPanel::currentTable() const {
  const auto index = static_cast<std::size_t>(tabs_->currentIndex());
  return index < tables_.size() ? tables_[index] : nullptr;
}

void TablesPanel::onRunChanged(const Snapshot* before) {
  const TableSpec* shown = currentTable();
  const bool keepsTab = before != nullptr;
  tables_.clear();
  for (const TableSpec& table : allTables()) {
    const bool hasFindings = !view_.run().trace().findings.empty() && !view_.concealed();
    if (table.lists ? table.suits(view_.run().plan()) : hasFindings) tables_.push_back(&table);
  }
  auto index = std::ranges::find(tables_, shown);
  if (!keepsTab || (shown && index == tables_.end())) {
    // The table that is most particular to the scenario.
    index = std::ranges::max_element(tables_, {}, [](const TableSpec* table) {
      constexpr std::array<std::string_view, 6> kRising{"messages", "effects",      "outbox",
                                                        "batches",  "transactions", "receipts"};
      return (std::ranges::find(kRising, table->name) - kRising.begin() + 1) % (std::ssize(kRising) + 1);
    });
    order_.reset();
    if (!keepsTab) filter_->clear();
  }
  {
    const QSignalBlocker quiet(tabs_);
    while (tabs_->count() > 0) tabs_->removeTab(0);
    for (std::size_t count = 0; count <= tables_.size(); ++count) tabs_->addTab("SQL");
    tabs_->setCurrentIndex(static_cast<int>(index - tables_.begin()));
  }
  countRows();
  query();
}

void TablesPanel::countRows() {
  events_.clear();
  labelTabs();
  counting_.start(
      [snapshot = view_.sharedSnapshot(), tables = tables_](Progress* progress) {
        std::map<const TableSpec*, Rows> events;
        for (const TableSpec* table : tables) {
          if (table == &allTables().back()) continue;
          Rows& rows = events[table] = queryRows(snapshot->narrator(), *table, {}, {}, progress);
          for (std::uint32_t& row : rows) row = table->eventOf(snapshot->run(), row);
          if (!table->lists) std::ranges::sort(rows);
        }
        return events;
      },
      [this](std::map<const TableSpec*, Rows> events) {
        events_ = std::move(events);
        labelTabs();
      },
      [](const InputError& /*error*/) {});
}

void TablesPanel::labelTabs() {
  for (int index = 0; const TableSpec* table : tables_) {
    QString label = toQt(table->title);
    if (events_.contains(table) && !view_.concealed()) {
      const Rows& events = events_[table];
      const auto count = view_.atEnd()
                             ? std::ssize(events)
                             : std::ranges::lower_bound(events, view_.instant().passed()) - events.begin();
      label += words(" {}", compactCount(static_cast<std::size_t>(count)));
    }
    if (tabs_->tabText(index) != label) tabs_->setTabText(index, label);
    ++index;
  }
  fitTabs();
}

void TablesPanel::fitTabs() {
  constexpr int kRestOfBar = 88;
  constexpr int kAroundTitle = 20;
  const QFontMetrics metrics(textFont(kBodySize, QFont::Medium));
  const auto widthOf = [&](int index) {
    return metrics.horizontalAdvance(tabs_->tabText(index)) + kAroundTitle;
  };
  int room = width() - filter_->width() - kRestOfBar - widthOf(tabs_->currentIndex());
  for (int index = 0; index < tabs_->count(); ++index) {
    const bool current = index == tabs_->currentIndex();
    if (!current) room -= widthOf(index);
    if (tabs_->isTabVisible(index) == (current || room >= 0)) continue;
    tabs_->setTabVisible(index, current || room >= 0);
    tabs_->updateGeometry();
  }
  allTabs_->setVisible(room < 0);
}

void TablesPanel::resizeEvent(QResizeEvent* /*event*/) { fitTabs(); }

void TablesPanel::onTabChanged() {
  fitTabs();
  order_.reset();
  query();
}

void TablesPanel::sortBy(int column) {
  // Until its query has ended, the headings are still those of the tab before.
  if (&model_.table() != currentTable()) return;
  const auto wanted = static_cast<std::size_t>(column);
  order_ = Order{wanted, order_ && order_->column == wanted && !order_->descending};
  query();
}

void TablesPanel::query() {
  const TableSpec* table = currentTable();
  pages_->setCurrentIndex(table ? 0 : 1);
  filter_->setEnabled(table != nullptr);
  showReceiptActions();
  querying_.cancel();
  if (!table) return;
  const Scope scope{.words = filter().words, .passed = view_.concealed() ? view_.horizon() : kNoEvent};
  querying_.start(
      [snapshot = view_.sharedSnapshot(), table, scope, order = order_](Progress* progress) {
        return queryRows(snapshot->narrator(), *table, scope, order, progress);
      },
      [this, table, scope](Rows rows) {
        model_.show(view_.sharedSnapshot(), *table, std::move(rows), !order_);
        table_->horizontalHeader()->setSortIndicatorShown(order_.has_value());
        if (order_)
          table_->horizontalHeader()->setSortIndicator(
              static_cast<int>(order_->column),
              order_->descending ? Qt::DescendingOrder : Qt::AscendingOrder);
        const QString nothing = view_.concealed() ? words("Nothing so far.") : toQt(table->whenEmpty);
        table_->setEmptyText(scope.words.empty() ? nothing : words("No row has \"{}\".", scope.words));
        for (int index = 0; const Column& column : table->columns)
          table_->setColumnHidden(index++, column.suits && !column.suits(view_.snapshot().run().plan()));
        table_->fitColumns();
        showSelection();
      },
      [this](const InputError& error) { session_.announce(error.what()); });
  progress_->watch();
}

void TablesPanel::showSelection() {
  table_->viewport()->update();
  if (syncing_) return;
  const QScopedValueRollback guard(syncing_, true);
  const QModelIndex row = model_.index(model_.rowFor(view_.selection()), 0);
  table_->selectionModel()->setCurrentIndex(row,
                                            QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  if (!row.isValid()) table_->clearSelection();
}

void TablesPanel::showMenu(QPoint point) {
  if (!model_.isCurrent() || !table_->currentIndex().isValid()) return;
  const EventId id = model_.eventOf(table_->currentIndex().row());
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  connect(&view_, &Viewpoint::runChanged, menu, &QMenu::close);
  if (receiptActions_->isVisible()) {
    menu->addAction(words("Replay…"), this, [this] { actOnReceipt(Action::replay); });
    menu->addAction(words("Dismiss…"), this, [this] { actOnReceipt(Action::dismiss); });
    menu->addSeparator();
  }
  table_->addCopyEntries(*menu);
  if (id != kNoEvent) menu->addAction(words("Move the playhead here"), this, [this, id] { view_.goTo(id); });
  if (const OpId op = view_.run()[id].op; op != kNoOp)
    menu->addAction(words("Follow {}", view_.run().plan().opName(op)), this,
                    [this, op] { view_.follow(op); });
  menu->popup(table_->viewport()->mapToGlobal(point));
}

void TablesPanel::actOnReceipt(Action action) {
  const EventId receipt = model_.eventOf(model_.rowCount() == 1 ? 0 : table_->currentIndex().row());
  if (receipt == kNoEvent || !model_.isCurrent()) {
    session_.announce(words("Select a receipt first."));
  } else if (session_.requireUpToDate()) {
    auto* dialog = new ActionDialog(this, session_, action, view_.run()[receipt].op);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
  }
}

}  // namespace idem
