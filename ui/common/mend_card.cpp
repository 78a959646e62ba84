#include "ui/common/mend_card.h"

#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"

namespace idem {

namespace {

/// Each setting, over its old value and its new one.
QWidget* makeDiff(const Mend& mend) {
  auto* box = new QFrame;
  box->setProperty("role", "diff");
  QVBoxLayout* column = columnIn(box, 8, 1);
  const auto addLine = [&](const std::string& text, Role role) {
    QLabel* line = makeLabel(toQt(text), role, "diff");
    line->setFont(codeFont(kTinySize));
    column->addWidget(line);
    return line;
  };
  for (const auto& [setting, before, after] : mend.differences) {
    if (column->count() > 0) column->addSpacing(5);
    addLine(setting, Role::muted);
    if (!before.empty()) setTone(addLine("− " + before, Role::body), Tone::bad);
    if (!after.empty()) setTone(addLine("+ " + after, Role::body), Tone::good);
  }
  return box;
}

}  // namespace

QWidget* makeMendCard(const Mend& mend, const char* name, std::function<void()> apply) {
  auto* card = new QWidget;
  QVBoxLayout* column = columnIn(card, 0, 4);
  column->setContentsMargins(0, 4, 0, 4);
  QLabel* title = makeLabel(toQt(mend.text));
  title->setFont(textFont(kBodySize, QFont::Medium));
  column->addWidget(title);
  column->addWidget(makeDiff(mend));
  QLabel* margin = makeLabel(toQt(describeMargin(mend)), Role::hint, "mendMargin");
  if (mend.margin == kNever) setTone(margin, Tone::good);
  QHBoxLayout* row =
      rowOf({margin, named(makeButton(words("Apply"), name, std::move(apply)), name, toQt(mend.text))});
  row->setStretch(0, 1);
  column->addLayout(row);
  return card;
}

}  // namespace idem
