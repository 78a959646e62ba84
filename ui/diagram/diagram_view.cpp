#include "ui/diagram/diagram_view.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include "core/explain/commands.h"
#include "ui/scene/paint.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr double kMostZoom = 3;
constexpr double kEdgeWidth = 14;

}  // namespace

DiagramView::DiagramView(Viewpoint& view) : view_(view) {
  setObjectName("diagram");
  setAccessibleName(words("Sequence diagram"));
  setProperty("role", "flat");
  setMinimumSize(320, 170);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  viewport()->setMouseTracking(true);
  verticalScrollBar()->setSingleStep(24);
  horizontalScrollBar()->setSingleStep(24);
  connect(&view, &Viewpoint::runChanged, this, &DiagramView::onRunChanged);
  connect(&view, &Viewpoint::selectionChanged, this, &DiagramView::onSelectionChanged);
  connect(&view, &Viewpoint::focusChanged, this, &DiagramView::layOut);
  connect(&view, &Viewpoint::horizonChanged, this, &DiagramView::layOut);
  connect(&view, &Viewpoint::playheadChanged, this, [this] {
    if (!scrubbing_) reveal(view_.playhead());
    viewport()->update();
  });
}

QSizeF DiagramView::bodySize() const {
  return {viewport()->width() / magnification(),
          std::max(viewport()->height() / magnification() - Lanes::kCardsHeight, 1.0)};
}

Frame DiagramView::frame() const {
  return {view_.snapshot().narrator(),
          view_.snapshot().axis(),
          lanes_,
          verticalScrollBar()->value() / squeeze(),
          squeeze(),
          QRectF(QPointF(horizontalScrollBar()->value(), 0), bodySize()),
          view_.concealed() ? view_.horizon() : kNoEvent,
          commandsWidth_};
}

const Scene& DiagramView::scene() {
  if (!scene_) scene_ = buildScene(frame());
  return *scene_;
}

QPoint DiagramView::toViewport(QPointF point) const {
  return ((point + QPointF(-horizontalScrollBar()->value(), Lanes::kCardsHeight)) * magnification())
      .toPoint();
}

std::pair<Micros, Micros> DiagramView::visibleTimes() const {
  const Frame shown = frame();
  return {shown.axis.instantAt(shown.top).time,
          shown.axis.instantAt(shown.positionAt(shown.area.bottom())).time};
}

void DiagramView::invalidate() {
  scene_.reset();
  viewport()->update();
}

void DiagramView::layOut() {
  const QSizeF body = bodySize();
  const double besideEdge = body.width() - kEdgeWidth / magnification();
  const bool hasCommands =
      view_.showsCommands() &&
      std::ranges::count(view_.run().plan().nodes, NodeKind::service, &NodePlan::kind) > 0;
  commandsWidth_ = hasCommands ? std::floor(std::clamp(besideEdge * 0.42, 260.0, 620.0)) : 0;
  lanes_ = Lanes(view_.run().plan(), besideEdge - commandsWidth_, Lanes::gutterFor(view_.run().summary().end),
                 [&](const std::string& lane) { return view_.hides(lane); });
  marks_ = overviewMarks(view_, viewport()->height() / 9);
  const double length = view_.concealed() ? view_.lastPosition() + 66 : view_.snapshot().axis().length();
  verticalScrollBar()->setPageStep(static_cast<int>(body.height()));
  verticalScrollBar()->setRange(0, static_cast<int>(std::max(length * squeeze() - body.height(), 0.0)));
  horizontalScrollBar()->setPageStep(static_cast<int>(body.width()));
  horizontalScrollBar()->setRange(0, static_cast<int>(lanes_.width() + commandsWidth_ - besideEdge));
  invalidate();
}

void DiagramView::onRunChanged(const Snapshot* before) {
  double top = verticalScrollBar()->value() / squeeze();
  marker_ = kNoEvent;
  if (before) {
    // Where an edit has moved what was at the top, follow its time.
    const Instant first = before->axis().instantAt(top);
    if (view_.snapshot().axis().instantAt(top).time != first.time)
      top = view_.snapshot().axis().positionAt(first.time);
  } else {
    top = 0;
    horizontalScrollBar()->setValue(0);
  }
  zoom_ = std::max(zoom_, before ? leastZoom() : 1);
  layOut();
  verticalScrollBar()->setValue(static_cast<int>(top * squeeze()));
}

void DiagramView::onSelectionChanged() {
  const EventId id = view_.selection();
  viewport()->update();
  if (id == kNoEvent) return;
  setAccessibleDescription(toQt(view_.snapshot().narrator().sentence(id)));
  reveal(view_.snapshot().axis().positionOf(id));
  revealLane(view_.run()[id].node);
}

void DiagramView::scrollTo(EventId id) {
  verticalScrollBar()->setValue(
      static_cast<int>(view_.snapshot().axis().positionOf(id) * squeeze() - bodySize().height() / 3));
  revealLane(view_.run()[id].node);
}

void DiagramView::revealLane(NodeId node) {
  const QRectF area = frame().area.adjusted(lanes_.gutter() + 20, 0, -40, 0);
  if (lanes_.shows(node) && (lanes_.x(node) < area.left() || lanes_.x(node) > area.right())) {
    horizontalScrollBar()->setValue(static_cast<int>(lanes_.x(node) - bodySize().width() / 2));
  }
}

void DiagramView::reveal(double position) {
  const double height = bodySize().height();
  const double margin = std::min(64.0, height / 3);
  const double y = frame().y(position);
  double shift = y - std::clamp(y, margin / 2, height - margin);
  // A step keeps its surroundings still; a leap lands in the middle.
  if (std::abs(shift) > height / 2) shift = y - height / 2;
  verticalScrollBar()->setValue(static_cast<int>(verticalScrollBar()->value() + shift));
}

void DiagramView::setMarker(EventId event, const QString& text) {
  marker_ = event;
  markerText_ = text;
  viewport()->update();
}

double DiagramView::leastZoom() const {
  return std::min(
      std::max(viewport()->height() - Lanes::kCardsHeight, 20.0) / view_.snapshot().axis().length(), 1.0);
}

void DiagramView::setZoom(double zoom) { zoomAround(zoom, 0); }

void DiagramView::zoomAround(double zoom, double viewportY) {
  const auto bodyY = [&] { return std::max(viewportY / magnification() - Lanes::kCardsHeight, 0.0); };
  const double anchor = frame().positionAt(bodyY());
  // Passing normal size stops at it.
  zoom_ = (zoom - 1) * (zoom_ - 1) < 0 && viewportY > 0 ? 1 : std::clamp(zoom, leastZoom(), kMostZoom);
  layOut();
  verticalScrollBar()->setValue(static_cast<int>(anchor * squeeze() - bodyY()));
}

void DiagramView::paintEvent(QPaintEvent* /*event*/) {
  const Frame shown = frame();
  const Scene& drawn = scene();
  const double playheadY = shown.y(view_.playhead());
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), theme().surface);
  painter.save();
  painter.scale(magnification(), magnification());
  painter.translate(-shown.area.left(), Lanes::kCardsHeight);
  Emphasis emphasis{playheadY, view_.selection(), {}, [&](EventId each) { return view_.inFocus(each); }};
  for (const Rule& rule : rules(shown)) emphasis.rules.emplace_back(rule.y, rule.ink);
  paintScene(painter, shown, drawn, theme(), emphasis);
  paintGutter(painter, shown, drawn, theme(), emphasis);
  paintOverlays(painter, shown);

  painter.translate(0, -Lanes::kCardsHeight);
  painter.fillRect(QRectF(shown.area.left(), 0, shown.area.width() + 1, Lanes::kCardsHeight),
                   theme().surface);
  const Tally tally = view_.run().history().tally(view_.instant().passed());
  paintCards(painter, shown, view_.concealed() ? nullptr : &tally, theme());
  paintPacketsOnWires(painter, shown, drawn, playheadY, theme());
  painter.restore();
  paintEdgeMarks(painter);
}

std::vector<DiagramView::Rule> DiagramView::rules(const Frame& shown) const {
  std::vector<Rule> all;
  if (marker_ != kNoEvent) all.push_back({shown.yOf(marker_) - 14, theme().replay, markerText_});
  if (!view_.atEnd() || view_.concealed()) {
    all.push_back({std::max(shown.y(view_.playhead()), shown.top == 0 ? 10.0 : -20.0), theme().accent,
                   toQt(instantLabel(view_.instant().time))});
  }
  std::erase_if(all, [&](const Rule& rule) { return rule.y < -10 || rule.y > shown.area.bottom() + 10; });
  return all;
}

void DiagramView::paintOverlays(QPainter& painter, const Frame& shown) const {
  const QRectF& area = shown.area;
  painter.setFont(textFont(kTinySize, QFont::DemiBold));
  for (const Rule& rule : rules(shown)) {
    const QRectF tag(area.left() + 6, rule.y - 9.5, lanes_.gutter() - 11, 19);
    painter.setPen(Qt::NoPen);
    painter.setBrush(rule.ink);
    painter.drawRoundedRect(tag, 4, 4);
    painter.setPen(theme().onAccent);
    painter.drawText(tag, Qt::AlignCenter | Qt::TextDontClip, rule.text);
  }
  painter.setFont(textFont());
  painter.setPen(theme().muted);
  const double below = shown.y(view_.lastPosition()) + 34;
  const QRectF note(area.left(), view_.concealed() ? below : 40, area.width(), 24);
  if (view_.concealed()) {
    painter.fillRect(QRectF(area.left(), below - 6, area.width(), std::max(area.bottom() - below + 7, 0.0)),
                     theme().window);
    painter.drawText(note, Qt::AlignCenter,
                     words("What happens next is hidden until you have made your prediction."));
  } else if (view_.run().size() == 0) {
    painter.fillRect(note, theme().surface);
    painter.drawText(note, Qt::AlignCenter, words("Nothing has happened. Add a send in the Scenario tab."));
  }
}

void DiagramView::paintEdgeMarks(QPainter& painter) const {
  if (verticalScrollBar()->maximum() == 0 || marks_.empty()) return;
  painter.fillRect(QRectF(viewport()->width() - kEdgeWidth, 0, kEdgeWidth, viewport()->height()),
                   theme().window);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const OverviewMark& mark : marks_) {
    paintSeverityMark(painter, {viewport()->width() - kEdgeWidth / 2, mark.share * viewport()->height()},
                      mark.severity, theme());
  }
}

Spot DiagramView::spotAt(QPointF point) {
  const Frame shown = frame();
  const QPointF inScene = point / magnification() + QPointF(shown.area.left(), -Lanes::kCardsHeight);
  const bool onCards = inScene.y() < 0;
  const NodeId nearest = lanes_.nearest(inScene.x());
  const bool onLane = nearest != kNoNode && std::abs(lanes_.x(nearest) - inScene.x()) <
                                                (onCards ? lanes_.card(nearest).width() / 2 : 22);
  const double now = view_.atEnd() ? 0 : view_.playhead();
  return {onCards ? now : shown.positionAt(inScene.y()), inScene.x(),
          onCards ? kNoEvent : scene().eventAt(inScene), onLane ? nearest : kNoNode};
}

void DiagramView::resizeEvent(QResizeEvent* event) {
  const double y = (frame().y(view_.playhead()) + Lanes::kCardsHeight) * magnification();
  layOut();
  // As when a lesson's details open.
  if (!view_.atEnd() && y > event->size().height() && y <= event->oldSize().height())
    reveal(view_.playhead());
}

void DiagramView::scrollContentsBy(int /*dx*/, int /*dy*/) { invalidate(); }

void DiagramView::wheelEvent(QWheelEvent* event) {
  if (!event->modifiers().testFlag(Qt::ControlModifier)) {
    QAbstractScrollArea::wheelEvent(event);
    return;
  }
  // Far out, each notch goes further: a long run is a million times its screen.
  zoomAround(zoom_ * std::pow(zoom_ < 0.2 ? 1.8 : 1.2, event->angleDelta().y() / 120.0),
             std::max(event->position().y(), 1.0));
}

void DiagramView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const QPointF point = event->position();
  const auto nearMark = [&](const OverviewMark& mark) {
    return std::abs(mark.share * viewport()->height() - point.y()) < 6;
  };
  const auto mark = std::find_if(marks_.rbegin(), marks_.rend(), nearMark);
  if (point.x() > viewport()->width() - kEdgeWidth && mark != marks_.rend() &&
      verticalScrollBar()->maximum() > 0) {
    view_.select(mark->event);
  } else if (point.x() < lanes_.gutter() * magnification()) {
    mouseMoveEvent(event);
  } else {
    view_.select(spotAt(point).event);
  }
}

void DiagramView::mouseMoveEvent(QMouseEvent* event) {
  const bool inGutter = event->position().x() < lanes_.gutter() * magnification();
  const Spot spot = spotAt(event->position());
  viewport()->setCursor(inGutter || spot.event != kNoEvent ? Qt::PointingHandCursor : Qt::ArrowCursor);
  if (!inGutter || !event->buttons().testFlag(Qt::LeftButton)) return;
  scrubbing_ = true;
  view_.moveTo(spot.position);
  scrubbing_ = false;
}

void DiagramView::mouseDoubleClickEvent(QMouseEvent* event) {
  const EventId id = spotAt(event->position()).event;
  if (id == kNoEvent) return;
  if (scene().detail != Scene::Detail::labelled) setZoom(1);
  view_.goTo(id);
}

void DiagramView::contextMenuEvent(QContextMenuEvent* event) {
  event->reason() == QContextMenuEvent::Keyboard ? showMenuForSelection()
                                                 : showMenu(spotAt(event->pos()), event->globalPos());
}

void DiagramView::showMenuForSelection() {
  const EventId id =
      drawnAs(view_.run(), view_.selection() != kNoEvent ? view_.selection() : view_.instant().event);
  if (id == kNoEvent) return;
  const NodeId node = view_.run()[id].node;
  const Spot spot{view_.snapshot().axis().positionOf(id), lanes_.x(node), id, node};
  reveal(spot.position);
  showMenu(spot, viewport()->mapToGlobal(toViewport({spot.x, frame().y(spot.position)})));
}

void DiagramView::showMenu(const Spot& spot, QPoint global) {
  if (!fillMenu_) return;
  if (spot.event != kNoEvent) view_.select(spot.event);
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  // Its entries name events of this run.
  connect(&view_, &Viewpoint::runChanged, menu, &QMenu::close);
  fillMenu_(*menu, spot);
  menu->popup(global);
}

bool DiagramView::viewportEvent(QEvent* event) {
  const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
  if (!help) return QAbstractScrollArea::viewportEvent(event);
  const Spot spot = spotAt(help->pos());
  std::string text;
  if (spot.event != kNoEvent) {
    const Narrator& narrator = view_.snapshot().narrator();
    text =
        fmt::format("{}  {}\n{}", instantLabel(view_.run()[spot.event].time), narrator.sentence(spot.event),
                    shortened(commandOf(narrator, spot.event).main.text, 400));
  } else if (spot.node != kNoNode) {
    text = fmt::format("{}: {}", view_.run().plan().nodes[spot.node].name,
                       describeNode(view_.run().plan(), spot.node));
  }
  QToolTip::showText(help->globalPos(), toolTipOf(toQt(trimmed(text))), this);
  return true;
}

}  // namespace idem
