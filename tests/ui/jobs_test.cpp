#include <QAbstractButton>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSemaphore>
#include <QTableView>
#include <QThreadPool>
#include <stdexcept>

#include "core/base/files.h"
#include "core/edit/overrides.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"

namespace idem {
namespace {

/// A save that holds up those behind it until it is released or cancelled.
Saves::Save saveThatWaits(const std::shared_ptr<QSemaphore>& released) {
  return {"",
          [released](const std::filesystem::path& /*path*/, Progress* progress) {
            while (!released->tryAcquire(1, 1)) progress->check();
          },
          [] {}, [](const InputError& /*error*/) {}};
}

void startEndlessRun(User& user) {
  user.session().edit([](const std::string& text) {
    return withOverride(withOverride(text, "send.pay.count=40000000"), "send.pay.every=1s");
  });
}

void trigger(User& user, const char* command) { user.window().findChild<QAction*>(command)->trigger(); }

/// Starts some work twice. The first time, the run that it reads is replaced under it.
void startAcrossARun(User& user, const std::function<void()>& start) {
  start();
  user.session().rerun();
  user.settle();
  start();
  user.settle();
}

void clickAcrossARun(User& user, const char* button) {
  startAcrossARun(user, [&] { user.find<QAbstractButton>(button)->click(); });
}

}  // namespace

class JobsTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void aJobReportsWhateverIsThrown() {
    const std::vector<std::pair<std::function<void()>, const char*>> throwers{
        {[] { throw std::out_of_range("no such row"); }, "no such row"},
        {[] { throw std::bad_alloc(); }, "out of memory"},
        {[] { throw OutOfTime{}; }, "out of time"},
        {[] { throw Cancelled{}; }, "cancelled"},
        {[] { throw Origin{}; }, "internal error"}};
    for (const auto& [thrower, told] : throwers) {
      for (const bool onDelivery : {false, true}) {
        Job job;
        std::string failure;
        job.start(
            [onDelivery, act = thrower](Progress* /*progress*/) {
              if (!onDelivery) act();
              return 0;
            },
            [act = thrower](int /*result*/) { act(); },
            [&](const InputError& error) { failure = error.what(); });
        QTRY_VERIFY(!job.running());
        VERIFY_HAS(failure, told);
      }
    }
  }

  static void cancelStopsARunInProgressWhileTheWindowAnswers() {
    User user("safe-retry");
    startEndlessRun(user);
    QTRY_VERIFY(!user.all("cancel").isEmpty());
    QTRY_VERIFY(user.read("banner").contains("An earlier run"));
    QTest::mouseClick(user.find("cancel"), Qt::LeftButton);
    QTRY_COMPARE(QThreadPool::globalInstance()->activeThreadCount(), 0);
    VERIFY_HAS(user.read("problem"), "cancelled");
    QCOMPARE(user.run().summary().operations, 1);
  }

  static void aCancelledRunIsNotIndexed() {
    Progress progress;
    progress.cancelled = true;
    QVERIFY_THROWS_EXCEPTION(Cancelled, Snapshot(traceOf(loadScenario(scenarioNamed("outbox"))), &progress));
  }

  static void stopItEndsTheRunAndEveryWrite() {
    User user("safe-retry");
    for (int save = 0; save < 2; ++save)
      user.session().saves().add(saveThatWaits(std::make_shared<QSemaphore>()));
    startEndlessRun(user);
    user.willAnswer("Wait");
    QVERIFY(!user.window().close() && user.session().saves().job().running());
    user.willAnswer("Stop it");
    user.willAnswer("Discard");
    QVERIFY(user.window().close());
    QTRY_COMPARE(QThreadPool::globalInstance()->activeThreadCount(), 0);
    QVERIFY(!user.session().busy() && !user.session().saves().job().running());
  }

  // With ui/workbench, these start every kind of job, for the thread sanitizer to watch.
  static void findTablesAndSqlOutliveTheirRun() {
    User user("choosing-keys");
    startAcrossARun(user, [&] { user.startTyping("find", "txn-88213"); });
    QTRY_VERIFY(!user.view().inFocus(1));
    user.openTab("Events");
    QHeaderView* header = user.find<QTableView>("table")->horizontalHeader();
    startAcrossARun(user, [&] { Q_EMIT header->sectionClicked(1); });
    startAcrossARun(user, [&] { user.startTyping("filter", "no such words"); });
    QTRY_VERIFY(user.rows().isEmpty());
    user.openTab("SQL");
    user.find<QPlainTextEdit>("query")->setPlainText("select kind from events");
    clickAcrossARun(user, "runQuery");
    QCOMPARE(user.rows("sqlResult").size(), user.run().size());
    user.clickCell(0, "sqlResult");
    user.press("Ctrl+C");
    VERIFY_HAS(user.read("sqlStatus"), "Copied");
  }

  static void adviceAndComparisonsOutliveTheirRun() {
    User user("lost-response");
    QVERIFY(!user.all("advised").isEmpty());
    trigger(user, "compare");
    for (const char* key : {"send.pay.key=a", "send.pay.key=b"})
      startAcrossARun(user, [&] { user.set({key}); });
    VERIFY_HAS(user.read("differences"), "\"b\"");
  }

  static void aPreviewAndAJudgementOutliveTheirRun() {
    User user("gateway/failed-handoff-resent");
    user.clickCell(0);
    user.find<QAbstractButton>("replay")->click();
    user.session().rerun();
    user.settle();
    VERIFY_HAS(user.read("facts"), "action-1");
    writeFile(user.path("lesson.toml").toStdString(), scenarioNamed("lost-response"));
    user.drop(user.path("lesson.toml"));
    for (Tutor& tutor = user.window().tutor(); tutor.step(); tutor.turn(1)) tutor.answer(0);
    user.settle();
    clickAcrossARun(user, "check");
    VERIFY_HAS(user.read("judgement"), "Not yet");
  }

  static void aLogIsSharedByItsDialogAndTheRuns() {
    User user(SOURCE_DIR "/tests/cases/logs/as-sent.toml");
    user.drop(SOURCE_DIR "/tests/cases/logs/requests.csv");
    startAcrossARun(user, [&] { QTest::keyClick(user.startTyping("logWindow", "5m"), Qt::Key_Return); });
    QTRY_VERIFY(user.read("windowPlot").contains("5 min: 3 duplicated"));
    QCOMPARE(user.run().summary().operations, 9);
  }

  static void aCourseIsWrittenWhileTheWindowPaints() {
    User user("safe-retry");
    writeFile(user.path("mine.toml").toStdString(), scenarioNamed("lost-response"));
    std::filesystem::create_directory(user.path("site").toStdString());
    user.drop(user.path(""));
    user.willAnswer("Write them");
    user.willAnswer(user.path("site"));
    trigger(user, "course");
    trigger(user, "viewBoth");
    trigger(user, "play");
    QTRY_VERIFY_WITH_TIMEOUT(!user.session().saves().job().running(), 60'000);
    QVERIFY(QFileInfo::exists(user.path("site/mine.html")));
  }

  static void savedRunsAndExportsQueue() {
    User user("pipeline");
    const auto released = std::make_shared<QSemaphore>();
    user.session().saves().add(saveThatWaits(released));
    for (const char* name : {"first", "second"}) {
      user.willAnswer(user.path(name));
      trigger(user, "saveRun");
    }
    trigger(user, "export");
    QWidget* dialog = user.find("export")->window();
    for (const char* name : {"third", "fourth"}) {
      user.willAnswer(user.path(name));
      QTest::mouseClick(user.find("export"), Qt::LeftButton);
    }
    delete dialog;
    trigger(user, "new");
    QVERIFY(!QFileInfo::exists(user.path("first.idemrun")));
    released->release();
    user.settle();
    for (const char* name : {"first.idemrun", "second.idemrun", "third.html", "fourth.html"})
      VERIFY_FOR(name, QFileInfo(user.path(name)).size() > 1000);
    user.drop(user.path("first.idemrun"));
    QVERIFY(user.run().trace().savedPayloads.has_value());
  }
};

const Listed<JobsTest> kJobsTest;

}  // namespace idem

#include "jobs_test.moc"
