#include <QChartView>
#include <QComboBox>
#include <QPushButton>
#include <QValueAxis>
#include <QXYSeries>
#include <cmath>

#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"

namespace idem {

class WorkbenchTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void findAFailureOpensTheCounterexampleAndOneClickMendsIt() {
    User user("explore/guard");
    const QString name = user.session().origin().name;
    user.click("findFailureButton");
    user.settle();
    VERIFY_HAS(user.read("searchHeadline"), "1 added fault is enough");
    VERIFY_HAS(user.read("banner"), "Violated");
    QVERIFY(user.session().origin().path.isEmpty());
    VERIFY_HAS(user.read("mend"), "unique index");
    user.click("mend");
    VERIFY_HAS(user.read("banner"), "Exactly once");
    QCOMPARE(user.session().origin().name, name);
    VERIFY_LACKS(user.source(), "[[fault]]");
    user.click("replayFailure");
    VERIFY_HAS(user.read("banner"), "1 suppressed");
    user.click("searchAgain");
    VERIFY_HAS(user.read("searchHeadline"), "No violation found within these bounds");
    QCOMPARE(user.read("margin"), "Holds however long the faults last.");
    VERIFY_HAS(user.read("notSearched"), "partitions");
    user.click("bounds");
    user.type("timeLimit", "0");
    user.click("searchAgain");
    VERIFY_HAS(user.read("searchHeadline"), "Cut short");
  }

  static void theMarginsRunOpensWithAClickAndUndoBringsTheNameBack() {
    User user("explore/publish");
    const Origin before = user.session().origin();
    user.click("findFailureButton");
    VERIFY_HAS(user.read("margin"), "when bus forgets the key");
    user.click("showMargin");
    VERIFY_HAS(user.read("banner"), "Violated");
    QVERIFY(user.session().origin().name.endsWith("-margin"));
    user.press("Ctrl+Z");
    QVERIFY(user.session().origin().name == before.name && user.session().origin().path == before.path);
    user.press("Ctrl+Shift+Z");
    QVERIFY(user.session().origin().name.endsWith("-margin") && user.session().origin().path.isEmpty());
  }

  static void theMendsStayUntilTheDesignChanges() {
    User user("explore/guard");
    user.click("findFailureButton");
    user.press("Ctrl+Z");
    VERIFY_HAS(user.read("mend"), "unique index");
    user.set({"service.billing.guard=select-insert"});
    VERIFY_HAS(user.read("searchHeadline"), "has changed");
    QVERIFY(user.all("mend").isEmpty());
  }

  static void aFailureIsPresentedFromItsTitle() {
    User user("explore/guard");
    user.click("findFailureButton");
    user.press("F5");
    QCOMPARE(user.read("caption").toStdString(), user.run().plan().title);
  }

  static void whatIsTypedDuringASearchGoesIntoTheDesign() {
    User user("explore/guard");
    user.openTab("Scenario");
    user.window().findChild<QAction*>("findFailure")->trigger();
    user.startTyping("title", "Mine");
    user.settle();
    VERIFY_HAS(user.source(), "title = \"Mine\"");
    QCOMPARE(user.session().origin().name, "scenario.toml");
  }

  static void theQuickSearchFollowsEditsAndItsMendIsOneClick() {
    User user("explore/guard");
    QTRY_VERIFY(user.read("outlook").contains("1 more fault breaks it: Lose the response to pay#1"));
    user.click("mendOutlook");
    QTRY_VERIFY(
        user.read("outlook").contains("No violation with up to 2 faults of up to 1 min. Holds however long"));
    user.set({"service.billing.window=5m", "check.faults=1"});
    QTRY_VERIFY(user.read("outlook").contains("No violation with 1 fault of up to 1 min. Holds until"));
    user.click("showOutlook");
    VERIFY_HAS(user.read("banner"), "Violated");
    VERIFY_HAS(user.read("margin"), "service.billing.window");
  }

  static void storedBoundsAreTheWindowsDefaultsAndCanBeStoredFromIt() {
    User user("mends/sms");
    user.click("findFailureButton");
    VERIFY_HAS(user.read("noMend"), "outside any transaction");
    VERIFY_HAS(user.read("mend"), "At least once");
    user.press("Ctrl+Z");
    user.click("bounds");
    user.type("maxDelay", "3s");
    user.click("storeBounds");
    const SearchBounds stored = storedBounds(user.source());
    QVERIFY(stored.faults == 1 && stored.maxDelay == 3 * kSecond && stored.requireDelivered &&
            stored.allowed.size() == 2);
  }

  static void whatHelpsWasTriedOnTheRunAndIsOneClick() {
    User user("outbox/dual-write-loses");
    VERIFY_HAS(user.read("advised"), "Give orders an outbox");
    user.click("advised");
    VERIFY_HAS(user.read("banner"), "Exactly once");
    QVERIFY(user.all("advised").isEmpty());
  }

  static void anOpenQuestionDoesNotBlockTheSearch() {
    User user("pipeline");
    user.window().tutor().start();
    user.settle();
    QVERIFY(user.view().concealed());
    user.press("F6");
    QVERIFY(!user.view().concealed() && !user.read("searchHeadline").isEmpty());
  }

  static void aCellOfTheGuardMatrixOpensItsCounterexample() {
    User user("safe-retry");
    user.press("Ctrl+G");
    user.find<QComboBox>("matrixFaults")->setCurrentIndex(2);
    QVERIFY(user.all("failure").isEmpty());
    user.find<QComboBox>("matrixFaults")->setCurrentIndex(0);
    user.settle();
    const QList<QWidget*> cells = user.all("failure");
    user.click("failure", static_cast<int>(std::ranges::find(cells, "token-crash", &QWidget::accessibleName) -
                                           cells.begin()));
    VERIFY_HAS(user.read("banner"), "1 lost");
    VERIFY_HAS(user.source(), "guard = \"token\"");
  }

  static void aSweepWithoutChanceDrawsNoInterval() {
    User user("capacity/bounded-queue");
    user.click("sweepButton");
    user.pick("firstPath", "service.api.queue");
    user.click("runSweep");
    VERIFY_HAS(user.read("sweepStatus"), "every seed gives the same run");
    VERIFY_LACKS(user.read("sweepStatus"), "95%");
    // The line and its points, and no bars.
    for (const QChartView* view : user.all<QChartView>("chart")) QCOMPARE(view->chart()->series().size(), 2);
    user.set({"service.api.workers=7"});
    VERIFY_HAS(user.read("sweepStatus"), "has changed since this sweep");
  }

  static void aShareOfRunsIsPlottedUpToAHundred() {
    User user("lost-response");
    user.click("sweepButton");
    const QChart* violated = user.find<QChartView>("chart")->chart();
    const auto* axis = qobject_cast<QValueAxis*>(violated->axes(Qt::Vertical).front());
    QCOMPARE(std::floor(axis->max() / axis->tickInterval()) * axis->tickInterval(), 100);
  }

  static void aSweepPlotsExportsAndOpensItsWorstRun() {
    User user("broker/lost-request");
    user.click("sweepButton");
    user.pick("secondPath", "client.shop.retry.attempts");
    user.type("secondValues", "2, 4");
    user.click("runSweep");
    VERIFY_HAS(user.read("sweepStatus"), "95% intervals");
    QStringList titles;
    for (const QWidget* chart : user.all("chart")) titles.append(chart->accessibleName());
    QVERIFY(titles.contains("Undelivered facts") && titles.contains("Runs with undelivered, %"));
    for (const char* format : {"CSV", "JSON", "SVG", "PNG"}) {
      user.willAnswer(user.path("odds"));
      user.chooseFromMenu(user.find<QPushButton>("exportSweep")->menu(), {format});
      QVERIFY(QFileInfo(user.path("odds." + QString(format).toLower())).size() > 1000);
    }
    const auto* view = user.find<QChartView>("chart");
    const QPointF last = qobject_cast<QXYSeries*>(view->chart()->series().back())->points().back();
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->mapFromScene(view->chart()->mapToPosition(last)));
    user.settle();
    VERIFY_HAS(user.source(), "lose_response = 0.5");
    QCOMPARE(user.run().summary().tally.total(Kind::stored), 3);
  }
};

const Listed<WorkbenchTest> kWorkbenchTest;

}  // namespace idem

#include "workbench_test.moc"
