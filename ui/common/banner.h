#pragma once

#include <QWidget>

#include "ui/session/viewpoint.h"

namespace idem {

/// The verdict of the whole run, and the counts up to the playhead.
class Banner : public QWidget {
 public:
  explicit Banner(Viewpoint& view, QString prefix = {});

  void setPrefix(const QString& prefix);
  void setMagnification(double magnification);
  /// While the run is not that of the text, its verdict has no colour.
  void setOutdated(bool outdated);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void describe();
  void refresh();

  Viewpoint& view_;
  QString prefix_;
  Caption verdict_;
  /// What stands beside the verdict at the end of the run, and its beginning before that.
  QString wholeRun_;
  QString breach_;
  QString counts_;
  double magnification_ = 1;
  bool outdated_ = false;
};

}  // namespace idem
