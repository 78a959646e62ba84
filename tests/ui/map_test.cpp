#include <QApplication>
#include <QContextMenuEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <algorithm>

#include "core/base/text.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/map/map_view.h"

namespace idem {
/// A user's hand on the map.
class MapHand {
 public:
  explicit MapHand(User& user) : user_(user) {}

  MapView& map() { return *user_.find<MapView>("map"); }

  const MapGrid::Card& card(const std::string& id) { return map().mapLayout().grid().cards.at(indexOf(id)); }
  CardStatus statusOf(const std::string& id) {
    return std::ranges::find(map().scene().cards, indexOf(id), &MapScene::Card::index)->status;
  }
  /// On its title.
  QPoint at(const std::string& id) {
    const QRectF box = map().mapLayout().cards().at(indexOf(id)).box;
    return map().toView(QPointF(box.center().x(), box.top() + 14)).toPoint();
  }
  /// A free place, some columns and rows from a card, as far as the view reaches.
  QPoint beside(const std::string& id, int columns, int rows) {
    const MapCell cell{card(id).cell.column + columns, card(id).cell.row + rows};
    const QPoint point = map().toView(map().mapLayout().boxOf(cell).center()).toPoint();
    return {std::clamp(point.x(), 1, map().width() - 2), std::clamp(point.y(), 1, map().height() - 2)};
  }
  QPoint onArrowTo(const std::string& id) {
    const auto& edges = map().mapLayout().grid().edges;
    const auto wire = std::ranges::find(edges, indexOf(id), &MapGrid::Edge::to) - edges.begin();
    return map().toView(map().mapLayout().wires().at(static_cast<std::size_t>(wire)).pointAt(0.5)).toPoint();
  }

  /// `to` is on the map. Returns what the line under the map said before the button was let go.
  QString drag(QWidget* widget, QPoint from, QPoint to) {
    to = widget->mapFromGlobal(map().mapToGlobal(to));
    QTest::mousePress(widget, Qt::LeftButton, {}, from);
    for (const QPoint point : {(from + to) / 2, to}) dragTo(widget, point);
    QString hint = user_.read("mapLine");
    QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    user_.settle();
    return hint;
  }
  QString drag(QPoint from, QPoint to) { return drag(&map(), from, to); }
  QString link(const std::string& from, const std::string& to) { return drag(at(from), at(to)); }

  void add(const QString& piece, QPoint where, const QString& name) {
    drag(user_.find("add-" + piece), {9, 9}, where);
    user_.type("nodeName", name);
  }

  void click(QPoint point) {
    QTest::mouseClick(&map(), Qt::LeftButton, {}, point);
    map().setFocus();
    user_.settle();
  }
  void choose(const QStringList& entries) {
    user_.chooseFromMenu(qobject_cast<QMenu*>(QApplication::activePopupWidget()), entries);
  }
  void rightClick(QPoint point, const QStringList& entries) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, map().mapToGlobal(point));
    QApplication::sendEvent(&map(), &event);
    choose(entries);
  }

 private:
  std::size_t indexOf(const std::string& id) {
    const auto& cards = map().mapLayout().grid().cards;
    return static_cast<std::size_t>(std::ranges::find(cards, id, &MapGrid::Card::id) - cards.begin());
  }

  User& user_;
};

namespace {

void startCheckout(User& user) {
  user.press("Ctrl+N");
  user.clickButton("Checkout");
}

}  // namespace

class MapTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void aNewcomerDrawsACheckoutAndMendsItsDoubleCharge() {
    User user("");
    MapHand hand(user);
    user.press("Ctrl+N");
    hand.add("client", {130, 250}, "browser");
    VERIFY_HAS(user.read("problem"), "browser sends to nothing yet");
    hand.add("service", hand.beside("browser", 1, 0), "orders");
    hand.link("browser", "orders");
    hand.add("api", hand.beside("orders", 0, -1), "Stripe");
    VERIFY_HAS(hand.link("orders", "Stripe"), "Call Stripe from the handler");
    hand.add("queue", hand.beside("orders", 1, 0), "queue");
    hand.link("orders", "queue");
    hand.choose({"Publish to queue through an outbox"});
    hand.add("service", hand.beside("queue", 1, 0), "mailer");
    hand.link("queue", "mailer");
    VERIFY_HAS(user.read("banner"), "Exactly once");
    QCOMPARE(user.run().summary().count(Outcome::once), 3);
    QCOMPARE(hand.card("mailer").cell, (MapCell{3, 0}));
    // Not the quick search, whose answer would hang on the speed of the machine.
    user.click("findFailureButton");
    VERIFY_HAS(user.read("banner"), "Violated At Stripe");
    QCOMPARE(hand.statusOf("Stripe").text.text, "2 effects for order#1");
    QVERIFY(!hand.map().mapLayout().metrics().compact);
    user.click("mend");
    VERIFY_HAS(user.source(), "key = \"{key}\"");
    user.click("searchAgain");
    VERIFY_HAS(user.read("margin"), "when Stripe forgets the key");
    user.click("why");
    hand.rightClick(hand.onArrowTo("orders"), {"Lose its response"});
    QCOMPARE(hand.statusOf("Stripe").text.text, "1 stored · 1 suppressed");
  }

  static void aTemplateOpensOnTheMapAndTheNextFileAsUsual() {
    User user("");
    user.chooseFromMenu(user.window().menuBar()->actions().front()->menu(), {"New", "Webhook receiver"});
    QCOMPARE(MapHand(user).card("hooks").cell, (MapCell{1, 0}));
    QVERIFY(user.all("diagram").isEmpty() && user.all("table").isEmpty());
    user.session().open({scenarioNamed("outbox")}, {});
    user.settle();
    QVERIFY(user.all("map").isEmpty() && !user.all("table").isEmpty());
    user.click("viewBothButton");
    QVERIFY(!user.all("map").isEmpty() && !user.all("diagram").isEmpty());
  }

  static void anArrowThatCannotBeSaysWhyAndChangesNothing() {
    User user("");
    MapHand hand(user);
    startCheckout(user);
    const std::string before = user.source();
    const QPoint orders = hand.at("orders");
    VERIFY_HAS(hand.link("queue", "psp"), "queue delivers to services only");
    VERIFY_HAS(user.read("toast"), "Not connected");
    QCOMPARE(hand.at("orders"), orders);
    QCOMPARE(user.source(), before);
  }

  static void aMovedCardStaysAndMovesNoOther() {
    User user("");
    MapHand hand(user);
    startCheckout(user);
    const QPoint orders = hand.at("orders");
    hand.drag(hand.at("mailer"), hand.beside("queue", 0, -1));
    QCOMPARE(hand.at("orders"), orders);
    user.session().open({user.source()}, {});
    user.settle();
    user.click("viewMapButton");
    QCOMPARE(hand.card("mailer").cell, (MapCell{2, -1}));
    hand.rightClick(hand.beside("browser", 0, -1), {"Arrange the cards anew"});
    VERIFY_LACKS(user.source(), "[map]");
  }

  static void theMapCannotBePannedOutOfSight() {
    User user("");
    MapHand hand(user);
    startCheckout(user);
    for (const QPoint way : {QPoint(5000, 5000), QPoint(-9000, -9000)}) {
      hand.drag({2, 2}, way);
      QVERIFY(hand.map().toView(hand.map().mapLayout().bounds()).intersects(hand.map().rect()));
    }
  }

  static void smallCardsOpenAgainWhenThereIsRoom() {
    User user("");
    MapHand hand(user);
    startCheckout(user);
    hand.click(hand.at("mailer"));
    for (const auto& [keys, compact] : {std::pair{"Shift+Right", true}, {"Shift+Left", false}}) {
      for (int step = 0; step < 2; ++step) user.press(keys);
      QCOMPARE(hand.map().mapLayout().metrics().compact, compact);
    }
  }

  static void theMapSharesTheSelectionTheFormAndTheFaults() {
    User user("");
    MapHand hand(user);
    startCheckout(user);
    hand.click(hand.at("mailer"));
    user.type("service.mailer.workers", "2");
    VERIFY_HAS(user.source(), "workers = 2");
    const EventId request = eventsOfKind(user.run(), Kind::requestSent).front();
    user.view().moveTo(user.view().snapshot().axis().positionOf(request) + 8);
    const QPoint packet = hand.map().toView(hand.map().scene().packets.at(0).point).toPoint();
    hand.click(packet);
    QCOMPARE(user.view().selection(), request);
    VERIFY_HAS(user.read("mapLine"), "cart-1");
    hand.rightClick(packet, {"Lose this request"});
    QCOMPARE(user.run().summary().tally.total(Kind::requestLost), 1);
    user.press("End");
    hand.rightClick(hand.at("queue"), {"Crash queue before the reply"});
    QCOMPARE(user.run().nodeOf(eventsOfKind(user.run(), Kind::crashed).at(0)).name, "queue");
    user.view().select(0);
    QVERIFY(user.all("inspector").isEmpty());
    user.click("why");
    QVERIFY(!user.all("inspector").isEmpty());
  }

  static void theKeyboardAloneCanDraw() {
    User user("");
    MapHand hand(user);
    user.press("Ctrl+N");
    for (const auto& [piece, name] : {std::pair{"Broker", "bus"}, {"Client", "my shop"}}) {
      user.press("A");
      hand.choose({piece});
      user.type("nodeName", name);
    }
    user.press("C");
    hand.choose({"bus"});
    user.press("Alt+Left");
    QCOMPARE(user.run().plan().nodes.front().name, "my-shop");
    user.press("D");
    user.press("Esc");
    QCOMPARE(user.run().summary().operations, 2);
    user.press("F2");
    user.type("nodeName", "till");
    user.press("Shift+Down");
    QCOMPARE(hand.card("till").cell, (MapCell{0, 2}));
    user.press("Up");
    user.press("Del");
    QCOMPARE(user.run().plan().nodes.size(), 2);
    QCOMPARE(user.run().plan().nodes.front().name, "till");
  }

  static void undoTakesBackEachRandomGestureByteForByte() {
    User user("");
    MapHand hand(user);
    startCheckout(user);
    Chance chance(1);
    std::vector<std::string> history{user.source()};
    const auto anywhere = [&] {
      const auto& cards = hand.map().mapLayout().grid().cards;
      const int x = chance.below(hand.map().width());
      return cards.empty() || chance.oneIn(4) ? QPoint(x, chance.below(hand.map().height()))
                                              : hand.at(cards[chance.below(cards.size())].id);
    };
    for (int step = 0; step < 50; ++step) {
      const QPoint point = anywhere();
      const int gesture = chance.below(6);
      if (gesture == 0)
        hand.drag(user.find("add-" + toQString(std::string(kNamesOf<Piece>.at(chance.below(7))))), {9, 9},
                  point);
      if (gesture == 1 || gesture == 2) {
        hand.click(point);
        user.press(chance.pick({"Del", "D", "Alt+Left", "Alt+Right", "Shift+Up"}).c_str());
      }
      if (gesture > 2) hand.drag(point, anywhere());
      if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget()))
        hand.choose({menu->actions().back()->text()});
      if (!user.all("nodeName").isEmpty()) user.press("Esc");
      if (user.source() != history.back()) history.push_back(user.source());
      if (user.session().problem()) VERIFY_HAS(user.read("problem"), " yet. ");
    }
    QVERIFY(history.size() > 15);
    for (history.pop_back(); !history.empty(); history.pop_back()) {
      user.click("undoButton");
      QCOMPARE(user.source(), history.back());
    }
  }
};

const Listed<MapTest> kMapTest;

}  // namespace idem

#include "map_test.moc"
