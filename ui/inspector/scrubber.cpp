#include "ui/inspector/scrubber.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/theme/widgets.h"

namespace idem {
namespace {

constexpr int kScrubberSteps = 1000;

}  // namespace

Scrubber::Scrubber(Viewpoint& view) : view_(view) {
  named(this, "scrubber", words("Playhead"));
  setOrientation(Qt::Horizontal);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setRange(0, kScrubberSteps);
  setSingleStep(10);
  setPageStep(100);
  connect(this, &QAbstractSlider::actionTriggered, this,
          [this] { view_.moveTo(view_.snapshot().axis().length() * sliderPosition() / kScrubberSteps); });
  connect(&view, &Viewpoint::runChanged, this, &Scrubber::findMarks);
  connect(&view, &Viewpoint::horizonChanged, this, &Scrubber::findMarks);
  connect(&view, &Viewpoint::playheadChanged, this, &Scrubber::showPlayhead);
}

void Scrubber::findMarks() {
  marks_ = overviewMarks(view_, width() / 10);
  showPlayhead();
}

void Scrubber::showPlayhead() {
  setValue(qRound(view_.playhead() / view_.snapshot().axis().length() * kScrubberSteps));
  update();
}

void Scrubber::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF line = track();
  const double x = line.left() + line.width() * view_.playhead() / view_.snapshot().axis().length();
  for (const OverviewMark& mark : marks_)
    paintSeverityMark(painter, {line.left() + line.width() * mark.share, 8}, mark.severity, theme());
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().border);
  painter.drawRoundedRect(line, 2, 2);
  painter.setBrush(theme().accent);
  painter.drawRoundedRect(QRectF(line.topLeft(), QPointF(x, line.bottom())), 2, 2);
  painter.setPen(QPen(theme().accent, 2));
  painter.setBrush(hasFocus() ? theme().accent : theme().surface);
  painter.drawEllipse(QPointF(x, line.center().y()), 6.5, 6.5);
}

void Scrubber::resizeEvent(QResizeEvent* /*event*/) { findMarks(); }

void Scrubber::mousePressEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  const auto mark = std::find_if(marks_.rbegin(), marks_.rend(), [&](const OverviewMark& each) {
    return point.y() < 14 && std::abs(track().left() + track().width() * each.share - point.x()) < 5;
  });
  if (mark != marks_.rend()) {
    view_.goTo(mark->event);
  } else {
    mouseMoveEvent(event);
  }
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
  view_.moveTo(view_.snapshot().axis().length() * (event->position().x() - track().left()) / track().width());
}

}  // namespace idem
