#include "ui/inspector/state_panel.h"

#include <QPainter>
#include <numeric>

#include "core/explain/state_cards.h"
#include "ui/theme/widgets.h"

namespace idem {

/// Painted in one piece, since it changes on every frame of a scrub.
class StateCardsView : public QWidget {
 public:
  void setCards(std::vector<StateCard> cards) {
    cards_ = std::move(cards);
    int height = 0;
    std::string spoken;
    for (const StateCard& card : cards_) {
      height += kTitleHeight + boxHeight(card) + kCardGap;
      spoken += card.title + ':';
      for (const StateCard::Row& row : card.rows)
        spoken += fmt::format(" {}{};", fmt::join(row.cells, ", "), row.changed ? " (just changed)" : "");
      spoken += '\n';
    }
    setAccessibleDescription(toQt(spoken));
    setFixedHeight(height);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const StateCard& card : cards_) {
      write(painter, {0, 0, width(), kTitleHeight}, toQt(card.title).toUpper(),
            textFont(kTinySize, QFont::DemiBold), theme().muted);
      painter.translate(0, kTitleHeight);
      paintBox(painter, card);
      painter.translate(0, boxHeight(card) + kCardGap);
    }
  }

 private:
  static constexpr int kTitleHeight = 22;
  static constexpr int kLineHeight = 22;
  static constexpr int kCardGap = 8;
  static constexpr int kInset = 13;

  static int boxHeight(const StateCard& card) {
    return 6 + kLineHeight * (1 + static_cast<int>(card.rows.size()) + (card.hasMore ? 1 : 0));
  }

  static void write(QPainter& painter, const QRect& rect, const QString& text, const QFont& font,
                    const QColor& ink) {
    painter.setFont(font);
    painter.setPen(ink);
    painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, rect.width()));
  }

  /// The widest column, which holds the keys, gives way to the others.
  std::vector<int> columnWidths(const StateCard& card) const {
    const QFontMetrics heading(textFont(kTinySize, QFont::DemiBold));
    const double letter = QFontMetricsF(codeFont(kTinySize)).averageCharWidth();
    std::vector<int> widths;
    for (std::size_t column = 0; column < card.columns.size(); ++column) {
      int widest = heading.horizontalAdvance(toQt(card.columns[column]));
      for (const StateCard::Row& row : card.rows)
        widest = std::max(widest, qCeil(letter * static_cast<double>(std::min<std::size_t>(
                                                     countCharacters(row.cells[column]), 200))));
      widths.push_back(widest + 10);
    }
    const int spare = width() - kInset - std::accumulate(widths.begin(), widths.end(), 0);
    if (spare < 0) *std::ranges::max_element(widths) += spare;
    for (int& each : widths) each += std::max(spare, 0) / static_cast<int>(widths.size());
    return widths;
  }

  void paintBox(QPainter& painter, const StateCard& card) const {
    painter.setPen(theme().border);
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(QRectF(0.5, 0.5, width() - 1, boxHeight(card) - 1), 7, 7);
    int y = 3;
    const auto note = [&](const QString& text) {
      write(painter, {kInset, y, width() - kInset, kLineHeight}, text, textFont(kSmallSize), theme().muted);
    };
    if (card.rows.empty()) {
      note(words("none"));
      return;
    }
    const std::vector<int> widths = columnWidths(card);
    const auto line = [&](const std::vector<std::string>& cells, const QFont& font, const QColor& ink) {
      for (int x = kInset, column = 0; const int each : widths) {
        write(painter, {std::exchange(x, x + each), y, each - 7, kLineHeight},
              toQt(shortened(cells[static_cast<std::size_t>(column++)], 200)), font, ink);
      }
      y += kLineHeight;
    };
    line(card.columns, textFont(kTinySize, QFont::DemiBold), theme().muted);
    if (card.hasMore) {
      note(words("… earlier rows"));
      y += kLineHeight;
    }
    for (const StateCard::Row& row : card.rows) {
      if (row.changed) {
        painter.fillRect(QRect(1, y, width() - 2, kLineHeight), theme().selection());
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().accent);
        painter.drawPolygon(QPolygonF{QPointF(3, y + 7), QPointF(9, y + 11), QPointF(3, y + 15)});
      }
      line(row.cells, codeFont(kTinySize), theme().text);
    }
  }

  std::vector<StateCard> cards_;
};

StatePanel::StatePanel(Viewpoint& view)
    : view_(view),
      title_(makeLabel("", Role::heading, "stateTitle")),
      node_(named(new Picker, "stateNode", words("Node to show"))),
      cards_(named(new StateCardsView, "state", words("State at the playhead"))) {
  title_->setWordWrap(false);
  // A fixed size, so that a new time does not lay the whole panel out again.
  title_->setFixedSize(260, 22);
  QVBoxLayout* column = columnIn(this, 0, 8);
  column->addWidget(title_);
  column->addWidget(node_);
  column->addWidget(cards_);
  connect(&view, &Viewpoint::runChanged, this, &StatePanel::listNodes);
  connect(&view, &Viewpoint::playheadChanged, this, &StatePanel::refresh);
  connect(node_, &Picker::currentIndexChanged, this, &StatePanel::refresh);
  listNodes();
}

void StatePanel::listNodes() {
  {
    const QSignalBlocker quiet(node_);
    const QString chosen = node_->currentText();
    node_->clear();
    node_->addItem(words("All nodes"));
    for (const NodePlan& node : view_.run().plan().nodes) node_->addItem(toQt(node.name));
    node_->setCurrentIndex(std::max(node_->findText(chosen), 0));
  }
  refresh();
}

void StatePanel::refresh() {
  constexpr std::size_t kMostCards = 8;
  const Run& run = view_.run();
  const Instant instant = view_.instant();
  const bool all = node_->currentIndex() <= 0;
  title_->setText(words("State at {}", instantLabel(instant.time)));
  std::vector<StateCard> cards;
  for (std::size_t index = 0; index < run.plan().nodes.size() && cards.size() < kMostCards; ++index) {
    if (!all && std::cmp_not_equal(index + 1, node_->currentIndex())) continue;
    const auto node = static_cast<NodeId>(index);
    const std::string& name = run.plan().nodes[node].name;
    if (!all && !view_.concealed()) {
      const Tally tally = run.history().tally(instant.passed());
      const bool down = tally.at(node, Kind::crashed) > tally.at(node, Kind::restarted);
      cards.push_back({name, {down ? "Down" : "Up"}, {{{describeNodeCounts(run.plan(), tally, node)}}}});
    }
    for (StateCard& card : stateCards(view_.snapshot().narrator(), node, instant, all ? 5 : 30)) {
      card.title = name + " · " + card.title;
      cards.push_back(std::move(card));
    }
  }
  if (cards.empty()) cards.push_back({"Remembered keys and rows", {}, {}});
  cards_->setCards(std::move(cards));
}

}  // namespace idem
