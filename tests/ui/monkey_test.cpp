#include <QAbstractButton>
#include <QDialog>
#include <QFileDialog>
#include <QInputDialog>
#include <QListWidget>
#include <QWheelEvent>
#include <set>

#include "core/base/files.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/map/map_view.h"
#include "ui/map/templates.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

/// Clicks and types at random. Any crash or Qt warning fails the test.
class Monkey {
 public:
  Monkey(User& user, std::uint64_t seed) : user_(user), chance_(seed) {
    QObject::connect(&dismissing_, &QTimer::timeout, [this] { leaveModal(); });
    dismissing_.start(1);
  }

  void act() {
    switch (chance_.below(20)) {
      case 0: triggerCommand(); break;
      case 1: rightClick(); break;
      case 2: typeSomething(); break;
      case 3: drag(); break;
      case 4: turnWheel(); break;
      case 5: choosePart(); break;
      case 6:
        if (chance_.oneIn(3)) openSomething();
        break;
      case 7:
      case 8: draw(); break;
      case 9:
      case 10:
      case 11: takeAnOffer(); break;
      default: clickSomething();
    }
    // Never until the jobs are done: it should also act in the middle of them.
    QTest::qWait(chance_.oneIn(25) ? 20 : 0);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }

  /// The ways to edit the map that changed the text, and the offers that it took.
  std::set<std::string> reached;

 private:
  template <class Item>
  Item anyOf(const QList<Item>& items) {
    return items[chance_.below(items.size())];
  }
  QPoint anyPointIn(const QWidget* widget) {
    return {chance_.below(std::max(widget->width(), 1)), chance_.below(std::max(widget->height(), 1))};
  }

  /// It must not write files, so it turns down whatever could.
  void leaveModal() {
    if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) menu->close();
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (!dialog) return;
    if (auto* input = qobject_cast<QInputDialog*>(dialog); input && chance_.oneIn(2)) {
      input->accept();
      return;
    }
    for (QAbstractButton* button : dialog->findChildren<QAbstractButton*>()) {
      if (button->text() == "Discard") button->click();
    }
    dialog->reject();
  }

  void trigger(const char* command) { user_.window().findChild<QAction*>(command)->trigger(); }

  void openSomething() {
    const int what = chance_.below(4);
    std::string text = randomScenario(chance_.below(10'000));
    if (what == 1) text = kDesignTemplates.at(chance_.below(kDesignTemplates.size())).text();
    if (what == 2) text = scenarioNamed(chance_.pick({"mends/checkout", "mends/sms", "explore/publish"}));
    if (what == 3) {
      const QString file = SOURCE_DIR "/tests/cases/logs/as-sent.toml";
      user_.session().open({readText(file.toStdString())}, {.name = "log", .lesson = file});
    } else {
      user_.session().open({text}, {.name = "random"});
    }
    constexpr int kLongestWaitMs = 500;
    if (!QTest::qWaitFor([&] { return !user_.session().busy(); }, kLongestWaitMs)) return;
    const std::string next = what == 3 ? "requestLog" : chance_.pick({"findFailure", "sweep", "viewMap"});
    trigger(what == 2 ? "findFailure" : next.c_str());
    if (what == 2 && QTest::qWaitFor([&] { return !user_.all("mend").isEmpty(); }, kLongestWaitMs))
      takeAnOffer();
  }

  /// Presses a button that only a finished job shows, and that chance alone would seldom meet.
  void takeAnOffer() {
    QList<QAbstractButton*> offers;
    for (const char* name : {"mend", "mendOutlook", "showOutlook", "advised", "showMargin", "replayFailure",
                             "storeBounds", "failure", "runSweep", "tryBetterKey", "openLogRun", "template"})
      offers += user_.all<QAbstractButton>(name);
    offers.removeIf([](const QAbstractButton* offer) { return !offer->isEnabled(); });
    if (offers.isEmpty()) return;
    QAbstractButton* offer = anyOf(offers);
    reached.insert(offer->objectName().toStdString());
    offer->click();
  }

  QPoint anyPointOn(MapView& map) {
    const auto& cards = map.mapLayout().cards();
    return cards.empty() || chance_.oneIn(4)
               ? anyPointIn(&map)
               : map.toView(cards[chance_.below(cards.size())].box.center()).toPoint();
  }

  void draw() {
    if (user_.all("map").isEmpty()) trigger("viewMap");
    MapView& map = *user_.find<MapView>("map");
    const std::string before = user_.source();
    const QList<QWidget*> pieces =
        user_.all("add-" + toQt(kNamesOf<Piece>.at(chance_.below(kNamesOf<Piece>.size()))));
    const std::string way = chance_.pick({"drag", "key", pieces.isEmpty() ? "key" : "palette"});
    QWidget* from = way == "palette" ? pieces.front() : &map;
    QPoint point = way == "palette" ? QPoint(9, 9) : anyPointOn(map);
    QTest::mousePress(from, Qt::LeftButton, {}, point);
    if (way != "key") dragTo(from, point = from->mapFromGlobal(map.mapToGlobal(anyPointOn(map))));
    // The text may change under the hand.
    if (chance_.oneIn(8)) trigger("undo");
    QTest::mouseRelease(from, Qt::LeftButton, {}, point);
    if (way == "key") anyOf(map.actions())->trigger();
    chooseInPopup();
    if (user_.source() != before) reached.insert(way);
  }

  void chooseInPopup() {
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QAction* action = menu ? anyOf(menu->actions()) : nullptr;
    if (action) (action->menu() ? anyOf(action->menu()->actions()) : action)->trigger();
    closePopups();
  }

  void triggerCommand() {
    QAction* action = anyOf(user_.window().actions());
    if (!QStringList{"quit", "save", "open", "saveAs", "saveRun", "openFolder"}.contains(
            action->objectName()))
      action->trigger();
    closePopups();
    for (QDialog* dialog : user_.window().findChildren<QDialog*>()) {
      if (chance_.oneIn(2)) dialog->reject();
    }
  }

  static void closePopups() {
    while (QWidget* popup = QApplication::activePopupWidget()) popup->close();
  }

  void rightClick() {
    QWidget* surface = anySurface();
    const QPoint point = anyPointIn(surface);
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, point);
    QApplication::sendEvent(surface, &event);
    chooseInPopup();
  }

  /// What paints itself and takes the mouse: a diagram, a table, the map or the chart.
  QWidget* anySurface() {
    return anyOf(user_.all("qt_scrollarea_viewport") + user_.all("timeChart") + user_.all("map") +
                 user_.all("windowPlot"));
  }

  void drag() {
    const QPointer<QWidget> surface = anySurface();
    QTest::mousePress(surface, Qt::LeftButton, {}, anyPointIn(surface));
    if (surface) dragTo(surface, anyPointIn(surface));
    if (surface) QTest::mouseRelease(surface, Qt::LeftButton, {}, anyPointIn(surface));
    if (surface && chance_.oneIn(3)) QTest::mouseDClick(surface, Qt::LeftButton, {}, anyPointIn(surface));
    closePopups();
  }

  void turnWheel() {
    QWidget* surface = anySurface();
    const QPointF point = anyPointIn(surface);
    const QPoint turn(0, 120 * (chance_.below(9) - 4));
    QWheelEvent event(point, point, {}, turn, Qt::NoButton,
                      chance_.oneIn(2) ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
    QApplication::sendEvent(surface, &event);
  }

  void choosePart() {
    for (QListWidget* parts : user_.all<QListWidget>("parts"))
      parts->setCurrentRow(chance_.below(std::max(parts->count(), 1)));
  }

  QWidget* anyControl() {
    QList<QWidget*> controls = user_.window().findChildren<QWidget*>();
    controls.removeIf([](const QWidget* each) {
      return !each->isVisible() || !each->isEnabled() || each->objectName() == "saveButton" ||
             each->objectName() == "openButton" ||
             (each->focusPolicy() == Qt::NoFocus && each->objectName() != "qt_scrollarea_viewport");
    });
    return anyOf(controls);
  }

  void typeSomething() {
    const QPointer<QWidget> control = anyControl();
    control->setFocus();
    for (const char letter : chance_.pick(
             {"2", "0", "5s", "{n}", "pay#1", "\"", "[", "x\r", "reply, apply\r", "1\r", "\r", "\b\b\r"})) {
      if (control) QTest::keyClick(control, letter);
    }
    closePopups();
  }

  void clickSomething() {
    QWidget* control = chance_.oneIn(4) ? anySurface() : anyControl();
    QTest::mouseClick(control, Qt::LeftButton, {}, anyPointIn(control));
    if (QWidget* popup = QApplication::activePopupWidget())
      QTest::keyClick(popup->focusWidget() ? popup->focusWidget() : popup, Qt::Key_Down);
    closePopups();
  }

  User& user_;
  Chance chance_;
  QTimer dismissing_;
};

}  // namespace

class MonkeyTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void randomActionsCauseNoCrashAndNoWarning() {
    const int actions =
        qEnvironmentVariableIsSet("IDEMLAB_ACTIONS") ? qEnvironmentVariableIntValue("IDEMLAB_ACTIONS") : 1000;
    User user("");
    int runs = 0;
    QObject::connect(&user.session(), &Session::runEnded, [&] { ++runs; });
    Monkey monkey(user, qEnvironmentVariableIntValue("IDEMLAB_SEED"));
    for (int action = 0; action < actions; ++action) {
      monkey.act();
      if (user.session().upToDate()) QCOMPARE(user.run().plan().source, user.source());
    }
    qInfo("It reached: %s", joined(monkey.reached, ", ").c_str());
    for (const char* way : {"drag", "key", "palette"}) VERIFY_FOR(way, monkey.reached.contains(way));
    QVERIFY(runs > actions / 100);
  }
};

const Listed<MonkeyTest> kMonkeyTest;

}  // namespace idem

#include "monkey_test.moc"
