#include "core/lesson/library.h"
#include "core/mend/investigation.h"
#include "core/plan/fault_text.h"
#include "core/search/guard_matrix.h"
#include "core/search/path.h"
#include "core/search/slices.h"
#include "core/search/terms.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

namespace idem {
namespace {

Goal goalOf(const SearchBounds& bounds) {
  return bounds.requireDelivered ? Goal::undelivered : Goal::violation;
}

bool failsAsText(const Plan& plan, std::span<const Fault> faults, const SearchBounds& bounds) {
  return meets(summarise(*loadScenario(withFaults(plan, faults))), goalOf(bounds));
}

/// Adds random faults and runs from the start, sharing nothing with the search. Returns the failing scenario.
std::string failureByReplay(const SharedPlan& calm, const SearchBounds& bounds, std::uint64_t seed,
                            int trials) {
  constexpr int kLastFaultsTried = 25;
  Chance chance(seed);
  const std::vector<Fault> first = faultsOpenTo(calm);
  const auto addOne = [&](std::vector<Fault> faults, std::span<const Fault> open) {
    const std::optional<Fault> fault = randomFault(open, chance, bounds.maxDelay);
    // Two faults of a kind at one place, or on one delivery, would be one of twice the length.
    const auto addsUp = [&](const Fault& other) {
      return other.aim.to == fault->aim.to && other.aim.attempt == fault->aim.attempt &&
             other.kind == fault->kind && other.point == fault->point && other.kind != FaultKind::duplicate;
    };
    if (fault && std::ranges::count(bounds.allowed, fault->kind) > 0 && std::ranges::none_of(faults, addsUp))
      faults.push_back(*fault);
    return faults;
  };
  for (int trial = 0; trial < trials && bounds.faults > 0; trial += kLastFaultsTried) {
    std::vector<Fault> before;
    std::vector<Fault> open = first;
    for (unsigned count = 1; count < bounds.faults; ++count)
      open = faultsOpenTo(calm, before = addOne(before, open));
    for (int last = 0; last < kLastFaultsTried; ++last) {
      const std::vector<Fault> faults = addOne(before, open);
      if (meets(simulate(*calm, {.addedFaults = faults}).summary, goalOf(bounds)))
        return withFaults(*calm, faults);
    }
  }
  return {};
}

/// Checks all that a search claims against plain runs. Returns what is wrong.
std::string disagreement(const SearchResult& result, SearchBounds bounds, std::uint64_t seed, int trials) {
  const bool violated = result.verdict == SearchVerdict::violated;
  if (violated &&
      (longestOf(result.faults) > bounds.maxDelay || !failsAsText(*result.plan, result.faults, bounds)))
    return "this is no counterexample:\n" + counterexampleOf(result);
  if (result.margin && result.margin->length != kNever) {
    const Margin& margin = *result.margin;
    if (longestOf(margin.faults) != margin.length || !failsAsText(*result.plan, margin.faults, bounds))
      return "this does not end the margin:\n" + withFaults(*result.plan, margin.faults);
    if (violated != (margin.length <= bounds.maxDelay))
      return "the margin contradicts the verdict:\n" + result.plan->source;
  }
  if (result.margin && result.margin->length > 0) {
    SearchBounds within = bounds;
    const Micros length = result.margin->length;
    within.maxDelay = std::min(length > kMinute ? length / 100 * 99 : length - 1, 30 * kSecond);
    if (const std::string missed = failureByReplay(result.plan, within, seed, trials); !missed.empty())
      return "within the margin:\n" + missed;
  }
  // Nothing smaller than what it found may fail.
  bounds.faults = result.faultsCovered;
  return violated && result.faults.empty() ? "" : failureByReplay(result.plan, bounds, seed + 1, trials);
}

SearchResult searched(const Plan& plan, const SearchBounds& bounds) {
  SearchResult result = explore(plan, bounds);
  findMargin(result, bounds);
  return result;
}

SharedPlan planOf(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return loadScenario(scenarioNamed(name), overrides);
}

}  // namespace

class SearchTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void noPlainRunOfARandomDesignFailsWhereTheSearchFoundNothing() {
    const int designs =
        qEnvironmentVariableIsSet("IDEMLAB_DESIGNS") ? qEnvironmentVariableIntValue("IDEMLAB_DESIGNS") : 240;
    std::array<int, kCountOf<SearchVerdict>> verdicts{};
    int finiteMargins = 0;
    for (int seed = 0; seed < designs; ++seed) {
      SearchBounds bounds{.faults = 1U + seed % 2,
                          .maxDelay = seed % 5 == 0 ? 150 * kMillisecond : 5 * kSecond,
                          .requireDelivered = seed % 3 == 0,
                          .maxSchedules = 60'000};
      // With fewer kinds, more designs hold long enough for their lengths to matter.
      Chance chance(seed);
      if (seed % 4 > 1)
        std::erase_if(bounds.allowed, [&](FaultKind kind) { return !hasDuration(kind) || chance.oneIn(2); });
      const SharedPlan plan = loadScenario(randomScenario(seed, true));
      if (!plan->unreached.empty()) continue;
      const SearchResult result = searched(*plan, bounds);
      ++verdicts.at(indexOf(result.verdict));
      finiteMargins += result.margin && result.margin->length > 0 && result.margin->length != kNever ? 1 : 0;
      const std::string wrong = disagreement(result, bounds, seed, 400);
      VERIFY_FOR(say("seed {}: {}", seed, wrong), wrong.empty());
    }
    VERIFY_FOR(say("{}; {}", joined(verdicts, " "), finiteMargins),
               verdicts[0] > designs / 5 && verdicts[1] > designs / 10 && verdicts[2] < designs / 10 &&
                   finiteMargins > designs / 20);
  }

  static void noPlainRunOfALessonFailsWhereTheSearchFoundNothing() {
    for (const LessonEntry& lesson : bundledLessons()) {
      const SearchBounds bounds{.maxSchedules = 60'000};
      const SharedPlan plan = planOf(lesson.name, {"fault=[]"});
      if (plan->messageCount > 30) continue;
      const std::string wrong = disagreement(searched(*plan, bounds), bounds, 1, 500);
      VERIFY_FOR(wrong, wrong.empty());
    }
  }

  static void subscribersThatShareNothingAreSearchedOneByOne() {
    const auto withSubscribers = [](int count, const std::string& more = "") {
      std::string text = "[client.c]\nto = 'b'\n[broker.b]\n[send.p]\nfrom = 'c'\nkey = 'k'\n";
      for (int index = 0; index < count; ++index)
        text += say("[service.s{}]\nsubscribes = 'b/events'\n{}", index,
                    index < 2 && !more.empty() ? more : "guard = 'unique-index'\n");
      return text;
    };
    const SearchResult two = explore(*loadScenario(withSubscribers(2)), {});
    const SearchResult six = explore(*loadScenario(withSubscribers(6)), {});
    QVERIFY(two.verdict == SearchVerdict::noViolationFound && six.verdict == two.verdict);
    QVERIFY(six.schedules <= 3 * two.schedules);

    const SharedPlan sharing = loadScenario(withSubscribers(5, "steps = ['call t']\n") + "[service.t]\n");
    QCOMPARE(slicesOf(*sharing).size(), 3U);
    QCOMPARE(explore(*sharing, {}).faults.size(), 0U);
    const std::string crash = "[[fault]]\ndo = 'crash'\nop = 'p#1'\nto = 's0'\npoint = 'after-send'\n";
    QVERIFY(slicesOf(*loadScenario(withSubscribers(2) + crash)).empty());
  }

  static void aCrashInOneSubscribersDeliveryCanBreakAnother() {
    // Only the answer of `slow` comes at a moment when `brief` has forgotten a message that is still owed to
    // it.
    const std::string alone =
        "[client.c]\nto = 'b'\n[broker.b]\n[send.p]\nfrom = 'c'\nkey = 'k'\n"
        "[[fault]]\ndo = 'lose-response'\nop = 'p#1'\nto = 'brief'\n"
        "[service.brief]\nsubscribes = 'b/events'\nguard = 'unique-index'\nwindow = '1500ms'\n"
        "delivery.retry = { attempts = 1, timeout = '5s' }\n";
    const std::string slow =
        "[service.slow]\nsubscribes = 'b/events'\nguard = 'unique-index'\nstep_time = '2s'\n"
        "delivery.retry.timeout = '5s'\n";
    const SearchBounds bounds{.faults = 1, .allowed = {FaultKind::crash}, .maxDelay = 100 * kMillisecond};
    QVERIFY(explore(*loadScenario(alone), bounds).verdict == SearchVerdict::noViolationFound);
    const SearchResult result = explore(*loadScenario(alone + slow), bounds);
    QCOMPARE(result.faults.size(), 1U);
    QCOMPARE(result.plan->nodes[result.faults.front().aim.to].name, "slow");
  }

  static void everyRaceUnderRandomLatencyIsFound() {
    int races = 0;
    for (int seed = 450; seed < 480; ++seed) {
      const SharedPlan plan = planOf("search/race-under-random-latency", {say("seed={}", seed)});
      const SearchResult result =
          searched(*plan, {.faults = 1, .allowed = {FaultKind::crash}, .maxDelay = kSecond});
      Micros least = kNever;
      for (Fault crash : faultsOpenTo(plan)) {
        for (crash.duration = 0; crash.kind == FaultKind::crash && crash.duration < std::min(least, kSecond);
             crash.duration += kMillisecond) {
          if (simulate(*plan, {.addedFaults = {&crash, 1}}).summary.violations() > 0) least = crash.duration;
        }
      }
      if (least == kNever) continue;
      ++races;
      VERIFY_FOR(plan->source, result.verdict == SearchVerdict::violated &&
                                   result.margin.value_or(Margin{}).length <= least);
    }
    QVERIFY(races > 3);
  }

  static void resultsDoNotDependOnTheNumberOfThreads() {
    for (const char* name : {"mends/pipeline", "mends/checkout", "explore/publish"}) {
      const auto all = [&](unsigned threads) {
        Investigation found = Investigation::begin(*planOf(name), {.faults = 1, .threads = threads});
        found.complete();
        return say("{} {} {} {}", joined(found.addedFaults(), ";"), found.result.schedules, found.margin,
                   found.mendsText());
      };
      QCOMPARE(all(1), all(5));
    }
  }

  static void aCounterexampleIsPlainAndRound() {
    const auto simplest = [](const char* guard) {
      const SearchResult result =
          explore(*planOf("explore/guard", {say("service.billing.guard={}", guard)}), {});
      return describeFault(*result.plan, result.faults);
    };
    QCOMPARE(simplest("none"), "Lose the response to pay#1, attempt 1");
    QCOMPARE(simplest("token"), "Crash billing for 2 s after the check (pay#1, attempt 1)");
    const SearchResult race =
        explore(*planOf("search/race-under-random-latency"), {.faults = 1, .allowed = {FaultKind::crash}});
    QCOMPARE(race.faults.at(0).duration % (5 * kMillisecond), 0);
  }

  static void aDelayIsTriedAgainstWhatTheNextRequestCouldMeet() {
    const SharedPlan plan = loadScenario(readText(sourcePath("tests/fixtures/late-response-race.toml")));
    QVERIFY(explore(*plan, {.faults = 1, .allowed = {FaultKind::delayResponse}}).verdict ==
            SearchVerdict::violated);
  }

  static void aDuplicateIsShownBeforeAHarmlessRefusal() {
    const SharedPlan plan = planOf("explore/guard", {"client.shop.retry.attempts=1"});
    const SearchResult result = explore(*plan, {.faults = 1, .requireDelivered = true});
    QCOMPARE(describeFault(*result.plan, result.faults), "Duplicate pay#1, attempt 1");
  }

  static void theMarginNamesTheSettingBehindIt() {
    const auto marginOf = [](const char* name, const std::vector<std::string>& overrides,
                             const SearchBounds& bounds) {
      return describeMargin(searched(*planOf(name, overrides), bounds), bounds);
    };
    QCOMPARE(
        marginOf("explore/publish", {"broker.bus.window=5m"}, {.faults = 1, .allowed = {FaultKind::pause}}),
        "Holds until a stall of 5 min 1 s, when bus forgets the key (broker.bus.window).");
    QCOMPARE(marginOf("explore/publish", {}, {.faults = 1}),
             "Holds until an outage of 7 d, when bus forgets the key (broker.bus.window).");
    VERIFY_HAS(marginOf("search/checkout", {}, {.faults = 1}),
               "when psp forgets the key (broker.psp.window)");
    QCOMPARE(marginOf("search/pipeline", {}, {.faults = 1}), "Holds however long the faults last.");
    QCOMPARE(marginOf("search/pipeline", {"network.latency=5ms..50ms", "broker.bus.dedupe=producer"},
                      {.faults = 1}),
             "Holds however long the faults last.");
  }

  static void aPassSaysWhetherDeadLettersCanOccur() {
    const auto deadLetters = [](const SearchBounds& bounds) {
      SearchResult result = explore(*planOf("search/pipeline"), bounds);
      findDeadLetters(result, bounds);
      return describeDeadLetters(result);
    };
    VERIFY_HAS(deadLetters({.faults = 1}), "can end as a dead letter");
    VERIFY_HAS(deadLetters({.faults = 1, .maxDelay = kSecond}), "no message ends as a dead letter");
  }

  static void aLimitCutsTheSearchShortAndNothingIsCalledSafe() {
    const SharedPlan plan = planOf("explore/publish");
    for (const SearchBounds& bounds : {SearchBounds{.maxSchedules = 100}, SearchBounds{.timeLimit = 0}}) {
      const SearchResult result = searched(*plan, bounds);
      QVERIFY(result.verdict == SearchVerdict::cutShort && result.schedules <= 100 && !result.margin);
      VERIFY_HAS(describeSearched(result, bounds), "cut short");
    }
    const std::string outside = joined(describeNotSearched(*plan, {}), "; ");
    for (const char* part : {"partitions", "seeds other than 1"}) VERIFY_HAS(outside, part);
  }

  static void theVerdictStandsWhenALimitCutsTheMarginShort() {
    const SharedPlan plan = planOf("search/checkout");

    SearchResult starved = explore(*plan, {});
    findMargin(starved, {.timeLimit = 0});
    QVERIFY(starved.verdict == SearchVerdict::noViolationFound && !starved.margin);
  }

  static void whatNeverEndsOrIsStoppedIsNoPass() {
    const SearchResult stopped = explore(*planOf("explore/publish", {"until=1s"}), {.faults = 1});
    QVERIFY(stopped.verdict == SearchVerdict::cutShort);
    VERIFY_HAS(stopped.limit, "until");
    // The second attempt is made only after a fault, and so is each one after it.
    const SharedPlan endless =
        planOf("explore/publish", {"client.shop.retry={attempts=1000000000,on='any-error'}",
                                   "broker.bus.cache_errors=true", "broker.bus.window=99999999d"});
    const SearchResult result = explore(*endless, {.faults = 1, .allowed = {FaultKind::fail}});
    QCOMPARE(result.limit, "some schedules never end");
    VERIFY_HAS(refusalOf([] { explore(*planOf("promises/wrong-channel"), {}); }),
               "a search would prove nothing: no send reaches");
    VERIFY_HAS(refusalOf([] { explore(*loadScenario("[client.a]\nto = 'b'\n[broker.b]\n"), {}); }),
               "a search would prove nothing: no fact is sent");
  }

  static void aKeyFromTheClockIsNewAtEachTry() {
    const SharedPlan plan = planOf("explore/publish", {"send.pay.key={now}"});
    QVERIFY(explore(*plan, {.allowed = {FaultKind::duplicate}}).verdict == SearchVerdict::noViolationFound);
    const SearchResult result = searched(*plan, {.faults = 1, .allowed = {FaultKind::crash}});
    QVERIFY(result.verdict == SearchVerdict::violated);
    QCOMPARE(disagreement(result, {.faults = 1, .allowed = {FaultKind::crash}}, 1, 200), "");
  }

  static void storedBoundsAreReadAndChecked() {
    const SearchBounds bounds = storedBounds(scenarioNamed("mends/sms"));
    QVERIFY(bounds.faults == 1 && bounds.maxDelay == kSecond && bounds.requireDelivered);
    QVERIFY(bounds.allowed == std::vector({FaultKind::crash, FaultKind::loseRequest}));
    QVERIFY(storedBounds(scenarioNamed("explore/guard")) == SearchBounds{});
    for (const auto& [line, cause] : {std::pair{"faults = 11", "check.faults"},
                                      {"allow = ['partition']", "not a fault that the search can add"},
                                      {"allow = []", "at least one"},
                                      {"require = 'all'", "check.require"},
                                      {"delay = '1s'", "max_delay"}}) {
      const std::string refusal =
          refusalOf([text = say("[check]\n{}\n{}", line, "[client.a]\nto = 'b'\n[broker.b]\n")] {
            loadScenario(text);
          });
      VERIFY_HAS(refusal, "f:2: ");
      VERIFY_HAS(refusal, cause);
    }
  }

  static void theGuardMatrixTellsTheGuardsApart() {
    const GuardMatrix matrix = searchGuards(1);
    const auto rowOfGuard = [&](Guard guard) {
      std::string row;
      for (const SearchResult& cell : matrix.at(indexOf(guard)))
        row += cell.verdict == SearchVerdict::violated ? 'x' : '.';
      return row;
    };
    QCOMPARE(rowOfGuard(Guard::none), "x.x.xxxx");
    QCOMPARE(rowOfGuard(Guard::selectInsert), "..x.xx.x");
    QCOMPARE(rowOfGuard(Guard::token), "....x...");
    QCOMPARE(rowOfGuard(Guard::uniqueIndex), "........");
  }
};

const Listed<SearchTest> kSearchTest;

}  // namespace idem

#include "search_test.moc"
