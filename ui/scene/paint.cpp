#include "ui/scene/paint.h"

#include <QPainter>

#include "ui/scene/labels.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr float kFaintShare = 0.22F;
/// Past this many, arrows are hairlines, which are drawn many times faster.
constexpr std::size_t kMostFineArrows = 48;

bool isInFlight(const Scene::Arrow& arrow, double playheadY) {
  return arrow.line.y1() <= playheadY && playheadY < arrow.line.y2();
}

QPointF pointAtY(const QLineF& line, double y) {
  return line.pointAt(std::clamp((y - line.y1()) / line.dy(), 0.0, 1.0));
}

class ScenePainter {
 public:
  ScenePainter(QPainter& painter, const Frame& frame, const Scene& scene, const Theme& colours,
               const Emphasis& emphasis)
      : painter_(painter),
        frame_(frame),
        scene_(scene),
        colours_(colours),
        emphasis_(emphasis),
        selection_(drawnAs(frame.run(), emphasis.selection)) {}

  void paint() {
    paintGround();
    painter_.setRenderHint(QPainter::Antialiasing);
    for (const Scene::Bar& bar : scene_.bars) paintBar(bar);
    for (const Scene::Arrow& arrow : scene_.arrows) paintTrunk(arrow);
    for (const Scene::Arrow& arrow : scene_.arrows) arrow.trunk ? paintEnds(arrow) : paintArrow(arrow);
    painter_.setRenderHint(QPainter::Antialiasing);
    paintFoldTexts();
    for (const Scene::Dot& dot : scene_.dots) paintDot(dot);
    for (const Scene::Label& label : scene_.labels) paintLabel(label);
    paintStrips();
  }

 private:
  bool isFaint(EventId event, double y) const {
    return y > emphasis_.playheadY + 0.01 ||
           (event != kNoEvent && emphasis_.inFocus && !emphasis_.inFocus(event));
  }
  QColor shade(const QColor& colour, bool faint) const {
    return faint ? mixed(colours_.surface, colour, kFaintShare) : colour;
  }
  bool isSelected(EventId event) const { return event != kNoEvent && event == selection_; }

  void paintGround() {
    const QRectF& area = frame_.area;
    painter_.setRenderHint(QPainter::Antialiasing, false);
    const double bottom = std::min(area.bottom(), frame_.y(frame_.axis.length()));
    for (const NodeId node : frame_.lanes.shown()) {
      painter_.fillRect(QRectF(frame_.lanes.x(node) - 1, area.top(), 2, bottom - area.top()),
                        colours_.border);
    }
    for (const Scene::Note& fold : scene_.folds)
      painter_.fillRect(QRectF(area.left(), fold.y, area.width(), scene_.foldHeight), colours_.window);
    if (frame_.commandsWidth > 0)
      painter_.fillRect(QRectF(frame_.lanes.width(), area.top(), 1, area.height()), colours_.border);
    for (const auto& [y, ink] : emphasis_.rules) {
      painter_.setPen(QPen(ink, 1, Qt::DotLine));
      painter_.drawLine(QLineF(area.left(), y, area.right(), y));
    }
  }

  void paintFoldTexts() {
    const Lanes& lanes = frame_.lanes;
    if (lanes.shown().empty()) return;
    // In the first gap between lanes that is in view, where no bar runs.
    const double middle =
        lanes.x(lanes.nearest(frame_.area.left() + lanes.gutter() + lanes.pitch() / 2)) + lanes.pitch() / 2;
    painter_.setFont(textFont(kTinySize));
    for (const Scene::Note& fold : scene_.folds) {
      painter_.setPen(shade(colours_.muted, isFaint(kNoEvent, fold.y)));
      painter_.drawText(QRectF(middle - 150, fold.y, 300, scene_.foldHeight), Qt::AlignCenter, fold.text);
    }
  }

  void paintBar(const Scene::Bar& bar) {
    using Style = Scene::Bar::Style;
    const QRectF& rect = bar.rect;
    const QColor ink = shade(colours_.ink(bar.tone), isFaint(bar.event, rect.top()));
    painter_.setPen(QPen(ink, 1));
    painter_.setBrush(mixed(colours_.surface, ink, 0.2F));
    if (bar.style == Style::backoff) {
      // Many at once would only blacken the lane.
      if (std::exchange(lastBackoff_, rect).contains(rect)) return;
      painter_.fillRect(rect, colours_.surface);
      painter_.setPen(QPen(ink, 2, Qt::DotLine, Qt::FlatCap));
      painter_.drawLine(QLineF(rect.center().x(), rect.top(), rect.center().x(), rect.bottom()));
    } else if (bar.style == Style::hold) {
      painter_.setPen(QPen(ink, 1.6));
      painter_.drawPolyline(
          QPolygonF{rect.topRight(), rect.topLeft(), rect.bottomLeft(), rect.bottomRight()});
    } else {
      if (bar.style == Style::partition) painter_.setPen(Qt::NoPen);
      painter_.drawRect(rect);
      painter_.setPen(QPen(bar.style == Style::partition ? mixed(colours_.surface, ink, 0.5F) : ink, 1));
      if (bar.style != Style::handler) paintHatching(bar);
    }
  }

  /// Slanted strokes for what is down, level ones for what waits.
  void paintHatching(const Scene::Bar& bar) {
    const QRectF& rect = bar.rect;
    if (bar.style != Scene::Bar::Style::stall) {
      for (double y = rect.top() + 4; y + 6 < rect.bottom(); y += 7)
        painter_.drawLine(QLineF(rect.left(), y + 6, rect.right(), y));
    } else if (rect.height() > 4) {
      // One dashed line, since a queue has many long waits and an SVG would hold every stroke.
      QPen rungs(painter_.pen().color(), rect.width(), Qt::SolidLine, Qt::FlatCap);
      rungs.setDashPattern({1 / rect.width(), 6 / rect.width()});
      painter_.setPen(rungs);
      painter_.drawLine(QLineF(rect.center().x(), rect.top() + 3.5, rect.center().x(), rect.bottom()));
    }
  }

  void paintShaft(const Scene::Arrow& arrow, const QLineF& line, double fromY, double toY, const QColor& ink,
                  bool fine) {
    // An arrow may be millions of pixels long.
    const double top = std::max(fromY, frame_.area.top() - 2);
    const double bottom = std::min(toY, frame_.area.bottom() + 2);
    if (top > bottom) return;
    QPen pen(ink, fine ? 1.4 : 1, Qt::SolidLine, Qt::FlatCap);
    if (arrow.stroke == Scene::Arrow::Stroke::response) pen.setDashPattern({4.5, 3});
    if (arrow.stroke == Scene::Arrow::Stroke::query) pen.setDashPattern({1.6, 2.2});
    painter_.setPen(pen);
    painter_.drawLine(line.dy() == 0 ? line : QLineF(pointAtY(line, top), pointAtY(line, bottom)));
  }

  void paintTip(const Scene::Arrow& arrow, bool faint) {
    const QPointF tip = arrow.line.p2();
    if (tip.y() < frame_.area.top() - 8 || tip.y() > frame_.area.bottom() + 8) return;
    const double size = scene_.detail == Scene::Detail::labelled ? 1 : 0.55;
    if (arrow.lost) {
      painter_.setPen(QPen(shade(colours_.bad, faint), 2.2 * size, Qt::SolidLine, Qt::RoundCap));
      painter_.drawLine(tip + size * QPointF(-5, -5), tip + size * QPointF(5, 5));
      painter_.drawLine(tip + size * QPointF(-5, 5), tip + size * QPointF(5, -5));
      return;
    }
    paintHead(arrow.closing(), size, shade(colours_.ink(arrow.tone), faint));
  }

  void paintHead(const QLineF& line, double size, const QColor& ink) {
    const QPointF tip = line.p2();
    const QPointF along = size * (tip - line.p1()) / std::max(line.length(), 1.0);
    const QPointF across(-along.y(), along.x());
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(ink);
    painter_.drawPolygon(
        QPolygonF{tip - along, tip - 11 * along + 4 * across, tip - 11 * along - 4 * across});
  }

  void paintTrunk(const Scene::Arrow& arrow) {
    if (!arrow.trunk) return;
    const double top = std::max(arrow.opening().y2(), frame_.area.top());
    const double bottom = std::min(arrow.closing().y1(), frame_.area.bottom());
    const QRect rect = QRectF(*arrow.trunk - 1.5, top, 3, bottom - top).toRect();
    if (bottom > top && !std::exchange(lastTrunk_, rect).contains(rect))
      painter_.fillRect(rect, mixed(colours_.surface, colours_.ink(arrow.tone), 0.3F));
  }

  void paintEnds(const Scene::Arrow& arrow) {
    const QColor ink = colours_.ink(arrow.tone);
    if (isSelected(arrow.event)) {
      const auto inView = [&](QPointF point) {
        return QPointF(point.x(), std::clamp(point.y(), frame_.area.top() - 20, frame_.area.bottom() + 20));
      };
      painter_.setPen(QPen(mixed(colours_.surface, colours_.accent, 0.4F), 7, Qt::SolidLine, Qt::RoundCap,
                           Qt::RoundJoin));
      painter_.drawPolyline(QPolygonF{inView(arrow.line.p1()), inView(arrow.opening().p2()),
                                      inView(arrow.closing().p1()), inView(arrow.line.p2())});
    }
    for (const QLineF& part : {arrow.opening(), arrow.closing()})
      paintShaft(arrow, part, part.y1(), part.y2(), shade(ink, isFaint(arrow.event, part.y1())),
                 scene_.detail == Scene::Detail::labelled);
    if (scene_.detail == Scene::Detail::labelled && arrow.line.y1() > frame_.area.top() - 20)
      paintHead(arrow.opening(), 0.7, shade(ink, isFaint(arrow.event, arrow.line.y1())));
    paintTip(arrow, isFaint(arrow.event, arrow.line.y2()));
  }

  void paintArrow(const Scene::Arrow& arrow) {
    const QLineF& line = arrow.line;
    const bool crowded = scene_.arrows.size() > kMostFineArrows;
    const bool local = line.y1() >= frame_.area.top() && line.y2() <= frame_.area.bottom() &&
                       scene_.detail == Scene::Detail::labelled;
    const bool selected = isSelected(arrow.event);
    const bool fine = !crowded || local || selected;
    // In a crowd, what only passes through must not hide what happens here.
    const bool passing =
        crowded && !selected && line.y1() < frame_.area.top() && line.y2() > frame_.area.bottom();
    const QColor ink = colours_.ink(arrow.tone);
    if (selected) {
      painter_.setPen(QPen(mixed(colours_.surface, colours_.accent, 0.25F), 8, Qt::SolidLine, Qt::RoundCap));
      painter_.drawLine(line.dy() == 0 ? line
                                       : QLineF(pointAtY(line, frame_.area.top() - 8),
                                                pointAtY(line, frame_.area.bottom() + 8)));
    }
    const bool faint = passing || isFaint(arrow.event, line.y1());
    const bool inFlight = !faint && isInFlight(arrow, emphasis_.playheadY);
    const double split = inFlight ? emphasis_.playheadY : line.y2();
    paintShaft(arrow, line, line.y1(), split,
               fine || faint ? shade(ink, faint) : mixed(colours_.surface, ink, 0.55F), fine);
    if (inFlight) paintShaft(arrow, line, split, line.y2(), shade(ink, true), fine);
    paintTip(arrow, faint || inFlight);
    if (!inFlight) return;
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(ink);
    painter_.drawEllipse(pointAtY(line, split), fine ? 5 : 2.5, fine ? 5 : 2.5);
  }

  void paintDot(const Scene::Dot& dot) {
    const QColor ink = shade(colours_.ink(dot.tone), isFaint(dot.event, dot.centre.y()));
    const double radius = scene_.detail == Scene::Detail::labelled ? 4.5 : 2.5;
    const Severity severity = severityOf(frame_.run()[dot.event]);
    if (isSelected(dot.event)) {
      painter_.setPen(Qt::NoPen);
      painter_.setBrush(mixed(colours_.surface, colours_.accent, 0.3F));
      painter_.drawEllipse(dot.centre, radius + 5, radius + 5);
    }
    if (scene_.detail == Scene::Detail::bare && severity > Severity::effect &&
        !isFaint(dot.event, dot.centre.y())) {
      paintSeverityMark(painter_, dot.centre, severity, colours_);
      return;
    }
    painter_.setPen(dot.hollow ? QPen(ink, 1.6) : Qt::NoPen);
    painter_.setBrush(dot.hollow ? colours_.surface : ink);
    painter_.drawEllipse(dot.centre, radius, radius);
  }

  void paintLabel(const Scene::Label& label) {
    const bool faint = isFaint(label.event, label.y);
    if (label.style == Scene::Label::Style::code) {
      painter_.fillRect(label.rect.adjusted(-5, 0.5, 0, -0.5),
                        isSelected(label.event) ? colours_.selection() : colours_.window);
      painter_.setFont(fontOf(label.style));
      painter_.setPen(shade(colours_.text, faint));
      painter_.drawText(label.rect, Qt::AlignVCenter | Qt::TextDontClip, label.text);
      return;
    }
    const bool chip = label.style == Scene::Label::Style::chip;
    const QColor ink = colours_.ink(label.tone);
    // Labels blank what runs behind them.
    QColor ground = chip ? shade(colours_.wash(label.tone), faint) : colours_.surface;
    if (!chip) ground.setAlphaF(0.94F);
    painter_.setPen(chip && isSelected(label.event) ? QPen(ink, 1.4) : Qt::NoPen);
    painter_.setBrush(ground);
    if (chip) {
      painter_.drawRoundedRect(label.rect, 10.5, 10.5);
    } else {
      painter_.fillRect(label.rect.adjusted(0, 2, 0, -2), ground);
    }
    painter_.setFont(fontOf(label.style));
    painter_.setPen(shade(ink, faint));
    painter_.drawText(label.rect, Qt::AlignCenter | Qt::TextDontClip, label.text);
  }

  void paintStrips() {
    for (const Scene::Strip& strip : scene_.strips) {
      const Tone tone = strip.severity >= Severity::undelivered ? toneOf(strip.severity) : Tone::info;
      const float strength = strip.severity == Severity::violation ? 0.9F : 0.2F;
      painter_.fillRect(strip.rect.toRect(), shade(mixed(colours_.surface, colours_.ink(tone), strength),
                                                   isFaint(kNoEvent, strip.rect.top())));
    }
    for (const bool violations : {false, true}) {
      for (const Scene::Strip& strip : scene_.strips) {
        if ((strip.severity == Severity::violation) == violations &&
            (violations || !isFaint(kNoEvent, strip.rect.top()))) {
          paintSeverityMark(painter_, strip.mark, strip.severity, colours_);
        }
      }
    }
  }

  QPainter& painter_;
  const Frame& frame_;
  const Scene& scene_;
  const Theme& colours_;
  const Emphasis& emphasis_;
  EventId selection_;
  QRectF lastBackoff_;
  QRect lastTrunk_;
};

bool areNeighbours(const Lanes& lanes, NodeId a, NodeId b) {
  return std::abs(lanes.x(a) - lanes.x(b)) < 1.5 * lanes.pitch();
}

/// A wire goes over the cards that lie between its ends, so that it does not seem to join them. Those of
/// neighbouring senders take different heights.
double wireY(const Lanes& lanes, NodeId from, NodeId to) {
  return areNeighbours(lanes, from, to) ? lanes.card(from).center().y() : 3.5 + 4 * (from % 2);
}

void paintWires(QPainter& painter, const Frame& frame, const Theme& colours) {
  const Plan& plan = frame.run().plan();
  const Lanes& lanes = frame.lanes;
  const auto wire = [&](NodeId from, NodeId to, Qt::PenStyle style) {
    painter.setPen(QPen(colours.line, 1.4, style));
    if (!lanes.shows(from) || !lanes.shows(to)) return;
    const double y = wireY(lanes, from, to);
    painter.drawPolyline(QPolygonF{{lanes.x(from), lanes.card(from).center().y()},
                                   {lanes.x(from), y},
                                   {lanes.x(to), y},
                                   {lanes.x(to), lanes.card(to).center().y()}});
  };
  for (const auto& [from, to] : linksOf(plan)) {
    if (std::max(lanes.x(from), lanes.x(to)) >= frame.area.left() &&
        std::min(lanes.x(from), lanes.x(to)) <= frame.area.right())
      wire(from, to, Qt::SolidLine);
  }
  for (const NodeId node : lanes.shown()) {
    if (plan.nodes[node].kind == NodeKind::relay) wire(plan.nodes[node].owner, node, Qt::DotLine);
  }
}

void paintCardLine(QPainter& painter, const QRectF& card, double top, QString text, QFont font) {
  const QRectF rect(card.left() + 4, card.top() + top, card.width() - 8, 18);
  const auto isTooWide = [&] { return QFontMetricsF(font).horizontalAdvance(text) > rect.width(); };
  if (isTooWide()) font.setPixelSize(font.pixelSize() - (top < 20 ? 2 : 1));
  // In a narrow card, one side of the dot goes before any word is cut.
  const int keptPart = top < 30 ? -1 : 0;
  if (isTooWide()) text = text.section(" · ", keptPart, keptPart);
  painter.setFont(font);
  painter.drawText(
      rect, Qt::AlignCenter,
      QFontMetricsF(font).elidedText(text, top < 20 ? Qt::ElideMiddle : Qt::ElideRight, rect.width()));
}

/// Where a name that is too long for its card breaks in two, or 0.
std::size_t breakIn(const std::string& name, const QRectF& card) {
  if (QFontMetricsF(textFont(kSmallSize, QFont::DemiBold)).horizontalAdvance(toQt(name)) <= card.width() - 8)
    return 0;
  const std::size_t after = name.find_first_of("-_", name.size() / 3);
  return (after == std::string::npos ? name.find_last_of("-_") : after) + 1;
}

void paintCard(QPainter& painter, const Frame& frame, NodeId node, const Tally* tally, const Theme& colours) {
  const Plan& plan = frame.run().plan();
  const QRectF card = frame.lanes.card(node);
  const bool down = tally && tally->at(node, Kind::crashed) > tally->at(node, Kind::restarted);
  painter.fillRect(QRectF(frame.lanes.x(node) - 1, card.bottom(), 2, Lanes::kCardsHeight - card.bottom()),
                   colours.border);
  painter.setPen(QPen(down ? colours.bad : colours.line, 1.2));
  painter.setBrush(down ? colours.wash(Tone::bad) : colours.surface);
  painter.drawRoundedRect(card, 8, 8);
  const auto line = [&](double top, const std::string& text, const QFont& font, const QColor& ink) {
    painter.setPen(ink);
    paintCardLine(painter, card, top, toQt(text), font);
  };
  const std::string& name = plan.nodes[node].name;
  const double top = tally ? 6 : 14;
  if (const std::size_t cut = breakIn(name, card); cut > 0) {
    line(top, name.substr(0, cut), textFont(kSmallSize, QFont::DemiBold), colours.text);
    line(top + 15, name.substr(cut), textFont(kSmallSize, QFont::DemiBold), colours.text);
  } else {
    line(top, name, textFont(kBodySize + 1, QFont::DemiBold), colours.text);
    line(top + 18, describeNode(plan, node), textFont(kTinySize), colours.muted);
  }
  if (tally)
    line(42, down ? "↯ down" : describeNodeCounts(plan, *tally, node), textFont(kTinySize, QFont::Medium),
         down ? colours.bad : colours.accent);
}

}  // namespace

void paintScene(QPainter& painter, const Frame& frame, const Scene& scene, const Theme& colours,
                const Emphasis& emphasis) {
  ScenePainter(painter, frame, scene, colours, emphasis).paint();
}

void paintGutter(QPainter& painter, const Frame& frame, const Scene& scene, const Theme& colours,
                 const Emphasis& emphasis) {
  const double left = frame.area.left();
  const double width = frame.lanes.gutter() - 10;
  if (left > 0)
    painter.fillRect(QRectF(left, frame.area.top(), width + 6, frame.area.height()), colours.surface);
  painter.setFont(textFont(kTinySize));
  painter.setPen(colours.muted);
  for (const Scene::Note& time : scene.times) {
    // A rule has a tag here, which would hide half of the time.
    if (std::ranges::any_of(emphasis.rules,
                            [&](const auto& rule) { return std::abs(rule.first - time.y) < 15; }))
      continue;
    painter.drawText(QRectF(left, time.y - 8, width, 16),
                     Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, time.text);
  }
}

void paintCards(QPainter& painter, const Frame& frame, const Tally* tally, const Theme& colours) {
  const Lanes& lanes = frame.lanes;
  if (lanes.shown().empty()) return;
  painter.setRenderHint(QPainter::Antialiasing);
  paintWires(painter, frame, colours);
  if (frame.commandsWidth > 0) {
    painter.fillRect(QRectF(lanes.width(), 0, 1, Lanes::kCardsHeight), colours.border);
    painter.setFont(textFont(kTinySize, QFont::DemiBold));
    painter.setPen(colours.muted);
    painter.drawText(QPointF(lanes.width() + 10, Lanes::kCardsHeight - 10), words("COMMANDS"));
  }
  for (const NodeId node : lanes.shown()) {
    const QRectF card = lanes.card(node);
    if (card.right() < frame.area.left() || card.left() > frame.area.right()) continue;
    paintCard(painter, frame, node, tally, colours);
  }
}

void paintPacketsOnWires(QPainter& painter, const Frame& frame, const Scene& scene, double playheadY,
                         const Theme& colours) {
  const Lanes& lanes = frame.lanes;
  painter.setPen(Qt::NoPen);
  for (const Scene::Arrow& arrow : scene.arrows) {
    if (!isInFlight(arrow, playheadY)) continue;
    const Event& sent = frame.run()[arrow.event];
    const double from = lanes.x(sent.node);
    const double to = lanes.x(sent.peer);
    const double inset = areNeighbours(lanes, sent.node, sent.peer)
                             ? std::copysign(lanes.card(sent.node).width() / 2, to - from)
                             : 0;
    const double share = (pointAtY(arrow.line, playheadY).x() - from) / (to - from);
    const QPointF centre(std::lerp(from + inset, to - inset, share), wireY(lanes, sent.node, sent.peer));
    painter.setBrush(colours.ink(arrow.tone));
    painter.drawEllipse(centre, 5, 5);
  }
}

}  // namespace idem
