#include "ui/lessons/challenge_box.h"

#include "core/plan/fault_text.h"
#include "ui/common/setting_field.h"
#include "ui/theme/widgets.h"

namespace idem {

ChallengeBox::ChallengeBox(Session& session, Tutor& tutor, Lesson lesson, Challenge challenge)
    : session_(session),
      tutor_(tutor),
      lesson_(std::move(lesson)),
      challenge_(std::move(challenge)),
      verdict_(makeLabel("", Role::body, "judgement")),

      progress_(new JobBar(job_, "", [this] { job_.cancel(); })) {
  QVBoxLayout* column = columnIn(this, 0, 8);
  for (const KeyPath& path : challenge_.settings) {
    const auto [part, setting] = settingAt(path);
    const QString title =
        toQt(fmt::format("{}", fmt::join(path.begin() + (path.size() > 2 ? 1 : 0), path.end(), " · ")))
            .replace('_', ' ');
    column->addWidget(fields_.emplace_back(new SettingField(session, part, *setting, title, 0)));
  }
  QPushButton* check = makeButton(words("Check"), "check", [this] { judge(); }, true);
  QPushButton* solution = makeButton(words("Solution"), "solution", [this] { showSolution(); });
  column->addLayout(rowOf({check, solution, nullptr}, 6));
  solution->setVisible(!challenge_.solution.empty());
  column->addWidget(progress_);
  column->addWidget(verdict_);

  connect(&session, &Session::textChanged, this, &ChallengeBox::refresh);
  connect(&session, &Session::runEnded, this, &ChallengeBox::refreshFields);
  refresh();
}

void ChallengeBox::refresh() {
  job_.cancel();
  verdict_->hide();

  refreshFields();
}

void ChallengeBox::refreshFields() {
  try {
    const auto map = session_.document().sourceMap();
    for (SettingField* field : fields_) field->refresh(*map);
  } catch (const InputError& error) {
    tell({error.what(), Tone::bad});
  }
}

void ChallengeBox::judge() {
  session_.commitTyping();
  job_.start(
      [lesson = lesson_, logs = logsOf(session_.view().run().plan()),
       attempt = session_.document().text()](Progress* progress) {
        const Judge judge(lesson, logs, progress);
        return judge.grade(judge.answerIn(attempt), progress);
      },
      [this](const Grade& grade) { showJudgement(grade); },
      [this](const InputError& error) { tell({error.what(), Tone::bad}); });
  progress_->watch();
}

void ChallengeBox::showJudgement(const Grade& grade) {
  // So the banner and the diagram tell of the run that was judged.
  session_.edit([&](const std::string& /*text*/) { return grade.scenario; });
  if (!grade.passed()) session_.selectOnceRun([](const Snapshot& snapshot) { return snapshot.highlight(); });
  Caption words{"✗ Not yet. " + grade.reason, Tone::bad};
  if (grade.verdict == SearchVerdict::cutShort) words = {"△ Not decided. " + grade.reason, Tone::notice};
  if (grade.passed() && tutor_.solutionSeen()) {
    words = {grade.reason + " For the tick, open the lesson again and solve it without the solution.",
             Tone::info};
  } else if (grade.passed()) {
    words = {"✓ Passed. " + grade.reason, Tone::good};
    tutor_.passChallenge();
  }
  tell(words);
}

void ChallengeBox::tell(const Caption& caption) {
  showText(verdict_, toQt(caption.text));
  setTone(verdict_, caption.tone);
  // A long challenge scrolls, and its judgement comes last.
  QTimer::singleShot(50, this, [this] {
    if (auto* scroller = qobject_cast<QScrollArea*>(parentWidget()->parentWidget()->parentWidget()))
      scroller->ensureVisible(0, parentWidget()->height());
  });
}

void ChallengeBox::showSolution() {
  tutor_.seeSolution();
  session_.edit([this](const std::string& /*text*/) { return without(solved(lesson_), {"expect"}); });
}

}  // namespace idem
