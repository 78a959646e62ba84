#pragma once

#include <QPixmap>
#include <QTransform>
#include <QWidget>
#include <functional>
#include <optional>

#include "ui/mapscene/scene.h"
#include "ui/session/session.h"

namespace idem {

/// The map of the open scenario at the playhead: it fits itself, zooms and pans.
class MapView : public QWidget {
 public:
  explicit MapView(Session& session);

  /// Both follow the text and the run when they are asked for.
  const MapLayout& mapLayout();
  const MapScene& scene();
  /// False while the text does not parse, and the map is that of an earlier one.
  bool isOfTheText() const { return parsed_; }
  MapSpot spotAt(QPointF point) { return mapSpotAt(mapLayout(), scene(), toMap(point)); }

  double zoom() const { return scale_; }
  QPointF toMap(QPointF point) const { return (point - origin_) / scale_; }
  QPointF toView(QPointF point) const { return point * scale_ + origin_; }
  QRectF toView(const QRectF& box) const { return {toView(box.topLeft()), box.size() * scale_}; }

  void zoomBy(double factor) { zoomAround(factor, QRectF(rect()).center()); }
  void zoomToFit();
  /// How far fitting may enlarge a small map.
  void setMostFit(double scale);
  /// Until the user asks for a fit, the map then moves only if it would not be in view.
  void holdStill() { held_ = true; }
  /// Puts a point of the map under a point of the view.
  void pin(QPointF onMap, QPointF inView);
  void reveal(const QRectF& box);

  /// Both paint in the map's coordinates: under the labels, packets and badges, and over everything.
  std::function<void(QPainter&)> paintUnderlay;
  std::function<void(QPainter&)> paintOverlay;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  bool event(QEvent* event) override;

 private:
  MapMoment moment() const;
  QRectF visible() const { return {toMap({0, 0}), QSizeF(size()) / scale_}; }
  bool isLegible() const;
  void layOutAgain();
  void moved();
  /// With `still`, it moves no further than it must.
  void fit(bool still);
  void zoomAround(double factor, QPointF point);
  void paintGround();
  void onSelectionChanged();
  std::string toolTipAt(QPointF point);

  Session& session_;
  Viewpoint& view_;
  Design design_;
  bool parsed_ = true;
  bool designIsStale_ = true;
  bool layoutIsStale_ = true;
  MapLayout layout_;
  std::optional<MapScene> scene_;
  /// All that playing leaves alone.
  QPixmap ground_;

  double scale_ = 1;
  QPointF origin_;
  double mostFit_ = 1.15;
  bool held_ = false;
  /// Whether the user has zoomed or panned, so that it no longer fits itself.
  bool steered_ = false;
  std::optional<QPointF> pressedAt_;
  bool panning_ = false;
};

}  // namespace idem
