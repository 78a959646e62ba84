#include <QClipboard>
#include <QDropEvent>
#include <QMenuBar>
#include <QSettings>
#include <QSplitter>
#include <QStandardPaths>
#include <QTextBrowser>
#include <QXmlStreamReader>

#include "core/base/files.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/export/pictures.h"
#include "ui/theme/theme.h"

namespace idem {
namespace {

void makeAnEdit(User& user) { user.whatIf(user.pointOf(1), {"Duplicate it"}); }

QDir unsavedFolder() {
  return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved";
}

/// Leaves what a kill would: the copy of the edits, and no living owner. Returns the edited text.
std::string editAndKill(const std::string& file) {
  User user(file);
  makeAnEdit(user);
  if (QTest::qWaitFor([] { return !unsavedFolder().entryList({"*.ini"}).isEmpty(); }))
    QFile::copy(unsavedFolder().entryInfoList({"*.ini"}).front().filePath(),
                unsavedFolder().filePath("killed.ini"));
  return user.source();
}

}  // namespace

class FilesTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void closingWithEditsAsksFirst() {
    User user("broker/no-faults");
    makeAnEdit(user);
    user.willAnswer("Cancel");
    QVERIFY(!user.window().close());
    VERIFY_HAS(user.asked, "unsaved edits");
    user.willAnswer("Save");
    QVERIFY(user.window().close());
    VERIFY_HAS(readText(user.path("scenario.toml").toStdString()), "duplicate");
  }

  static void savingKeepsTheFilesOwnLineEndsAndSpaces() {
    const QTemporaryDir folder;
    const std::string file = folder.filePath("windows.toml").toStdString();
    const std::string bytes =
        "\xEF\xBB\xBF# no\u00A0break\r\n" + replaced(scenarioNamed("broker/no-faults"), "\n", "\r\n");
    writeFile(file, bytes);
    User user(file);
    makeAnEdit(user);
    user.press("Ctrl+S");
    QCOMPARE(readText(file), bytes + "\r\n[[fault]]\r\nop = \"pay#1\"\r\ndo = \"duplicate\"\r\n");
    writeFile(folder.filePath("latin.toml").toStdString(), "\n# caf\xE9");
    user.willAnswer(folder.filePath("latin.toml"));
    user.willAnswer("OK");
    user.press("Ctrl+O");
    VERIFY_HAS(user.asked, "latin.toml:2: this line is not plain UTF-8");
    QCOMPARE(user.session().origin().name, "windows.toml");
  }

  static void aSavedRunReopensFromRecentFilesAndIsNeverSavedOver() {
    User user("pipeline");
    const QStringList receipts = user.rows();
    user.willAnswer(user.path("kept"));
    user.press("Ctrl+Alt+S");
    VERIFY_HAS(user.asked, "all its keys and payloads");
    user.press("Ctrl+N");
    user.chooseFromMenu(user.window().menuBar()->actions().front()->menu(),
                        {"Open recent", user.path("kept.idemrun")});
    QVERIFY(user.run().trace().savedPayloads.has_value() && user.session().origin().path.isEmpty());
    QCOMPARE(user.rows(), receipts);
    VERIFY_HAS(user.read("summary"), "no event ID");
  }

  static void aDroppedFileOpens() {
    User user("safe-retry");
    user.drop(SOURCE_DIR "/tests/cases/outbox/healthy.toml");
    QCOMPARE(user.run().plan().title, "Three rows flow through the outbox");
  }

  static void aFileChangedOnDiskIsReloadedOrAskedAbout() {
    User user("broker/no-faults");
    const std::string file = user.path("scenario.toml").toStdString();
    writeFile(file, scenarioNamed("broker/lost-response-with-key"));
    QTRY_COMPARE(user.source(), scenarioNamed("broker/lost-response-with-key"));
    user.settle();
    makeAnEdit(user);
    user.willAnswer("Keep my edits");
    writeFile(file, scenarioNamed("broker/no-faults"));
    QTRY_VERIFY(user.asked.contains("changed on disk"));
    VERIFY_HAS(user.source(), "duplicate");
  }

  static void aChangeOnDiskIsNoticedThoughAFailureWasOnScreen() {
    User user("explore/guard");
    user.click("findFailureButton");
    const std::string newer = scenarioNamed("explore/guard") + "# from an editor\n";
    writeFile(user.path("scenario.toml").toStdString(), newer);
    user.willAnswer("Reload");
    user.click("mend");
    QTRY_COMPARE(user.source(), newer);
    VERIFY_HAS(user.asked, "changed on disk");
  }

  static void aFailureOfTheSavedDesignIsNoUnsavedEdit() {
    User user("explore/guard");
    user.click("findFailureButton");
    QVERIFY(user.session().showsDerived() && !user.session().hasEdits());
    user.press("Ctrl+Z");
    user.set({"title=Edited"});
    user.click("findFailureButton");
    user.willAnswer("Cancel");
    QVERIFY(user.session().showsDerived() && !user.window().close());
  }

  static void aCounterexamplesFaultAddedByHandIsAnEditOfTheFile() {
    User user("explore/guard");
    user.click("findFailureButton");
    const std::string failure = user.source();
    user.press("Ctrl+Z");
    user.whatIf(user.pointOf(eventsOfKind(user.run(), Kind::responseSent).at(0)), {"Lose"});
    QCOMPARE(user.source(), failure);
    QVERIFY(user.session().hasEdits() && user.session().origin().name == "scenario.toml");
  }

  static void undoAndRedoKeepTheNameThatADesignWasLastSavedUnder() {
    User user("explore/guard");
    user.click("findFailureButton");
    user.press("Ctrl+Z");
    user.willAnswer(user.path("newer"));
    for (const char* keys : {"Ctrl+Shift+S", "Ctrl+Shift+Z", "Ctrl+Z"}) user.press(keys);
    QCOMPARE(user.session().origin().path, user.path("newer.idem.toml"));
  }

  static void exportFollowsTheFilterAndLeavesPayloadsOut() {
    User user("choosing-keys");
    user.whatIf(user.pointOf(eventsOfKind(user.run(), Kind::requestSent).at(4)), {"Follow charge#1"});
    user.click("exportButton");
    user.pick("format", "jsonl");
    user.willAnswer(user.path("log"));
    user.click("export");
    const std::string log = readText(user.path("log.jsonl").toStdString());
    QVERIFY(contains(log, "charge#1") && !contains(log, "order#1") && !contains(log, "88213"));
    user.press("Ctrl+Shift+M");
    QVERIFY(QApplication::clipboard()->text().startsWith("sequenceDiagram"));
    user.press("Ctrl+Shift+C");
    QVERIFY(QApplication::clipboard()->image().width() > 1000);
  }

  static void whatIsBeingTypedIsSavedExportedAndAskedAbout() {
    User user("broker/no-faults");
    user.openTab("Scenario");
    user.startTyping("title", "Saved");
    user.press("Ctrl+S");
    VERIFY_HAS(readText(user.path("scenario.toml").toStdString()), "title = \"Saved\"");
    user.startTyping("title", "Copied");
    user.press("Ctrl+Shift+M");
    VERIFY_HAS(QApplication::clipboard()->text(), "title Copied");
    user.press("Ctrl+S");
    user.startTyping("title", "Left");
    user.willAnswer("Save");
    QVERIFY(user.window().close());
    VERIFY_HAS(readText(user.path("scenario.toml").toStdString()), "title = \"Left\"");
  }

  static void theHelpListsEveryKeyAndNoKeyHasTwoCommands() {
    User user("outbox");
    user.press("F1");
    const QString page = user.find<QTextBrowser>("page")->toPlainText();
    QList<QKeySequence> taken;
    for (const QAction* action :
         user.window().actions() + user.window().findChild<QWidget*>("map")->actions()) {
      for (const QKeySequence& key : action->shortcuts()) {
        VERIFY_FOR(key.toString().toStdString(), !taken.contains(key));
        taken.append(key);
      }
      if (!action->shortcut().isEmpty())
        VERIFY_HAS(page,
                   action->shortcut().toString(QKeySequence::NativeText) + '\n' + action->text().remove('&'));
    }
  }

  static void saveAsAddsTheExtensionOnce() {
    User user("broker/no-faults");
    user.willAnswer(user.path("shop"));
    user.press("Ctrl+Shift+S");
    QCOMPARE(user.session().origin().path, user.path("shop.idem.toml"));
    user.session().showDerived(user.source() + "\n", "-failure");
    QCOMPARE(user.session().origin().name, "shop-failure");
  }

  static void restoringNeverOverwritesANewerFile() {
    const QTemporaryDir folder;
    const std::string file = folder.filePath("shop.toml").toStdString();
    for (const bool newer : {false, true}) {
      writeFile(file, scenarioNamed("broker/no-faults"));
      const std::string edited = editAndKill(file);
      if (newer) writeFile(file, scenarioNamed("broker/lost-request"));
      User user("", true);
      user.willAnswer("Restore");
      user.settle();
      QVERIFY(user.source() == edited && user.session().document().modified());
      QVERIFY(!unsavedFolder().exists("killed.ini"));
      QCOMPARE(user.asked.contains("has changed since"), newer);
      if (newer) user.willAnswer(folder.filePath("other"));
      user.press("Ctrl+S");
      QCOMPARE(readText(file), newer ? scenarioNamed("broker/lost-request") : edited);
    }
    QVERIFY(QFileInfo::exists(folder.filePath("other.idem.toml")));
  }

  static void anSvgIsWellFormedWhateverItsTexts() {
    const auto run =
        runOf(scenarioNamed("safe-retry"), {"title=\"a\\uFFFEb\"", "send.pay.key=\"<c\\uFFFF&\\u0001\""});
    QXmlStreamReader reader(QByteArray::fromStdString(diagramSvg({*run})));
    QString texts;
    while (!reader.atEnd()) {
      if (reader.readNext() == QXmlStreamReader::Characters) texts += reader.text();
    }
    QCOMPARE(reader.errorString(), "");
    VERIFY_HAS(texts, "a\uFFFDb");
    VERIFY_HAS(texts, "<c\uFFFD&");
  }

  static void anOversizedPictureIsRefusedWithoutRunningToTheEnd() {
    const SharedPlan plan = loadScenario(withOverride(
        withOverride(scenarioNamed("safe-retry"), "send.pay.count=40000000"), "send.pay.every=1s"));
    VERIFY_HAS(refusalOf([&] { refuseIfTooLongToDraw(*plan, {.from = kMinute}); }),
               "a time range (--from 1m --to ");
    QCOMPARE(refusalOf([&] { refuseIfTooLongToDraw(*plan, {.from = kMinute, .to = 2 * kMinute}); }),
             "accepted");
  }

  static void themeAndLayoutAreRememberedAndEverythingHasANameAndAKey() {
    int width = 0;
    {
      User user("outbox");
      user.chooseFromMenu(user.window().menuBar()->actions().at(3)->menu(), {"Theme", "Dark"});
      QCOMPARE(user.diagram().grab().toImage().pixelColor(3, 3), Theme::dark().surface);
      auto* columns = qobject_cast<QSplitter*>(user.window().centralWidget());
      columns->setSizes({250, 600, 428});
      width = columns->sizes().at(0);
      user.press("F1");
      user.window().close();
    }
    QCOMPARE(QSettings().value("theme").toInt(), static_cast<int>(ThemeChoice::dark));
    applyTheme(ThemeChoice::light);
    User user("outbox", true);
    user.settle();
    QCOMPARE(qobject_cast<QSplitter*>(user.window().centralWidget())->sizes().at(0), width);
    const QStringList seldomUsed{"about", "course", "newFromTemplate"};
    for (const QAction* action : user.window().actions())
      VERIFY_FOR(action->text().toStdString(),
                 !action->shortcut().isEmpty() || seldomUsed.contains(action->objectName()));
    for (const QWidget* widget : user.window().findChildren<QWidget*>()) {
      const auto* button = qobject_cast<const QAbstractButton*>(widget);
      const bool needsName =
          widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
      VERIFY_FOR(widget->metaObject()->className(),
                 !needsName || !widget->accessibleName().isEmpty() || (button && !button->text().isEmpty()));
    }
  }
};

const Listed<FilesTest> kFilesTest;

}  // namespace idem

#include "files_test.moc"
