#include "ui/window/help.h"

#include <QDialog>
#include <QMenuBar>
#include <QTextBrowser>

#include "core/scenario/settings.h"
#include "ui/common/setting_field.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

QDialog* makePage(QWidget* parent, const QString& title, const QString& html, QSize size) {
  auto* dialog = new QDialog(parent);
  dialog->setWindowTitle(title);
  dialog->resize(size);
  auto* page = named(new QTextBrowser, "page", title);
  page->setProperty("role", "flat");
  page->document()->setDocumentMargin(18);
  page->setHtml(html);
  columnIn(dialog, 0, 0)->addWidget(page);
  return dialog;
}

QString helpRow(const QString& first, const QString& second) {
  return "<tr><td><b>" + first.toHtmlEscaped() + "</b></td><td>" +
         second.toHtmlEscaped().replace('\n', "<br>") + "</td></tr>";
}

QString shortcutRows(const QWidget& owner) {
  QString rows;
  for (const QAction* action : owner.actions()) {
    if (action->menu()) rows += shortcutRows(*action->menu());
    if (!action->shortcut().isEmpty())
      rows += helpRow(action->shortcut().toString(QKeySequence::NativeText), action->text().remove('&'));
  }
  return rows;
}

QString helpTable(const QString& heading, const QString& rows) {
  return "<h3>" + heading.toHtmlEscaped() + "</h3><table cellpadding='4'>" + rows + "</table>";
}

}  // namespace

QDialog* makeShortcutList(QWidget* parent, const QMenuBar& menus, const QWidget& map) {
  QString html = helpTable(
      words("In the diagram"),
      helpRow(words("Click"), words("Select, and see why")) +
          helpRow(words("Double-click"), words("Move the playhead there")) +
          helpRow(words("Right-click"), words("Add a fault to a packet, step, lane or link")) +
          helpRow(words("Drag the times"), words("Scrub")) + helpRow(words("Ctrl+wheel"), words("Zoom")));
  html += helpTable(
      words("On the map"),
      helpRow(words("Drag a card"), words("Move it, or connect it to another")) + shortcutRows(map));
  html += helpTable(words("In the chart over time"),
                    helpRow(words("Click or drag"), words("Move the playhead")) +
                        helpRow(words("Ctrl+wheel"), words("Zoom")) +
                        helpRow(words("Wheel"), words("Go back or on, once zoomed")));
  html += helpTable(words("In a table"),
                    helpRow(words("Click a heading"), words("Sort")) +
                        helpRow(words("Ctrl+C"), words("Copy, without what exports hide")) +
                        helpRow(words("Right-click"), words("Copy with payloads, or follow the operation")) +
                        helpRow(words("Ctrl+Enter"), words("Run the query of the SQL tab")));
  for (const QAction* menu : menus.actions()) {
    html += helpTable(menu->text().remove('&'), shortcutRows(*menu->menu()));
  }
  return makePage(parent, words("Shortcuts"), html, {520, 620});
}

QDialog* makeReference(QWidget* parent) {
  QString html;
  for (const Section section : kAll<Section>) {
    QString rows;
    for (const Setting& setting : settingsOf(section)) {
      std::string help = std::string(setting.help) +
                         (setting.fallback.empty() ? "" : ' ' + say("Default: {}.", setting.fallback));
      if (setting.nests()) help += say(" See {}.", traitsOf(setting.nested).heading);
      for (const Choice& choice : setting.choices)
        help += fmt::format("\n• {}: {}", inQuotes(choice.name), choice.help);
      rows += helpRow(toQt(setting.key), helpText(help));
    }
    html += helpTable(toQt(traitsOf(section).heading), rows);
  }
  return makePage(parent, words("Settings reference"), html, {820, 620});
}

void showAbout(QWidget* parent) {
  showProblem(parent, words("IdemLab {}\n\nA simulator and inspector for idempotent messaging.\nBuilt with "
                            "Qt {}; a sweep's plots use Qt Charts, under the GPL 3.",
                            IDEMLAB_VERSION, qVersion()));
}

}  // namespace idem
