#pragma once

#include <QTreeWidget>
#include <functional>

#include "ui/session/tutor.h"

namespace idem {

/// The course by chapter, with a tick for what is done, and the lessons of a teacher's folder above it.
class LessonList : public QTreeWidget {
 public:
  LessonList(Session& session, const Tutor& tutor, std::function<void(const QString&)> open);

  /// Throws InputError. An empty path lists the bundled lessons alone.
  void showFolder(const QString& path);
  /// The one after the open lesson, or empty.
  QString nextLesson() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void refresh();

  Session& session_;
  std::vector<LessonEntry> entries_;
};

}  // namespace idem
