#include "core/base/limits.h"
#include "core/scenario/preset.h"
#include "core/scenario/settings.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

namespace idem {
namespace {

const std::string kPublish = "[client.shop]\nto = 'bus'\n[broker.bus]\n[send.pay]\nfrom = 'shop'\n";

}  // namespace

class ScenarioTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void durationsReadAsPeopleTypeThem() {
    const std::vector<std::pair<const char*, Micros>> right{{"200ms", 200'000},
                                                            {"1.5s", 1'500'000},
                                                            {"5 min", 5 * kMinute},
                                                            {"1h30m", 90 * kMinute},
                                                            {"7 DAYS", 7 * kDay},
                                                            {" 0 ", 0},
                                                            {".25 Seconds", 250'000},
                                                            {"3\u00A0s", 3 * kSecond},
                                                            {"2µs", 2},
                                                            {"1 h 1 s", kHour + kSecond},
                                                            {"9223372036854775807us", kNever}};
    for (const auto& [text, micros] : right) {
      QCOMPARE(parseDuration(text), micros);
      QCOMPARE(parseDuration(durationSource(micros)), micros);
    }
    const std::vector<std::pair<const char*, const char*>> wrong{
        {"200", "needs a unit"},      {"1,5s", "comma"},
        {"-1s", "negative"},          {"1 month", "unknown unit"},
        {"0.5us", "finer"},           {"", "not a duration"},
        {"1.2.3s", "not a duration"}, {"106751992d", "past the last"}};
    for (const auto& each : wrong) VERIFY_HAS(refusalOf([&] { parseDuration(each.first); }), each.second);
  }

  static void mistakesAreNamedWithTheirLine() {
    const std::vector<std::pair<std::string, const char*>> wrong{
        {"cuont = 2", "f:6: unknown key \"cuont\" in send.pay; did you mean \"count\"?"},
        {"[queue.q]", "f:6: unknown key \"queue\"; choose from title, description,"},
        {"seed = 2", "move it above the first table"},
        {"key = “k”", "straight quotes"},
        {"at = 5s", "need quotes"},
        {"count = 1.5", "f:6: send.pay.count: expected a whole number"},
        {"```", "remove the ``` lines"},
        {"count = 2\rat = 0", "line ends"},
        {"size = 2", "need mode"},
        {"mode = 'bacth'", "did you mean \"batch\""},
        {"key = 'a{'", "no partner"},
        {"key = '{payload.id}'", "no field \"id\""},
        {"key = '{row}'", "no outbox"},
        {"payload = { a = '{hash}' }", "keys only"},
        {"payload = { a = nan }", "nan or inf"},
        {"same_as = 'pay'", "repeat itself"},
        {"count = 3\nevery = '100000000d'", "past the last possible time"},
        {"[broker.shop]", "f:6: the name \"shop\" is taken"},
        {"[broker.'a b']", "only letters"},
        {"[network]\nduplicate = nan", "probability"},
        {"[network]\nlatency = '9ms..1ms'", "ends before it begins"},
        {"[client.c]\nto = 'bus'\nretry = { timeout = 0 }",
         "f:8: client.c.retry.timeout: must be longer than 0"},
        {"[[fault]]\nop = 'pay#1'\ndo = 'crash'", "\"point\" is missing"},
        {"[[fault]]\nop = 'pay#1'\ndo = 'crash'\npoint = 'after-check'", "only a service has steps"},
        {"[[fault]]\nop = 'pay#1'\ndo = 'lose-request'\nby = '1s'", "f:9: fault.by: does not go with"},
        {"[service.s]\nsubscribes = 'bus/events'\nto = 'bus'", "in a circle"},
        {"[service.s]\nsubscribes = 'bus/events'\nguard = 'token'", "direct calls only"},
        {"[expect]\nnode.bus.stroed = 1", "f:7: unknown key \"stroed\" in expect; did you mean \"stored\"?"},
    };
    for (const auto& each : wrong)
      VERIFY_HAS(refusalOf([&] { loadScenario(kPublish + each.first); }), each.second);
  }

  static void mistakesInCallsDeliveriesAndCapacityAreNamedWithTheirLine() {
    const std::vector<std::pair<std::string, const char*>> wrong{
        {"workers = 0", "workers: 0 is out of range; it must be from 1 to 1,000,000,000"},
        {"queue = -1", "queue: -1 is out of range"},
        {"workers = 'many'", "expected a whole number"},
        {"delivery.batch = 10001", "it must be from 1 to 10,000"},
        {"delivery.prefetch = 0", "prefetch: 0 is out of range"},
        {"delivery.linger = 5", "needs a unit"},
        {"delivery.resend = 'some'", "choose from all, failed"},
        {"delivery.timeout = '1s'", "; write retry.timeout"},
        {"delivery.retry.budget = 10", "expected a table"},
        {"delivery.retry.budget.tokens = 1000001", "from 0 to 1,000,000"},
        {"delivery.retry.budget.refill = 0.0001", "finer than a thousandth"},
        {"delivery.retry.ack = 'no'", "expected true or false"},
        {"promise = 'at-least-one'", "did you mean \"at-least-once\""},
        {"does = '" + std::string(201, 'x') + "'", "at most 200 characters"},
        {"does = \"a\\nb\"", "one line"},
        {"only_with = 'bus'", "name a service"},
        {"only_with = 's'", "name another service"},
        {"steps = ['call']", "say what it calls"},
        {"steps = ['call buss']", "no node named \"buss\""},
        {"steps = ['call shop']", "name a broker, a service or a gateway"},
        {"steps = ['reply']", "does nothing"},
        {"steps = ['reply+apply']", "cannot be joined"},
        {"steps = ['cal bus']", "did you mean \"call bus\""},
        {"batch = 10", "; write delivery.batch"},
    };
    for (const auto& each : wrong) {
      const std::string message = refusalOf(
          [&] { loadScenario(kPublish + "[service.s]\nsubscribes = 'bus/events'\n" + each.first); });
      VERIFY_HAS(message, "f:8: ");
      VERIFY_HAS(message, each.second);
    }
  }

  static void whatCanHaveNoEffectGetsAWarning() {
    const std::string subscriber = "[service.s]\nsubscribes = 'bus/events'\n";
    const std::vector<std::pair<std::string, const char*>> doubtful{
        {"# note\u2028count = 2", "6: this comment has a line separator (U+2028)"},
        {subscriber + "queue = 5", "6: s has no limit of workers, so nothing waits in its queue"},
        {subscriber + "retry.attempts = 9", "s has no outbox, so its retry does nothing"},
        {subscriber + "delivery.linger = '1s'", "6: s takes its messages one by one, so none lingers"},
        {subscriber + "steps = ['call api']\npromise = 'exactly-once'\n[service.api]",
         "6: no fact is judged at s"},
        {"[broker.b]\npromise = 'exactly-once'\nchannel.a = {}\n[service.s]\nsubscribes = 'b/a'",
         "6: no fact is judged at b"}};
    for (const auto& [text, warning] : doubtful) {
      const Remark first = loadScenario(kPublish + text)->warnings.at(0);
      VERIFY_HAS(fmt::format("{}: {}", first.line, first.text), warning);
    }
    QVERIFY(loadScenario(kPublish + subscriber + "workers = 1\nqueue = 5\npromise = 'exactly-once'")
                ->warnings.empty());
  }

  static void aFileSavedOnWindowsRunsAsACleanOne() {
    const std::string clean = scenarioNamed("outbox");
    QVERIFY(summarise(*loadScenario("\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n"))) ==
            summarise(*loadScenario(clean)));
    QVERIFY(summarise(*loadScenario(replaced(clean, "attempt = 2", "attempt = \"2\""))) ==
            summarise(*loadScenario(clean)));
    VERIFY_HAS(refusalOf([] { loadScenario("title = 'caf\xE9'"); }), "save the file as UTF-8");
  }

  static void inputPastTheLimitsIsRefused() {
    std::string deep;
    for (int part = 0; part < 100'000; ++part) deep += "a.";
    VERIFY_HAS(refusalOf([&] { loadScenario("title = 'x'\n" + deep + "a = 1"); }),
               "f:2: a dotted key has more than");
    QCOMPARE(loadScenario("title = '" + deep + "' # " + deep + '\n' + kPublish)->title, deep);
    VERIFY_HAS(refusalOf([] { loadScenario(std::string(limit::kScenarioBytes + 1, ' ')); }),
               "at most 16 MiB");
    VERIFY_HAS(refusalOf([] { loadScenario("[broker.b]\n[app.a]\nto = 'b'\nrelays = 1000"); }),
               "at most 1,000 nodes");
    VERIFY_HAS(refusalOf([] { loadScenario(kPublish + "mode = 'batch'\nsize = 100\ncount = 500001"); }),
               "50,000,000 messages");
  }

  static void anOverrideIsBlamedForItsOwnMistakesOnly() {
    const auto refusal = [](const std::string& text, const std::vector<std::string>& overrides) {
      return refusalOf([&] { loadScenario(text, overrides); });
    };
    VERIFY_HAS(refusal(kPublish, {"broker.bus.windw=5m"}), "f: setting broker.bus.windw=5m: unknown key");
    VERIFY_HAS(refusal(kPublish, {"send.pay.from=nobody"}), "f: setting send.pay.from=nobody");
    VERIFY_HAS(refusal(kPublish, {"nothing"}), "expected PATH=VALUE");
    VERIFY_HAS(refusal(kPublish + "cuont = 1\n", {"seed=2", "broker.bus.window=5m", "network.duplicate=10%"}),
               "f:6: unknown key \"cuont\"");
  }

  static void nodesAreInFileOrderWithRelaysAfterTheirOwner() {
    const SharedPlan plan = loadScenario("[broker.z]\n[app.b]\nto = 'z'\nrelays = 2\n[client.a]\nto = 'z'");
    std::string names;
    for (const NodePlan& node : plan->nodes) names += node.name + ' ';
    QCOMPARE(names, "z b b-relay-1 b-relay-2 a ");
  }

  static void presetsGiveDefaultsThatKeysBesideThemOverride() {
    QCOMPARE(allPresets().size(), 10U);
    for (const Preset& preset : allPresets()) {
      VERIFY_FOR(preset.name, !preset.source.empty() && !preset.leftOut.empty() &&
                                  preset.documented.size() + preset.observed.size() > 0);
      loadScenario("[broker.b]\npreset = " + inQuotes(preset.name));
    }
    const NodePlan sqs = loadScenario("[broker.b]\npreset = 'sqs-fifo'\nmax_batch = 3")->nodes[0];
    QCOMPARE(sqs.window, 5 * kMinute);
    QCOMPARE(sqs.broker.maxKeyLength, 128U);
    QCOMPARE(sqs.broker.maxBatch, 3U);
    const NodePlan npayload = loadScenario("[broker.b]\npreset = 'npayload'\nretry.timeout = '5s'")->nodes[0];
    QCOMPARE(npayload.retry.attempts, 6U);
    QCOMPARE(loadScenario("[broker.b]\npreset = 'npayload'\nretry.attempts = 2")->nodes[0].retry.attempts,
             2U);
  }

  static void theExamplesInTheManualGiveWhatTheyExpect() {
    for (const char* page : {"docs/scenarios.md", "docs/calls-and-queues.md"}) {
      const QString example =
          toQString(readText(sourcePath(page))).section("```toml\n", 1, 1).section("```", 0, 0);
      const SharedPlan plan = loadScenario(example.toStdString());
      const Summary summary = summarise(*plan);
      VERIFY_FOR(page, !plan->expectations.empty() &&
                           unmetExpectations(*plan, summary, plan->expectations).empty() &&
                           warningsOf(*plan, summary).empty());
    }
  }

  static void theSettingsPageIsWhatTheProgramPrints() {
    QCOMPARE(readText(sourcePath("docs/settings.md")), settingsReference());
  }
};

const Listed<ScenarioTest> kScenarioTest;

}  // namespace idem

#include "scenario_test.moc"
