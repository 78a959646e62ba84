#include "ui/export/pictures.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <set>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/engine/simulate.h"
#include "core/whatif/changes.h"
#include "core/whatif/compare.h"
#include "ui/export/heading.h"
#include "ui/scene/paint.h"
#include "ui/theme/canvas.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr double kPicturedCommandsWidth = 560;
constexpr double kHeadHeight = kTitleHeight + Lanes::kCardsHeight;

/// A side of a comparison has no commands, and a picture in a report has no title either.
enum class Use : std::uint8_t { alone, compared, inReport };

/// The events of an export, laid out on an axis of their own.
class Picture {
 public:
  /// In a comparison, it has a name and a line before the first event that differs.
  explicit Picture(const ExportJob& job, Use use = Use::alone, std::string_view side = {},
                   EventId divergence = kNoEvent)
      : job_(job),
        narrator_(job.run, job.privacy),
        events_(eventsToDraw(job)),
        axis_(job.run, events_),
        lanes_(lanesFor(job.run, events_)),
        side_(side),
        divergence_(divergence),
        titleHeight_(use == Use::inReport ? 0 : kTitleHeight),
        commandsWidth_(
            use == Use::alone &&
                    std::ranges::any_of(events_, [&](EventId id) { return showsCommand(job.run, id); })
                ? kPicturedCommandsWidth
                : 0) {}

  double width() const { return lanes_.width() + commandsWidth_; }
  double headHeight() const { return titleHeight_ + Lanes::kCardsHeight; }
  const Axis& axis() const { return axis_; }

  /// The head, and under it the axis from `top` for `length`.
  void paint(QPainter& painter, double top, double length) const {
    const Theme& colours = Theme::light();
    const Frame frame{narrator_, axis_,         lanes_, top, 1, QRectF(0, 0, width(), length),
                      kNoEvent,  commandsWidth_};
    Emphasis emphasis;
    if (divergence_ != kNoEvent) emphasis.rules.emplace_back(frame.yOf(divergence_) - 14, colours.replay);
    const Scene scene = buildScene(frame);
    painter.fillRect(QRectF(0, 0, width(), headHeight() + length), colours.surface);
    painter.save();
    painter.translate(0, headHeight());
    painter.setClipRect(frame.area);
    paintScene(painter, frame, scene, colours, emphasis);
    paintGutter(painter, frame, scene, colours);
    painter.restore();
    painter.save();
    if (titleHeight_ > 0) paintTitle(painter, job_, width(), side_);
    painter.translate(0, titleHeight_);
    const Tally tally = job_.run.history().tally(events_.back() + 1);
    paintCards(painter, frame, &tally, colours);
    painter.restore();
  }

  Drawing drawing() const {
    return {words("Sequence diagram"), {width(), headHeight() + axis_.length()}, [this](QPainter& painter) {
              paint(painter, 0, axis_.length());
            }};
  }

  void checkFitsAnImage() const {
    constexpr double kLongestAxis = kLongestImageSide - kHeadHeight;
    if (width() > kLongestImageSide)
      refuse("too many lanes for a PNG; choose one operation (--op), or use svg");
    if (axis_.length() <= kLongestAxis) return;
    const std::size_t fitting = std::min<std::size_t>(axis_.rowsUpTo(kLongestAxis - 40), events_.size() - 1);
    refuseAsTooLarge(job_.run.plan(), job_.run[events_.front()], job_.run[events_[fitting]], fitting,
                     "a PNG");
  }

 private:
  /// A part of a run shows only the lanes that it touches.
  static Lanes lanesFor(const Run& run, const std::vector<EventId>& events) {
    std::set<std::string> touched;
    for (const EventId id : events) {
      touched.insert(run.nodeOf(id).name);
      if (run[id].peer != kNoNode) touched.insert(run.plan().nodes[run[id].peer].name);
    }
    const double gutter = Lanes::gutterFor(run[events.back()].time);
    const double width = std::max(gutter + 90 + 240 * static_cast<double>(touched.size()), 780.0);
    return {run.plan(), width, gutter, [&](const std::string& name) { return !touched.contains(name); }};
  }

  const ExportJob& job_;
  Narrator narrator_;
  std::vector<EventId> events_;
  Axis axis_;
  Lanes lanes_;
  std::string_view side_;
  EventId divergence_;
  double titleHeight_;
  double commandsWidth_;
};

/// The widest gap between two rows near the foot of a page, so that no label is cut in half.
double pageBreak(const Axis& axis, double limit) {
  double best = limit;
  double widest = 0;
  for (std::uint32_t row = axis.rowsUpTo(limit - 160);
       row + 1 < axis.rows() && axis.positionOfRow(row + 1) <= limit; ++row) {
    const double next = axis.positionOfRow(row + 1);
    if (next - axis.positionOfRow(row) < widest) continue;
    widest = next - axis.positionOfRow(row);
    best = axis.isFolded(row + 1) ? axis.foldTop(row + 1) : next - 13;
  }
  return best;
}

}  // namespace

QImage diagramImage(const ExportJob& job) {
  const Picture picture(job);
  picture.checkFitsAnImage();
  return imageOf(picture.drawing());
}

void writePng(const ExportJob& job, const Sink& sink) { sink(pngOf(diagramImage(job))); }

std::string diagramSvg(const ExportJob& job) { return svgOf(Picture(job).drawing()); }

std::string bareDiagramSvg(const ExportJob& job) { return svgOf(Picture(job, Use::inReport).drawing()); }

void writeComparison(const SharedPlan& pinned, const ExportJob& job, bool asImage, const Sink& sink) {
  constexpr double kGap = 2;
  const SharedPlan sameFaults = underFaultsOf(*pinned, job.run.plan());
  const Run before(traceOf(sameFaults ? sameFaults : pinned, job.progress), job.progress);
  ExportJob pinnedJob{before, job.scope, job.privacy, nullptr, job.progress};
  if (job.scope.op != kNoOp) pinnedJob.scope.op = before.plan().opNamed(job.run.plan().opName(job.scope.op));
  const EventId divergence = firstDivergence(before, job.run);
  const Picture left(pinnedJob, Use::compared, "Pinned: ", divergence);
  const Picture right(job, Use::compared, "Now: ", divergence);
  if (asImage) {
    left.checkFitsAnImage();
    right.checkFitsAnImage();
  }
  const QString notes = toQt(joined(describeComparison(before, job.run, job.privacy), "\n"));
  const double width = left.width() + kGap + right.width();
  const QRectF notesRect =
      QFontMetricsF(textFont()).boundingRect({18, 12, width - 36, 0}, Qt::TextWordWrap, notes);
  const double length = std::max(left.axis().length(), right.axis().length());
  const QSizeF size(width, notesRect.bottom() + 12 + kHeadHeight + length);
  const Drawing both{words("Comparison"), size, [&](QPainter& painter) {
                       painter.fillRect(QRectF({}, size), Theme::light().window);
                       painter.setFont(textFont());
                       painter.setPen(Theme::light().text);
                       painter.drawText(QRectF(18, 12, width - 36, size.height()), Qt::TextWordWrap, notes);
                       painter.translate(0, notesRect.bottom() + 12);
                       left.paint(painter, 0, length);
                       painter.translate(left.width() + kGap, 0);
                       right.paint(painter, 0, length);
                     }};
  sink(asImage ? pngOf(imageOf(both)) : svgOf(both));
}

void refuseIfTooLongToDraw(const Plan& plan, const Scope& scope) {
  struct PastTheRange {};
  if (scope.op != kNoOp || !scope.words.empty()) return;
  Event first;
  std::size_t count = 0;
  try {
    simulate(plan, {.watch = [&](const Plan& /*plan*/, const Event& event) {
               if (event.time > scope.to) throw PastTheRange{};
               if (event.time < scope.from) return;
               if (count == 0) first = event;
               if (count++ == limit::kPictureEvents)
                 refuseAsTooLarge(plan, first, event, limit::kPictureEvents, "a picture");
             }});
  } catch (const PastTheRange&) {
    return;
  }
}

void writePages(const ExportJob& job, const QPageLayout& layout, const Sink& sink,
                const std::function<void(QPdfWriter&, QPainter&)>& paint) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&buffer);
  pdf.setTitle(toQt(job.run.plan().title));
  pdf.setCreator("IdemLab");
  pdf.setResolution(96);
  pdf.setPageLayout(layout);
  QPainter painter(&pdf);
  paint(pdf, painter);
  painter.end();
  sink(buffer.data().toStdString());
}

void writePdf(const ExportJob& job, const Sink& sink) {
  const Picture picture(job);
  const QPageLayout layout(QPageSize(QPageSize::A4),
                           picture.width() > 1100 ? QPageLayout::Landscape : QPageLayout::Portrait,
                           {28, 28, 28, 28});
  writePages(job, layout, sink, [&](QPdfWriter& pdf, QPainter& painter) {
    const double scale = pdf.width() / picture.width();
    const double pageLength = pdf.height() / scale - kHeadHeight;
    painter.scale(scale, scale);
    for (double top = 0; top < picture.axis().length();) {
      if (top > 0) pdf.newPage();
      const double end = top + pageLength >= picture.axis().length()
                             ? picture.axis().length()
                             : pageBreak(picture.axis(), top + pageLength);
      picture.paint(painter, top, end - top);
      top = end;
    }
  });
}

}  // namespace idem
