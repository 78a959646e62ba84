#include "ui/mapscene/paint.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QSvgRenderer>
#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "resources/resources.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr double kCorner = 9;
/// Half the height of a cylinder's lid.
constexpr double kLid = 5;
constexpr double kInset = 7;

/// A card that is down is drawn in these.
Theme darknessOn(const Theme& around) {
  Theme dark = Theme::dark();
  dark.surface = around.surface.lightness() > 128 ? QColor(0x2b3344) : QColor(0x0a0c11);
  dark.text = dark.muted;
  dark.accent = dark.faint;
  return dark;
}

/// Writes one line of text inside `box`, shortened to fit. Returns its width.
double writeIn(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
               const QColor& ink, Qt::Alignment side = Qt::AlignLeft,
               Qt::TextElideMode elide = Qt::ElideRight) {
  if (text.isEmpty()) return 0;
  const QFontMetricsF measure(font);
  double width = measure.horizontalAdvance(text);
  const QString shown = width <= box.width() + 0.5 ? text : measure.elidedText(text, elide, box.width());
  if (shown != text) width = measure.horizontalAdvance(shown);
  double left = box.left();
  if (side != Qt::AlignLeft) left += (box.width() - width) / (side == Qt::AlignHCenter ? 2 : 1);
  painter.setFont(font);
  painter.setPen(ink);
  painter.drawText(QPointF(left, box.center().y() + font.pixelSize() * 0.36), shown);
  return width;
}

void fillRounded(QPainter& painter, const QRectF& box, double radius, const QColor& colour) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawRoundedRect(box, radius, radius);
}

void paintIcon(QPainter& painter, const QRectF& box, std::string_view name, const QColor& ink) {
  QSvgRenderer(QByteArray::fromStdString(
                   replaced(findResource("icons", name)->text, "currentColor", ink.name().toStdString())))
      .render(&painter, box);
}

void paintFrame(QPainter& painter, const MapLayout& layout, std::size_t index, const Theme& colours,
                bool labelled, double besideName = 0) {
  const MapLayout::Card& card = layout.cards()[index];
  const MapMetrics& metrics = layout.metrics();
  const CardKind kind = layout.grid().cards[index].kind;
  const bool isStore = kind != CardKind::node;
  const QRectF& box = card.box;
  const QPainterPath outline = outlineOf(box, kind);
  painter.fillPath(outline.translated(0, 1.5), QColor(16, 24, 40, 16));
  painter.setPen(QPen(colours.line, 1));
  painter.setBrush(colours.surface);
  painter.drawPath(outline);
  if (isStore) {
    painter.setBrush(mixed(colours.surface, colours.line, 0.3F));
    painter.drawEllipse(QRectF(box.left(), box.top() - kLid, box.width(), 2 * kLid));
  }
  if (!labelled) {
    writeIn(painter, box.adjusted(6, 0, -6, 0), card.title, textFont(24, QFont::Medium),
            isStore ? colours.muted : colours.text, Qt::AlignHCenter, Qt::ElideMiddle);
    return;
  }
  const double top = box.top() + (metrics.compact ? 5 : 8) + (isStore ? 2 : 0);
  const double iconSize = metrics.compact ? 14 : 16;
  const double left = box.left() + (metrics.compact ? 10 : 12);
  paintIcon(painter, {left, top + (19 - iconSize) / 2, iconSize, iconSize}, card.icon,
            isStore ? colours.muted : colours.accent);
  writeIn(painter,
          QRectF(QPointF(left + iconSize + 6, top), QPointF(box.right() - 10 - besideName, top + 19)),
          card.title, textFont(metrics.compact || isStore ? kBodySize : kHeadingSize, QFont::DemiBold),
          colours.text);
  const bool isLoose = !isStore && layout.design().nodes[index].isLoose;
  if (card.node == kNoNode) {
    writeIn(painter, layout.footOf(index).adjusted(kInset, 0, -kInset, 0),
            isLoose ? "not connected" : "not run yet", textFont(kTinySize, QFont::Medium),
            isLoose ? colours.notice : colours.faint);
  }
  if (metrics.compact) return;
  writeIn(painter, {left, box.top() + 29, box.width() - 20, 15}, card.subtitle, textFont(kTinySize),
          colours.muted);
  painter.setPen(QPen(colours.border, 1));
  painter.drawLine(QLineF(box.left() + 0.5, box.top() + metrics.headHeight, box.right() - 0.5,
                          box.top() + metrics.headHeight));
}

/// Squares while they can be counted, and then a bar. Returns its width.
double paintMeter(QPainter& painter, const QRectF& room, const CardLine& line, const Theme& colours) {
  constexpr std::uint32_t kMostSquares = 10;
  const QColor ink = line.filled == line.slots ? colours.notice : colours.accent;
  if (line.slots <= kMostSquares) {
    for (std::uint32_t slot = 0; slot < line.slots; ++slot) {
      fillRounded(painter, {room.right() - 11.0 * (line.slots - slot) + 2, room.center().y() - 4.5, 9, 9}, 2,
                  slot < line.filled ? ink : colours.border);
    }
    return 11.0 * line.slots;
  }
  const double text =
      writeIn(painter, room, toQt(line.right.text), textFont(kTinySize), colours.muted, Qt::AlignRight);
  QRectF bar(room.left() + 52, room.center().y() - 2.5, std::max(room.width() - text - 60, 0.0), 5);
  fillRounded(painter, bar, 2.5, colours.border);
  bar.setWidth(bar.width() * line.filled / line.slots);
  fillRounded(painter, bar, 2.5, ink);
  return room.width() - 52;
}

void paintSelected(QPainter& painter, const QRectF& box, double radius, const Theme& colours) {
  painter.setPen(QPen(colours.accent, 1.3));
  painter.setBrush(Qt::NoBrush);
  painter.drawRoundedRect(box, radius, radius);
}

void paintGlow(QPainter& painter, const QRectF& box, Tone tone, double glow, const Theme& colours) {
  if (glow > 0)
    fillRounded(painter, box, 5, mixed(colours.surface, colours.ink(tone), static_cast<float>(0.15 * glow)));
}

void paintLine(QPainter& painter, const QRectF& box, const CardLine& line, const Theme& around) {
  using enum CardLine::Style;
  const Theme colours = line.down ? darknessOn(around) : around;
  QRectF room = box.adjusted(kInset, 0, -kInset, 0);
  if (line.style == heading) {
    room.translate(0, 1);
    QFont font = textFont(9, QFont::DemiBold);
    font.setLetterSpacing(QFont::AbsoluteSpacing, 0.5);
    writeIn(painter, room, toQt(line.left).toUpper().replace("IDS", "IDs"), font, colours.muted);
    writeIn(painter, room, toQt(line.right.text), textFont(10), colours.faint, Qt::AlignRight);
    return;
  }
  const QRectF band = box.adjusted(0, 0.5, 0, -0.5);
  line.down ? fillRounded(painter, band, 5, colours.surface)
            : paintGlow(painter, band, line.glowTone, line.glow, colours);
  const QFont font = line.style == row || line.style == step ? codeFont(kTinySize) : textFont(kTinySize);
  const QString left = toQt(line.left);
  QString right = toQt(line.right.text);
  // A long step keeps its name, and shows that it runs by a dot.
  const double needed =
      QFontMetricsF(font).horizontalAdvance(left) + QFontMetricsF(tagFont()).horizontalAdvance(right);
  if (line.style == step && right.size() > 1 && needed + 4 > room.width()) right = "●";
  const QRectF rightRoom = room.adjusted(room.width() * 0.38, 0, 0, 0);
  const double taken =
      line.slots > 0
          ? paintMeter(painter, room, line, colours)
          : writeIn(painter, rightRoom, right,
                    textFont(kTinySize, line.right.tone == Tone::plain ? QFont::Normal : QFont::Medium),
                    colours.ink(line.right.tone), Qt::AlignRight);
  room.setRight(room.right() - taken - (taken > 0 && line.style == row ? 10 : 0));
  writeIn(painter, room, left, font, line.style == vacant ? colours.faint : colours.text, Qt::AlignLeft,
          line.style == row ? Qt::ElideMiddle : Qt::ElideRight);
}

void paintTag(QPainter& painter, const MapScene::Tag& tag, bool solid, const Theme& colours) {
  if (tag.box.isEmpty()) return;
  fillRounded(painter, tag.box, tag.box.height() / 2, solid ? colours.ink(tag.tone) : colours.wash(tag.tone));
  writeIn(painter, tag.box, tag.text, tagFont(), solid ? colours.onAccent : colours.ink(tag.tone),
          Qt::AlignHCenter);
}

void paintCard(QPainter& painter, const MapLayout& layout, const MapScene::Card& card, const Theme& around,
               const MapEmphasis& emphasis) {
  const CardStatus& status = card.status;
  const Theme colours = status.down ? darknessOn(around) : around;
  const QRectF& box = layout.cards()[card.index].box;
  const double besideName = emphasis.labelled && layout.metrics().compact ? card.badge.box.width() : 0;
  if (status.down || besideName > 0)
    paintFrame(painter, layout, card.index, colours, emphasis.labelled, besideName);
  for (std::size_t index = 0; index < card.lines.size(); ++index) {
    paintLine(painter, card.boxes[index], card.lines[index], colours);
    if (emphasis.selection != kNoEvent && card.lines[index].event == emphasis.selection)
      paintSelected(painter, card.boxes[index].adjusted(0, 0.5, 0, -0.5), 5, colours);
  }
  const QRectF foot = layout.footOf(card.index);
  const bool saysWhatItIs = status.text.text.empty() && layout.metrics().compact;
  if (emphasis.labelled) {
    if (card.lines.empty()) paintGlow(painter, foot, status.text.tone, status.glow, colours);
    writeIn(painter, foot.adjusted(layout.metrics().compact ? 5 : kInset, 0, -3, 0),
            saysWhatItIs ? layout.cards()[card.index].subtitle : toQt(status.text.text),
            textFont(kTinySize, status.text.tone == Tone::plain ? QFont::Medium : QFont::DemiBold),
            colours.ink(status.text.tone));
  }
  const bool alarms = status.badge.tone == Tone::bad;
  if (alarms || (status.glow > 0 && status.text.tone != Tone::plain)) {
    const QColor ink =
        alarms ? around.bad
               : mixed(around.line, around.ink(status.text.tone), static_cast<float>(status.glow));
    painter.strokePath(outlineOf(box, layout.grid().cards[card.index].kind),
                       QPen(ink, (alarms ? 2 : 1.4) * (emphasis.labelled ? 1 : 3)));
  }
  if (emphasis.labelled) paintTag(painter, card.badge, true, around);
}

void paintPacket(QPainter& painter, const MapScene::Packet& packet, const Theme& colours, bool selected) {
  using enum MapScene::Packet::Sort;
  const QColor ink = colours.ink(packet.tag.tone);
  const QPointF at = packet.point;
  if (selected || packet.sort == lost) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(mixed(mapGround(colours), ink, 0.2F));
    painter.drawEllipse(at, 9, 9);
  }
  if (packet.sort == lost) {
    painter.setPen(QPen(ink, 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(at + QPointF(-3.5, -3.5), at + QPointF(3.5, 3.5));
    painter.drawLine(at + QPointF(-3.5, 3.5), at + QPointF(3.5, -3.5));
  } else {
    painter.setPen(packet.sort == request ? QPen(colours.surface, 1.5) : QPen(ink, 2));
    painter.setBrush(packet.sort == request ? ink : colours.surface);
    const double radius = packet.sort == request ? 6 : 4.2;
    painter.drawEllipse(at, radius, radius);
  }
  paintTag(painter, packet.tag, packet.sort == request, colours);
}

void paintFlow(QPainter& painter, const MapLayout::Wire& wire, const MapScene::Flow& flow, double phase,
               const Theme& colours) {
  constexpr double kBeadGap = 14;
  painter.strokePath(wire.path, QPen(mixed(mapGround(colours), colours.accent, 0.22F), flow.weight,
                                     Qt::SolidLine, Qt::FlatCap));
  painter.setPen(Qt::NoPen);
  painter.setBrush(colours.accent);
  const double gap = std::max(kBeadGap, wire.length / 12);
  for (int bead = 0; flow.tag.event != kNoEvent && (bead + 1) * gap < wire.length; ++bead)
    painter.drawEllipse(wire.pointAt((bead * gap + std::fmod(phase, gap)) / wire.length), 2, 2);
  paintArrowHead(painter, wire.path, colours.accent);
}

}  // namespace

QColor mapGround(const Theme& colours) { return mixed(colours.window, colours.surface, 0.25F); }

QPainterPath outlineOf(const QRectF& box, CardKind kind) {
  QPainterPath path;
  if (kind == CardKind::node) {
    path.addRoundedRect(box, kCorner, kCorner);
    return path;
  }
  path.moveTo(box.topRight());
  path.arcTo({box.left(), box.top() - kLid, box.width(), 2 * kLid}, 0, 180);
  path.arcTo({box.left(), box.bottom() - kLid - 2, box.width(), 2 * kLid}, 180, 180);
  path.closeSubpath();
  return path;
}

void paintArrowHead(QPainter& painter, const QPainterPath& path, const QColor& ink) {
  const QPointF tip = path.currentPosition();
  const QLineF back = QLineF(tip, path.elementAt(path.elementCount() - 2)).unitVector();
  const QPointF along(back.dx(), back.dy());
  const QPointF across(-along.y(), along.x());
  painter.setPen(Qt::NoPen);
  painter.setBrush(ink);
  painter.drawPolygon(
      QPolygonF{tip - along * 0.5, tip + along * 9 + across * 4.5, tip + along * 9 - across * 4.5});
}

void paintMapFrames(QPainter& painter, const MapLayout& layout, const Theme& colours, const QRectF& visible,
                    bool labelled) {
  painter.setRenderHint(QPainter::Antialiasing);
  for (std::size_t index = 0; index < layout.wires().size(); ++index) {
    const QPainterPath& path = layout.wires()[index].path;
    const bool carries = layout.grid().edges[index].connection.has_value();
    QPen pen(colours.faint, 1.5, Qt::SolidLine, carries ? Qt::FlatCap : Qt::RoundCap);
    if (!carries) pen.setDashPattern({0.1, 3});
    painter.strokePath(path, pen);
    if (carries) paintArrowHead(painter, path, colours.faint);
  }
  for (std::size_t index = 0; index < layout.cards().size(); ++index) {
    if (layout.cards()[index].box.intersects(visible + QMarginsF(8, 8, 8, 8)))
      paintFrame(painter, layout, index, colours, labelled);
  }
}

void paintMapScene(QPainter& painter, const MapLayout& layout, const MapScene& scene, const Theme& colours,
                   const MapEmphasis& emphasis) {
  painter.setRenderHint(QPainter::Antialiasing);
  for (const MapScene::Flow& flow : scene.flows)
    paintFlow(painter, layout.wires()[flow.wire], flow, scene.phase, colours);
  for (const MapScene::Tag& tag : scene.captions) {
    painter.fillRect(tag.box.adjusted(4, 3, -4, -2), mapGround(colours));
    writeIn(painter, tag.box, tag.text, textFont(kTinySize), colours.muted, Qt::AlignHCenter);
  }
  for (const MapScene::Card& card : scene.cards) paintCard(painter, layout, card, colours, emphasis);
  for (const MapScene::Tag& tag : scene.losses) paintTag(painter, tag, false, colours);
  for (const MapScene::Flow& flow : scene.flows) paintTag(painter, flow.tag, true, colours);
  for (const MapScene::Packet& packet : scene.packets) {
    const bool inFocus = !emphasis.inFocus || emphasis.inFocus(packet.tag.event);
    painter.setOpacity(packet.opacity * (inFocus ? 1 : 0.25));
    paintPacket(painter, packet, colours, packet.tag.event == emphasis.selection);
  }
  painter.setOpacity(1);
}

}  // namespace idem
