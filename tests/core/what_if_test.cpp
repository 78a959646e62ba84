#include "core/whatif/what_if.h"
#include "core/plan/fault_text.h"
#include "core/whatif/compare.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

namespace idem {

class WhatIfTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void everyFaultThatIsOfferedLoadsAndFires() {
    int offered = 0;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
      const auto run = runOf(randomScenario(seed, true));
      Chance chance(seed);
      const std::vector<Offer> offers = offersAt(*run, chance.below(run->size()));
      if (offers.empty()) continue;
      Offer offer = offers[chance.below(offers.size())];
      if (offer.asksDuration) offer.fault.duration = kSecond;
      const std::string text = run->plan().source + "[[fault]]\n" + faultSource(run->plan(), offer.fault);
      VERIFY_FOR(text, summarise(*loadScenario(text)).idleFaults.empty());
      ++offered;
    }
    QVERIFY(offered > 600);
  }

  static void aRequestThatIsTurnedAwayCannotBeFailed() {
    const auto run = runOf(scenarioNamed("safe-retry"), {"broker.bus.max_key_length=1"});
    const std::vector<Offer> offers = offersAt(*run, eventsOfKind(*run, Kind::requestSent).at(0));
    QVERIFY(!offers.empty());
    QVERIFY(
        std::ranges::none_of(offers, [](const Offer& offer) { return offer.fault.kind == FaultKind::fail; }));
  }

  static void aResponseThatIsLostCannotBeLostOrDelayed() {
    const auto run = runOf(scenarioNamed("safe-retry"));
    const auto offered = [&](std::size_t response) {
      return std::ranges::count_if(offersAt(*run, eventsOfKind(*run, Kind::responseSent).at(response)),
                                   [](const Offer& offer) { return offer.fault.point == Point::none; });
    };
    QCOMPARE(offered(0), 0);
    QCOMPARE(offered(1), 2);
  }

  static void twoDesignsDivergeWhereTheyFirstActDifferently() {
    const auto keyed = runOf(scenarioNamed("safe-retry"), {"fault.1.do=duplicate"});
    const Run unkeyed(traceOf(underFaultsOf(*loadScenario(scenarioNamed("lost-response")), keyed->plan())));
    QCOMPARE(unkeyed.summary().tally.total(Kind::requestCopied), 1);
    QCOMPARE(firstDivergence(unkeyed, *keyed), eventsOfKind(*keyed, Kind::suppressed).at(0));
    QCOMPARE(firstDivergence(*keyed, *keyed), kNoEvent);
  }
};

const Listed<WhatIfTest> kWhatIfTest;

}  // namespace idem

#include "what_if_test.moc"
