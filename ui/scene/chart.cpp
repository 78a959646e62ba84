#include "ui/scene/chart.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr double kScaleWidth = 46;
constexpr double kChartMargin = 14;
constexpr double kLegendHeight = 25;
constexpr double kTimesHeight = 20;
constexpr double kLeastBinPixels = 3;

Micros binWidthFor(const Timeline& timeline, Micros from, Micros to, double width) {
  constexpr double kRequestsInABin = 5;
  constexpr double kLeastForAStream = 30;
  double requests = 0;
  for (const Timeline::Bin& bin : timeline.bins(from, to, kNever / 2)) requests += bin[Series::requests];
  double bins = std::max((width - kScaleWidth - kChartMargin) / kLeastBinPixels, 1.0);
  // In finer bins a thin stream would be a comb.
  if (requests >= kLeastForAStream)
    bins = std::min(bins, std::max(requests / kRequestsInABin, kLeastForAStream));
  return roundLength(std::max((to - from) / static_cast<Micros>(bins), Micros{1}));
}

Tone toneOfSeries(Series series) {
  switch (series) {
    case Series::requests: return Tone::info;
    case Series::retries: return Tone::notice;
    case Series::useful: return Tone::good;
    case Series::queue: return Tone::replay;
    case Series::lag: break;
  }
  return Tone::plain;
}

/// Told apart by their shape too, and not by colour alone.
bool isFilled(Series series) { return series == Series::useful || series == Series::queue; }

QPen penOf(Series series, const Theme& colours) {
  QPen pen(colours.ink(toneOfSeries(series)), 1.7, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
  if (series == Series::retries) pen.setDashPattern({3, 1.2});
  return pen;
}

QColor fillOf(Series series, const Theme& colours) {
  QColor fill = colours.ink(toneOfSeries(series));
  fill.setAlphaF(0.22F);
  return fill;
}

/// An even number of round steps that holds `highest`.
double scaleTopFor(double highest) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(highest, 1.0))));
  for (const double count : {1.0, 1.2, 1.6, 2.0, 3.0, 4.0, 6.0, 8.0}) {
    if (count * unit >= highest && std::fmod(std::round(count * unit * 10), 20) == 0) return count * unit;
  }
  return 10 * unit;
}

/// In one unit for the whole scale.
QString scaleText(double value, double top) {
  if (value == 0 || top < 1e4) return toQt(grouped(std::llround(value)));
  return top < 1e6 ? words("{:g}k", value / 1e3) : words("{:g}M", value / 1e6);
}

/// Qt takes time as the square of the length of a smooth line that is nearly level.
void drawInPieces(QPainter& painter, std::span<const QPointF> line) {
  constexpr std::size_t kStep = 12;
  QPen pen = painter.pen();
  const bool solid = pen.style() == Qt::SolidLine;
  double drawn = 0;
  for (std::size_t first = 0; first + 1 < line.size(); first += kStep) {
    // Solid pieces overlap by a segment, so that every corner is joined.
    const std::span piece = line.subspan(first, std::min(kStep + (solid ? 2 : 1), line.size() - first));
    if (!solid) pen.setDashOffset(drawn / pen.widthF());
    painter.setPen(pen);
    painter.drawPolyline(piece.data(), static_cast<int>(piece.size()));
    for (std::size_t point = 1; point < piece.size(); ++point)
      drawn += QLineF(piece[point - 1], piece[point]).length();
  }
}

}  // namespace

std::vector<Timeline::Bin> Chart::binsFor(const Timeline& timeline, Micros from, Micros to, double width) {
  return timeline.bins(from, to, binWidthFor(timeline, from, to, width));
}

Chart::Chart(const Timeline& timeline, Micros from, Micros to, QSizeF size)
    : timeline_(&timeline),
      from_(from),
      to_(std::max(to, later(from, 1))),
      binWidth_(binWidthFor(timeline, from_, to_, size.width())),
      bins_(timeline.bins(from_, to_, binWidth_)) {
  const auto isBusy = [](const Timeline::Bin& bin) { return bin[Series::requests] >= 10; };
  perSecond_ = binWidth_ <= 10 * kSecond && 4 * std::ranges::count_if(bins_, isBusy) >= std::ssize(bins_);

  panels_.push_back({{Series::requests, Series::retries, Series::useful}});
  Panel levels;
  for (const Series series : kAll<Series>) {
    if (traitsOf(series).isLevel && timeline.has(series)) levels.series.push_back(series);
  }
  if (!levels.series.empty()) panels_.push_back(levels);

  const double plotted =
      std::max(size.height() - kTimesHeight - kLegendHeight * static_cast<double>(panels_.size()), 2.0);
  double y = 0;
  for (Panel& panel : panels_) {
    const double share = &panel == &panels_.front() ? 0.64 : 0.36;
    panel.rect = {kScaleWidth, y + kLegendHeight, std::max(size.width() - kScaleWidth - kChartMargin, 1.0),
                  std::round(plotted * (panels_.size() == 1 ? 1 : share))};
    y = panel.rect.bottom();
    double highest = 0;
    for (const Timeline::Bin& bin : bins_) {
      for (const Series series : panel.series) highest = std::max(highest, valueOf(bin, series));
    }
    panel.top = scaleTopFor(highest);
  }
}

double Chart::valueOf(const Timeline::Bin& bin, Series series) const {
  if (traitsOf(series).isLevel) return bin[series];
  // The first and the last bin may be shorter or longer than the others.
  return perSecond_ ? bin[series] * static_cast<double>(kSecond) / static_cast<double>(bin.to - bin.from)
                    : bin[series];
}

double Chart::x(Micros time) const {
  return area().left() +
         area().width() * static_cast<double>(time - from_) / static_cast<double>(to_ - from_);
}

Micros Chart::timeAt(double x) const {
  const double share = (x - area().left()) / area().width();
  return share >= 1 ? to_
                    : from_ + static_cast<Micros>(std::max(share, 0.0) * static_cast<double>(to_ - from_));
}

void Chart::paintPlots(QPainter& painter, const Theme& colours) const {
  painter.setFont(textFont(kTinySize));
  paintFaults(painter, colours);
  for (const Panel& panel : panels_) paintGrid(painter, colours, panel);
  paintTimes(painter, colours);
  for (const Panel& panel : panels_) {
    // Areas first, so that no line is hidden.
    for (const bool filled : {true, false}) {
      for (const Series series : panel.series) {
        if (isFilled(series) == filled) paintSeries(painter, colours, panel, series);
      }
    }
  }
}

void Chart::paintFaults(QPainter& painter, const Theme& colours) const {
  if (std::ranges::none_of(bins_, &Timeline::Bin::fault)) return;
  // Finer than the bins of a thin stream, so that a fault does not seem longer than it was.
  const std::vector<Timeline::Bin> slices =
      timeline_->bins(from_, to_, roundLength(timeAt(area().left() + 2) - from_));
  for (auto first = slices.begin(); first != slices.end();) {
    const auto end = std::find_if(first, slices.end(),
                                  [&](const Timeline::Bin& bin) { return bin.fault != first->fault; });
    const Timeline::Bin& bin = *std::exchange(first, end);
    if (!bin.fault) continue;
    const double left = x(bin.from);
    const double width = x((end - 1)->to) - left;
    for (const Panel& panel : panels_)
      painter.fillRect(QRectF(left, panel.rect.top(), width, panel.rect.height()), colours.wash(Tone::bad));
  }
}

void Chart::paintGrid(QPainter& painter, const Theme& colours, const Panel& panel) {
  const QRectF& rect = panel.rect;
  for (const double share : {0.0, 0.5, 1.0}) {
    if (share == 0.5 && rect.height() < 50) continue;
    const double y = std::round(rect.bottom() - share * rect.height());
    painter.fillRect(QRectF(rect.left(), y, rect.width(), 1),
                     share == 0 ? colours.line : mixed(colours.surface, colours.border, 0.6F));
    painter.setPen(colours.muted);
    painter.drawText(QRectF(0, y - 8, rect.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter,
                     scaleText(share * panel.top, panel.top));
  }
}

void Chart::paintTimes(QPainter& painter, const Theme& colours) const {
  const auto count = static_cast<Micros>(std::max(area().width() / (from_ == 0 ? 66 : 104), 1.0));
  const Micros step = roundLength((to_ - from_) / count);
  const double y = area().bottom();
  painter.setPen(colours.muted);
  for (Micros time = later(from_, (step - from_ % step) % step); time <= to_ && time != kNever;
       time = later(time, step)) {
    const QString text = toQt(from_ == 0 ? durationLabel(time) : instantLabel(time, to_));
    const double width = QFontMetricsF(painter.font()).horizontalAdvance(text);
    painter.fillRect(QRectF(std::round(x(time)), y, 1, 4), colours.line);
    painter.drawText(
        QPointF(std::min(x(time) - width / 2, area().right() + kChartMargin - 3 - width), y + 15), text);
  }
}

void Chart::paintSeries(QPainter& painter, const Theme& colours, const Panel& panel, Series series) const {
  const QRectF& rect = panel.rect;
  // Single events stand as steps, and a rate runs through the middle of each bin.
  QPolygonF line;
  for (const Timeline::Bin& bin : bins_) {
    const double y = rect.bottom() - rect.height() * valueOf(bin, series) / panel.top;
    if (!perSecond_ || &bin == &bins_.front()) line << QPointF(x(bin.from), y);
    if (perSecond_) line << QPointF(std::midpoint(x(bin.from), x(bin.to)), y);
    if (!perSecond_ || &bin == &bins_.back()) line << QPointF(x(bin.to), y);
  }
  if (isFilled(series)) {
    // The line covers its edge.
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fillOf(series, colours));
    painter.drawPolygon(QPolygonF(line) << rect.bottomRight() << rect.bottomLeft());
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(penOf(series, colours));
  // Where it is zero it stays off the axis, on which the series would hide each other.
  for (auto first = line.begin(); first != line.end();) {
    const auto isZero = [&](QPointF point) { return point.y() >= rect.bottom(); };
    first = std::find_if_not(first, line.end(), isZero);
    if (first == line.end()) break;
    const auto from = first == line.begin() ? first : first - 1;
    first = std::find_if(first, line.end(), isZero);
    drawInPieces(painter, {from, first == line.end() ? first : first + 1});
  }
}

QString Chart::entryOf(Series series, std::optional<Instant> instant) const {
  if (!instant || instant->time < from_ || instant->time > to_) return toQt(traitsOf(series).title);
  if (traitsOf(series).isLevel)
    return words("{} {}", traitsOf(series).title, grouped(timeline_->levelAt(series, *instant)));
  const Timeline::Bin& bin =
      *std::min(std::ranges::upper_bound(bins_, instant->time, {}, &Timeline::Bin::to), bins_.end() - 1);
  return words("{} {}", traitsOf(series).title, grouped(std::llround(valueOf(bin, series))));
}

QString Chart::describe(Instant instant) const {
  QStringList entries;
  for (const Panel& panel : panels_) {
    for (const Series series : panel.series) entries.append(entryOf(series, instant));
  }
  return entries.join(", ");
}

void Chart::paintLegends(QPainter& painter, const Theme& colours, std::optional<Instant> instant) const {
  painter.setFont(textFont(kTinySize, QFont::Medium));
  for (const Panel& panel : panels_) paintLegend(painter, colours, panel, instant);
}

void Chart::paintLegend(QPainter& painter, const Theme& colours, const Panel& panel,
                        std::optional<Instant> instant) const {
  constexpr double kSwatch = 12;
  constexpr double kIndent = kSwatch + 4;
  constexpr double kGap = 10;
  const QFontMetricsF metrics(painter.font());
  QString unit = perSecond_ ? words("per second") : words("per {}", durationLabel(binWidth_));
  if (&panel != &panels_.front()) unit.clear();
  double needed = metrics.horizontalAdvance(unit);
  for (const Series series : panel.series)
    needed += kIndent + metrics.horizontalAdvance(entryOf(series, instant)) + kGap;

  QPointF at(needed > panel.rect.width() - 50 ? 10 : panel.rect.left(), panel.rect.top() - 9);
  const auto write = [&](const QString& text, const QColor& ink) {
    painter.setPen(ink);
    painter.drawText(at, text);
    at.rx() += metrics.horizontalAdvance(text) + kGap;
  };
  for (const Series series : panel.series) {
    if (isFilled(series)) painter.fillRect(QRectF(at.x(), at.y() - 7, kSwatch, 8), fillOf(series, colours));
    painter.setPen(penOf(series, colours));
    painter.drawLine(QLineF(0, 0, kSwatch, 0).translated(at - QPointF(0, isFilled(series) ? 7 : 4)));
    at.rx() += kIndent;
    QString entry = entryOf(series, instant);
    write(needed > panel.rect.right() - 4 ? entry.remove(" successes") : entry, colours.text);
  }
  if (!unit.isEmpty()) write(unit, colours.muted);
  const bool hasRoom =
      at.x() + kIndent + metrics.horizontalAdvance("Fault") < panel.rect.right() + kChartMargin;
  if (&panel == &panels_.back() && hasRoom && std::ranges::any_of(bins_, &Timeline::Bin::fault)) {
    painter.fillRect(QRectF(at.x(), at.y() - 9, kSwatch, 10), mixed(colours.surface, colours.bad, 0.2F));
    at.rx() += kIndent;
    write(words("Fault"), colours.text);
  }
}

void Chart::paintPlayhead(QPainter& painter, const Theme& colours, Micros time) const {
  QColor veil = colours.surface;
  veil.setAlphaF(0.7F);
  const double left = x(std::clamp(time, from_, to_));
  for (const Panel& panel : panels_) {
    painter.fillRect(QRectF(QPointF(left, panel.rect.top() - 1), panel.rect.bottomRight() + QPointF(1, 0)),
                     veil);
    painter.fillRect(QRectF(left - 0.75, panel.rect.top(), 1.5, panel.rect.height()), colours.accent);
  }
}

}  // namespace idem
