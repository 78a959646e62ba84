#pragma once

#include <QWidget>

#include "core/lesson/judge.h"
#include "ui/common/job_bar.h"
#include "ui/session/tutor.h"

class QLabel;

namespace idem {

class SettingField;

/// The settings that a challenge allows, and its judgement by the fault search.
class ChallengeBox : public QWidget {
 public:
  ChallengeBox(Session& session, Tutor& tutor, Lesson lesson, Challenge challenge);

 private:
  void refresh();
  void refreshFields();
  void judge();
  void showJudgement(const Grade& grade);
  void showSolution();
  void tell(const Caption& caption);

  Session& session_;
  Tutor& tutor_;
  Lesson lesson_;
  Challenge challenge_;
  std::vector<SettingField*> fields_;
  QLabel* verdict_;

  Job job_;
  JobBar* progress_;
};

}  // namespace idem
