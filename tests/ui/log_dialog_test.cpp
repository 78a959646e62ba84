#include <QClipboard>
#include <QTableView>

#include "core/base/files.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/logs/window_plot.h"

namespace idem {
namespace {

void dropLog(User& user, const std::string& text) {
  writeFile(user.path("week.csv").toStdString(), text);
  user.drop(user.path("week.csv"));
}

std::string sampleLog() { return readText(sourcePath("tests/cases/logs/requests.csv")); }

}  // namespace

class LogDialogTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void aDroppedLogIsShownTriedAndOpened() {
    User user("safe-retry");
    dropLog(user, sampleLog());
    QCOMPARE(user.rows("logRows").at(0), "2 | 2026-03-01T10:00:00Z | A1 | charge | k1 | 10");
    VERIFY_HAS(user.read("logOutcome"), "2 facts take effect more than once");
    VERIFY_HAS(user.read("windowPlot"), "5 min: 3 duplicated, 0 lost; 10 min: 2 duplicated, 0 lost");

    auto* plot = user.find<WindowPlot>("windowPlot");
    QTest::mouseClick(plot, Qt::LeftButton, {},
                      QPoint(static_cast<int>(plot->xOf(5 * kMinute)), plot->height() / 2));
    user.settle();
    VERIFY_HAS(user.rows("logFindings").at(2), "after the window | line 5 repeats line 4");
    user.clickCell(2, "logFindings");
    QCOMPARE(user.rows("logRows").join('\n').remove(QRegularExpression(" \\|.*")), "4\n5");

    user.click("openLogRun");
    user.settle();
    QCOMPARE(user.run().summary().count(Outcome::duplicated), 3);
    user.view().select(user.run().anchorOf(1));
    user.window().findChild<QAction*>("requestLog")->trigger();
    QCOMPARE(user.rows("logRows").join('\n').remove(QRegularExpression(" \\|.*")), "6\n7");
  }

  static void aBetterKeyIsOneClickAway() {
    User user("safe-retry");
    dropLog(user, sampleLog());
    VERIFY_HAS(user.read("betterKey"), "{payload.order_id}-{payload.action} would give 0 duplicated, 0 lost");
    user.click("tryBetterKey");
    user.settle();
    VERIFY_HAS(user.read("logOutcome"), "Every fact takes effect once");
  }

  static void aCopyOfRowsLeavesTheirFieldsOut() {
    User user("safe-retry");
    dropLog(user, sampleLog());
    user.clickCell(0, "logRows");
    QTest::keySequence(user.find("logRows"), QKeySequence::Copy);
    VERIFY_HAS(QGuiApplication::clipboard()->text(), "2\t(left out)");
    VERIFY_LACKS(QGuiApplication::clipboard()->text(), "A1");
  }

  static void aBadRowIsNamedAndNothingIsOpened() {
    User user("safe-retry");
    dropLog(user, sampleLog() + "03/04/2026,A5,charge,k9,1\n");
    VERIFY_HAS(user.read("logDetails").remove(QChar(0x200B)), "week.csv:11: timestamp is \"03/04/2026\"");
    QVERIFY(!user.find("openLogRun")->isEnabled());
  }

  static void aScenarioSavedElsewhereStillFindsItsLog() {
    User user(sourcePath("tests/cases/logs/as-sent.toml").string());
    user.willAnswer(user.path("copy.idem.toml"));
    user.press("Ctrl+Shift+S");
    user.settle();
    User next(user.path("copy.idem.toml").toStdString());
    QVERIFY(user.session().upToDate() && !user.session().document().modified());
    QCOMPARE(next.run().summary().operations, 9);
  }
};

const Listed<LogDialogTest> kLogDialogTest;

}  // namespace idem

#include "log_dialog_test.moc"
