#pragma once

#include <QWidget>
#include <functional>

#include "ui/lessons/lesson_list.h"

class QScrollArea;
class QVBoxLayout;

namespace idem {

/// The list of lessons, and under it a card: the open scenario, or the step of its lesson.
class LessonsPanel : public QWidget {
 public:
  /// `open` is to open a lesson by name or path, and start it.
  LessonsPanel(Session& session, Tutor& tutor, const std::function<void(const QString&)>& open);

  LessonList& list() { return *list_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();
  void showOverview();
  void showPage(const Lesson& lesson);
  void showQuestion(const Question& question);
  void fitCard();

  Session& session_;
  Tutor& tutor_;
  std::function<void(const QString&)> open_;
  LessonList* list_;
  QScrollArea* scroll_;
  QVBoxLayout* body_ = nullptr;
  QVBoxLayout* buttons_;
  /// While the challenge stays on the card, its fields must not be rebuilt under the student's hands.
  bool challengeShown_ = false;
};

}  // namespace idem
