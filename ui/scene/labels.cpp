#include "ui/scene/labels.h"

#include <QFontMetricsF>

#include "ui/theme/theme.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

using LabelStyle = Scene::Label::Style;

double paddingOf(LabelStyle style) { return style == LabelStyle::chip ? 20 : 6; }

Scene::Label inTwoLines(Scene::Label label) {
  const qsizetype dot = label.text.lastIndexOf(" · ");
  const qsizetype cut = dot >= 0 ? dot : label.text.indexOf(' ', label.text.size() * 2 / 5);
  if (cut < 0) return label;
  label.text.replace(cut, dot >= 0 ? 3 : 1, '\n');
  label.rect.setSize(
      {QFontMetricsF(fontOf(label.style)).size(0, label.text).width() + paddingOf(label.style), 33});
  return label;
}

}  // namespace

const QFont& fontOf(LabelStyle style) {
  // Exports are painted on other threads, and a font caches its engine.
  thread_local const std::array fonts{textFont(kSmallSize, QFont::DemiBold),
                                      textFont(kSmallSize, QFont::Medium), codeFont(kTinySize - 1)};
  return fonts.at(static_cast<std::size_t>(style));
}

Scene::Label Labeller::measured(EventId event, const Caption& caption, LabelStyle style,
                                double widest) const {
  const QFontMetricsF metrics(fontOf(style));
  QString text = toQt(shortened(caption.text, 240));
  double width = metrics.horizontalAdvance(text);
  if (width > widest - paddingOf(style)) {
    text = metrics.elidedText(text, Qt::ElideMiddle, widest - paddingOf(style));
    width = metrics.horizontalAdvance(text);
  }
  return {event,        {0, 0, width + paddingOf(style), style == LabelStyle::chip ? 21.0 : 15.0},
          text,         style,
          caption.tone, frame_.yOf(event)};
}

bool Labeller::place(Scene::Label label, double left, double middle) {
  label.rect.moveTo(std::max(std::min(left, rightEdge() - label.rect.width()), leftEdge()),
                    middle - label.rect.height() / 2);
  if (std::ranges::any_of(scene_.labels,
                          [&](const Scene::Label& other) { return other.rect.intersects(label.rect); }))
    return false;
  const auto coversCross = [&](const Scene::Arrow& arrow) {
    return arrow.lost && label.rect.adjusted(-5, -4, 5, 4).contains(arrow.line.p2());
  };
  if (label.style == LabelStyle::text && std::ranges::any_of(scene_.arrows, coversCross)) return false;
  scene_.labels.push_back(std::move(label));
  return true;
}

void Labeller::beside(EventId event, QPointF point, double clearance, const Caption& caption,
                      LabelStyle style, bool preferLeft) {
  constexpr double kGap = 11;
  if (!onScreen(point.x())) return;
  const double roomRight = rightEdge() - point.x() - clearance - kGap;
  const double roomLeft = point.x() - kGap - leftEdge();
  const Scene::Label label = measured(event, caption, style, std::max(roomLeft, roomRight));
  const bool fitsLeft = label.rect.width() <= roomLeft + 1;
  const auto tryLeft = [&] {
    return fitsLeft && place(label, point.x() - kGap - label.rect.width(), point.y());
  };
  const auto tryRight = [&] {
    return label.rect.width() <= roomRight + 1 && place(label, point.x() + clearance + kGap, point.y());
  };
  // To the left of a receiver are its arrows, so a chip takes two lines before it goes there.
  const auto tryTwoLines = [&] {
    const Scene::Label folded = inTwoLines(label);
    return style == LabelStyle::chip && folded.rect.width() <= roomRight + 1 &&
           place(folded, point.x() + clearance + kGap, point.y());
  };
  if (!(preferLeft && tryLeft()) && !tryRight() && !tryTwoLines()) tryLeft();
}

void Labeller::centred(EventId event, QPointF point, const Caption& caption) {
  if (!onScreen(point.x())) return;
  const Scene::Label label = measured(event, caption, LabelStyle::text, rightEdge() - leftEdge());
  place(label, point.x() - label.rect.width() / 2, point.y());
}

void Labeller::command(EventId event, const Command& command) {
  constexpr double kTwoLines = 24;
  const auto& [statement, result] = command.main;
  const QRectF rect(frame_.lanes.width() + 10, frame_.yOf(event) - kTwoLines / 2, frame_.commandsWidth - 14,
                    kTwoLines);
  const auto covers = [&](const Scene::Label& other) { return other.rect.intersects(rect); };
  if (statement.empty() || std::ranges::any_of(scene_.labels, covers)) return;
  const QFontMetricsF metrics(fontOf(LabelStyle::code));
  const auto letters = static_cast<qsizetype>(rect.width() / metrics.horizontalAdvance(' '));
  QString text = toQt(shortened(statement, 400) + (result.empty() ? "" : " → " + result));
  if (text.size() > letters) {
    const qsizetype space = text.lastIndexOf(' ', letters);
    const qsizetype cut = space > 0 ? space : letters;
    text = metrics.elidedText(text.left(cut), Qt::ElideRight, rect.width()) + '\n' +
           metrics.elidedText("  " + text.mid(cut).trimmed(), Qt::ElideMiddle, rect.width());
  }
  scene_.labels.push_back({event, rect, text, LabelStyle::code, Tone::plain, rect.center().y()});
}

void Labeller::along(const Scene::Arrow& arrow, const Caption& caption, bool above) {
  const QLineF path = arrow.opening();
  if (caption.text.empty() || !onScreen(path.center().x())) return;
  // From the lanes at both ends, where a handler's bar may stand.
  constexpr double kClearance = 5;
  // A lost packet's arrow is short, but its label has the room of the whole way.
  const double way = std::abs(path.dx()) / (arrow.lost && !arrow.trunk ? 0.6 : 1);
  const Scene::Label label =
      measured(arrow.event, caption, LabelStyle::text, std::max(way - 2 * kClearance, 174.0));
  const double lift = 10 + std::min(std::abs(path.dy() / path.dx()) * label.rect.width() / 2, 13.0);
  const double first = arrow.lost && !arrow.trunk ? 0.83 : 0.5;
  const bool leavesHandler = frame_.run().nodeOf(arrow.event).kind == NodeKind::service;
  for (const double share : {first, 0.3, 0.7, 0.12}) {
    const QPointF point = path.pointAt(share);
    const double middle = point.y() + (above ? -lift : lift);
    if (middle < frame_.area.top() - 20 || middle > frame_.area.bottom() + 20) continue;
    double left = point.x() - label.rect.width() / 2;
    if (leavesHandler)
      left = path.dx() > 0 ? std::max(left, path.x1() + kClearance)
                           : std::min(left, path.x1() - kClearance - label.rect.width());
    if (place(label, left, middle)) return;
  }
}

}  // namespace idem
