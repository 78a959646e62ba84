#include <QFileDialog>
#include <QFileInfo>
#include <QSettings>

#include "ui/course/site.h"
#include "ui/lessons/lessons_panel.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"
#include "ui/window/main_window.h"

namespace idem {

void MainWindow::addLessonDetails(QMenu* menu) {
  QAction* details = addToggle(menu, "lessonDetails", words("Tables and inspector in a l&esson"),
                               {QKeySequence("Ctrl+6")}, [this](bool /*on*/) { showPanels(); });
  details->setIconText(words("Details"));

  details->setEnabled(false);
  lessons_->setDetailsAction(details);

  connect(&session_.view(), &Viewpoint::horizonChanged, this, &MainWindow::showPanels);
  connect(&tutor_, &Tutor::changed, details, [this, details] {
    if (details->isEnabled() == (tutor_.lesson() != nullptr)) return;
    details->setEnabled(tutor_.lesson() != nullptr);
    showView(preferredView());
  });
}

/// What a clicker does: the next step of a lesson, its answer, the next lesson, or without one the next
/// event.
void MainWindow::turnPage(int direction) {
  const bool clicksOn = direction > 0 && command("present")->isChecked();
  if (!tutor_.lesson()) {
    session_.view().step(direction);
  } else if (clicksOn && tutor_.awaitsAnswer()) {
    tutor_.answer(std::nullopt);
  } else if (const QString next = lessons_->list().nextLesson();
             clicksOn && tutor_.atEnd() && !next.isEmpty()) {
    files_.open(next);
  } else {
    tutor_.turn(direction);
  }
}

void MainWindow::saveCourse() {
  Course course;
  if (const QFileInfo own(QSettings().value("lessonFolder").toString()); own.isDir()) {
    enum Answer : std::uint8_t { kOwn, kOwnWithPayloads, kBundled, kCancel };
    const int answer = ask(
        this,
        words(
            "Write the lessons in {}? Pages hide keys that are made from payloads, unless you include them.",
            own.filePath().toStdString()),
        {words("Write them"), words("With payloads"), words("The bundled ones"), words("Cancel")});
    if (answer == kCancel) return;
    if (answer != kBundled) course = {own.filePath().toStdString(), answer == kOwnWithPayloads};
  }
  const QString path = QFileDialog::getExistingDirectory(this, words("Choose a folder for the pages"));
  if (path.isEmpty()) return;
  session_.saves().add(
      {path,
       [course](const std::filesystem::path& output, Progress* progress) {
         writeCourse(course, output, progress);
       },
       [this, path] { session_.announce(words("Wrote the course. Open {}/index.html", path.toStdString())); },
       [this](const InputError& error) { showProblem(this, toQt(error.what())); }});
}

}  // namespace idem
