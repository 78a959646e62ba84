#pragma once

#include <QLabel>
#include <QTimer>

namespace idem {

/// A passing message. It floats over its parent, so that nothing there has to make room.
class Toast : public QLabel {
 public:
  explicit Toast(QWidget* parent);

  void tell(const QString& message);
  /// Near the foot of its parent.
  void place();

 private:
  QTimer timer_;
};

}  // namespace idem
