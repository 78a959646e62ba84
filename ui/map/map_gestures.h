#pragma once

#include <QObject>
#include <functional>
#include <optional>

#include "ui/map/map_editor.h"

class QMouseEvent;

namespace idem {

/// Turns the mouse into edits, and shows what a drag would do before it is let go. A card that is dragged
/// onto another is connected to it; dragged to a free place, it moves there.
class MapGestures : public QObject {
 public:
  MapGestures(Session& session, MapView& map, MapEditor& editor);

  /// What the drag under way would do, or nothing when there is none.
  std::function<void(const Caption&)> onHint;

  /// A piece from the palette is over a point of the view, or is let go there.
  void carry(Piece piece, QPointF point);
  void drop(QPointF point);

  /// The dot that an arrow is pulled from, on the map.
  QPointF handleOf(std::size_t card) const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Drag {
    QPointF start;
    QPointF now;
    std::optional<std::size_t> card = {};
    std::optional<Piece> piece = {};
    bool byHandle = false;
    bool moving = false;
    /// The card that it would connect to, and whether it can.
    std::optional<std::size_t> target = {};
    bool allowed = false;
  };

  bool onPress(const QMouseEvent& event);
  bool onMove(const QMouseEvent& event);
  bool onRelease(const QMouseEvent& event);
  void onDoubleClick();
  void aim(Drag& drag);
  void end();
  std::optional<std::size_t> handleAt(QPointF point) const;
  bool hasHandle(std::size_t card) const;
  void paintChoice(QPainter& painter) const;
  void paintHandles(QPainter& painter) const;
  void paintDrag(QPainter& painter, const Drag& drag) const;
  void paintRing(QPainter& painter, std::size_t card, const QColor& ink) const;

  Session& session_;
  MapView& map_;
  MapEditor& editor_;
  std::optional<Drag> drag_;
  /// The first click of two may open the form, and so move the map under the pointer.
  MapSpot clicked_;
  QPointF pointer_{-1e6, -1e6};
};

}  // namespace idem
