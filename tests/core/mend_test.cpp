#include "core/edit/source_map.h"
#include "core/mend/investigation.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

namespace idem {
namespace {

Investigation investigated(const std::string& text, const std::vector<std::string>& overrides = {}) {
  const SharedPlan plan = loadScenario(text, overrides);
  Investigation found = Investigation::begin(*plan, storedBounds(plan->source));
  found.complete();
  return found;
}

std::string textsOf(const std::vector<Mend>& mends) {
  std::string texts;
  for (const Mend& mend : mends) texts += mend.text + '|';
  return texts;
}

/// What no mend may change.
std::string fixedPartsOf(const Plan& plan) {
  const SourceMap map(plan.source);
  std::string parts = map.source({"fault"}) + map.source({"check"}) + map.source({"network"});
  for (const NodePlan& node : plan.nodes) {
    if (node.kind == NodeKind::relay) continue;
    parts += say("|{} {} {} {}", node.name, nameOf(node.promise), nameOf(node.service.effect),
                 map.source(pathOf(node) / "only_with"));
    if (node.thirdParty) parts += map.source(pathOf(node));
  }
  for (const SendPlan& send : plan.sends)
    parts += say("|{} {} {} {} {}", send.name, send.count, send.size, send.at, send.every);
  return parts + fmt::to_string(plan.pairCount);
}

}  // namespace

class MendTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void eachCaseGetsAMendThatPassesAndKeepsItsComments() {
    for (const std::filesystem::path& file : casesIn("mends")) {
      const std::string text = readText(file);
      const SharedPlan plan = loadScenario(text);
      const Investigation found = investigated(text);
      VERIFY_FOR(file.string(),
                 found.violated() && found.mends.found.empty() == text.starts_with("# No mend"));
      for (const Mend& mend : found.mends.found) {
        const std::string mended = mend.appliedTo(*plan);
        QVERIFY(mended.starts_with(text.substr(0, text.find('\n'))));
        QCOMPARE(fixedPartsOf(*loadScenario(mended)), fixedPartsOf(*plan));
        const Investigation again = investigated(mended);
        VERIFY_FOR(mended, again.result.verdict == SearchVerdict::noViolationFound);
        QCOMPARE(mend.margin, again.result.margin.value_or(Margin{-1}).length);
      }
    }
  }

  static void everyMendOfARandomDesignPassesAndLeavesWhatItMust() {
    int mended = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
      const SharedPlan plan = loadScenario(randomScenario(seed, true));
      const SearchBounds bounds{.faults = 1, .maxDelay = kSecond, .maxSchedules = 150'000};
      const SearchResult result = explore(*plan, bounds);
      if (result.verdict != SearchVerdict::violated) continue;
      const Mends mends = findMends(result, bounds);
      VERIFY_FOR(plan->source, mends.found.empty() != mends.whyNone.empty());
      for (const Mend& mend : mends.found) {
        const SharedPlan after = loadScenario(mend.appliedTo(*plan));
        VERIFY_FOR(after->source, explore(*after, {.faults = 1, .maxDelay = kSecond}).verdict ==
                                      SearchVerdict::noViolationFound);
        QCOMPARE(fixedPartsOf(*after), fixedPartsOf(*plan));
        QVERIFY(summarise(*after).count(Outcome::once) >= summarise(*plan).count(Outcome::once));
      }
      mended += mends.found.empty() ? 0 : 1;
    }
    VERIFY_FOR(fmt::to_string(mended), mended > 10);
  }

  static void aMendThatHoldsAtAnyLengthComesFirst() {
    const Mends mends =
        investigated(scenarioNamed("explore/guard"),
                     {"service.billing.guard=distributed-lock", "service.billing.lease_ttl=1s",
                      "check={faults=1,allow=['pause'],max_delay='5s'}"})
            .mends;
    QCOMPARE(mends.found.front().margin, kNever);
    QCOMPARE(mends.found.front().diff(),
             std::vector<std::string>({"- service.billing.guard = \"distributed-lock\"",
                                       "+ service.billing.guard = \"unique-index\""}));
    VERIFY_HAS(textsOf(mends.found), "Fence the leases of billing|");
  }

  static void aDualWriteInAHandlerGetsAnOutbox() {
    const Investigation found = investigated(R"(
client.shop.to = "orders"
service.orders = { steps = ["check+apply+record", "call bus"], call.bus.key = "{key}" }
broker.bus = {}
service.mailer = { subscribes = "bus/events", guard = "unique-index" }
send.pay = { from = "shop", key = "pay-{n}" }
check = { faults = 1, max_delay = "1s" }
)");
    VERIFY_HAS(textsOf(found.mends.found), "Let orders publish to bus through an outbox|");
  }

  static void whereNoneExistsTheRealChoiceIsGivenAndWasTried() {
    const std::string text = scenarioNamed("mends/sms");
    const Mends mends = investigated(text).mends;
    VERIFY_HAS(mends.whyNone, "outside any transaction");
    QCOMPARE(textsOf(mends.choices),
             "At least once, and accept a repeat|At most once, and accept a loss. Let texter record a "
             "request before its work|");
    for (const Mend& choice : mends.choices)
      QVERIFY(!investigated(choice.appliedTo(*loadScenario(text))).violated());
  }

  static void theChoiceIsGivenWhereNoMendIsPossibleAndNotWhereTheFirstFailureIs() {
    const std::string text = R"(
client.shop.to = "bus"
broker.bus = {}
service.mailer = { subscribes = "bus/events", effect = "external" }
service.texter = { subscribes = "bus/events", effect = "external" }
service.billing = { subscribes = "bus/events" }
send.pay = { from = "shop", key = "pay-{n}" }
check = { faults = 1, max_delay = "1s" }
)";
    const Mends mends = investigated(text, {"fault=[{op='pay#1',to='billing',do='lose-response'}]"}).mends;
    VERIFY_HAS(mends.whyNone, "outside any transaction");
    VERIFY_HAS(textsOf(mends.choices),
               "At least once, and accept a repeat. Guard billing with a unique index|");
    for (const Mend& choice : mends.choices)
      QVERIFY(!investigated(choice.appliedTo(*loadScenario(text))).violated());
  }

  static void aChoiceIsGivenWhereEveryRemedyLetsLessTakeEffect() {
    VERIFY_HAS(textsOf(investigated(scenarioNamed("calls/swallowed-call"), {"check.faults=1"}).mends.choices),
               "At most once");
  }

  static void adviceInAWideDesignLooksOnlyAtTheWayToTheFailure() {
    std::string text =
        "client.shop.to = 'bus'\nbroker.bus = {}\nsend.pay = { from = 'shop', key = 'k' }\n"
        "fault = [{ op = 'pay#1', to = 's7', do = 'lose-response' }]\n";
    for (int number = 0; number < 100; ++number)
      text += say("service.s{}.subscribes = 'bus/events'\n", number);
    const SharedPlan plan = loadScenario(text);
    QCOMPARE(textsOf(findAdvice(*plan, summarise(*plan))), "Guard s7 with a unique index|");
  }

  static void aLimitIsNotTakenForTheLackOfAMend() {
    const SharedPlan plan = loadScenario(scenarioNamed("mends/pipeline"));
    SearchBounds bounds = storedBounds(plan->source);
    const SearchResult result = explore(*plan, bounds);
    bounds.timeLimit = 0;
    QCOMPARE(findMends(result, bounds).whyNone,
             "The search for a mend was cut short: the time limit was reached.");
  }

  static void allAdviceOnTheCasesWorksOnItsRun() {
    int advised = 0;
    int failing = 0;
    for (const char* folder : kCaseFolders) {
      for (const std::filesystem::path& file : casesIn(folder)) {
        const SharedPlan plan = loadScenario(readText(file));
        const Summary summary = summarise(*plan);
        if (summary.events > 300 || summary.violations() + summary.count(Judgement::open) == 0) continue;
        const std::vector<Mend> advice = findAdvice(*plan, summary);
        ++failing;
        advised += advice.empty() ? 0 : 1;
        for (const Mend& mend : advice) {
          const SharedPlan after = loadScenario(mend.appliedTo(*plan));
          const Summary then = summarise(*after);
          VERIFY_FOR(after->source, then.violations() == 0 &&
                                        (summary.violations() > 0 || then.count(Judgement::open) == 0));
          QCOMPARE(fixedPartsOf(*after), fixedPartsOf(*plan));
        }
      }
    }
    VERIFY_FOR(say("{} of {}", advised, failing), advised > failing / 2);
  }

  static void adviceThatWouldNotWorkIsNotGiven() {
    const auto adviceOn = [](const char* name, const std::vector<std::string>& overrides = {}) {
      const SharedPlan plan = loadScenario(scenarioNamed(name), overrides);
      return textsOf(findAdvice(*plan, summarise(*plan)));
    };
    QCOMPARE(adviceOn("mends/kept-error", {"fault=[{op='pay#1',do='fail'}]"}),
             "Stop api from keeping errors|");
    VERIFY_HAS(adviceOn("service/lease-expires"), "Fence the leases of billing|");
    VERIFY_HAS(adviceOn("outbox/dual-write-loses"), "Give orders an outbox|");
    QCOMPARE(adviceOn("explore/publish"), "");
  }
};

const Listed<MendTest> kMendTest;

}  // namespace idem

#include "mend_test.moc"
