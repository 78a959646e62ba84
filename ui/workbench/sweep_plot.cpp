#include "ui/workbench/sweep_plot.h"

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QValueAxis>
#include <map>

#include "core/sweep/sweep_text.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

struct Measure {
  QString title;
  /// A number of the summary, or else a share of the runs.
  std::string field;
  Rate (SweepCell::*rate)() const = nullptr;
};

std::vector<Measure> measuresOf(const std::vector<SweepCell>& cells) {
  const std::map<std::string_view, std::string_view> titles{
      {"failed", "Give-ups"}, {"attempts", "Requests"}, {"end_ms", "Completion time, s"}};
  std::vector<Measure> measures{{words("Runs violated, %"), "", &SweepCell::violationRate},
                                {words("Runs with undelivered, %"), "", &SweepCell::undeliveredRate}};
  for (const std::string& field : fieldsWorthShowing(cells))
    measures.push_back(
        {titles.contains(field) ? toQt(titles.at(field)) : words("{} facts", capitalised(field)), field});
  return measures;
}

struct Estimate {
  double value;
  double low;
  double high;
};

Estimate estimateOf(const SweepCell& cell, const Measure& measure) {
  if (measure.rate) {
    const Rate rate = (cell.*measure.rate)();
    return {100 * rate.share, 100 * rate.low, 100 * rate.high};
  }
  const std::size_t field = cell.fieldNamed(measure.field);
  const double unit = measure.field.ends_with("_ms") ? 1000 : 1;
  const double mean = cell.mean[field] / unit;
  const double half = cell.ci95[field] / unit;
  return {mean, std::max(mean - half, 0.0), mean + half};
}

/// Qt Charts reads every label as HTML.
QString chartText(const std::string& text) { return toQt(shortened(text, 40)).toHtmlEscaped(); }

/// From 0 to one less than their number: to scale if the values are rising numbers, and otherwise evenly.
std::vector<double> placesAlongAxis(const SweepSpec& spec) {
  if (spec.variations.empty()) return {0};
  std::vector<double> xs;
  bool toScale = spec.variations[0].values.size() > 1;
  for (const std::string& value : spec.variations[0].values) {
    bool isNumber = false;
    const double number = toQt(value).toDouble(&isNumber);
    toScale = toScale && isNumber && std::isfinite(number) && (xs.empty() || number > xs.back());
    xs.push_back(number);
  }
  const double first = xs.front();
  const double unit = (xs.back() - first) / static_cast<double>(xs.size() - 1);
  for (int place = 0; double& x : xs) x = toScale ? (x - first) / unit : place++;
  return xs;
}

/// The first variation runs along the axis, and each value of the second has a line.
class ChartBuilder {
 public:
  ChartBuilder(const SweepSpec& spec, const std::vector<SweepCell>& cells, Measure measure)
      : spec_(spec),
        cells_(cells),
        measure_(std::move(measure)),
        lines_(spec.variations.size() > 1 ? spec.variations[1].values.size() : 1),
        xs_(placesAlongAxis(spec)),
        chart_(new QChart),
        across_(new QCategoryAxis),
        up_(new QValueAxis) {}

  QChart* build(const std::function<void(std::size_t)>& clicked) {
    styleChart();
    for (std::size_t line = 0; line < lines_; ++line) addLine(line, clicked);
    up_->setRange(0, highest_ > 0 ? highest_ * 1.05 : 1);
    up_->applyNiceNumbers();
    const bool passesAll = measure_.rate && up_->max() > 100;
    const double top = passesAll ? 100 : up_->max();
    up_->setTickInterval(passesAll ? 25 : top / (up_->tickCount() - 1));
    up_->setTickType(QValueAxis::TicksDynamic);
    // A point on the edge would be cut in half.
    up_->setRange(-0.05 * top, 1.05 * top);

    return chart_;
  }

 private:
  QPointF pointOf(std::size_t cell) const {
    const std::size_t place = cell / lines_;
    const double nudge =
        0.3 * ((static_cast<double>(cell % lines_) + 0.5) / static_cast<double>(lines_) - 0.5);
    return {xs_[place] + nudge, estimateOf(cells_[cell], measure_).value};
  }

  void styleChart() {
    const std::size_t places = cells_.size() / lines_;
    across_->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    across_->setStartValue(-0.5);
    across_->setRange(-0.5, static_cast<double>(places) - 0.5);
    for (std::size_t place = 0; place < places && !spec_.variations.empty(); ++place)
      across_->append(chartText(spec_.variations[0].values[place]), xs_[place]);
    across_->setTitleText(spec_.variations.empty() ? "" : chartText(spec_.variations[0].path));
    across_->setGridLineVisible(false);
    up_->setLabelFormat("%.4g");
    for (QAbstractAxis* axis : std::initializer_list<QAbstractAxis*>{across_, up_}) {
      axis->setLabelsFont(textFont(kTinySize));
      axis->setLabelsColor(theme().muted);
      axis->setTitleFont(textFont(kTinySize));
      axis->setTitleBrush(theme().muted);
      axis->setGridLineColor(theme().border);
      axis->setLinePenColor(theme().line);
      axis->setTruncateLabels(false);
    }
    chart_->addAxis(across_, Qt::AlignBottom);
    chart_->addAxis(up_, Qt::AlignLeft);
    chart_->setTitle(measure_.title);
    chart_->setTitleFont(textFont(kBodySize, QFont::DemiBold));
    chart_->setTitleBrush(theme().text);
    chart_->setBackgroundBrush(theme().surface);
    chart_->setBackgroundRoundness(0);
    chart_->setMargins({6, 6, 10, 0});
    chart_->layout()->setContentsMargins(0, 0, 0, 0);
    QLegend* legend = chart_->legend();
    legend->setVisible(lines_ > 1);
    legend->setAlignment(Qt::AlignBottom);
    legend->setFont(textFont(kTinySize));
    legend->setLabelColor(theme().text);
    legend->setMarkerShape(QLegend::MarkerShapeFromSeries);
    legend->layout()->setContentsMargins(0, 0, 0, 0);
  }

  void add(QXYSeries* series, const QList<QPointF>& points, const QPen& pen, bool inLegend) {
    series->replace(points);
    chart_->addSeries(series);
    series->setPen(pen);
    series->attachAxis(across_);
    series->attachAxis(up_);
    chart_->legend()->markers(series).front()->setVisible(inLegend);
  }

  void addLine(std::size_t line, const std::function<void(std::size_t)>& clicked) {
    constexpr std::array kTones{Tone::info, Tone::notice, Tone::good, Tone::replay, Tone::bad, Tone::plain};
    const QColor ink = theme().ink(kTones.at(line % kTones.size()));
    QList<QPointF> points;
    for (std::size_t cell = line; cell < cells_.size(); cell += lines_) {
      const Estimate estimate = estimateOf(cells_[cell], measure_);
      const double x = points.emplace_back(pointOf(cell)).x();
      highest_ = std::max(highest_, estimate.high);
      if (estimate.low == estimate.high) continue;
      add(new QLineSeries,
          {{x - 0.04, estimate.low},
           {x + 0.04, estimate.low},
           {x, estimate.low},
           {x, estimate.high},
           {x - 0.04, estimate.high},
           {x + 0.04, estimate.high}},
          QPen(ink, 1.2), false);
    }
    add(new QLineSeries, points, QPen(ink, 1.8), false);
    auto* marks = new QScatterSeries;
    marks->setName(lines_ > 1 ? chartText(spec_.variations[1].values[line]) : "");
    marks->setMarkerShape(static_cast<QScatterSeries::MarkerShape>(line % kTones.size()));
    marks->setMarkerSize(11);
    marks->setColor(ink);
    add(marks, points, QPen(theme().surface, 1), true);
    const auto cellAt = [line, points, lines = lines_](QPointF point) {
      const auto nearest =
          std::ranges::min_element(points, {}, [&](QPointF each) { return std::abs(each.x() - point.x()); });
      return static_cast<std::size_t>(nearest - points.begin()) * lines + line;
    };
    QObject::connect(marks, &QScatterSeries::clicked, marks, [=](QPointF point) { clicked(cellAt(point)); });
    QObject::connect(marks, &QScatterSeries::hovered, marks, [](QPointF point, bool over) {
      QToolTip::showText(QCursor::pos(),
                         over ? words("{:.4g}. Click to open the worst run.", point.y()) : "");
    });
  }

  const SweepSpec& spec_;
  const std::vector<SweepCell>& cells_;
  Measure measure_;
  std::size_t lines_;
  std::vector<double> xs_;
  QChart* chart_;
  QCategoryAxis* across_;
  QValueAxis* up_;
  double highest_ = 0;
};

}  // namespace

SweepPlot::SweepPlot(std::function<void(std::size_t)> clicked)
    : clicked_(std::move(clicked)), grid_(new QGridLayout(this)) {
  named(this, "plot", words("Sweep plots"));
  grid_->setContentsMargins(0, 0, 0, 0);
  grid_->setSpacing(6);
}

void SweepPlot::plot(const SweepSpec& spec, const std::vector<SweepCell>& cells) {
  clearLayout(grid_);
  const std::vector<Measure> measures = measuresOf(cells);
  const int across = static_cast<int>(measures.size() + 1) / 2;
  for (int index = 0; const Measure& measure : measures) {
    auto* view =
        named(new QChartView(ChartBuilder(spec, cells, measure).build(clicked_)), "chart", measure.title);
    view->setRenderHint(QPainter::Antialiasing);
    view->setBackgroundBrush(theme().surface);
    view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    grid_->addWidget(view, index / across, index % across);
    ++index;
  }
}

void SweepPlot::paintCharts(QPainter& painter) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(rect(), theme().surface);
  for (int index = 0; index < grid_->count(); ++index) {
    auto* view = qobject_cast<QChartView*>(grid_->itemAt(index)->widget());
    view->render(&painter, view->geometry());
  }
}

Drawing SweepPlot::drawing() {
  return {words("Sweep"), size(), [this](QPainter& painter) { paintCharts(painter); }};
}

}  // namespace idem
