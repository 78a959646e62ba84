#include "ui/common/toast.h"

#include <algorithm>

namespace idem {

Toast::Toast(QWidget* parent) : QLabel(parent) {
  setObjectName("toast");
  setTextFormat(Qt::PlainText);
  setAttribute(Qt::WA_TransparentForMouseEvents);
  setStyleSheet("background: palette(text); color: palette(base); border-radius: 8px; padding: 7px 10px");
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &QWidget::hide);
  hide();
}

void Toast::tell(const QString& message) {
  constexpr int kShownMs = 5000;
  setText(message);
  show();
  raise();
  place();
  timer_.start(kShownMs);
}

void Toast::place() {
  constexpr int kMargin = 4;
  setWordWrap(false);
  const int wanted = std::min(sizeHint().width(), parentWidget()->width() - 2 * kMargin);
  setWordWrap(true);
  resize(wanted, heightForWidth(wanted));
  move((parentWidget()->width() - width()) / 2, parentWidget()->height() - height() - kMargin);
}

}  // namespace idem
