#include "ui/lessons/narration.h"

#include <QLabel>
#include <QToolTip>

#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"

namespace idem {

QLabel* makeNarration(std::string_view text, FirstUses& uses, const char* name) {
  QString html;
  for (const auto& [part, term] : uses.in(text)) {
    const QString escaped = breakable(toQt(part)).toHtmlEscaped();
    html += term ? words("<a href='{}'>", term - glossary().data()) + escaped + "</a>" : escaped;
  }
  QLabel* label = makeLabel("", Role::body, name);
  label->setTextFormat(Qt::RichText);
  label->setText("<span style='white-space:pre-wrap'>" + html + "</span>");
  label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  QObject::connect(label, &QLabel::linkActivated, label, [label](const QString& link) {
    const Term& term = glossary()[link.toUInt()];
    QToolTip::showText(label->mapToGlobal(label->rect().bottomLeft()),
                       toolTipOf(words("{}: {}", term.name, term.meaning)), label);
  });
  return label;
}

}  // namespace idem
