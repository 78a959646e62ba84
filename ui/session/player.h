#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "ui/session/viewpoint.h"

namespace idem {

/// Moves the playhead along the axis at an even pace, so a folded week passes as fast as a packet.
class Player : public QObject {
  Q_OBJECT

 public:
  explicit Player(Viewpoint& view);

  bool playing() const { return frames_.isActive(); }
  /// From the start, if the playhead is at the end.
  void play();
  /// Glides to an event and selects it. kNoEvent is the end.
  void playTo(EventId id);
  void pause();
  double speed() const { return speed_; }
  void setSpeed(double speed);

 Q_SIGNALS:
  void changed();

 private:
  void begin(double goal, double pace, EventId selectAtGoal);
  void onFrame();

  Viewpoint& view_;
  QTimer frames_;
  QElapsedTimer clock_;
  double speed_ = 1;
  double goal_ = 0;
  /// Positions a second, or 0 to go by the speed.
  double pace_ = 0;
  EventId selectAtGoal_ = kNoEvent;
  bool moving_ = false;
};

}  // namespace idem
