#include "ui/session/player.h"

namespace idem {
namespace {

constexpr double kPositionsPerSecond = 55;
constexpr double kLongestGlideSeconds = 1.1;

}  // namespace

Player::Player(Viewpoint& view) : view_(view) {
  frames_.setTimerType(Qt::PreciseTimer);
  frames_.setInterval(16);
  connect(&frames_, &QTimer::timeout, this, &Player::onFrame);
  connect(&view, &Viewpoint::runChanged, this, &Player::pause);
  // Whoever else moves the playhead takes it over.
  connect(&view, &Viewpoint::playheadChanged, this, [this] {
    if (!moving_) pause();
  });
}

void Player::play() {
  if (view_.atEnd()) view_.moveTo(0);
  begin(view_.snapshot().axis().length(), 0, kNoEvent);
}

void Player::playTo(EventId id) {
  const double goal = view_.snapshot().axis().positionOf(id);
  if (goal < view_.playhead()) view_.moveTo(goal);
  begin(goal, std::max(2 * kPositionsPerSecond, (goal - view_.playhead()) / kLongestGlideSeconds), id);
}

void Player::begin(double goal, double pace, EventId selectAtGoal) {
  goal_ = goal;
  pace_ = pace;
  selectAtGoal_ = selectAtGoal;
  clock_.start();
  frames_.start();
  Q_EMIT changed();
}

void Player::pause() {
  if (!playing()) return;
  frames_.stop();
  Q_EMIT changed();
}

void Player::setSpeed(double speed) {
  speed_ = speed;
  Q_EMIT changed();
}

void Player::onFrame() {
  const double seconds = static_cast<double>(clock_.restart()) / 1000;
  const double reached = view_.playhead() + seconds * (pace_ > 0 ? pace_ : speed_ * kPositionsPerSecond);
  moving_ = true;
  view_.moveTo(std::min(reached, goal_));
  moving_ = false;
  if (reached < goal_ && !view_.atEnd()) return;
  pause();
  if (selectAtGoal_ != kNoEvent) view_.select(selectAtGoal_);
}

}  // namespace idem
