#pragma once

#include <QWidget>
#include <functional>

#include "core/sweep/sweep.h"
#include "ui/theme/canvas.h"

class QGridLayout;

namespace idem {

/// A chart for each measure of a sweep, with 95% intervals where chance has a part. This is the only use of
/// Qt Charts.
class SweepPlot : public QWidget {
 public:
  /// `clicked` gets the cell of a point.
  explicit SweepPlot(std::function<void(std::size_t)> clicked);

  void plot(const SweepSpec& spec, const std::vector<SweepCell>& cells);

  Drawing drawing();

 private:
  void paintCharts(QPainter& painter);

  std::function<void(std::size_t)> clicked_;
  QGridLayout* grid_;
};

}  // namespace idem
