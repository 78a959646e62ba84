#pragma once

#include <QLockFile>
#include <QTimer>

#include "ui/session/session.h"
#include "ui/window/files.h"

namespace idem {

/// Keeps a copy of unsaved edits, so that they survive a kill.
class Recovery : public QObject {
 public:
  Recovery(Session& session, const Files& files);
  ~Recovery() override;

  /// Offers the edits that an ended program left behind.
  void offerLeftovers(QWidget* parent);

 private:
  void keepCopy();

  Session& session_;
  const Files& files_;
  QString path_;
  /// Tells other running copies of the program that this file is not left over.
  QLockFile lock_;
  QTimer delay_;
};

}  // namespace idem
