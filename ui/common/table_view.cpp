#include "ui/common/table_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <numeric>

#include "core/export/exports.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

constexpr int kRowHeight = 29;
constexpr int kCellPadding = 9;
constexpr int kMostCopiedRows = 100'000;

Column::Style styleAt(const QModelIndex& index) {
  return static_cast<Column::Style>(index.data(kStyleRole).toInt());
}

QFont cellFont(Column::Style style) {
  if (style == Column::Style::badge) return textFont(kSmallSize, QFont::DemiBold);
  return style == Column::Style::code ? codeFont() : textFont();
}

QString oneLine(const QModelIndex& index, int role = Qt::DisplayRole) {
  return toQt(shortened(index.data(role).toString().toStdString(), 400));
}

class CellDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& colours = theme();
    QColor ground =
        index.data(kRelatedRole).toBool() ? mixed(colours.surface, colours.accent, 0.05F) : colours.surface;
    if (option.state.testFlag(QStyle::State_Selected)) ground = colours.selection();
    painter->fillRect(option.rect, ground);
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0),
                      mixed(colours.surface, colours.border, 0.5F));
    const Column::Style style = styleAt(index);
    const auto tone = static_cast<Tone>(index.data(kToneRole).toInt());
    const float strength = index.data(kFaintRole).toBool() ? 0.35F : 1;
    const bool badge = style == Column::Style::badge;
    painter->setFont(cellFont(style));
    const QRect inner = option.rect.adjusted(kCellPadding + (badge ? 8 : 0), 0, badge ? -10 : -4, 0);
    const QString whole = oneLine(index);
    const QString text = painter->fontMetrics().elidedText(
        whole, style == Column::Style::code ? Qt::ElideMiddle : Qt::ElideRight, inner.width());
    if (badge && !text.isEmpty()) {
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(Qt::NoPen);
      painter->setBrush(mixed(ground, colours.ink(tone), 0.14F * strength));
      painter->drawRoundedRect(
          QRect(inner.left() - 8, inner.top() + 5, painter->fontMetrics().horizontalAdvance(text) + 16, 19),
          9.5, 9.5);
    }
    painter->setPen(
        mixed(ground, tone == Tone::plain && !badge ? colours.text : colours.ink(tone), strength));
    if (style != Column::Style::text || text == whole || !whole.contains(' ')) {
      painter->drawText(inner, Qt::AlignVCenter | Qt::TextSingleLine, text);
      return;
    }
    // A sentence that does not fit gets two small lines.
    painter->setFont(textFont(kTinySize));
    painter->drawText(inner, Qt::AlignVCenter | Qt::TextWordWrap,
                      painter->fontMetrics().elidedText(whole, Qt::ElideRight, 2 * inner.width() - 50));
  }
};

/// Drawn by hand also because QHeaderView asks whether every row of a column is selected.
class ColumnHeader : public QHeaderView {
 public:
  ColumnHeader() : QHeaderView(Qt::Horizontal) {
    setSectionsClickable(true);
    setStretchLastSection(true);
    setFixedHeight(kRowHeight + 1);
  }

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int column) const override {
    painter->fillRect(rect, theme().surface);
    painter->fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), theme().border);
    const bool sorted = isSortIndicatorShown() && sortIndicatorSection() == column;
    QString title = model()->headerData(column, Qt::Horizontal).toString();
    if (sorted) title += sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓";
    painter->setFont(textFont(kSmallSize, QFont::DemiBold));
    painter->setPen(sorted ? theme().accent : theme().muted);
    painter->drawText(rect.adjusted(kCellPadding, 0, 0, 0), Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(title, Qt::ElideMiddle, rect.width() - kCellPadding));
  }
};

}  // namespace

void copyRows(const QAbstractItemModel& model, const std::vector<int>& rows, int role) {
  std::string text;
  const auto addLine = [&](const auto& cellAt) {
    for (int column = 0; column < model.columnCount(); ++column) {
      appendCsvText(text, cellAt(column).toString().toStdString());
      text += column + 1 < model.columnCount() ? '\t' : '\n';
    }
  };
  addLine([&](int column) { return model.headerData(column, Qt::Horizontal); });
  for (const int row : rows) addLine([&](int column) { return model.index(row, column).data(role); });
  QGuiApplication::clipboard()->setText(toQt(text));
}

TableView::TableView(Copier copy) : copy_(std::move(copy)) {
  setContextMenuPolicy(Qt::CustomContextMenu);
  setProperty("role", "flat");
  setHorizontalHeader(new ColumnHeader);
  // A click on a heading sorts; it must not select ten million rows.
  disconnect(horizontalHeader(), &QHeaderView::sectionPressed, this, nullptr);
  setItemDelegate(new CellDelegate(this));
  verticalHeader()->hide();
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  verticalHeader()->setDefaultSectionSize(kRowHeight);
  setShowGrid(false);
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  setTabKeyNavigation(false);
  setMinimumHeight(60);
}

void TableView::setEmptyText(const QString& text) {
  emptyText_ = text;
  viewport()->update();
}

void TableView::fitColumns() {
  constexpr int kFirstRows = 12;
  constexpr int kSampledRows = 40;
  constexpr int kWidestColumn = 330;
  const int rows = model()->rowCount();
  wanted_.clear();
  for (int column = 0; column < model()->columnCount(); ++column) {
    int width = QFontMetrics(textFont(kSmallSize, QFont::DemiBold))
                    .horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString()) +
                4;
    for (int sample = 0; sample < std::min(rows, kSampledRows); ++sample) {
      const QModelIndex index =
          model()->index(rows <= kSampledRows || sample < kFirstRows
                             ? sample
                             : static_cast<int>(std::int64_t{rows - 1} * sample / (kSampledRows - 1)),
                         column);
      const int badge = styleAt(index) == Column::Style::badge ? 14 : 0;
      width = std::max(
          width,
          QFontMetrics(cellFont(styleAt(index))).horizontalAdvance(oneLine(index, kFinalTextRole)) + badge);
    }
    wanted_.push_back(isColumnHidden(column) ? 0 : std::min(width, kWidestColumn) + 2 * kCellPadding);
  }
  spreadColumns();
}

void TableView::spreadColumns() {
  if (wanted_.empty()) return;
  constexpr int kNarrowestSentence = 200;
  const int room = viewport()->width() - std::accumulate(wanted_.begin(), wanted_.end(), 0);
  const int spare = std::clamp(room / static_cast<int>(wanted_.size()), -4, 26);
  for (int column = 0; const int width : wanted_) setColumnWidth(column++, width + spare);
  // The last column stretches from here.
  setColumnWidth(static_cast<int>(wanted_.size()) - 1, std::min(wanted_.back(), kNarrowestSentence));
}

void TableView::addCopyEntries(QMenu& menu) {
  menu.addAction(words("Copy"), this, [this] { copySelection(false); });
  menu.addAction(words("Copy with payloads"), this, [this] { copySelection(true); });
}

void TableView::copySelection(bool withPayloads) {
  QItemSelection ranges = selectionModel()->selection();
  std::ranges::sort(ranges, {}, &QItemSelectionRange::top);
  const int total =
      std::accumulate(ranges.begin(), ranges.end(), 0,
                      [](int sum, const QItemSelectionRange& range) { return sum + range.height(); });
  if (total > kMostCopiedRows) {
    showProblem(this, words("That is {} rows, and the clipboard takes {}. Export the table as CSV instead.",
                            grouped(total), grouped(kMostCopiedRows)));
    return;
  }
  std::vector<int> rows;
  for (const QItemSelectionRange& range : ranges) {
    for (int row = range.top(); row <= range.bottom(); ++row) rows.push_back(row);
  }
  if (!rows.empty()) copy_(rows, withPayloads);
}

void TableView::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (model() && model()->rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(theme().muted);
  painter.drawText(viewport()->rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                   emptyText_);
}

void TableView::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) {
    copySelection(false);
  } else {
    QTableView::keyPressEvent(event);
  }
}

void TableView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  if (event->size().width() != event->oldSize().width()) spreadColumns();
}

}  // namespace idem
