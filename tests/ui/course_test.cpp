#include <QLabel>
#include <QScrollBar>
#include <QTabBar>
#include <QTextBlock>
#include <set>

#include "core/base/files.h"
#include "core/lesson/library.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/map/map_view.h"

namespace idem {

class CourseTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void theFirstStartOffersLessonOneWhichHidesTheFutureUntilItIsAnswered() {
    {
      User user("");
      user.click("start");
      QCOMPARE(user.run().plan().title, "The lost response");
      user.click("next");
      user.click("next");
      user.diagram().setFocus();
      user.press("End");
      VERIFY_HAS(user.read("banner"), "Your prediction first");
      QVERIFY(user.run()[user.view().instant().event].kind == Kind::timedOut &&
              !user.find("next")->isEnabled());
      QVERIFY(user.all("table").isEmpty() && user.all("inspector").isEmpty());
      user.click("details");
      QVERIFY(user.rows().size() == 1 && user.diagram().scene().arrows.size() == 2 &&
              user.all("fault").isEmpty());
      QCOMPARE(user.find<QTabBar>("tableTabs")->tabText(0), "Messages");
      user.click("choice", 0);
      VERIFY_HAS(user.read("feedback"), "Not quite");
      VERIFY_HAS(user.read("banner"), "Violated");
      user.click("next");
    }
    User user("", true);
    user.settle();
    user.clickItem("lessons", "The lost response");
    QCOMPARE(user.read("place"), "STEP 4 OF 5");
    user.click("next");
    user.click("next");
    user.type("client.shop.retry.attempts", "1");
    user.click("check");
    VERIFY_HAS(user.read("judgement"), "Not yet. Duplicate pay#1");
    VERIFY_HAS(user.read("banner"), "Violated");
    user.type("client.shop.retry.attempts", "");
    user.type("send.pay.key", "payment");
    user.click("check");
    VERIFY_HAS(user.read("judgement"), "Not yet. Send one more operation.");
    VERIFY_HAS(user.read("banner"), "Violated");
    QVERIFY(user.run()[user.view().selection()].mark == Mark::lost);
    QVERIFY(user.view().adviceWithheld() && !Tutor::isDone("lost-response"));
    user.pick("send.pay.key", "{uuid-stored}");
    user.click("back");
    QCOMPARE(user.source(), scenarioNamed("lost-response"));
    user.click("next");
    user.click("check");
    VERIFY_HAS(user.read("judgement"), "Passed");
    QVERIFY(Tutor::isDone("lost-response") && !user.view().adviceWithheld());
  }

  static void theWholeCourseCanBeTakenByClicking() {
    User user("");
    user.click("start");
    for (const LessonEntry& entry : bundledLessons()) {
      QCOMPARE(user.session().origin().lesson.toStdString(), entry.name);
      const Tutor& tutor = user.window().tutor();
      for (std::size_t page = 1; tutor.step(); ++page) {
        if (tutor.awaitsAnswer()) {
          for (const Scene::Label& label : user.diagram().scene().labels)
            VERIFY_FOR(entry.name, !label.text.contains("‼ lost") && !label.text.contains("‼ phantom"));
          user.click("choice", static_cast<int>(tutor.rightChoice().value_or(0)));
          VERIFY_HAS(user.read("feedback"), "Right");
        }
        if (page == tutor.pages()) break;
        user.click("next");
      }
      if (!tutor.step()) {
        user.click("solution");
        user.click("check");
        VERIFY_HAS(user.read("judgement"), "without the solution");
      }
      VERIFY_FOR(entry.name, Tutor::isDone(QString::fromStdString(entry.name)) == (tutor.step() != nullptr));
      user.click("next");
    }
  }

  static void aTeachersFolderIsListedAndAClickerRevealsTheAnswer() {
    User user("");
    writeFile(user.path("mine.toml").toStdString(),
              withOverride(scenarioNamed("colliding-keys"), "title=My own"));
    user.willAnswer(user.path(""));
    user.press("Ctrl+Shift+O");
    user.clickItem("lessons", "My own");
    user.press("F5");
    user.press("PgDown");
    VERIFY_HAS(user.read("caption"), "How many reservations");
    QVERIFY(user.view().concealed());
    user.press("PgDown");
    VERIFY_HAS(user.read("caption"), "✓ B)\u00A0One");

    user.press("Esc");
    user.willAnswer("Write them");
    std::filesystem::create_directory(user.path("site").toStdString());
    user.willAnswer(user.path("site"));
    user.window().findChild<QAction*>("course")->trigger();
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(user.path("site/index.html")), 60'000);
    VERIFY_HAS(readText(user.path("site/mine.html").toStdString()), "<h1>My own</h1>");
  }

  static void aWhatIfWithdrawsTheNarrationAndAsksForAPrediction() {
    User user("");
    user.clickItem("lessons", "A key makes the retry safe");
    VERIFY_HAS(user.read("narration"), "idempotency key</a>");
    user.set({"send.pay.key={uuid-per-try}"});
    VERIFY_LACKS(user.read("narration"), "idempotency key");
    VERIFY_HAS(user.read("banner"), "Your prediction first");
    QCOMPARE(user.view().horizon(), eventsOfKind(user.run(), Kind::stored).at(1));
    user.click("choice", 0);
    VERIFY_HAS(user.read("feedback"), "Not quite. At bus/payments · 1 duplicated");
    VERIFY_HAS(user.read("banner"), "Violated");
    user.click("next");
    QCOMPARE(user.source(), scenarioNamed("safe-retry"));
    QCOMPARE(user.read("place"), "STEP 1 OF 5");
    QVERIFY(user.view().concealed());
  }

  static void aClickerPresentsTheWholeCourseOnASmallScreen() {
    User user("");
    user.click("start");
    user.press("F5");
    user.window().showNormal();
    user.window().resize(1280, 720);
    std::set<std::string> tooSmall;
    const Tutor& tutor = user.window().tutor();
    for (const LessonEntry& entry : bundledLessons()) {
      QCOMPARE(user.session().origin().lesson.toStdString(), entry.name);
      for (bool last = false; !last; user.press("PgDown")) {
        last = tutor.atEnd() && !tutor.awaitsAnswer();
        const QLabel* caption = user.find<QLabel>("caption");
        VERIFY_FOR(entry.name, caption->heightForWidth(caption->width()) <= caption->height() &&
                                   caption->font().pixelSize() >= 17);
        for (const DiagramView* diagram : user.all<DiagramView>("diagram"))
          VERIFY_FOR(entry.name, diagram->horizontalScrollBar()->maximum() == 0);
        MapView& map = *user.find<MapView>("map");
        for (const MapLayout::Card& card : map.mapLayout().cards())
          VERIFY_FOR(entry.name, QRectF(map.rect()).contains(map.toView(card.box)));
        const auto showsState = [](const MapScene::Card& card) { return !card.lines.empty(); };
        if (map.zoom() < 0.8 || std::ranges::none_of(map.scene().cards, showsState))
          tooSmall.insert(entry.name);
      }
    }
    QCOMPARE(user.window().size(), QSize(1280, 720));
    QCOMPARE(joined(tooSmall, " "), "");
  }

  static void aCleanRunThatMissesTheGoalHasNoGreenBanner() {
    User user("");
    const QString file = user.path("goal.toml");
    writeFile(file.toStdString(), without(scenarioNamed("safe-retry"), {"lesson"}) + R"(
      [lesson]
      step = [{ text = "Slow." }]
      challenge = { text = "Faster.", settings = ["client.shop.retry.base"], goal = { end_ms = { max = 500 } } })");
    user.willAnswer(file);
    user.press("Ctrl+O");
    user.click("next");
    QVERIFY(user.all("solution").isEmpty());
    user.click("check");
    VERIFY_HAS(user.read("judgement"), "Not yet. It misses the goal: end_ms is 1240");
    VERIFY_HAS(user.read("banner"), "The goal is missed");
    user.type("client.shop.retry.base", "100ms");
    user.click("check");
    VERIFY_HAS(user.read("judgement"), "Passed");
    VERIFY_HAS(user.read("banner"), "Exactly once");
  }

  static void theSourceFoldsTheAnswersAwayAndSavesThem() {
    User user("");
    const std::string text = scenarioNamed("lost-response") + "# Or any stable key.\n\n[broker.other]\n";
    writeFile(user.path("mine.toml").toStdString(), text);
    user.willAnswer(user.path("mine.toml"));
    user.press("Ctrl+O");
    user.openTab("Source");
    const auto inSight = [&] {
      user.settle();
      std::string lines;
      for (QTextBlock line = user.session().document().editable()->begin(); line.isValid();
           line = line.next())
        lines += line.isVisible() ? line.text().toStdString() + '\n' : "";
      return std::string(trimmed(lines));
    };
    const std::string design = text.substr(0, text.find("[expect]")) + "[broker.other]";
    QCOMPARE(inSight(), design);
    user.find("source")->setFocus();
    user.press("Ctrl+End");
    user.press("=");
    QCOMPARE(inSight(), design + "\n=");
    user.press("Backspace");
    user.press("Ctrl+S");
    QCOMPARE(readText(user.path("mine.toml").toStdString()), text);
    user.window().tutor().stop();
    QCOMPARE(inSight() + '\n', text);
  }

  static void thePlayheadStaysInSightWhenTheDetailsOpen() {
    User user("");
    user.window().resize(1280, 720);
    user.clickItem("lessons", "The call behind the call");
    for (const char* button : {"next", "next", "details"}) user.click(button);
    QVERIFY(user.diagram().visibleTimes().second >= user.view().instant().time);
  }

  static void longWordsAndChoicesAreNotCutOff() {
    User user("");
    const std::string uuid = "2a2fa1d9-0768-4663-988f-0f1ac1ab6677";
    writeFile(user.path("long.toml").toStdString(),
              replaced(withOverride(scenarioNamed("lost-response"), "send.pay.key={uuid-per-try}"),
                       "Three = 3", say("'Three or more, since each try has a key like {}' = 3", uuid)));
    user.willAnswer(user.path("long.toml"));
    user.press("Ctrl+O");
    for (const char* button : {"next", "next", "details"}) user.click(button);
    QWidget* choice = user.find("choice", 2);
    QTRY_VERIFY(choice->height() > 2 * user.find("choice")->height());
    for (const QWidget* row : user.all("cause") + user.all("choice")) {
      for (const QLabel* label : row->findChildren<QLabel*>())
        VERIFY_FOR(label->text().toStdString(), label->minimumSizeHint().width() <= label->width());
    }
    QTest::mouseClick(choice, Qt::LeftButton, {}, choice->rect().bottomRight());
    QVERIFY(user.window().tutor().given() == 2U);
  }

  static void theGlossaryDefinesIdempotentAndShowsTheLegend() {
    User user("");
    user.press("Ctrl+F1");
    VERIFY_HAS(user.read("meaning"), "A request.");
    QVERIFY(std::ranges::any_of(user.all<QLabel>("meaning"), [](const QLabel* label) {
      return label->text().contains("once or many times");
    }));
  }
};

const Listed<CourseTest> kCourseTest;

}  // namespace idem

#include "course_test.moc"
