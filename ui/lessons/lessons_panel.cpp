#include "ui/lessons/lessons_panel.h"

#include <QEvent>
#include <QRadioButton>
#include <QScrollArea>
#include <QToolButton>

#include "ui/lessons/challenge_box.h"
#include "ui/lessons/narration.h"
#include "ui/theme/widgets.h"

namespace idem {

namespace {

/// Unlike a plain radio button, it wraps its text and takes a click anywhere in its row.
class ChoiceButton : public QRadioButton {
 public:
  explicit ChoiceButton(const QString& text) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    // So that the arrow keys move between the choices without answering.
    setAutoExclusive(false);
    QVBoxLayout* column = columnIn(this, 0, 0);
    column->setContentsMargins(22, 3, 0, 3);
    column->addWidget(makeLabel(text));
  }

 protected:
  bool hitButton(const QPoint& point) const override { return rect().contains(point); }
};

}  // namespace

LessonsPanel::LessonsPanel(Session& session, Tutor& tutor, const std::function<void(const QString&)>& open)
    : session_(session),
      tutor_(tutor),
      open_(open),
      list_(new LessonList(session, tutor, open)),
      scroll_(makeScroller(new QWidget)),
      buttons_(new QVBoxLayout) {
  QWidget* content = scroll_->widget();
  body_ = columnIn(content, 0, 8);
  content->installEventFilter(this);
  content->setAutoFillBackground(false);
  scroll_->viewport()->setAutoFillBackground(false);
  scroll_->setStyleSheet("QScrollArea { background: transparent; }");
  auto* card = named(new QFrame, "lessonCard", words("Lesson"));
  card->setProperty("role", "card");
  QVBoxLayout* inside = columnIn(card, 12, 10);
  inside->addWidget(scroll_);
  inside->addLayout(buttons_);
  QVBoxLayout* column = columnIn(this, 8, 6);
  column->addWidget(list_, 1);
  column->addWidget(card);
  // Later, since the button that caused it is among what goes.
  connect(&tutor, &Tutor::changed, this, &LessonsPanel::refresh, Qt::QueuedConnection);
  connect(&session.view(), &Viewpoint::runChanged, this, &LessonsPanel::refresh, Qt::QueuedConnection);
  connect(&session, &Session::opened, this, [this] { challengeShown_ = false; });
}

void LessonsPanel::refresh() {
  const Lesson* lesson = tutor_.lesson();
  const bool atChallenge = lesson && !tutor_.step();
  if (std::exchange(challengeShown_, atChallenge) && atChallenge) return;
  const bool hadFocus = focusWidget() && focusWidget()->hasFocus() && focusWidget() != list_;
  clearLayout(body_);
  clearLayout(buttons_);
  lesson ? showPage(*lesson) : showOverview();
  body_->addStretch();
  scroll_->ensureVisible(0, 0);
  for (QWidget* widget : findChild<QFrame*>("lessonCard")->findChildren<QAbstractButton*>()) {
    const bool leads = widget->objectName() == (tutor_.awaitsAnswer() ? "choice" : "next");
    if (hadFocus && leads && !widget->testAttribute(Qt::WA_WState_ExplicitShowHide)) {
      widget->setFocus();
      break;
    }
  }
}

void LessonsPanel::showOverview() {
  const Snapshot& snapshot = session_.view().snapshot();
  const Plan& plan = snapshot.plan();
  body_->addWidget(makeLabel(plan.title.empty() ? session_.origin().name : toQt(plan.title), Role::heading));
  if (!plan.description.empty()) body_->addWidget(makeLabel(toQt(trimmed(plan.description))));
  if (!Tutor::anyStarted() && session_.origin().path.isEmpty()) {
    body_->addWidget(makeLabel(
        words("New here? The course begins with a lost response, and takes a few minutes a lesson."),
        Role::muted));
    buttons_->addWidget(
        makeButton(words("Start lesson one"), "start", [this] { open_(toQt(kFirstLesson)); }, true));
  } else if (const QString last = Tutor::lastUnfinished();
             !last.isEmpty() && session_.origin().lesson == toQt(kOpeningExample)) {
    buttons_->addWidget(
        makeButton(words("Go on with the course"), "start", [this, last] { open_(last); }, true));
  } else if (snapshot.lesson()) {
    buttons_->addWidget(makeButton(words("Start this lesson"), "start", [this] { tutor_.start(); }, true));
  }
}

void LessonsPanel::showPage(const Lesson& lesson) {
  const LessonStep* step = tutor_.step();
  QString heading =
      step ? words("Step {} of {}", tutor_.page() + 1, lesson.steps.size()) : words("Challenge");
  if (tutor_.inWhatIf()) heading = words("What if");
  QLabel* place = makeLabel(heading, Role::overline, "place");
  body_->addLayout(rowOf({place, makeCloseButton(words("Leave the lesson, and show the whole run"), [this] {
                            tutor_.stop();
                            session_.view().moveTo(session_.view().lastPosition());
                          })}));
  body_->addWidget(makeLabel(toQt(lesson.title), Role::heading));
  FirstUses uses;
  for (std::size_t earlier = 0; earlier < tutor_.page(); ++earlier) uses.in(lesson.steps[earlier].text);
  if (step) {
    body_->addWidget(makeNarration(step->text, uses, "narration"));
    if (step->question) showQuestion(*step->question, uses);
  } else if (lesson.challenge) {
    body_->addWidget(makeNarration(lesson.challenge->text, uses, "narration"));
    body_->addWidget(new ChallengeBox(session_, tutor_, lesson, *lesson.challenge));
  }
  showButtons();
}

void LessonsPanel::showButtons() {
  auto* details = named(new QToolButton, "details", words("Show the tables and the inspector"));
  details->setDefaultAction(details_);
  if (tutor_.inWhatIf()) {
    QPushButton* back =
        makeButton(words("Back to the lesson"), "next", [this] { tutor_.turn(-1); }, !tutor_.awaitsAnswer());
    buttons_->addLayout(rowOf({details, nullptr, back}, 2));
    return;
  }
  const bool last = tutor_.atEnd();
  const QString following = list_->nextLesson();
  QPushButton* back = makeButton(words("Back"), "back", [this] { tutor_.turn(-1); });
  QPushButton* next = makeButton(
      last ? words("Next lesson") : words("Next"), "next",
      [this, last, following] { last ? open_(following) : tutor_.turn(1); }, tutor_.step() != nullptr);
  back->setEnabled(tutor_.page() > 0);
  next->setEnabled(!tutor_.awaitsAnswer() && (!last || !following.isEmpty()));
  buttons_->addLayout(rowOf({back, details, nullptr, next}, 2));
}

void LessonsPanel::showQuestion(const Question& question, FirstUses& uses) {
  QLabel* asked = makeLabel(toQt(question.text));
  asked->setFont(textFont(kBodySize, QFont::DemiBold));
  body_->addWidget(asked);
  const bool open = tutor_.awaitsAnswer();
  for (std::size_t index = 0; index < question.options.size(); ++index) {
    const QString text = words("{}) {}", letterOfChoice(index), question.options[index].text);
    auto* choice =
        named(new ChoiceButton(text + (!open && index == tutor_.rightChoice() ? "  ✓" : "")), "choice", text);

    choice->setChecked(index == tutor_.given());
    choice->setEnabled(open || index == tutor_.given() || index == tutor_.rightChoice());
    choice->setAttribute(Qt::WA_TransparentForMouseEvents, !open);
    choice->setFocusPolicy(open ? Qt::StrongFocus : Qt::NoFocus);
    connect(choice, &QRadioButton::clicked, this, [this, index] { tutor_.answer(index); });
    body_->addWidget(choice);
  }
  if (open) return;
  const bool right = tutor_.given() == tutor_.rightChoice();
  std::string opening = right ? "✓ Right. " : "✗ Not quite. ";
  if (!tutor_.given()) opening.clear();
  QLabel* feedback = makeNarration(opening + question.because, uses, "feedback");
  setTone(feedback, right || !tutor_.given() ? Tone::good : Tone::notice);
  body_->addWidget(feedback);
}

/// The card takes the height that its text needs, and scrolls only if the list would have none left.
void LessonsPanel::fitCard() {
  constexpr int kRestOfPanel = 150;
  const int needed = body_->totalHeightForWidth(width() - 42);
  const int room = std::max(height() - kRestOfPanel, 0);
  // A scroll bar would narrow the text until it needed one.
  scroll_->setVerticalScrollBarPolicy(needed > room ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
  scroll_->setFixedHeight(std::clamp(needed, 0, room));
}

void LessonsPanel::resizeEvent(QResizeEvent* /*event*/) { fitCard(); }

bool LessonsPanel::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::LayoutRequest) QTimer::singleShot(0, this, &LessonsPanel::fitCard);
  return QWidget::eventFilter(watched, event);
}

}  // namespace idem
