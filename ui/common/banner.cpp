#include "ui/common/banner.h"

#include <QPainter>

#include "core/lesson/judge.h"
#include "ui/theme/widgets.h"

namespace idem {

Banner::Banner(Viewpoint& view, QString prefix) : view_(view), prefix_(std::move(prefix)) {
  setObjectName("banner");
  setMagnification(1);
  connect(&view, &Viewpoint::runChanged, this, &Banner::describe);
  connect(&view, &Viewpoint::playheadChanged, this, &Banner::refresh);
  connect(&view, &Viewpoint::horizonChanged, this, &Banner::refresh);
  describe();
}

void Banner::setPrefix(const QString& prefix) {
  prefix_ = prefix;
  refresh();
}

void Banner::setMagnification(double magnification) {
  magnification_ = magnification;
  setFixedHeight(static_cast<int>(44 * magnification));
}

void Banner::setOutdated(bool outdated) {
  outdated_ = outdated;
  refresh();
}

void Banner::describe() {
  const Run& run = view_.run();
  wholeRun_ = toQt(describeRun(run));
  // Otherwise the breach is the cut.
  if (run.summary().cut != Cut::none && run.summary().violations() > 0)
    wholeRun_ += " · " + toQt(describeCut(run.summary().cut));
  breach_ = toQt(describeBreach(run.plan(), run.summary(), run.trace().findings));
  if (!breach_.isEmpty()) breach_ += " · ";
  refresh();
}

void Banner::refresh() {
  const Run& run = view_.run();
  verdict_ = describeVerdict(run.summary());
  if (const std::optional<Lesson>& lesson = view_.snapshot().lesson();
      verdict_.tone == Tone::good && lesson && missesGoal(*lesson, run))
    verdict_ = {"△ The goal is missed", Tone::notice};
  counts_ = wholeRun_;
  if (!view_.atEnd())
    counts_ = breach_ +
              words("So far: {}", describeCounts(run.plan(), run.history().tally(view_.instant().passed())));
  if (view_.concealed()) {
    verdict_ = {say("? Your prediction first"), Tone::info};
    counts_ = words("The verdict and the counts are hidden until then.");
  } else if (run.size() == 0) {
    verdict_ = {say("Nothing to judge"), Tone::plain};
    counts_.clear();
  } else if (outdated_) {
    verdict_.tone = Tone::plain;
    counts_ = words("An earlier run · ") + counts_;
  }
  setAccessibleName(toQt(verdict_.text));
  setAccessibleDescription(counts_);
  setToolTip(toolTipOf(counts_));
  update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().wash(verdict_.tone));
  painter.scale(magnification_, magnification_);
  QRectF rest(18, 0, width() / magnification_ - 28, height() / magnification_);
  const auto write = [&](const QString& text, const QFont& font, const QColor& ink) {
    if (text.isEmpty()) return;
    painter.setFont(font);
    painter.setPen(ink);
    painter.drawText(rest, Qt::AlignVCenter | Qt::TextSingleLine,
                     QFontMetricsF(font).elidedText(text, Qt::ElideRight, rest.width()));
    rest.setLeft(rest.left() + QFontMetricsF(font).horizontalAdvance(text) + 16);
  };
  write(prefix_, textFont(kTinySize, QFont::DemiBold), theme().muted);
  write(toQt(verdict_.text), textFont(kHeadingSize + 1, QFont::DemiBold), theme().ink(verdict_.tone));
  if (QFontMetricsF(textFont()).horizontalAdvance(counts_) <= rest.width()) {
    write(counts_, textFont(), theme().text);
  } else if (rest.width() > 120) {
    painter.setFont(textFont(kSmallSize));
    painter.setPen(theme().text);
    painter.drawText(
        rest, Qt::AlignVCenter | Qt::TextWordWrap,
        painter.fontMetrics().elidedText(counts_, Qt::ElideRight, static_cast<int>(1.8 * rest.width())));
  }
}

}  // namespace idem
