#include "ui/editor/source_panel.h"

#include "core/lesson/spoilers.h"
#include "ui/theme/code_editor.h"
#include "ui/theme/widgets.h"

namespace idem {

SourcePanel::SourcePanel(Session& session)
    : session_(session),
      editor_(named(new CodeEditor(Language::toml, session.document().editable()), "source",
                    words("Scenario source"))),
      remarks_(makeLabel("", Role::hint, "remarks")),
      folded_(makeLabel(
          words("[lesson] and [expect] are folded away until you have answered, or leave the lesson."),
          Role::hint, "folded")) {
  folded_->setContentsMargins(12, 8, 12, 8);
  folded_->hide();
  remarks_->setContentsMargins(12, 8, 12, 8);
  setTone(remarks_, Tone::notice);
  setFocusProxy(editor_);
  QVBoxLayout* column = columnIn(this, 0, 0);
  column->addWidget(editor_, 1);
  column->addWidget(remarks_);
  column->addWidget(folded_);
  connect(&session, &Session::textChanged, this, &SourcePanel::foldSpoilers, Qt::QueuedConnection);
  connect(&session.view(), &Viewpoint::horizonChanged, this, &SourcePanel::foldSpoilers,
          Qt::QueuedConnection);
  connect(&session, &Session::runEnded, this, &SourcePanel::showResult);
  connect(&session.view(), &Viewpoint::horizonChanged, this, &SourcePanel::showResult);
  connect(&session, &Session::opened, editor_, [this] { editor_->moveCursor(QTextCursor::Start); });
}

void SourcePanel::goToProblem() { editor_->goToLine(editor_->markedLine()); }

void SourcePanel::foldSpoilers() try {
  const bool folds = session_.view().concealed() || session_.view().adviceWithheld();
  if (!folds && folded_->isHidden()) return;
  folded_->setVisible(folds);
  editor_->foldLines(folds ? spoilingLines(*session_.document().sourceMap()) : std::vector<bool>{});
} catch (const InputError&) {
  // Until the text can be read again, its lines stay as they are.
  return;
}

void SourcePanel::showResult() {
  constexpr std::size_t kMostRemarks = 3;
  const std::optional<InputError>& problem = session_.problem();
  editor_->markLine(problem ? problem->line() : 0);
  const Run& run = session_.view().run();
  std::vector<Remark> remarks = unmetExpectations(run.plan(), run.summary(), run.plan().expectations);
  std::ranges::move(warningsOf(run.plan(), run.summary()), std::back_inserter(remarks));
  QStringList lines;
  for (const Remark& remark : std::span(remarks).first(std::min(remarks.size(), kMostRemarks)))
    lines.append(words("△ Line {}: {}", remark.line, remark.text));
  if (remarks.size() > kMostRemarks) lines.append(words("And {} more.", remarks.size() - kMostRemarks));
  showText(remarks_, problem || session_.view().concealed() ? "" : lines.join('\n'));
}

}  // namespace idem
