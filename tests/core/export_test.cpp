#include "core/export/summary_json.h"
#include "tests/support/exported.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/terminal.h"

namespace idem {

class ExportTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void exportsLeavePayloadsOutUnlessAsked() {
    const auto run = runOf(scenarioNamed("gateway/pipeline-business-key"),
                           {"send.order.payload={ id = 'SECRET{n}' }", "send.order.key=PLAIN{n}",
                            "service.billing.guard=select-insert", "service.billing.identity=payload.id",
                            "network.duplicate=1"});
    const std::string shared = everyExportOf(*run, ExportJob{*run}.privacy);
    QVERIFY(!contains(shared, "SECRET") && contains(shared, "PLAIN1") && contains(shared, "payload-"));
    VERIFY_HAS(everyExportOf(*run, {.withPayloads = true}), "order-SECRET1");
    const std::string masked = everyExportOf(*run, {.withPayloads = false, .maskKeys = true});
    QVERIFY(!contains(masked, "SECRET") && !contains(masked, "PLAIN"));
  }

  static void aNamedRowIsMaskedWithTheKeys() {
    for (const std::string effect : {"set", "delete", "read"}) {
      const auto run = runOf("client.c.to = 's'\nsend.pay = { from = 'c', row = 'PLAIN{n}' }",
                             {"service.s.effect=" + effect});
      VERIFY_HAS(everyExportOf(*run, {}), "'PLAIN1'");
      VERIFY_LACKS(everyExportOf(*run, {.maskKeys = true}), "PLAIN");
    }
  }

  static void aHashOfThePayloadIsLeftOutToo() {
    const auto run = runOf(
        "client.c.to = 's'\n"
        "service.s = { guard = 'unique-index', to = 'b', emit.key = 'from-{key}' }\n"
        "broker.b = {}\n"
        "send.pay = { from = 'c', key = '{hash}', payload = { pin = 1234 } }\n");
    const std::string hash = fmt::format("{:016x}", stableHash("{\"pin\":1234}"));
    VERIFY_HAS(everyExportOf(*run, {}), "from-" + hash);
    VERIFY_LACKS(everyExportOf(*run, ExportJob{*run}.privacy), hash);
  }

  static void equalPayloadsGetEqualLabels() {
    const auto run = runOf(scenarioNamed("safe-retry"), {"send.pay.count=2"});
    std::vector<std::string> labels;
    for (const EventId id : eventsOfKind(*run, Kind::requestSent))
      labels.push_back(Narrator(*run, {.withPayloads = false}).payload((*run)[id].payload()));
    QVERIFY(labels.size() == 3 && labels[0] == labels[2] && labels[0] != labels[1]);
  }

  static void textStaysTextInEveryFormat() {
    const auto run = runOf(scenarioNamed("safe-retry"), {"send.pay.key='=1+1;\"<script> #12'",
                                                         "title=<script>", "send.pay.at=9007199254740993us"});
    VERIFY_HAS(exported(writeCsv, {*run}), ",\"'=1+1;\"\"<script> #12\",");
    VERIFY_HAS(exported(writeJsonLines, {*run}), R"("time_us":"9007199254740993")");
    VERIFY_HAS(exported(writeMermaid, {*run}), "=1+1#59;#34;#60;script#62; #35;12");
    QVERIFY(!contains(exported(writeBareReport, {*run}), "<script"));
  }

  static void aReportHoldsNothingThatXmlForbids() {
    const auto run = runOf(scenarioNamed("safe-retry"), {"title=\"a\\uFFFEb\\u0001\""});
    std::string page;
    writeReport({*run}, "<svg>\xEF\xBF\xBF</svg>", [&](std::string_view more) { page += more; });
    VERIFY_HAS(page, "<h1>a\uFFFDb\uFFFD</h1>");
    VERIFY_HAS(page, "<svg>\uFFFD</svg>");
  }

  static void eachSliceOfATraceHasATimeOfItsOwn() {
    // So many at one instant that they run into the next.
    const auto run = runOf(scenarioNamed("safe-retry"), {"send.pay.count=400", "network.latency=1us"});
    const Json trace = Json::parse(exported(writeTraceEvents, {*run}));
    std::map<double, EventId> slices;
    std::size_t arrows = 0;
    for (const Json& entry : trace["traceEvents"]) {
      if (entry["ph"] == "X") {
        QVERIFY(slices.empty() || entry["ts"] > slices.rbegin()->first + 0.001);
        slices[entry["ts"]] = entry["args"]["seq"].get<EventId>() - 1;
        QVERIFY(std::abs(entry["ts"].get<double>() -
                         static_cast<double>((*run)[slices.rbegin()->second].time)) < 10);
      } else if (entry["ph"] == "s") {
        QCOMPARE(slices.at(entry["ts"]), (*run)[slices.rbegin()->second].cause);
        ++arrows;
      }
    }
    QCOMPARE(arrows,
             eventsOfKind(*run, Kind::requestArrived).size() + eventsOfKind(*run, Kind::acknowledged).size());
  }

  static void aRunTooLargeToDrawOffersARangeThatFits() {
    const auto run = runOf(scenarioNamed("safe-retry"), {"send.pay.count=3000", "send.pay.every=1s"});
    const std::string message = refusalOf([&] { eventsToDraw({*run}); });
    VERIFY_HAS(message, "--from 0s --to ");
    const std::size_t start = message.find("--to ") + 5;
    const Scope offered{.to = parseDuration(message.substr(start, message.rfind(')') - start))};
    QVERIFY(eventsToDraw({*run, offered}).size() > 4900);
    const Scope oneOperation{.op = 5};
    QCOMPARE(eventsToDraw({*run, oneOperation}).size(), run->eventsOf(5).size());
  }

  static void aRunTooLargeToDrawIsStoppedEarly() {
    // The trace of this run would not fit.
    Terminal terminal;
    QCOMPARE(terminal.run({"export", "safe-retry", "--set", "send.pay.count=20000000", "--set",
                           "send.pay.every=1ms", "-o", "x.svg"}),
             2);
    VERIFY_HAS(terminal.err, "too much for a picture");
  }

  static void theTextOfARunNamesWhatWentWrong() {
    Terminal terminal;
    const auto told = [&](const char* scenario, const char* setting) {
      writeFile(terminal.path("s.toml"), scenario);
      terminal.run({"run", "s.toml", "--set", setting});
      return terminal.out;
    };
    const char* scenario =
        "client.c.to = 'bus'\n"
        "broker.bus = {}\n"
        "service.mail = { subscribes = 'bus/events', does = 'send the receipt', promise = 'at-least-once' }\n"
        "service.one.subscribes = 'bus/event'\n"
        "service.two.subscribes = 'bus/evens'\n"
        "send.pay.from = 'c'\n";
    const QString miswired = told(scenario, "seed=1");
    for (const char* part :
         {"No send reaches one", "No send reaches two", "did you mean \"bus/events\"", "0 dead letters"})
      VERIFY_HAS(miswired, part);
    const QString broken = told(scenario, "network.to.mail.lose_request=1");
    for (const char* part : {"At-least-once is broken at mail (send the receipt)", "1 dead letter\n"})
      VERIFY_HAS(broken, part);
    terminal.run({"run", "s.toml", "--json"});
    const Json summary = Json::parse(terminal.out.toStdString());
    QVERIFY(summary["unreached"] == 2 && summary["stale"] == 0 && summary["violations"] == 0);
  }
};

const Listed<ExportTest> kExportTest;

}  // namespace idem

#include "export_test.moc"
