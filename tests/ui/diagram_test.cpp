#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QScrollBar>

#include "core/lesson/library.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/theme/theme.h"

namespace idem {
namespace {

QString labelsOf(User& user) {
  QString all;
  for (const Scene::Label& label : user.diagram().scene().labels) all += label.text + '|';
  for (const Scene::Note& fold : user.diagram().scene().folds) all += fold.text + '|';
  return all;
}

}  // namespace

class DiagramTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void itOpensOnALostResponseThatTheBrokerSuppresses() {
    User user("");
    user.press("End");
    VERIFY_HAS(user.read("banner"), "Exactly once 1 operation · 2 requests · 1 stored · 1 suppressed");
    for (const char* label : {"publish payment-1", "+ stored msg_", "response lost", "timeout", "backoff 1 s",
                              "= suppressed msg_"})
      VERIFY_HAS(labelsOf(user), label);
    VERIFY_HAS(user.read("summary"), "the response was lost");
    user.click("dropKey");
    VERIFY_HAS(user.read("banner"), "Violated");
  }

  static void theBannerNamesTheBrokenPromiseAndIsGreenOnlyIfAllIsWell() {
    User broken("promises/twice-is-not");
    for (const char* keys : {"End", "Home"}) {
      broken.press(keys);
      VERIFY_HAS(broken.read("banner"), "-once is broken at mailer");
    }
    User user("broker/gives-up-though-stored");
    VERIFY_HAS(user.read("banner"), "Exactly once, but 1 caller was told it failed");
    QCOMPARE(user.find("banner")->grab().toImage().pixel(2, 2), theme().wash(Tone::notice).rgb());
  }

  static void noLabelOverlapsAnotherOrLeavesTheFrameInAnyLesson() {
    for (const LessonEntry& lesson : bundledLessons()) {
      const Snapshot snapshot(traceOf(loadScenario(scenarioNamed(lesson.name))));
      const Lanes lanes(snapshot.plan(), 690, Lanes::gutterFor(snapshot.run().summary().end));
      const Scene scene = buildScene({snapshot.narrator(),
                                      snapshot.axis(),
                                      lanes,
                                      0,
                                      1,
                                      {0, 0, lanes.width(), snapshot.axis().length()}});
      for (const Scene::Label& label : scene.labels) {
        VERIFY_FOR(lesson.name, label.rect.left() >= lanes.gutter() && label.rect.right() <= lanes.width());
        VERIFY_FOR(lesson.name, std::ranges::count_if(scene.labels, [&](const Scene::Label& other) {
                                  return other.rect.intersects(label.rect);
                                }) == 1);
        QCOMPARE(scene.eventAt(label.rect.center()), label.event);
      }
      for (const Scene::Dot& dot : scene.dots) {
        VERIFY_FOR(lesson.name + ": " + snapshot.narrator().caption(dot.event).text,
                   std::ranges::count(scene.labels, dot.event, &Scene::Label::event) > 0);
      }
    }
  }

  static void aLongKeyOnACallStaysClearOfItsHandler() {
    const Snapshot snapshot(traceOf(loadScenario(scenarioNamed("call-key"))));
    for (const double width : {500, 700, 1000}) {
      const Lanes lanes(snapshot.plan(), width, Lanes::kGutter);
      const Scene scene = buildScene({snapshot.narrator(), snapshot.axis(), lanes, 0, 1, {0, 0, width, 200}});
      const auto call = std::ranges::find_if(
          scene.labels, [](const Scene::Label& label) { return label.text.startsWith("publish"); });
      QVERIFY(call != scene.labels.end() && call->rect.left() > scene.bars.front().rect.right());
    }
  }

  static void racingHandlersStandSideBySideWithTheirCommands() {
    User user("service/select-insert-race");
    const std::vector<Scene::Bar>& bars = user.diagram().scene().bars;
    QVERIFY(bars.size() == 2 && bars[0].rect.right() < bars[1].rect.left() &&
            bars[1].rect.top() < bars[0].rect.bottom());
    VERIFY_LACKS(labelsOf(user), "SELECT");
    user.press("Ctrl+K");
    VERIFY_HAS(labelsOf(user).simplified(), "SELECT 1 FROM processed WHERE id = 'pay-1' LIMIT 1 → 0 rows");
    for (const Scene::Label& label : user.diagram().scene().labels)
      QCOMPARE(label.rect.right() > user.diagram().lanes().width(), label.style == Scene::Label::Style::code);
  }

  static void sixLanesFitBesideTheFormAndTheClockNeverClips() {
    User user("pipeline");
    user.set({"service.a-sixth-with-a-long-name.effect=read"});
    user.openTab("Scenario");
    while (user.diagram().lanes().shown().size() > 6)
      user.view().setHidden(user.run().plan().nodes[user.diagram().lanes().shown().front()].name, true);
    QCOMPARE(user.diagram().lanes().shown().size(), 6U);
    QCOMPARE(user.diagram().horizontalScrollBar()->maximum(), 0);
    for (const char* at : {"0", "500s", "9h", "4000d"}) {
      user.set({say("send.{}.at={}", user.run().plan().sends.front().name, at)});
      for (int step = 1; step <= 100; ++step) {
        user.view().moveTo(user.view().lastPosition() * step / 100);
        const auto* clock = user.find<QLabel>("clock");
        VERIFY_FOR(clock->text().toStdString(),
                   clock->fontMetrics().horizontalAdvance(clock->text()) <= clock->width());
      }
    }
  }

  static void eachOfTwentyThousandSendsAtOneInstantCanBeRead() {
    User user("broker/no-faults");
    user.set({"send.pay.count=20000", "send.pay.key=k{n}"});
    VERIFY_HAS(labelsOf(user), "publish k1|publish k2|publish k3|publish k4|publish k5|publish k6|");
    for (const Scene::Arrow& arrow : user.diagram().scene().arrows) {
      QVERIFY(arrow.opening().dx() > 100 && arrow.opening().dy() < 10);
      QCOMPARE(user.diagram().scene().eventAt(arrow.opening().pointAt(0.1)), arrow.event);
    }
  }

  static void aCallLeavesFromItsOwnHandlerAndCanBeBroken() {
    User user("calls/no-faults");
    user.set({"send.pay.count=2"});
    const EventId call = eventsOfKind(user.run(), Kind::requestSent).at(3);
    const QPoint point = user.pointOf(call);
    const Scene& scene = user.diagram().scene();
    const EventId second = eventsOfKind(user.run(), Kind::requestArrived).at(1);
    QCOMPARE(std::ranges::find(scene.arrows, call, &Scene::Arrow::event)->line.x1(),
             std::ranges::find(scene.bars, second, &Scene::Bar::event)->rect.center().x());
    QCOMPARE(linksOf(user.run().plan()).size(), 2U);
    user.whatIf(point, {"Crash orders after sending"});
    VERIFY_HAS(user.source(), "to = \"psp\"");
    QCOMPARE(user.run().summary().tally.total(Kind::crashed), 1);
  }

  static void deliveriesQueuesAndEarlyRepliesAreDrawnExplainedAndBroken() {
    const std::vector<std::tuple<const char*, Kind, const char*, const char*, const char*>> cases{
        {"delivery/batches", Kind::applied, "+ applied job#1", "subscribers", "Fail this message"},
        {"capacity/bounded-queue", Kind::queued, "the queue is full", "workers", "Crash api on arrival"},
        {"calls/reply-first", Kind::responseSent, "ok, before the work", "", "Crash hook after the reply"}};
    for (const auto& [scenario, kind, label, card, fault] : cases) {
      User user(scenario);
      const QPoint point = user.pointOf(eventsOfKind(user.run(), kind).at(0));
      VERIFY_HAS(labelsOf(user), label);
      VERIFY_HAS(user.read("state"), card);
      user.clickDiagram(point);
      QVERIFY(!user.all("cause").isEmpty());
      const std::size_t before = user.run().plan().faults.size();
      user.whatIf(point, {fault});
      VERIFY_FOR(scenario,
                 user.run().plan().faults.size() == before + 1 && user.run().summary().idleFaults.empty());
    }
  }

  static void theTransportMovesCountsTablesAndState() {
    User user("outbox");
    user.press("Home");
    VERIFY_HAS(user.read("banner"), "So far: 0 operations");
    user.click("stepForwardButton");
    VERIFY_HAS(user.read("state"), "1, outbox-1, pending (just changed)");
    VERIFY_HAS(user.rows().at(0), "| 0 | … pending");
    user.click("nextFaultButton");
    QVERIFY(user.run()[user.view().selection()].kind == Kind::responseLost);
    VERIFY_HAS(user.read("state"), "outbox-1, msg_");
    user.press("F8");
    QCOMPARE(user.read("clock"), "1.740 s");
    user.pick("stateNode", "orders-relay-1");
    user.diagram().setFocus();
    user.press("Left");
    user.press("Right");
    QVERIFY(user.run()[user.view().selection()].kind == Kind::crashed);
    QWidget* scrubber = user.find("scrubber");
    QTest::mouseClick(scrubber, Qt::LeftButton, {}, {scrubber->width() - 2, 22});
    QVERIFY(user.view().atEnd());
    VERIFY_HAS(user.rows().at(0), "| 3 | ✓ published");
  }

  static void playRunsToTheEndAndPauseStops() {
    User user("window-closes");
    user.click("playButton");
    QTRY_VERIFY(user.view().playhead() > 0);
    user.press("Space");
    const double stopped = user.view().playhead();
    QTest::qWait(50);
    QVERIFY(user.view().playhead() == stopped && !user.view().atEnd());
    for (int faster = 0; faster < 4; ++faster) user.press("]");
    user.press("Space");
    QTRY_VERIFY(user.view().atEnd());
  }

  static void aWhatIfIsAnUndoableEditThatKeepsThePlace() {
    User user("choosing-keys");
    const std::string before = user.source();
    const QPoint point = user.pointOf(eventsOfKind(user.run(), Kind::requestSent).at(5));
    const int top = user.diagram().verticalScrollBar()->value();
    user.whatIf(point, {"Lose this request"});
    QCOMPARE(user.run().summary().tally.total(Kind::requestLost), 1);
    QVERIFY(top > 0 && user.diagram().verticalScrollBar()->value() == top);
    QCOMPARE(
        replaced(user.source(), "\n[[fault]]\nop = \"charge#1\"\nattempt = 2\ndo = \"lose-request\"\n", ""),
        before);
    user.click("undoButton");
    QCOMPARE(user.source(), before);
    QCOMPARE(user.run().summary().tally.total(Kind::requestLost), 0);
  }

  static void packetsStepsLanesAndLinksCanAllBeBroken() {
    const std::vector<std::tuple<Kind, QStringList, const char*>> choices{
        {Kind::requestSent, {"Duplicate it"}, "Duplicate pay#1"},
        {Kind::requestSent, {"Fail it"}, "Fail pay#1"},
        {Kind::responseSent, {"Delay it", "2 s"}, "Delay the response to pay#1, attempt 1, by 2 s"},
        {Kind::checked, {"Pause billing", "15 s"}, "Pause billing for 15 s after the check"},
        {Kind::applied, {"Crash billing"}, "Crash billing for 2 s after the effect"},
        {Kind::requestSent, {"Partition", "500 ms"}, "Partition shop ↔ billing at 0 ms for 500 ms"},
        {Kind::started, {"Crash shop at"}, "Crash shop at"}};
    for (const auto& [kind, entries, listed] : choices) {
      User user("explore/guard");
      user.session().edit(
          [](const std::string& text) { return withOverride(text, "service.billing.guard=select-insert"); });
      user.settle();
      user.whatIf(kind == Kind::started ? user.diagram().toViewport({user.diagram().lanes().x(0), 90})
                                        : user.pointOf(eventsOfKind(user.run(), kind).at(0)),
                  entries);
      VERIFY_HAS(user.read("fault"), listed);
      QVERIFY(user.run().summary().idleFaults.empty());
      QTest::mouseClick(user.find("faults")->findChildren<QAbstractButton*>().back(), Qt::LeftButton);
      user.settle();
      QVERIFY(user.run().plan().faults.empty());
    }
  }

  static void aLanesMenuNamesThatLanesNode() {
    for (const char* scenario : {"calls/derived-key", "pipeline"}) {
      User user(scenario);
      const Lanes& lanes = user.diagram().lanes();
      for (const NodeId node : lanes.shown()) {
        const QString name = QString::fromStdString(user.run().plan().nodes[node].name);
        for (double y = -40; y < 280; y += 9) {
          const QPoint point = user.diagram().toViewport({lanes.x(node), y});
          const bool bare = user.diagram().scene().eventAt({lanes.x(node), y}) == kNoEvent;
          QContextMenuEvent event(QContextMenuEvent::Mouse, point, point);
          QApplication::sendEvent(user.diagram().viewport(), &event);
          QWidget* menu = QApplication::activePopupWidget();
          QStringList entries;
          for (const QAction* action : menu->actions()) entries.append(action->text());
          menu->close();
          user.diagram().verticalScrollBar()->setValue(0);
          VERIFY_HAS(entries.join('|'), "Crash " + name + ' ');
          for (const QString& entry : entries.filter(QRegularExpression("^(Crash|Pause) ")))
            VERIFY_FOR(entry.toStdString(), !bare || entry.section(' ', 1, 1) == name);
        }
      }
    }
  }

  static void whyLinksEachCauseToItsEvent() {
    User user("service/lease-expires");
    VERIFY_HAS(user.read("summary"), "ran out during the pause");

    user.click("cause", 1);
    QVERIFY(user.run()[user.view().instant().event].kind == Kind::paused);
    VERIFY_HAS(user.read("state"), "pay-1, 1, 995 ms");
  }

  static void aLongKeyIsCopiedFromWhyAsItIs() {
    User user("service/select-insert-race");
    const std::string key(60, 'k');
    user.set({"send.pay.key=" + key});
    user.view().select(eventsOfKind(user.run(), Kind::checked).at(0));
    user.settle();
    auto* command = user.find<QLabel>("command");
    command->setSelection(0, static_cast<int>(command->text().size()));
    QTest::keyClick(command, Qt::Key_C, Qt::ControlModifier);
    VERIFY_HAS(QApplication::clipboard()->text(), key);
  }

  static void findFollowAndHideNarrowTheView() {
    User user("choosing-keys");
    user.press("Ctrl+F");
    user.type("find", "txn-88213");
    QCOMPARE(user.run().plan().opName(user.run()[user.view().selection()].op), "charge#1");
    QVERIFY(!user.view().inFocus(1));
    user.press("Esc");
    user.whatIf(user.pointOf(1), {"Follow order#1"});
    QVERIFY(user.view().inFocus(1) && !user.view().inFocus(user.run().size() - 1));
    user.whatIf(user.diagram().toViewport({user.diagram().lanes().x(1), -40}), {"Hide the lane of bus"});
    QCOMPARE(user.diagram().lanes().shown().size(), 1U);
    user.click("showAll");
    QVERIFY(user.diagram().lanes().shown().size() == 2 && user.view().followed() == kNoOp);
  }

  static void oneFailureAmongManyStillShowsWhenZoomedOut() {
    User user("lost-response");
    user.session().edit([](const std::string& text) {
      return withOverride(withOverride(text, "send.pay.count=30000"), "fault.1.op=pay#17000");
    });
    user.settle();
    user.press("Ctrl+9");
    const std::vector<Scene::Strip> strips = user.diagram().scene().strips;
    QVERIFY(strips.size() < 200);
    const auto failure = std::ranges::find(strips, Severity::violation, &Scene::Strip::severity);
    QVERIFY(failure != strips.end());
    QTest::mouseDClick(user.diagram().viewport(), Qt::LeftButton, {},
                       user.diagram().toViewport(failure->mark));
    user.settle();
    VERIFY_HAS(user.read("title"), "pay#17000");
    VERIFY_HAS(labelsOf(user), "duplicate");
  }

  static void compareRunsBothDesignsUnderTheSameFaults() {
    User user("lost-response");
    user.click("compareButton");
    user.clickItem("parts", "pay");
    user.type("send.pay.key", "k");
    VERIFY_HAS(user.read("differences"), "first differ at 1.220 s:  duplicated 1 → 0");
    VERIFY_HAS(user.read("differences"), "send.pay.key: \"\" → \"k\"");
    VERIFY_HAS(user.read("pinnedBanner"), "Violated");
    user.whatIf(user.pointOf(1), {"Duplicate it"});
    VERIFY_HAS(user.read("differences"), "first differ at 20 ms");
  }

  static void compareScrollsToTheFirstDifferenceAndExportsWithoutPayloads() {
    User user("lost-response");
    user.set({"send.pay.count=20", "send.pay.every=5s", "fault.1.op=pay#17"});
    user.click("compareButton");
    user.set({"send.pay.key=k{n}", "send.pay.payload.pin=p4711", "service.idle.effect=read"});
    VERIFY_HAS(user.read("differences"), "service.idle added");
    VERIFY_HAS(user.read("differences"), "p4711");
    const Micros differs = user.run()[eventsOfKind(user.run(), Kind::suppressed).at(0)].time;
    for (DiagramView* diagram : {&user.diagram(), user.find<DiagramView>("pinnedDiagram")})
      QVERIFY(diagram->visibleTimes().first < differs && differs < diagram->visibleTimes().second + 1);
    user.click("exportButton");
    user.pick("format", "svg");
    user.willAnswer(user.path("both"));
    user.click("export");
    const std::string svg = readText(user.path("both.svg").toStdString());
    for (const char* part : {"Pinned: ", "Now: ", "Violated", "send.pay.payload changed", "publish k17"})
      VERIFY_HAS(svg, part);
    VERIFY_LACKS(svg, "p4711");
  }

  static void presentIsLargeAndStepsWithAClicker() {
    User user("safe-retry");
    user.press("Alt+2");
    user.press("F5");
    QVERIFY(user.all("table").isEmpty() && user.diagram().zoom() > 1);
    for (int click = 0; click < 4; ++click) user.press("PgDown");
    user.press("PgUp");
    VERIFY_HAS(user.read("caption"), "answered success");
    user.press("Esc");
    QVERIFY(!user.all("table").isEmpty() && user.diagram().zoom() == 1);
  }
};

const Listed<DiagramTest> kDiagramTest;

}  // namespace idem

#include "diagram_test.moc"
