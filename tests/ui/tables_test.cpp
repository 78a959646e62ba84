#include <QClipboard>
#include <QHeaderView>
#include <QTabBar>

#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/theme/code_editor.h"
#include "ui/theme/words.h"

namespace idem {

class TablesTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void selectingAnywhereSelectsEverywhere() {
    User user("choosing-keys");
    const std::vector<EventId> stored = eventsOfKind(user.run(), Kind::stored);
    user.clickDiagram(user.pointOf(stored.at(1)));
    QCOMPARE(user.find<QTableView>("table")->currentIndex().row(), 1);
    user.openTab("Suppressed");
    QCOMPARE(user.find<QTableView>("table")->currentIndex().row(), 1);
    user.clickCell(2);
    QCOMPARE(user.view().selection(), eventsOfKind(user.run(), Kind::suppressed).at(2));
    QCOMPARE(user.read("title"), "Why was this suppressed?");
    VERIFY_HAS(user.read("diagram"), "suppressed charge#1");
  }

  static void everyTableSortsFiltersAndCopies() {
    const std::vector<std::pair<const char*, const char*>> tables{
        {"choosing-keys", "Messages"}, {"choosing-keys", "Suppressed"},
        {"partial-batch", "Batches"},  {"transaction", "Transactions"},
        {"outbox/healthy", "Outbox"},  {"pipeline", "Effects"},
        {"pipeline", "Deliveries"},    {"reading-receipts", "Receipts"},
        {"partial-batch", "Findings"}, {"outbox", "Events"}};
    for (const auto& [scenario, title] : tables) {
      User user(scenario);
      user.openTab(title);
      QStringList rows = user.rows();
      QHeaderView* header = user.find<QTableView>("table")->horizontalHeader();
      for (int click = 0; click < 2; ++click)
        QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {20, 10});
      user.settle();
      std::ranges::reverse(rows);
      VERIFY_FOR(title, rows.size() > 1 && user.rows() == rows);
      user.clickCell(0);
      user.press("Ctrl+A");
      user.press("Ctrl+C");
      QCOMPARE(QApplication::clipboard()->text().count('\n'), rows.size() + 1);
      user.type("filter", "no such words");
      QVERIFY(user.rows().isEmpty());
    }
    User user("choosing-keys");
    user.type("filter", "REQ-7f");
    QCOMPARE(user.rows().size(), 1);
  }

  static void aBalanceIsShownOnlyWhereSomethingIsDebited() {
    User user("mends/checkout");
    const auto hiddenIn = [&](const char* title) {
      user.openTab(title);
      return user.find<QTableView>("table")->horizontalHeader()->hiddenSectionCount();
    };
    QCOMPARE(hiddenIn("Effects"), 1);
    QCOMPARE(hiddenIn("Events"), 0);
    user.set({"service.orders.effect=debit"});
    QCOMPARE(hiddenIn("Effects"), 0);
  }

  static void noTabIsCutOffOnASmallScreen() {
    User user("call-key");
    user.window().resize(1280, 720);
    for (const char* title : {"Findings", "Commands", "SQL"}) {
      user.openTab(title);
      const auto* tabs = user.find<QTabBar>("tableTabs");
      QVERIFY(tabs->isTabVisible(tabs->currentIndex()) && user.all("allTables").size() == 1);
      QVERIFY(tabs->sizeHint().width() <= tabs->width());
    }
  }

  static void copyingHidesWhatExportsHide() {
    User user("safe-retry");
    user.set({"send.pay.payload.pin=p4711", "send.pay.key=k-{payload.pin}"});
    const auto copied = [] { return QApplication::clipboard()->text(); };
    for (const char* title : {"Messages", "Suppressed", "Events"}) {
      user.openTab(title);
      user.clickCell(0);
      user.press("Ctrl+A");
      user.press("Ctrl+C");
      VERIFY_HAS(copied(), "key-1");
      VERIFY_LACKS(copied(), "p4711");
      user.chooseInTable("table", "Copy with payloads");
      VERIFY_HAS(copied(), "k-p4711");
    }
    user.openTab("SQL");
    for (const auto& [columns, shared] : {std::pair{"key, payload", "key-1\tpayload-1"},
                                          {"substr(key, 3), 1", ""},
                                          {"payload ->> 'pin', 1", ""}}) {
      user.find<CodeEditor>("query")->setPlainText(
          words("select {} from events where kind = 'request-sent'", columns));
      user.click("runQuery");
      user.clickCell(0, "sqlResult");
      QApplication::clipboard()->clear();
      user.press("Ctrl+C");
      QCOMPARE(copied().section('\n', 1, 1), shared);
      VERIFY_HAS(user.read("sqlStatus"), *shared ? "Copied, without" : "Not copied");
      user.chooseInTable("sqlResult", "Copy with payloads");
      VERIFY_HAS(copied(), "p4711");
    }
  }

  static void aHeadingOfTheTabBeforeDoesNotSortThisOne() {
    User user("partial-batch");
    user.openTab("Findings");
    const QStringList findings = user.rows();
    user.openTab("Events");
    QHeaderView* header = user.find<QTableView>("table")->horizontalHeader();
    user.find<QTabBar>("tableTabs")->setCurrentIndex(0);
    Q_EMIT header->sectionClicked(header->count() - 1);
    user.settle();
    QVERIFY(user.rows() == findings && !header->isSortIndicatorShown());
  }

  static void aFailedHandoffGoesThroughPreviewAndExecute() {
    User user("gateway/failed-handoff-resent");
    VERIFY_HAS(user.rows().at(0), "✗ failed");
    user.clickCell(0);
    user.click("replay");
    VERIFY_HAS(user.read("facts"), "order#1");
    VERIFY_HAS(user.read("facts"), "action-1");
    QVERIFY(user.all("confirm").isEmpty());
    user.pick("action", "dismiss");
    QVERIFY(!user.find("execute")->isEnabled());
    user.pick("action", "replay");
    user.click("preview");
    VERIFY_HAS(user.read("facts"), "action-2");
    user.click("execute");
    VERIFY_HAS(user.read("banner"), "Exactly once");
    VERIFY_HAS(user.rows().at(2), "↻ replayed | replay of rcp_");
    QCOMPARE(QString::fromStdString(user.source()).count("key = \"action-2\""), 2);
  }

  static void replayingASuppressedReceiptMustBeConfirmed() {
    User user("gateway/event-id-suppresses");
    user.clickCell(1);
    user.click("replay");
    VERIFY_HAS(user.read("consequence"), "a second time");
    user.click("execute");
    QVERIFY(!user.session().document().modified());
    user.click("confirm");
    user.click("execute");
    VERIFY_HAS(user.read("banner"), "again on purpose");
    user.openTab("Effects");
    VERIFY_HAS(user.rows().at(1), "↻ on purpose");
  }

  static void sqlRowsLinkToEventsAndErrorsStayInPlace() {
    User user("outbox");
    user.openTab("SQL");
    auto* editor = user.find<CodeEditor>("query");
    const auto query = [&](const QString& sql) {
      editor->setFocus();
      editor->selectAll();
      QTest::keyClicks(editor, sql);
      user.press("Ctrl+Return");
    };
    query("select seq, op from suppressed");
    QCOMPARE(user.rows("sqlResult").size(), 2);
    user.clickCell(1, "sqlResult");
    QCOMPARE(user.view().selection(), eventsOfKind(user.run(), Kind::suppressed).at(1));
    query("select nope from events");
    VERIFY_HAS(user.read("sqlStatus"), "Line 1: no such column");
    QCOMPARE(editor->markedLine(), 1);
  }
};

const Listed<TablesTest> kTablesTest;

}  // namespace idem

#include "tables_test.moc"
