#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>
#include <functional>

#include "ui/theme/theme.h"
#include "ui/theme/words.h"

namespace idem {

enum class Role : std::uint8_t { body, heading, overline, muted, hint, code };

/// Every label is made here, as plain and breakable text: QLabel would otherwise render a key like "<b>".
QLabel* makeLabel(const QString& text, Role role = Role::body, const char* name = "");
void setTone(QLabel* label, Tone tone);
/// Sets the text, and hides the label while it has none.
void showText(QLabel* label, const QString& text);
/// Lets a long word, such as a key, wrap where a label would otherwise cut it off.
QString breakable(const QString& text);
/// Lets a label's text be selected, and copied without the invisible marks of `breakable`.
void makeCopyable(QLabel* label);

QPushButton* makeButton(const QString& text, const char* name, std::function<void()> clicked,
                        bool primary = false);
QToolButton* makeCloseButton(const QString& accessibleName, std::function<void()> clicked);
QWidget* makeRule();
/// Scrolls `page` up and down, and keeps it as wide as the view.
QScrollArea* makeScroller(QWidget* page);
/// Gives a widget the name that tests find it by, and the one that screen readers speak.
template <class Widget>
Widget* named(Widget* widget, const char* name, const QString& accessibleName) {
  widget->setObjectName(name);
  widget->setAccessibleName(accessibleName);
  return widget;
}

/// Null stands for a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing = 8);
QVBoxLayout* columnIn(QWidget* parent, int margin, int spacing);
/// Safe inside a signal of one of the widgets that go.
void clearLayout(QLayout* layout);

/// A drop-down with the theme's arrow. It leaves the wheel to the panel that it is in.
class Picker : public QComboBox {
 public:
  Picker();
  /// An item with a line of explanation under it.
  void addChoice(const QString& text, const QString& help);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
};

void showProblem(QWidget* parent, const QString& message);
/// Returns the position of the chosen answer. The first is the default, and closing the box chooses the last.
int ask(QWidget* parent, const QString& question, const QStringList& answers);
/// Asks until it gets a duration. Empty if cancelled.
std::optional<Micros> askDuration(QWidget* parent, const QString& question);
/// The name of a scenario or a run file without its extension.
QString stemOf(QString fileName);
/// Asks where to save, adding the extension if it is left out. Empty if cancelled.
QString askSavePath(QWidget* parent, const QString& title, const QString& suggestion,
                    const QString& extension);

}  // namespace idem
