#include <cmath>
#include <thread>

#include "core/base/files.h"
#include "core/sweep/sweep_text.h"
#include "core/sweep/threshold.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/terminal.h"

namespace idem {

class SweepTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void sweepsAgreeWithTheClosedForms() {
    for (const double p : {0.1, 0.4}) {
      const std::vector<std::string> settings{"send.order.count=20",
                                              fmt::format("network.lose_request={}", p),
                                              fmt::format("network.lose_response={}", p)};
      const double q = 1 - (1 - p) * (1 - p);
      for (const SweepCell& cell : sweep(*loadScenario(scenarioNamed("broker/storm-closed-form"), settings),
                                         {1, 2000, {Variation::parse("client.shop.retry.attempts=1,2,3")}})) {
        const int attempts = std::stoi(cell.values[0]);
        const auto agrees = [&](const char* name, double each) {
          return std::abs(cell.mean[cell.fieldNamed(name)] - 20 * each) <=
                 2 * cell.ci95[cell.fieldNamed(name)] + 1e-9;
        };
        QVERIFY(agrees("attempts", (1 - std::pow(q, attempts)) / (1 - q)) &&
                agrees("failed", std::pow(q, attempts)) &&
                agrees("node.bus.stored", 1 - std::pow(p, attempts)));
        QCOMPARE(cell.violatedRuns, 0);
      }
    }
  }

  static void intervalsAreTwoSided() {
    // Newcombe, "Two-sided confidence intervals for the single proportion" (1998), table II, method 3.
    for (const auto& [count, runs, low, high] : {std::tuple(81, 263, 0.2553, 0.3662),
                                                 {15, 148, 0.0624, 0.1605},
                                                 {0, 20, 0, 0.1611},
                                                 {1, 29, 0.0061, 0.1718}}) {
      SweepCell cell;
      cell.runs = runs;
      cell.drewLots = true;
      QVERIFY(std::abs(cell.rateOf(count).low - low) < 1e-4 &&
              std::abs(cell.rateOf(count).high - high) < 1e-4);
    }
  }

  static void withoutChanceThereIsNoInterval() {
    const std::vector<SweepCell> cells = sweep(*loadScenario(scenarioNamed("safe-retry")),
                                               {1, 20, {Variation::parse("network.lose_response=0,0.01")}});
    QCOMPARE(describeRate(cells[0].violationRate()), "none");
    QCOMPARE(cells[0].violationRate().high, 0.0);
    QCOMPARE(describeRate(cells[1].violationRate()), "none seen (0% to 16.1%)");
    VERIFY_HAS(describeSweep({cells[0]}), "every seed gives the same run");
    VERIFY_HAS(describeSweep(cells), "intervals where chance has a part");
  }

  static void outcomesAreShownOnceTheyOccur() {
    const auto shows = [](const char* scenario, const char* field) {
      return std::ranges::count(fieldsWorthShowing(sweep(*loadScenario(scenarioNamed(scenario)), {1, 1, {}})),
                                field) == 1;
    };
    QVERIFY(shows("dual-write-phantom", "phantom") && !shows("safe-retry", "phantom") &&
            shows("safe-retry", "undelivered"));
  }

  static void aThresholdSetsTheExitStatus() {
    if (!Terminal::canRun()) QSKIP("no program can be started");
    Terminal terminal;
    const auto statusAbove = [&](const char* threshold) {
      return terminal.run({"sweep", "safe-retry", "--seeds", "1..10", "--vary", "network.lose_request=0,1",
                           "--fail-above", threshold});
    };
    QCOMPARE(statusAbove("0%"), 0);
    VERIFY_HAS(terminal.out, "runs with undelivered");
    QCOMPARE(statusAbove("undelivered=1"), 0);
    QCOMPARE(statusAbove("undelivered=0.5"), 1);
    QCOMPARE(statusAbove("undelivered_rate=99%"), 1);
    QCOMPARE(terminal.err, "safe-retry: undelivered_rate is 100%, above 99%, with network.lose_request=1\n");
    for (const char* bad : {"undeliverd=1", "5", "lost=1%", "lost=nan", "lost="})
      VERIFY_FOR(bad, statusAbove(bad) == 2);
    QCOMPARE(Threshold::parse("0.7%").most == 7.0 / 1000, true);
    writeFile(terminal.path("s.toml"), scenarioNamed("promises/wrong-channel"));
    QCOMPARE(terminal.run({"sweep", "s.toml", "--seeds", "1", "--fail-above", "0"}), 1);
    VERIFY_HAS(terminal.out, "Not everything is judged: no send reaches");
  }

  static void cancellingStopsARunUnderWay() {
    // One run, which has begun by the time that its progress shows.
    const SharedPlan plan =
        loadScenario(scenarioNamed("safe-retry"),
                     std::vector<std::string>{"send.pay.count=5000000", "send.pay.every=1ms"});
    Progress progress;
    progress.fraction = 1;
    const std::jthread canceller([&] {
      while (progress.fraction != 0) std::this_thread::yield();
      progress.cancelled = true;
    });
    QVERIFY_THROWS_EXCEPTION(Cancelled, sweep(*plan, {1, 1, {}}, &progress));
  }

  static void seedRangesAddUpAndTheWorstSeedReproduces() {
    const SharedPlan plan =
        loadScenario(scenarioNamed("lost-response"),
                     std::vector<std::string>{"fault=[]", "network.lose_response=0.2", "send.pay.count=5"});
    const auto over = [&](const char* seeds) { return sweep(*plan, SweepSpec::overSeeds(seeds)).at(0); };
    const SweepCell whole = over("1..200");
    QCOMPARE(over("1..70").violatedRuns + over("71..200").violatedRuns, whole.violatedRuns);
    const std::int64_t worst =
        runOf(plan->source, {fmt::format("seed={}", whole.worstSeed)})->summary().violations();
    for (int seed = 1; seed <= 200; ++seed)
      QVERIFY(simulate(*plan, {.seed = seed}).summary.violations() <= worst);
    QCOMPARE(Variation::parse("a.b=[1, 2], \"x,y\" ,3").values,
             (std::vector<std::string>{"[1, 2]", "\"x,y\"", "3"}));
  }

  static void resultsDoNotDependOnTheNumberOfThreads() {
    for (const char* name : {"explore/publish", "service/lease-fenced", "outbox/two-relays-claim"}) {
      const SharedPlan plan = loadScenario(scenarioNamed(name));
      SweepSpec spec{1, 5000, {Variation::parse("network.lose_response=0.3")}, 1};
      const std::string json = sweepJson(spec, sweep(*plan, spec));
      spec.threads = 5;
      QCOMPARE(sweepJson(spec, sweep(*plan, spec)), json);
    }
  }
};

const Listed<SweepTest> kSweepTest;

}  // namespace idem

#include "sweep_test.moc"
