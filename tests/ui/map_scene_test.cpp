#include <QImage>
#include <QXmlStreamReader>
#include <algorithm>

#include "core/base/text.h"
#include "core/edit/design_edits.h"
#include "core/engine/simulate.h"
#include "core/scenario/load.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "ui/export/formats.h"
#include "ui/map/templates.h"
#include "ui/mapscene/scene.h"
#include "ui/session/snapshot.h"

namespace idem {
namespace {

/// The map of a scenario, without a window.
class Mapped {
 public:
  explicit Mapped(const std::string& text, const MapMetrics& metrics = kFullCards,
                  Arrangement arrangement = Arrangement::stacked)
      : snapshot_(traceOf(loadScenario(text))),
        layout_(designOf(SourceMap(text)), momentAt(0), metrics, arrangement) {}

  const Run& run() const { return snapshot_.run(); }
  const MapLayout& layout() const { return layout_; }
  double end() const { return snapshot_.axis().length(); }
  double positionOf(EventId id) const { return snapshot_.axis().positionOf(id); }
  double positionOf(Kind kind) const { return positionOf(eventsOfKind(run(), kind).at(0)); }
  MapMoment momentAt(double position, bool concealed = false) const {
    return {snapshot_.narrator(), snapshot_.axis(), snapshot_.traffic(), position, concealed};
  }
  MapScene sceneAt(double position) const {
    return buildMapScene(layout_, momentAt(position), layout_.bounds());
  }

  /// Its lines as "left: right", and then its status and badge.
  std::string read(const std::string& id, double position, bool concealed = false) const {
    const auto& cards = layout_.grid().cards;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(cards, id, &MapGrid::Card::id) - cards.begin());
    const MapMoment moment = momentAt(position, concealed);
    const NodeId node = layout_.cards().at(index).node;
    std::string text;
    for (const CardLine& line : cardLines(moment, node, cards[index].kind))
      text += line.left + ": " + line.right.text + '\n';
    const CardStatus status = cardStatus(moment, node, cards[index].kind);
    return text + status.text.text + '\n' + status.badge.text;
  }

 private:
  Snapshot snapshot_;
  MapLayout layout_;
};

/// The first thing on a map that lies over a card, or nothing.
std::string overlapIn(const MapLayout& layout) {
  for (std::size_t card = 0; card < layout.cards().size(); ++card) {
    const QRectF inside = layout.cards()[card].box.adjusted(1, 1, -1, -1);
    const std::string& id = layout.grid().cards[card].id;
    for (std::size_t other = 0; other < card; ++other) {
      if (layout.cards()[other].box.intersects(inside)) return "a card over " + id;
    }
    for (const MapLayout::Wire& wire : layout.wires()) {
      for (int step = 0; step <= 60; ++step) {
        if (inside.contains(wire.pointAt(step / 60.0))) return "an arrow over " + id;
      }
    }
  }
  return {};
}

std::string doubleCharge() {
  return replaced(kDesignTemplates[0].text(), "charge-{key}", "{uuid}") +
         "[[fault]]\nop = 'checkout#1'\ndo = 'lose-response'\n";
}

std::string exportedAs(std::string_view format, const ExportJob& job) {
  std::string bytes;
  exportFormatFor(format, "").write(job, [&](std::string_view part) { bytes += part; });
  return bytes;
}

}  // namespace

class MapSceneTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void nothingLiesOverACardInAnyArrangement() {
    for (std::uint64_t seed = 0; seed < 160; ++seed) {
      std::string text = randomScenario(seed, true);
      Chance chance(seed);
      MapPlaces places;
      for (const DesignNode& node : designOf(SourceMap(text)).nodes) {
        const int column = chance.below(4) - 1;
        if (seed % 4 == 3 && !chance.oneIn(4)) places[node.name] = {column, chance.below(3) - 1};
      }
      text = withPlaces(text, places);
      const Mapped map(text, seed % 5 == 0 ? kSmallCards : kFullCards,
                       static_cast<Arrangement>(seed % 4 % 3));
      VERIFY_FOR(overlapIn(map.layout()) + '\n' + text, overlapIn(map.layout()).empty());
      for (std::size_t card = 0; card < map.layout().cards().size(); ++card)
        QCOMPARE(map.layout().cellAt(map.layout().cards()[card].box.center()),
                 map.layout().grid().cards[card].cell);
    }
  }

  static void aNewSubscriberOrFaultMovesNoCard() {
    const std::string before = kDesignTemplates[0].text();
    const std::string added = withPiece(doubleCharge(), Piece::service, "audit");
    const Mapped first(before);
    const Mapped second(withConnection(added, waysToConnect(added, "queue", "audit").front().connection));
    for (const MapGrid::Card& card : first.layout().grid().cards)
      QCOMPARE(std::ranges::find(second.layout().grid().cards, card.id, &MapGrid::Card::id)->cell, card.cell);
  }

  static void theMapAgreesWithTheLogAtEveryEvent() {
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
      const Mapped map(randomScenario(seed));
      const Run& run = map.run();
      const MapScene first = map.sceneAt(0);
      std::vector<bool> down(run.plan().nodes.size());
      for (EventId id = 0; id < std::min(run.size(), 70U); ++id) {
        if (is(run[id].kind, KindRow::outage)) down[run[id].node] = run[id].kind == Kind::crashed;
        if (map.positionOf(id + 1) == map.positionOf(id)) continue;
        const MapScene scene = map.sceneAt(map.positionOf(id));
        for (const MapScene::Card& card : scene.cards) {
          const bool isOwn = map.layout().grid().cards[card.index].kind == CardKind::node;
          QCOMPARE(card.status.down, isOwn && down[map.layout().cards()[card.index].node]);
          QCOMPARE(card.boxes, first.cards[card.index].boxes);
        }
        const bool travels =
            std::ranges::any_of(scene.packets, [&](const auto& packet) { return packet.tag.event == id; });
        VERIFY_FOR(say("seed {}, event {}", seed, id),
                   travels == is(run[id].kind, KindRow::packet) || !scene.flows.empty());
      }
      const MapScene last = map.sceneAt(map.end());
      QCOMPARE(std::ranges::any_of(last.cards,
                                   [](const auto& card) { return card.status.badge.tone == Tone::bad; }),
               run.summary().verdict == Verdict::violated);
    }
  }

  static void aDoubleChargeShowsAtTheProviderOnceItHasHappened() {
    const Mapped map(doubleCharge());
    VERIFY_HAS(map.read("orders", map.positionOf(Kind::stored)), "call psp: calling");
    VERIFY_LACKS(map.read("psp", map.positionOf(Kind::stored)), "duplicate");
    VERIFY_HAS(map.read("orders/database", map.positionOf(Kind::committed)), "row 1: pending");
    VERIFY_HAS(map.read("browser", map.positionOf(Kind::backoff)), "checkout#1: retry in 1 s");
    VERIFY_HAS(map.read("orders/database", map.end()), "row 1: published");
    VERIFY_HAS(map.read("psp", map.end()), "2 effects for checkout#1\n‼ duplicate");
    VERIFY_LACKS(map.read("orders", map.end()), "duplicate");
    VERIFY_LACKS(map.read("psp", map.end(), true), "duplicate");
    QCOMPARE(map.sceneAt(map.end()).losses.at(0).text, "1 lost");
  }

  static void aBadgeCoversNoLabel() {
    for (const MapMetrics& metrics : {kFullCards, kSmallCards}) {
      const Mapped map(scenarioNamed("mends/checkout") + "[[fault]]\nop = 'pay#1'\ndo = 'lose-response'\n",
                       metrics);
      const MapScene scene = map.sceneAt(map.end());
      const QRectF badge = scene.cards.at(1).badge.box;
      QVERIFY(!badge.isEmpty() && !badge.intersects(scene.captions.at(0).box));
    }
  }

  static void aLostPacketDiesOnTheWayAndARepeatMeetsItsKey() {
    const Mapped map(scenarioNamed("broker/lost-response-with-key"));
    const MapScene::Packet lost = map.sceneAt(map.positionOf(Kind::responseLost)).packets.at(0);
    QCOMPARE(lost.sort, MapScene::Packet::Sort::lost);
    for (const MapLayout::Card& card : map.layout().cards())
      QVERIFY(!(card.box + QMarginsF(20, 0, 20, 0)).contains(lost.point));
    const std::string key(
        map.run().trace().texts[map.run()[eventsOfKind(map.run(), Kind::stored).at(0)].key]);
    VERIFY_HAS(map.read("bus", map.positionOf(Kind::stored)), key + ": 7 d");
    VERIFY_HAS(map.read("bus", map.positionOf(Kind::suppressed)), key + ": = again");
  }

  static void underLoadPacketsMergeIntoAFlowWithItsRate() {
    const std::string text =
        "[client.shop]\nto = 'bus'\n[broker.bus]\n[send.pay]\nfrom = 'shop'\ncount = 900\n";
    const Mapped steady(text + "every = '4ms'\n");
    const MapScene scene = steady.sceneAt(steady.end() / 2);
    QVERIFY(scene.packets.empty());
    QCOMPARE(scene.flows.at(0).tag.text, "250/s");
    const Mapped burst(text);
    QCOMPARE(burst.sceneAt(burst.positionOf(Kind::requestArrived)).flows.at(0).tag.text, "×900");
  }

  static void everyTemplateKeepsItsPromise() {
    for (const DesignTemplate& design : kDesignTemplates) {
      const SharedPlan plan = loadScenario(design.text());
      QCOMPARE(summarise(*plan).verdict, Verdict::exactlyOnce);
      QVERIFY(plan->warnings.empty());
    }
  }

  static void exportsShowTheMapAndHideWhatIsToBeHidden() {
    const auto run = runOf(doubleCharge(), {"service.orders.does=<b>&save"});
    const std::string svg = exportedAs("map-svg", {*run});
    QString labels;
    QXmlStreamReader reader(QByteArray::fromStdString(svg));
    while (!reader.atEnd()) {
      if (reader.readNext() == QXmlStreamReader::Characters) labels += reader.text();
    }
    QVERIFY(!reader.hasError());
    for (const char* label : {"<b>&save", "‼ duplicate", "cart-1", "mailer"}) VERIFY_HAS(labels, label);
    VERIFY_LACKS(exportedAs("map-svg", {*run, {}, {.maskKeys = true}}), "cart-1");
    VERIFY_LACKS(exportedAs("map-svg", {*run, {.to = kSecond}}), "‼ duplicate");
    VERIFY_HAS(exportedAs("html", {*run}), "<title>System map</title>");
    QVERIFY(exportedAs("map-pdf", {*run}).starts_with("%PDF"));
    QVERIFY(QImage::fromData(QByteArray::fromStdString(exportedAs("map-png", {*run}))).width() > 2000);
  }
};

const Listed<MapSceneTest> kMapSceneTest;

}  // namespace idem

#include "map_scene_test.moc"
