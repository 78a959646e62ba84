#pragma once

#include <QLockFile>
#include <QTimer>

#include "ui/session/session.h"

namespace idem {

/// Keeps a copy of unsaved edits, so that they survive a kill.
class Recovery : public QObject {
 public:
  explicit Recovery(Session& session);
  ~Recovery() override;

  /// Offers the edits that an ended program left behind. Returns whether the user took any.
  bool offerLeftovers(QWidget* parent);

 private:
  void keepCopy();

  Session& session_;
  QString path_;
  /// Tells other running copies of the program that this file is not left over.
  QLockFile lock_;
  QTimer delay_;
};

}  // namespace idem
