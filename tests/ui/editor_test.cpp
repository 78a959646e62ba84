#include <QClipboard>
#include <QPushButton>

#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/theme/code_editor.h"

namespace idem {

class EditorTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void sourceRunsAsYouTypeAndKeepsTheLastGoodRun() {
    User user("broker/no-faults");
    user.openTab("Source");
    auto* editor = user.find<CodeEditor>("source");
    editor->goToLine(1);
    QTest::keyClicks(editor, "sede = 2");
    user.press("Return");
    VERIFY_HAS(user.read("problem"), "scenario.toml:1: unknown key \"sede\"");
    QCOMPARE(editor->markedLine(), 1);
    VERIFY_HAS(user.read("banner"), "Exactly once An earlier run");
    user.press("Up");
    user.press("Shift+End");
    QTest::keyClicks(editor, "until = '1ms'");
    user.settle();
    QVERIFY(user.all("problem").isEmpty() && editor->markedLine() == 0);
    VERIFY_HAS(user.read("banner"), "Incomplete");
    VERIFY_LACKS(user.read("banner"), "An earlier run");
    VERIFY_HAS(user.read("remarks"), "verdict is incomplete, expected exactly-once");
  }

  static void aScenarioCanBeBuiltWithTheFormAlone() {
    User user("");
    user.press("Ctrl+N");
    const auto add = [&](const QString& kind, const QString& name) {
      if (!name.isEmpty()) user.willAnswer(name);
      user.chooseFromMenu(user.find<QPushButton>("addPart")->menu(), {kind});
    };
    add("Broker", "bus");
    add("Client", "shop");
    add("Send", "pay");
    add("Service", "billing");
    user.pick("service.billing.subscribes", "bus/events");
    user.pick("service.billing.guard", "distributed-lock");
    user.type("service.billing.lease_ttl", "3 s");
    user.clickItem("parts", "pay");
    user.pick("send.pay.key", "{uuid-per-try}");
    add("Fault", "");
    VERIFY_HAS(user.read("banner"), "Violated");
    user.pick("fault.1.do", "lose-request");
    VERIFY_HAS(user.read("banner"), "Exactly once");
    user.clickItem("parts", "Network");
    user.type("network.latency", "5ms..9ms");
    user.clickItem("parts", "shop");
    user.type("client.shop.retry.attempts", "1");
    VERIFY_HAS(user.read("banner"), "Incomplete");
    for (const char* line :
         {"lease_ttl = \"3 s\"", "[network]\nlatency = \"5ms..9ms\"", "retry.attempts = 1"})
      VERIFY_HAS(user.source(), line);
    user.click("removePart");
    QVERIFY(user.session().upToDate() && user.run().plan().sends.empty());
  }

  static void formAndSourceStayInStep() {
    User user("broker/transaction-keys");
    user.openTab("Scenario");
    user.clickItem("parts", "order");
    user.clickButton("+ Add message");
    user.type("send.order.message.3.channel", "audit");
    QCOMPARE(user.run().summary().tally.total(Kind::stored), 4);
    user.type("send.order.count", "many");
    VERIFY_HAS(user.read("problem"), "send.order.count");
    user.click("undoButton");
    QCOMPARE(user.find("send.order.count")->findChild<QLineEdit*>()->text(), "");
    user.clickItem("parts", "bus");
    user.pick("broker.bus.preset", "sqs-fifo");
    QCOMPARE(user.find("broker.bus.window")->findChild<QLineEdit*>()->placeholderText(), "5m");
    for (const char* part : {"Source:", "Documented:", "Assumed:", "Left out:"})
      VERIFY_HAS(user.find("broker.bus.preset")->findChild<QLabel*>("explanation")->text(), part);
  }

  static void callsAreAddedKeyedAndRemovedInTheForm() {
    User user("explore/guard");
    user.session().edit([](const std::string& text) { return text + "\n[broker.psp]\n"; });
    user.openTab("Scenario");
    user.clickItem("parts", "billing");
    user.pick("service.billing.guard", "select-insert");
    const auto steps = [&] { return user.find("service.billing.steps")->findChild<QLineEdit*>(); };
    QCOMPARE(steps()->placeholderText(), "check, apply+record");
    user.willAnswer("psp");
    user.clickButton("+ Add call");
    QCOMPARE(steps()->text(), "check, call psp, apply+record");
    user.pick("service.billing.call.psp.key", "{key}");
    user.pick("service.billing.guard", "distributed-lock");
    QCOMPARE(steps()->text(), "lease, check, call psp, apply+record");
    user.type("service.billing.steps", "reply, call psp, apply");
    VERIFY_HAS(user.source(), "steps = [\"reply\", \"call psp\", \"apply\"]");
    QCOMPARE(user.run().trace().texts[user.run()[eventsOfKind(user.run(), Kind::stored).at(0)].key], "pay-1");
    user.clickButton("Remove psp");
    QCOMPARE(steps()->text(), "reply, apply");
    QVERIFY(user.session().upToDate());
  }

  static void deliveryBudgetAndPromiseHaveFields() {
    User user("promises/twice-is-not");
    user.set({"broker.bus.retry.attempts=7"});
    user.openTab("Scenario");
    user.clickItem("parts", "mailer");
    user.pick("service.mailer.promise", "at-least-once");
    VERIFY_HAS(user.read("banner"), "As promised");
    QCOMPARE(user.find("service.mailer.delivery.retry.attempts")->findChild<QLineEdit*>()->placeholderText(),
             "7");
    user.type("service.mailer.delivery.batch", "10");
    QVERIFY(user.all("service.mailer.delivery.retry.budget.tokens").isEmpty());
    user.clickButton("+ Add budget");
    user.type("service.mailer.delivery.retry.budget.tokens", "2");
    const auto delivery = [&] { return user.run().plan().nodes.at(2).service.delivery; };
    QVERIFY(delivery().batch == 10 && delivery().retry.budget == 2000);
    user.clickButton("Remove budget");
    QCOMPARE(delivery().retry.budget, kUnlimited);
  }

  static void expectationsShowTheRunAndCanBeTakenFromIt() {
    User user("promises/twice-is-not");
    user.openTab("Scenario");
    user.clickItem("parts", "Expectations");
    QCOMPARE(user.find("expect.operations")->findChild<QLineEdit*>()->placeholderText(), "any (now 1)");
    const auto complaint = [&] {
      return user.find("expect.lost")->findChild<QLabel*>("explanation")->text();
    };
    user.type("expect.lost", "{ min = 2 }");
    VERIFY_HAS(complaint(), "lost is 0, expected");
    user.click("expectRun");
    QCOMPARE(complaint(), "");
    VERIFY_HAS(user.source(), "lost = 0\n");
    user.willAnswer("mailer");
    user.clickButton("+ Add node");
    user.type("expect.node.mailer.applied", "2");
    VERIFY_HAS(user.source(), "[expect.node.mailer]\napplied = 2");
  }

  static void everyLineBreakInSourceIsOneForToml() {
    User user("broker/no-faults");
    user.openTab("Source");
    auto* editor = user.find<CodeEditor>("source");
    editor->goToLine(1);
    QTest::keyClicks(editor, "# a comment");
    user.press("Shift+Return");
    QApplication::clipboard()->setText("seed = 7 # another\u2028until = '1h' # a third\u2029");
    user.press("Ctrl+V");
    QVERIFY(user.source().starts_with("# a comment\nseed = 7 # another\nuntil = '1h' # a third\n"));
    QVERIFY(user.run().plan().seed == 7 && user.run().plan().until == kHour);
    user.openTab("Scenario");
    user.startTyping("title", "")->insert("a\u2028b\u2029c");
    user.press("Return");
    VERIFY_HAS(user.source(), "title = \"a\\u2028b\\u2029c\"");
  }

  static void theFormKeepsCommentsInsideSteps() {
    User user("explore/guard");
    user.session().edit([](const std::string& text) {
      return withValue(without(text, {"service", "billing", "guard"}), {"service", "billing", "steps"},
                       "[\n  # in this order\n  \"check\", # the cheap one\n  \"apply+record\",\n]");
    });
    user.openTab("Scenario");
    user.clickItem("parts", "billing");
    user.type("service.billing.steps", "[\"lock\", \"check\", \"apply+record\"]");
    QCOMPARE(user.run().plan().nodes.at(1).service.steps.size(), 3U);
    VERIFY_HAS(user.source(), "# in this order");
    VERIFY_HAS(user.source(), "\"check\", # the cheap one");
  }

  static void aUsersTextIsNeverTakenForMarkup() {
    User user("safe-retry");
    user.session().edit([](const std::string& text) {
      return withOverride(withOverride(text, "title=<b>bold"), "send.pay.key=<i>%1{{}}");
    });
    user.settle();
    VERIFY_HAS(user.read("cause"), "<i>%1{}");
    for (const QLabel* label : user.window().findChildren<QLabel*>())
      QCOMPARE(label->textFormat(), Qt::PlainText);
  }
};

const Listed<EditorTest> kEditorTest;

}  // namespace idem

#include "editor_test.moc"
