#pragma once

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QTemporaryDir>
#include <functional>

#include "ui/diagram/diagram_view.h"
#include "ui/window/main_window.h"

namespace idem {

/// Moves the pointer with the left button held, which QTest::mouseMove does not tell a widget.
void dragTo(QWidget* widget, QPoint point);

/// Someone at the window, who can only click, type and read. What they cannot find is an exception.
class User {
 public:
  /// Opens a file, or a case or lesson by name without starting the lesson. Settings start empty unless
  /// `returning`.
  explicit User(const std::string& scenario, bool returning = false);

  MainWindow& window() { return *window_; }
  Session& session() { return window_->session(); }
  Viewpoint& view() { return session().view(); }
  const Run& run() { return view().run(); }
  std::string source() { return session().document().text(); }
  DiagramView& diagram() { return *find<DiagramView>("diagram"); }
  QString path(const QString& name) const { return folder_.filePath(name); }

  /// Waits until no run or query is under way.
  void settle();

  template <class Widget = QWidget>
  QList<Widget*> all(const QString& name) {
    QList<Widget*> found;
    for (QWidget* each : window_->findChildren<QWidget*>(name)) {
      if (auto* typed = dynamic_cast<Widget*>(each); typed && each->isVisible()) found.append(typed);
    }
    return found;
  }
  template <class Widget = QWidget>
  Widget* find(const QString& name, int index = 0) {
    if (all<Widget>(name).size() <= index)
      throw std::runtime_error("nothing visible is called " + name.toStdString());
    return all<Widget>(name)[index];
  }

  /// A label's text, or what a screen reader says of a painted widget.
  QString read(const QString& name);
  /// The table's rows, with " | " between cells.
  QStringList rows(const QString& name = "table");

  void click(const QString& name, int index = 0);
  /// By its text, or what a screen reader says of it.
  void clickButton(const QString& text);
  void press(const char* keys);
  /// Drops a file on the window.
  void drop(const QString& file);
  /// Replaces the text of a line edit, or of the one inside a field, and presses Enter.
  void type(const QString& name, const QString& text);
  /// The same, but leaves the text in the field with the focus.
  QLineEdit* startTyping(const QString& name, const QString& text);
  /// Changes the scenario as `--set` would.
  void set(const std::vector<std::string>& overrides);
  /// Picks from the drop-down `name`, or the one inside it.
  void pick(const QString& name, const QString& choice);
  void openTab(const QString& title);
  void clickItem(const QString& view, const QString& text);
  void clickCell(int row, const QString& table = "table");
  QPoint pointOf(EventId id);
  void clickDiagram(QPoint point);
  /// Right-clicks, and follows the entries that begin with these words.
  void whatIf(QPoint point, const QStringList& entries);
  /// Right-clicks a table, and chooses an entry.
  void chooseInTable(const QString& table, const QString& entry);
  void chooseFromMenu(QMenu* menu, const QStringList& entries);

  /// Answers the next modal dialog, by a button's text or by typing into it. Its text is then in `asked`.
  void willAnswer(const QString& answer);
  QString asked;

 private:
  void answerDialog();

  QTemporaryDir folder_;
  std::unique_ptr<MainWindow> window_;
  QStringList answers_;
  QTimer watching_;
};

}  // namespace idem
