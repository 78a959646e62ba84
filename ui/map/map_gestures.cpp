#include "ui/map/map_gestures.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

#include "ui/mapscene/paint.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

/// In pixels of the screen.
constexpr double kHandleRadius = 6;
constexpr double kHandleReach = 12;

}  // namespace

MapGestures::MapGestures(Session& session, MapView& map, MapEditor& editor)
    : QObject(&map), session_(session), map_(map), editor_(editor) {
  map.installEventFilter(this);
  map.paintUnderlay = [this](QPainter& painter) { paintChoice(painter); };
  map.paintOverlay = [this](QPainter& painter) {
    editor_.placeNameField();
    if (drag_ && drag_->moving) paintDrag(painter, *drag_);
    paintHandles(painter);
  };
  // A drag knows its cards by their numbers.
  connect(&session, &Session::runStarted, this, &MapGestures::end);
}

QPointF MapGestures::handleOf(std::size_t card) const {
  const MapLayout& layout = map_.mapLayout();
  return layout.cards()[card].box.topRight() + QPointF(0, layout.metrics().port);
}

bool MapGestures::hasHandle(std::size_t card) const {
  return map_.mapLayout().grid().cards[card].kind != CardKind::locks;
}

std::optional<std::size_t> MapGestures::handleAt(QPointF point) const {
  for (std::size_t card = 0; card < map_.mapLayout().cards().size(); ++card) {
    if (hasHandle(card) && QLineF(map_.toView(handleOf(card)), point).length() < kHandleReach) return card;
  }
  return std::nullopt;
}

void MapGestures::carry(Piece piece, QPointF point) {
  drag_ = Drag{.start = point, .now = point, .piece = piece, .moving = true};
  // The first card lands under the pointer.
  if (map_.mapLayout().cards().empty()) map_.pin(map_.mapLayout().boxOf({}).center(), point);
  onHint({std::string(traitsOf(piece).help), Tone::info});
  map_.update();
}

void MapGestures::drop(QPointF point) {
  const std::optional<Piece> piece = drag_ ? drag_->piece : std::nullopt;
  end();
  if (piece && QRectF(map_.rect()).contains(point))
    editor_.add(*piece, map_.mapLayout().cellAt(map_.toMap(point)));
}

void MapGestures::end() {
  clicked_ = {};
  if (std::exchange(drag_, std::nullopt)) onHint({});
  map_.unsetCursor();
  map_.update();
}

bool MapGestures::onPress(const QMouseEvent& event) {
  if (event.button() != Qt::LeftButton) return false;
  const QPointF point = event.position();
  const std::optional<std::size_t> handle = handleAt(point);
  drag_ = Drag{.start = point,
               .now = point,
               .card = handle ? handle : map_.spotAt(point).card,
               .byHandle = handle.has_value()};
  // Anywhere else, a drag pans the view.
  return drag_->card.has_value();
}

void MapGestures::aim(Drag& drag) {
  const MapLayout& layout = map_.mapLayout();
  const auto& cards = layout.grid().cards;
  const auto under = std::ranges::find(cards, layout.cellAt(map_.toMap(drag.now)), &MapGrid::Card::cell);
  std::optional<std::size_t> target;
  // A store stands for its owner. It makes way for an owner that is moved onto it.
  if (under != cards.end() && drag.card && under->node != cards[*drag.card].node) target = under->node;
  if (std::exchange(drag.target, target) == target && target) return;
  if (!target || !drag.card) {
    onHint({drag.byHandle ? "Let go on the card to connect to."
                          : "Let go on a card to connect to it, or on a free place to move there.",
            Tone::info});
    return;
  }
  try {
    const std::vector<WiringOption> ways = editor_.waysBetween(*drag.card, *target);
    drag.allowed = true;
    onHint({ways.front().label + (ways.size() > 1 ? ", or another way." : "."), Tone::info});
  } catch (const InputError& error) {
    drag.allowed = false;
    onHint({say("✗ {}.", error.what()), Tone::bad});
  }
}

bool MapGestures::onMove(const QMouseEvent& event) {
  pointer_ = event.position();
  map_.update();
  if (!drag_ || !drag_->card) {
    const bool points = map_.spotAt(pointer_).event != kNoEvent;
    map_.setCursor(points ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (handleAt(pointer_)) map_.setCursor(Qt::CrossCursor);
    if (drag_ && (pointer_ - drag_->start).manhattanLength() >= QApplication::startDragDistance())
      drag_.reset();
    return false;
  }
  drag_->now = pointer_;
  drag_->moving =
      drag_->moving || (pointer_ - drag_->start).manhattanLength() >= QApplication::startDragDistance();
  if (drag_->moving) aim(*drag_);
  return true;
}

bool MapGestures::onRelease(const QMouseEvent& event) {
  if (!drag_ || event.button() != Qt::LeftButton) return false;
  const Drag drag = *drag_;
  end();
  if (!drag.moving) {
    const MapSpot spot = drag.byHandle ? MapSpot{.card = drag.card} : map_.spotAt(event.position());
    clicked_ = spot;
    session_.view().select(spot.event);
    editor_.choose(spot);
    return true;
  }
  if (drag.card && drag.target) {
    editor_.link(*drag.card, *drag.target, event.globalPosition().toPoint());
  } else if (drag.card && !drag.byHandle && map_.rect().contains(event.pos())) {
    editor_.move(*drag.card, map_.mapLayout().cellAt(map_.toMap(drag.now)));
  }
  return true;
}

bool MapGestures::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (const auto* key = dynamic_cast<QKeyEvent*>(event); key && key->key() == Qt::Key_Escape && drag_) {
    event->accept();
    if (event->type() == QEvent::KeyPress) end();
    return true;
  }
  if (event->type() == QEvent::Leave) {
    pointer_ = {-1e6, -1e6};
    map_.update();
  }
  const auto* mouse = dynamic_cast<QMouseEvent*>(event);
  if (!mouse) return false;
  switch (event->type()) {
    case QEvent::MouseButtonPress: return onPress(*mouse);
    case QEvent::MouseMove: return onMove(*mouse);
    case QEvent::MouseButtonRelease: return onRelease(*mouse);
    case QEvent::MouseButtonDblClick:
      if (mouse->button() == Qt::LeftButton) onDoubleClick();
      return true;
    default: return false;
  }
}

void MapGestures::onDoubleClick() {
  const MapSpot spot = clicked_;
  if (spot.event != kNoEvent) {
    session_.view().goTo(spot.event);
  } else if (spot.card) {
    editor_.rename();
  } else if (!spot.wire) {
    map_.zoomToFit();
  }
}

void MapGestures::paintRing(QPainter& painter, std::size_t card, const QColor& ink) const {
  const MapLayout& layout = map_.mapLayout();
  painter.strokePath(
      outlineOf(layout.cards()[card].box + QMarginsF(2.5, 2.5, 2.5, 2.5), layout.grid().cards[card].kind),
      QPen(ink, 2));
}

void MapGestures::paintDrag(QPainter& painter, const Drag& drag) const {
  const MapLayout& layout = map_.mapLayout();
  const QPointF pointer = map_.toMap(drag.now);
  if (drag.card && (drag.byHandle || drag.target)) {
    const QColor ink = drag.target && !drag.allowed ? theme().bad : theme().accent;
    QPainterPath line(handleOf(*drag.card));
    line.lineTo(pointer);
    if (drag.target) paintRing(painter, *drag.target, ink);
    if (line.length() < 10) return;
    painter.strokePath(line, QPen(ink, 2, Qt::DashLine));
    paintArrowHead(painter, line, ink);
    return;
  }
  if (!QRectF(map_.rect()).contains(drag.now)) return;
  const MapCell wanted = layout.cellAt(pointer);
  QRectF box = layout.boxOf(drag.piece ? freeCellNear(wanted, cellsOf(layout.grid())) : wanted);
  box.setHeight(drag.card ? layout.cards()[*drag.card].box.height()
                          : layout.metrics().headHeight + layout.metrics().footHeight);
  QColor wash = theme().selection();
  wash.setAlphaF(0.85F);
  painter.setPen(QPen(theme().accent, 1.5, Qt::DashLine));
  painter.setBrush(wash);
  painter.drawPath(outlineOf(box, CardKind::node));
  painter.setFont(textFont(kBodySize, QFont::DemiBold));
  painter.drawText(
      box, Qt::AlignCenter,
      drag.card ? layout.cards()[*drag.card].title : toQt(traitsOf(drag.piece.value_or(Piece{})).title));
}

void MapGestures::paintChoice(QPainter& painter) const {
  const MapLayout& layout = map_.mapLayout();
  if (const std::optional<std::size_t> wire = editor_.chosenWire()) {
    painter.strokePath(layout.wires()[*wire].path, QPen(theme().accent, 2.5, Qt::SolidLine, Qt::FlatCap));
    paintArrowHead(painter, layout.wires()[*wire].path, theme().accent);
  }
  if (const std::optional<std::size_t> card = editor_.chosenCard()) paintRing(painter, *card, theme().accent);
}

void MapGestures::paintHandles(QPainter& painter) const {
  const MapLayout& layout = map_.mapLayout();
  const std::optional<std::size_t> chosen = editor_.chosenCard();
  const bool dragging = drag_ && drag_->moving;
  for (std::size_t card = 0; card < layout.cards().size(); ++card) {
    const bool near =
        (map_.toView(layout.cards()[card].box) + QMarginsF(0, 0, kHandleReach, 0)).contains(pointer_);
    const bool isLoose = card < layout.design().nodes.size() && layout.design().nodes[card].isLoose;
    if (!hasHandle(card) || !(dragging ? drag_->card == card && (drag_->byHandle || drag_->target)
                                       : near || isLoose || chosen == card))
      continue;
    painter.setPen(QPen(theme().accent, 2 / map_.zoom()));
    painter.setBrush(theme().surface);
    painter.drawEllipse(handleOf(card), kHandleRadius / map_.zoom(), kHandleRadius / map_.zoom());
  }
}

}  // namespace idem
