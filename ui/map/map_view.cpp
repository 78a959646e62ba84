#include "ui/map/map_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "ui/mapscene/paint.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr double kLeastMapScale = 0.12;
constexpr double kMostMapScale = 4;

double pitchOf(const MapMetrics& metrics) { return metrics.cardWidth + metrics.columnGap; }

}  // namespace

MapView::MapView(Session& session) : session_(session), view_(session.view()) {
  setObjectName("map");
  setAccessibleName("System map");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(320, 110);
  connect(&session, &Session::opened, this, [this] {
    held_ = steered_ = false;
    design_ = {};
  });
  connect(&session, &Session::runStarted, this, [this] {
    designIsStale_ = true;
    layOutAgain();
  });
  connect(&view_, &Viewpoint::runChanged, this, &MapView::layOutAgain);
  connect(&view_, &Viewpoint::selectionChanged, this, &MapView::onSelectionChanged);
  for (const auto signal :
       {&Viewpoint::playheadChanged, &Viewpoint::horizonChanged, &Viewpoint::focusChanged}) {
    connect(&view_, signal, this, [this] {
      scene_.reset();
      update();
    });
  }
}

MapMoment MapView::moment() const {
  const Snapshot& snapshot = view_.snapshot();
  return {snapshot.narrator(), snapshot.axis(), snapshot.traffic(), view_.playhead(), view_.concealed()};
}

bool MapView::isLegible() const { return scale_ >= 0.5; }

void MapView::layOutAgain() {
  layoutIsStale_ = true;
  moved();
}

void MapView::moved() {
  scene_.reset();
  ground_ = {};
  update();
}

const MapLayout& MapView::mapLayout() {
  if (!std::exchange(layoutIsStale_, false)) return layout_;
  if (std::exchange(designIsStale_, false)) {
    try {
      design_ = designOf(*session_.document().sourceMap());
      parsed_ = true;
    } catch (const InputError&) {
      parsed_ = false;
    }
  }
  if (held_ || steered_) layout_ = MapLayout(design_, moment(), layout_.metrics(), layout_.arrangement());
  const bool stays = held_ && visible().contains(layout_.bounds().adjusted(8, 8, -8, -8));
  const bool wasCompact = layout_.metrics().compact;
  if (steered_ || (stays && !wasCompact)) return layout_;
  MapLayout fitted = layoutToFit(design_, moment(), size());
  // Small cards open again as soon as there is room.
  if (stays && fitted.metrics().compact) return layout_;
  layout_ = std::move(fitted);
  fit(held_ && layout_.metrics().compact == wasCompact);
  return layout_;
}

const MapScene& MapView::scene() {
  mapLayout();
  if (!scene_) scene_ = buildMapScene(layout_, moment(), visible(), isLegible());
  return *scene_;
}

void MapView::fit(bool still) {
  const QRectF bounds = layout_.bounds();
  scale_ = layout_.cards().empty() ? 1
                                   : std::clamp(scaleToFit(layout_, size()), kLeastMapScale,
                                                held_ ? std::clamp(scale_, 1.0, mostFit_) : mostFit_);
  const QPointF centred = QRectF(rect()).center() - bounds.center() * scale_;
  const QSizeF slack = still ? (size() - bounds.size() * scale_).expandedTo({0, 0}) / 2 : QSizeF(0, 0);
  const QPointF origin(std::clamp(origin_.x(), centred.x() - slack.width(), centred.x() + slack.width()),
                       std::clamp(origin_.y(), centred.y() - slack.height(), centred.y() + slack.height()));
  // On whole pixels, lines stay sharp.
  origin_ = QPointF(std::floor(origin.x()) + 0.5, std::floor(origin.y()) + 0.5);
}

void MapView::zoomToFit() {
  held_ = steered_ = false;
  layOutAgain();
}

void MapView::setMostFit(double scale) {
  if (std::exchange(mostFit_, scale) != scale) zoomToFit();
}

void MapView::pin(QPointF onMap, QPointF inView) {
  origin_ = inView - onMap * scale_;
  if (!layout_.cards().empty()) {
    // Some of the map always stays in sight.
    constexpr double kInSight = 60;
    const QRectF shown = toView(layout_.bounds());
    origin_ +=
        QPointF(std::max(kInSight - shown.right(), 0.0) + std::min(width() - kInSight - shown.left(), 0.0),
                std::max(kInSight - shown.bottom(), 0.0) + std::min(height() - kInSight - shown.top(), 0.0));
  }
  moved();
}

void MapView::reveal(const QRectF& box) {
  if (visible().contains(box)) return;
  steered_ = true;
  pin(box.center(), QRectF(rect()).center());
}

void MapView::zoomAround(double factor, QPointF point) {
  const QRectF before = mapLayout().bounds();
  if (layout_.cards().empty()) return;
  QPointF anchor = toMap(point);
  steered_ = true;
  scale_ = std::clamp(scale_ * factor, kLeastMapScale, kMostMapScale);
  // Cards open as they come near, and close as they go away.
  const bool compact = layout_.metrics().compact;
  if (compact ? factor > 1 && scale_ > 0.9 : scale_ < 0.62) {
    const MapMetrics& other = compact ? kFullCards : kSmallCards;
    scale_ *= pitchOf(layout_.metrics()) / pitchOf(other);
    layout_ = MapLayout(design_, moment(), other, layout_.arrangement());
    const QRectF after = layout_.bounds();
    anchor -= before.topLeft();
    anchor = after.topLeft() + QPointF(anchor.x() * after.width() / before.width(),
                                       anchor.y() * after.height() / before.height());
  }
  pin(anchor, point);
}

void MapView::onSelectionChanged() {
  update();
  if (view_.selection() == kNoEvent || !isVisible()) return;
  setAccessibleDescription(toQt(view_.snapshot().narrator().sentence(view_.selection())));
  const NodeId owner = view_.run().nodeOf(view_.selection()).owner;
  const auto& cards = mapLayout().cards();
  const auto card = std::ranges::find(cards, owner == kNoNode ? view_.run()[view_.selection()].node : owner,
                                      &MapLayout::Card::node);
  if (card != cards.end() && !visible().intersects(card->box)) reveal(card->box);
}

void MapView::paintGround() {
  ground_ = QPixmap(size() * devicePixelRatioF());
  ground_.setDevicePixelRatio(devicePixelRatioF());
  ground_.fill(mapGround(theme()));
  QPainter painter(&ground_);

  painter.translate(origin_);
  painter.scale(scale_, scale_);
  paintMapFrames(painter, layout_, theme(), visible(), isLegible());
}

void MapView::paintEvent(QPaintEvent* /*event*/) {
  const MapScene& shown = scene();
  if (ground_.isNull() || ground_.devicePixelRatio() != devicePixelRatioF()) paintGround();
  QPainter painter(this);
  painter.drawPixmap(0, 0, ground_);
  painter.translate(origin_);
  painter.scale(scale_, scale_);
  painter.setRenderHint(QPainter::Antialiasing);
  paintUnderlay(painter);
  paintMapScene(painter, layout_, shown, theme(),
                {view_.selection(), [&](EventId id) { return view_.inFocus(id); }, isLegible()});
  paintOverlay(painter);
}

void MapView::resizeEvent(QResizeEvent* /*event*/) { layOutAgain(); }

void MapView::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    zoomAround(std::pow(1.2, event->angleDelta().y() / 120.0), event->position());
  } else if (!visible().contains(mapLayout().bounds())) {
    steered_ = true;
    pin({}, origin_ + (event->pixelDelta().isNull() ? event->angleDelta() / 2 : event->pixelDelta()));
  }
}

void MapView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::RightButton) pressedAt_ = event->position();
  panning_ = false;
}

void MapView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton) pressedAt_.reset();
  if (!pressedAt_) return;
  const QPointF moved = event->position() - *pressedAt_;
  panning_ = panning_ || moved.manhattanLength() >= QApplication::startDragDistance();
  if (!panning_ || mapLayout().cards().empty()) return;
  steered_ = true;
  pressedAt_ = event->position();
  pin({}, origin_ + moved);
}

void MapView::mouseReleaseEvent(QMouseEvent* /*event*/) { pressedAt_.reset(); }

std::string MapView::toolTipAt(QPointF point) {
  const MapSpot spot = spotAt(point);
  if (spot.event != kNoEvent)
    return fmt::format("{}  {}", instantLabel(view_.run()[spot.event].time),
                       view_.snapshot().narrator().sentence(spot.event));
  if (!spot.card) return {};
  const MapLayout::Card& card = layout_.cards()[*spot.card];
  return fmt::format("{}: {}", card.title.toStdString(), card.subtitle.toStdString());
}

bool MapView::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) moved();
  const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
  if (!help) return QWidget::event(event);
  QToolTip::showText(help->globalPos(), toolTipOf(toQt(toolTipAt(help->pos()))), this);
  return true;
}

}  // namespace idem
