#include "tests/ui/user.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QTabBar>
#include <QTest>
#include <QToolButton>

#include "core/base/files.h"
#include "core/edit/edit.h"
#include "tests/support/scenarios.h"

namespace idem {
namespace {

void require(bool holds, const QString& otherwise) {
  if (!holds) throw std::runtime_error(otherwise.toStdString());
}

template <class Widget>
Widget* selfOrChild(QWidget* widget) {
  auto* self = qobject_cast<Widget*>(widget);
  return self ? self : widget->findChild<Widget*>();
}

}  // namespace

void dragTo(QWidget* widget, QPoint point) {
  QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, Qt::LeftButton, {});
  QApplication::sendEvent(widget, &move);
}

User::User(const std::string& scenario, bool returning) {
  if (!returning) QSettings().clear();
  QString file = QString::fromStdString(scenario);
  if (!scenario.empty() && !QFileInfo::exists(file))
    writeFile((file = path("scenario.toml")).toStdString(), scenarioNamed(scenario));
  window_ = std::make_unique<MainWindow>();
  for (auto* view : window_->findChildren<QTableView*>()) {
    new QAbstractItemModelTester(view->model(), view->model());
  }
  QObject::connect(&watching_, &QTimer::timeout, [this] { answerDialog(); });
  watching_.start(5);
  window_->resize(1280, 720);
  window_->start(file, {});
  window_->show();
  if (!returning) settle();
}

void User::settle() {
  for (int quiet = 0; quiet < 3;) {
    waitForJobs();
    QTest::qWait(1);
    quiet = session().busy() || session().saves().job().running() ? 0 : quiet + 1;
  }
  if (!QApplication::activeWindow()) window_->activateWindow();
  QCoreApplication::processEvents();
}

QString User::read(const QString& name) {
  const QWidget* widget = find(name);
  const auto* label = qobject_cast<const QLabel*>(widget);
  return label ? label->text() : widget->accessibleName() + ' ' + widget->accessibleDescription();
}

QStringList User::rows(const QString& name) {
  const QAbstractItemModel* model = find<QTableView>(name)->model();
  QStringList lines;
  for (int row = 0; row < model->rowCount(); ++row) {
    QStringList cells;
    for (int column = 0; column < model->columnCount(); ++column)
      cells.append(model->index(row, column).data().toString());
    lines.append(cells.join(" | "));
  }
  return lines;
}

void User::click(const QString& name, int index) {
  QWidget* widget = find(name, index);
  // Near the left, where a check box has its box.
  QTest::mouseClick(widget, Qt::LeftButton, {}, {8, widget->height() / 2});
  settle();
}

void User::clickButton(const QString& text) {
  const QList<QAbstractButton*> buttons = window_->findChildren<QAbstractButton*>();
  const auto button = std::ranges::find_if(buttons, [&](const QAbstractButton* each) {
    return each->isVisible() && (each->text() == text || each->accessibleName() == text);
  });
  require(button != buttons.end(), "no button says " + text);
  QTest::mouseClick(*button, Qt::LeftButton);
  settle();
}

void User::press(const char* keys) {
  QWidget* focused = QApplication::focusWidget();
  const QKeyCombination key = QKeySequence(keys)[0];
  QTest::keyClick(focused ? focused : window_.get(), key.key(), key.keyboardModifiers());
  settle();
}

void User::drop(const QString& file) {
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(file)});
  QDragEnterEvent enter({}, Qt::CopyAction, &data, {}, {});
  QDropEvent drop({}, Qt::CopyAction, &data, {}, {});
  QApplication::sendEvent(window_.get(), &enter);
  QApplication::sendEvent(window_.get(), &drop);
  // A log is read, tried and plotted by one job after another.
  for (int job = 0; job < 3; ++job) settle();
}

void User::set(const std::vector<std::string>& overrides) {
  session().edit([&](std::string text) {
    for (const std::string& each : overrides) text = withOverride(text, each);
    return text;
  });
  settle();
}

QLineEdit* User::startTyping(const QString& name, const QString& text) {
  QLineEdit* line = nullptr;
  for (int index = 0; !line; ++index) line = selfOrChild<QLineEdit>(find(name, index));
  line->setFocus();
  line->selectAll();
  QTest::keyClick(line, Qt::Key_Delete);
  QTest::keyClicks(line, text);
  return line;
}

void User::type(const QString& name, const QString& text) {
  QLineEdit* line = startTyping(name, text);
  if (line->window() == window_.get()) QTest::keyClick(line, Qt::Key_Return);
  settle();
}

void User::pick(const QString& name, const QString& choice) {
  auto* picker = selfOrChild<QComboBox>(find(name));
  const int index = picker->findText(choice);
  require(index >= 0, name + " does not offer " + choice);
  QTest::keyClick(picker, Qt::Key_F4);
  QTest::keyClick(picker->view(), Qt::Key_Home);
  for (int step = 0; step < index; ++step) QTest::keyClick(picker->view(), Qt::Key_Down);
  QTest::keyClick(picker->view(), Qt::Key_Return);
  settle();
}

void User::openTab(const QString& title) {
  for (QTabBar* tabs : all<QTabBar>("sideTabs") + all<QTabBar>("tableTabs")) {
    for (int index = 0; index < tabs->count(); ++index) {
      if (!tabs->tabText(index).startsWith(title)) continue;
      if (tabs->isTabVisible(index)) {
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
      } else {
        QMenu* menu = find<QToolButton>("allTables")->menu();
        Q_EMIT menu->aboutToShow();
        menu->actions().at(index)->trigger();
      }
      settle();
      return;
    }
  }
  require(false, "there is no tab " + title);
}

void User::clickItem(const QString& view, const QString& text) {
  auto* list = find<QAbstractItemView>(view);
  const QModelIndexList found =
      list->model()->match(list->model()->index(0, 0), Qt::DisplayRole, text, 1,
                           Qt::MatchContains | Qt::MatchRecursive | Qt::MatchCaseSensitive);
  require(!found.isEmpty(), view + " does not list " + text);
  list->scrollTo(found.front());
  QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(found.front()).center());
  settle();
}

void User::clickCell(int row, const QString& table) {
  auto* view = find<QTableView>(table);
  view->scrollTo(view->model()->index(row, 0));
  QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                    view->visualRect(view->model()->index(row, 0)).center());
  view->setFocus();
  settle();
}

QPoint User::pointOf(EventId id) {
  diagram().reveal(view().snapshot().axis().positionOf(id));
  for (const Scene::Arrow& arrow : diagram().scene().arrows) {
    if (arrow.event == id) return diagram().toViewport(arrow.opening().pointAt(0.3));
  }
  const auto& dots = diagram().scene().dots;
  const auto dot = std::ranges::find(dots, id, &Scene::Dot::event);
  require(dot != dots.end(), "the event is not drawn");
  return diagram().toViewport(dot->centre);
}

void User::clickDiagram(QPoint point) {
  QTest::mouseClick(diagram().viewport(), Qt::LeftButton, {}, point);
  diagram().setFocus();
  settle();
}

void User::whatIf(QPoint point, const QStringList& entries) {
  QContextMenuEvent event(QContextMenuEvent::Mouse, point, diagram().viewport()->mapToGlobal(point));
  QApplication::sendEvent(diagram().viewport(), &event);
  chooseFromMenu(qobject_cast<QMenu*>(QApplication::activePopupWidget()), entries);
}

void User::chooseInTable(const QString& table, const QString& entry) {
  QWidget* viewport = find<QTableView>(table)->viewport();
  QContextMenuEvent event(QContextMenuEvent::Mouse, {9, 9}, viewport->mapToGlobal(QPoint(9, 9)));
  QApplication::sendEvent(viewport, &event);
  chooseFromMenu(qobject_cast<QMenu*>(QApplication::activePopupWidget()), {entry});
}

void User::chooseFromMenu(QMenu* menu, const QStringList& entries) {
  for (const QString& entry : entries) {
    if (!menu->isVisible()) menu->popup({});
    const QList<QAction*> actions = menu->actions();
    const auto action = std::ranges::find_if(
        actions, [&](const QAction* each) { return each->text().remove('&').startsWith(entry); });
    require(action != actions.end(), "the menu has no " + entry);
    QMenu* next = (*action)->menu();
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    menu = next;
  }
  settle();
}

void User::willAnswer(const QString& answer) { answers_.append(answer); }

void User::answerDialog() {
  QWidget* dialog = QApplication::activeModalWidget();
  if (!dialog || answers_.isEmpty()) return;
  const QString answer = answers_.takeFirst();
  if (const auto* box = qobject_cast<QMessageBox*>(dialog)) {
    asked = box->text();
    for (QAbstractButton* button : box->buttons()) {
      if (button->text() == answer) QTest::mouseClick(button, Qt::LeftButton);
    }
    return;
  }
  asked = dialog->windowTitle();
  if (auto* input = qobject_cast<QInputDialog*>(dialog)) {
    input->setTextValue(answer);
    input->accept();
    return;
  }
  auto* line = dialog->findChild<QLineEdit*>(qobject_cast<QFileDialog*>(dialog) ? "fileNameEdit" : QString());
  line->setText(answer);
  QTest::keyClick(line, Qt::Key_Return);
}

}  // namespace idem
