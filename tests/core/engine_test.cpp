#include <algorithm>
#include <map>
#include <set>

#include "core/engine/world.h"
#include "core/plan/fault_text.h"
#include "core/trace/lineage.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

namespace idem {
namespace {

constexpr std::uint64_t kSeeds = 1500;

bool sameEvents(const Trace& a, const Trace& b) {
  bool same = a.summary == b.summary && a.events.size() == b.events.size() && a.findings == b.findings;
  for (EventId id = 0; same && id < a.events.size(); ++id)
    same = a.events[id] == b.events[id] && a.texts[a.events[id].key] == b.texts[b.events[id].key];
  return same;
}

}  // namespace

class EngineTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void theSameSeedGivesTheSameTraceWithOrWithoutAFork() {
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      const SharedPlan plan = loadScenario(randomScenario(seed));
      const Trace plain = traceOf(plan);
      auto original = std::make_unique<World>(*plan, RunOptions{.traced = true});
      original->runUntil(static_cast<Micros>(seed % 40) * 50 * kMillisecond);
      World fork = *original;
      original.reset();
      fork.runUntil(kNever);
      VERIFY_FOR(plan->source, sameEvents(std::move(fork).finish(), plain));
      VERIFY_FOR(plan->source, summarise(*plan) == plain.summary);
    }
  }

  static void drawsAreFixedAcrossPlatforms() {
    const auto run =
        runOf(scenarioNamed("safe-retry"), {"seed=7", "network.latency=5ms..50ms", "send.pay.key={uuid}"});
    const Event& stored = (*run)[eventsOfKind(*run, Kind::stored).at(0)];
    QCOMPARE(fmt::format("{} {} {}", stored.time, gidText(stored.gid), run->trace().texts[stored.key]),
             "44306 msg_G0J9F1 958b5e3a-7436-4b56-a6f6-b4194f7c399a");
  }

  static void aMessageIsSuppressedExactlyIfItsKeyIsLive() {
    int suppressions = 0;
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      const auto run = runOf(randomScenario(seed));
      std::map<std::tuple<NodeId, StationId, std::string>, Micros> liveUntil;
      std::set<Gid> gids;
      for (EventId id = 0; id < run->size(); ++id) {
        const Event& event = (*run)[id];
        const NodePlan& node = run->nodeOf(id);
        if (event.kind == Kind::crashed && node.broker.keysInMemory)
          std::erase_if(liveUntil, [&](const auto& key) { return std::get<0>(key.first) == event.node; });
        if (node.kind != NodeKind::broker || (event.kind != Kind::stored && event.kind != Kind::suppressed))
          continue;
        VERIFY_FOR(run->plan().source, gids.insert(event.gid).second == (event.kind == Kind::stored));
        if (node.broker.dedupe != Dedupe::key) continue;
        Micros& until = liveUntil[{event.node, node.broker.oneKeySpace ? 0 : event.station,
                                   std::string(run->trace().texts[event.key])}];
        // A key that was live when its request was let in stays so for that request's step time.
        VERIFY_FOR(run->plan().source, event.kind == Kind::stored
                                           ? event.time >= until
                                           : event.time - node.broker.stepTime < until);
        suppressions += event.kind == Kind::suppressed ? 1 : 0;
        if (event.kind == Kind::stored && event.key != kNoText) until = event.time + node.window;
      }
    }
    QVERIFY(suppressions > 500);
  }

  static void aTransactionIsNeverPartial() {
    int aborted = 0;
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      const auto run = runOf(randomScenario(seed));
      for (const EventId arrival : eventsOfKind(*run, Kind::requestArrived)) {
        const SendPlan& send = run->plan().sendOf((*run)[arrival].op);
        if (send.mode != Mode::transaction || (*run)[arrival].peer != send.from) continue;
        const auto accepted = std::ranges::count_if(run->eventsOf((*run)[arrival].op), [&](EventId id) {
          return ((*run)[id].kind == Kind::stored || (*run)[id].kind == Kind::suppressed) &&
                 arrivalOf(*run, id) == arrival;
        });
        const bool committed = inSameHandler(*run, arrival, Kind::transactionCommitted) != kNoEvent;
        VERIFY_FOR(run->plan().source, accepted == (committed ? send.size : 0));
        aborted += committed ? 0 : 1;
      }
    }
    QVERIFY(aborted > 20);
  }

  static void aFaultLeavesIndependentOperationsAlone() {
    int fired = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      const std::string text = scenarioNamed("broker/storm-closed-form");
      const std::vector<std::string> settings{fmt::format("seed={}", seed), "send.order.count=6",
                                              "network.duplicate=0.2", "client.shop.retry.jitter=full"};
      const auto before = runOf(text, settings);
      Chance chance(seed);
      const Fault fault = randomFault(faultsOpenTo(before->trace().plan), chance, kSecond).value_or(Fault{});
      if (fault.kind == FaultKind::crash) continue;
      const auto after = runOf(text + "[[fault]]\n" + faultSource(before->plan(), fault), settings);
      fired += after->summary().idleFaults.empty() ? 1 : 0;
      const auto storyOf = [](const Run& run, OpId op) {
        std::vector<std::tuple<Micros, Kind, Gid>> story;
        for (const EventId id : run.eventsOf(op)) story.emplace_back(run[id].time, run[id].kind, run[id].gid);
        return story;
      };
      for (OpId op = 0; op < 6; ++op)
        VERIFY_FOR(after->plan().source, op == fault.aim.op || storyOf(*before, op) == storyOf(*after, op));
    }
    QVERIFY(fired > 150);
  }

  static void equalKeysAreRecognisedWhetherOrNotTheyAreStored() {
    // Enough keys of each sort that the table of texts grows, and those of `again` are made another way.
    const SharedPlan plan = loadScenario(
        "[client.c]\nto = 'b'\n[broker.b]\nmax_key_length = 5\n[service.s]\nsubscribes = 'b/events'\nsteps = "
        "['call t']\n"
        "call.t = { key = '{key}-{uuid-per-try}', payload = { id = 'x{key}' } }\n"
        "[service.t]\nguard = 'unique-index'\nidentity = 'payload.id'\neffect = 'set'\n"
        "[send.first]\nfrom = 'c'\ncount = 1000\nkey = 'é-{n}'\n"
        "[send.again]\nfrom = 'c'\ncount = 400\nat = '1s'\nkey = 'é-{payload.id}'\npayload.id = '{n}'\n"
        "[send.early]\nfrom = 'c'\ncount = 9\nat = '2s'\nkey = 'é-1{n}'");
    const Summary summary = summarise(*plan);
    QCOMPARE(summary.tally.total(Kind::suppressed), 409);
    QCOMPARE(summary.tally.total(Kind::applied), 999);
    QCOMPARE(summary.tally.total(Kind::failed), 1);
    QVERIFY(summary == traceOf(plan).summary);
  }

  static void keysAreCalledDistinctOnlyIfTheyAre() {
    const std::vector<std::string> keys{"a{n}",  "a{n}{i}",  "a{n}1{i}", "a{n}-{i}", "a1{n}", "a{i}",
                                        "a11-1", "b{n}-{i}", "{n}",      "a{seq}",   "b{n}",  ""};
    int distinct = 0;
    for (const std::string& first : keys) {
      for (const std::string& second : keys) {
        const SharedPlan plan = loadScenario(
            fmt::format("[client.c]\nto = 'b'\n[broker.b]\nmax_key_length = 5\n"
                        "[send.one]\nfrom = 'c'\ncount = 120\nconcurrency = 7\nkey = '{}'\n"
                        "[send.two]\nfrom = 'c'\ncount = 12\nmode = 'batch'\nsize = 12\nkey = '{}'",
                        first, second));
        distinct += static_cast<int>(std::ranges::count_if(plan->sends, &SendPlan::hasDistinctKeys));
        VERIFY_FOR(plan->source, summarise(*plan) == traceOf(plan).summary);
      }
    }
    QVERIFY(distinct > 20);
  }

  static void noMixOfFaultsMakesOneActionKeyReplayTwice() {
    int repeatedExecutes = 0;
    for (std::uint64_t seed = 0; seed < 2 * kSeeds; ++seed) {
      const auto run = runOf(randomScenario(seed));
      std::set<std::string> used;
      for (const EventId replay : eventsOfKind(*run, Kind::replayed)) {
        VERIFY_FOR(run->plan().source,
                   used.emplace(run->trace().texts[(*run)[(*run)[replay].cause].key]).second);
      }
      repeatedExecutes += static_cast<int>(run->summary().tally.total(Kind::executedBefore));
    }
    QVERIFY(repeatedExecutes > 100);
  }

  static void aNodeThatIsDownDoesNothing() {
    for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
      const auto run = runOf(randomScenario(seed));
      std::set<NodeId> down;
      for (EventId id = 0; id < run->size(); ++id) {
        const Event& event = (*run)[id];
        if (event.kind == Kind::restarted) down.erase(event.node);
        const bool consequence = event.reason == Reason::nodeDown || event.reason == Reason::crash ||
                                 event.kind == Kind::failed || event.kind == Kind::fetchServed ||
                                 event.kind == Kind::unfinished;
        VERIFY_FOR(run->plan().source, !down.contains(event.node) || consequence);
        if (event.kind == Kind::crashed) down.insert(event.node);
      }
    }
  }

  static void aRunThatWouldNotEndIsCutShortAndNeverClean() {
    const Summary endless = summarise(
        *loadScenario(scenarioNamed("broker/uuid-stored"), std::vector<std::string>{"fault.1.attempt=all"}));
    QVERIFY(endless.cut == Cut::attempts && endless.count(Outcome::once) == 1 &&
            endless.verdict == Verdict::incomplete);
    const Summary late = summarise(*loadScenario(
        scenarioNamed("broker/no-faults"), std::vector<std::string>{"send.pay.at=9223372036854775800us"}));
    QVERIFY(late.cut == Cut::time && late.verdict == Verdict::incomplete);
  }

  static void placeholdersAreFilledAsDescribed() {
    const auto run = runOf(
        scenarioNamed("broker/uuid-stored"),
        {"send.pay.at=1s", "send.pay.key={{{n}}}/{i}/{from}/{created}/{now}/{seq}/{session}/{payload.a.b}",
         "send.pay.payload={ a = { b = 2.5 }, s = '\"{now}' }"});
    const Event& second = (*run)[eventsOfKind(*run, Kind::requestSent).at(1)];
    QCOMPARE(std::string(run->trace().texts[second.key]), "{1}/1/shop/1000/3000/1/2/2.5");
    QCOMPARE(run->trace().payload(static_cast<PayloadId>(second.value)),
             "{\"a\":{\"b\":2.5},\"s\":\"\\\"3000\"}");
  }
};

const Listed<EngineTest> kEngineTest;

}  // namespace idem

#include "engine_test.moc"
