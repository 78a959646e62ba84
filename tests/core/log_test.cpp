#include <QTemporaryDir>
#include <map>

#include "core/base/limits.h"
#include "core/edit/overrides.h"
#include "core/engine/simulate.h"
#include "core/export/summary_json.h"
#include "core/logs/log_reader.h"
#include "core/logs/log_report.h"
#include "core/logs/log_shelf.h"
#include "core/logs/proposal.h"
#include "core/runfile/run_file.h"
#include "core/scenario/load.h"
#include "core/sweep/sweep.h"
#include "tests/support/exercise.h"
#include "tests/support/exported.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/terminal.h"

namespace idem {
namespace {

SharedLog logOfText(std::string_view text, Micros unit = 0, const std::vector<std::string>& fact = {"id"}) {
  return arrangeLog(std::make_shared<const LogRecords>(parseLog(text)), {"log.csv", "time", fact, unit});
}

/// "OFFSET:FIRST ROW:KEY" for each row.
std::string gistOf(std::string_view text, Micros unit = 0) {
  const SharedLog log = logOfText(text, unit);
  std::string gist;
  for (const RequestLog::Row& row : log->rows)
    gist += fmt::format("{}:{}:{} ", row.offset, row.first,
                        log->records->cell(row.record, log->records->fieldNamed("key")));
  return gist;
}

SharedPlan planOfLogCase(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return loadScenario(scenarioNamed("logs/" + name), overrides, logsIn(sourcePath("tests/cases/logs")));
}

struct PlainRow {
  std::int64_t second;
  std::string fact;
  std::string key;
};

/// The answers by the plainest means, with no engine.
Json answersByHand(std::vector<PlainRow> rows, std::int64_t window) {
  std::ranges::stable_sort(rows, {}, &PlainRow::second);
  std::map<std::string, std::int64_t> storedAt;
  std::map<std::string, int> effects;
  std::map<std::string, PlainRow> firsts;
  std::int64_t longest = 0;
  std::int64_t peak = 0;
  for (const PlainRow& row : rows) {
    std::erase_if(storedAt, [&](const auto& key) { return key.second + window <= row.second; });
    effects[row.fact] += row.key.empty() || storedAt.emplace(row.key, row.second).second ? 1 : 0;
    peak = std::max(peak, std::ssize(storedAt));
    const PlainRow& first = firsts.emplace(row.fact, row).first->second;
    if (!row.key.empty() && row.key == first.key) longest = std::max(longest, row.second - first.second);
  }
  return {{"facts", effects.size()},
          {"duplicated", std::ranges::count_if(effects, [](const auto& fact) { return fact.second > 1; })},
          {"lost", std::ranges::count_if(effects, [](const auto& fact) { return fact.second == 0; })},
          {"longest_repeat_ms", 1000 * longest},
          {"peak_keys", peak}};
}

const char* const kJsonRows =
    R"({"time": 1, "id": 12345678901234567890123, "r": {"list": [{"key": 1}], "key": "a"}})"
    "\n"
    R"({"r": {"key": null}, "id": 12345678901234567890124, "time": 2.5})";

}  // namespace

class LogTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void everyCaseMeetsItsExpectations() {
    int cases = 0;
    for (const std::filesystem::path& file : casesIn("logs")) {
      if (file.extension() != ".toml") continue;
      const SharedPlan plan = planOfLogCase(file.stem());
      for (const Remark& unmet : unmetExpectations(*plan, summarise(*plan), plan->expectations))
        QFAIL((file.string() + ": " + unmet.text).c_str());
      ++cases;
    }
    QCOMPARE(cases, 5);
  }

  static void aFileAsPeopleSaveItReadsLikeACleanOne() {
    for (const char* text :
         {"time,id,key\n2026-03-01T10:00:00Z,a,k\n2026-03-01T10:00:01.5Z,b,\n2026-03-01T11:00:00Z,a,k\n",
          "\xEF\xBB\xBFTime;ID;KEY\r\n2026-03-01 10:00;a;k\r\n2026-03-01 10:00:01.500;b;\r\n;;\r\n2026-03-01 "
          "11:00:00;a;k",
          "\n\ntime\tid\tkey\t\t\r2026-03-01T12:00:00+01:00\ta\tk\t\t\r\r20260301T100000Z\ta\tk\r2026-03-01 "
          "05:00:01.5 -0500\tb\t\r",
          "\"\",\"time\", id ,\"key\",\"a;b;c;d;e;f\"\n0,\"2026-03-01 10:00:00 UTC\", a "
          ",\"k\",\"x\n\"\"y\"\"\"\n"
          "1,2026-03-01t10:00:01.5z,b,\"\",\n  \n2,2026-03-01T11:00:00+00,\"a\",k,é\n",
          "{\"time\":\"2026-03-01T10:00:00Z\",\"id\":7,\"key\":\"k\"}\r\n\r\n "
          "{\"id\":8,\"time\":\"2026-03-01T10:00:01.5Z\"}\n"
          "{\"key\":\"k\",\"time\":\"2026-03-01T11:00:00Z\",\"id\":\"7\"}"}) {
      QCOMPARE(gistOf(text), "0:0:k 1500000:1: 3600000000:0:k ");
    }
    QCOMPARE(gistOf("time,id,key\n1772359200.000001,a,2\n1772359200,b,1\n1772359200,a,3\n", kSecond),
             "0:0:1 0:1:3 1:1:2 ");
  }

  static void datesInTheWrongUnitAreDoubted() {
    const auto warningOn = [](const char* time, Micros unit) {
      return logOfText(say("time,id\n{},a\n", time), unit)->warning;
    };
    QCOMPARE(warningOn("1772359200", kMillisecond),
             "the times in time fall in 1970, so their unit is probably s");
    VERIFY_HAS(warningOn("1772359200000", 1), "probably ms");
    QCOMPARE(warningOn("1772359200", kSecond) + warningOn("1500", kMillisecond) + warningOn("1970-01-21", 0),
             "");
    VERIFY_HAS(planOfLogCase("json-lines", {"send.pay.log.unit=us"})->warnings.at(0).text, "probably ms");
  }

  static void rowsKeepTheirLinesWhereverTheFileIsHalved() {
    for (int blanks = 0; blanks < 80; ++blanks) {
      const std::string text =
          std::string(blanks, '\n') + "time,id\n1,\"a\n\"\"\nb\"\n2,c\r\n3,\"d\ne\"\n4,f";
      const LogRecords records = parseLog(text);
      std::string read;
      for (std::uint32_t record = 0; record < records.size(); ++record)
        read += fmt::format("{}:{} ", records.lines[record] - blanks, records.cell(record, 1));
      QCOMPARE(read, "2:a\n\"\nb 5:c 6:d\ne 8:f ");
      VERIFY_HAS(refusalOf([&] { parseLog(replaced(text, "2,c", "2") + ",g"); }),
                 fmt::format("f:{}: this row has 1 field", blanks + 5));
    }
  }

  static void nestedFieldsAndLongNumbersSurvive() {
    const SharedLog log = logOfText(kJsonRows, kMillisecond);
    QCOMPARE(log->records->fields, (std::vector<std::string>{"time", "id", "r.key"}));
    QVERIFY(log->rows[1].first == 1 && log->rows[1].offset == 1500);
    QVERIFY(log->records->cell(0, 2) == "a" && log->records->cell(1, 2).empty());
    QCOMPARE(logOfText("time,a,b\n1,x,yz\n2,xy,z\n", 1, {"a", "b"})->rows[1].first, 1);
  }

  static void whatIsAmbiguousIsRefusedWithItsLine() {
    using namespace std::string_literals;
    const std::string start = "time,id,key\n2026-03-01T10:00:00Z,\"two\nlines\",k\n\n";
    for (const auto& [text, refusal] : std::vector<std::pair<std::string, const char*>>{
             {start + "03/04/2026 10:00,a,k\n",
              "f:5: time is \"03/04/2026 10:00\", which is no time in ISO 8601"},
             {start + "03-04-26 10:00,a,k\n", "f:5: time is \"03-04-26"},
             {start + "2026-02-30,a,k\n", "f:5: time is \"2026-02-30\""},
             {start + "infinite-future,a,k\n", "f:5: time is"},
             {start + "1772359200,a,k\n", "f:5: time is the number 1772359200, which needs a unit"},
             {start + "1.77236E+12,a,k\n", "f:5: time is 1.77236E+12, which may have been rounded"},
             {start + ",a,k\n", "f:5: time is empty"},
             {start + "2026-03-01,,k\nnever,a,k\n", "f:5: id is empty"},
             {start + "2026-03-01,a\n", "f:5: this row has 2 fields, but the header on line 1 names 3"},
             {start + "2026-03-01,a,k,more\n", "f:5: this row has 4 fields"},
             {start + "2026-03-01,\"a,k\n2026-03-01,b,k\n", "f:5: a quote is never closed"},
             {start + "2026-03-01,5\" disk,k\n", "f:5: a quote is out of place"},
             {start + "2026-03-01,caf\xE9,k\n", "f:5: this is not UTF-8"},
             {"\xFF\xFEt\0i\0"s, "f:1: this is not UTF-8"},
             {"Requests of March\n" + start, "remove any title above the header"},
             {"Requests of March,,\n" + start, "remove any title above the header"},
             {"Requests,of,March\n" + start, "f:2: the header is here, below a title"},
             {"when,id\n2026-03-01,a\n", "f:1: the log has no field \"time\"; choose from when, id"},
             {"time,id,id\n2026-03-01,a,b\n", "f:1: the header has \"id\" twice"},
             {"time,id\n", "f: the log has no rows"},
             {"time of the request,id", "f: the log has no rows"},
             {"{\"id\":1}\n{\"id\":\n", "f:2: the JSON breaks off"},
             {"// exported\n{\"id\":1}\n", "f:2: this is JSON, but the first line is not"},
             {"{\"id\":1}\n7\n", "f:2: expected one JSON object"},
             {"{\"a\":" + std::string(100, '['), "f:1: a row may be nested at most 64 deep"},
             {"[\n {\"id\":1}\n]", "f:1: this is one JSON list"}}) {
      VERIFY_HAS(refusalOf([&log = text] { logOfText(log); }), refusal);
    }
  }

  static void aLogPastItsLimitsIsNotRead() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("large.csv").toStdString();
    writeFile(path, "time,id\n");
    std::filesystem::resize_file(path, limit::kLogBytes + 1);
    VERIFY_HAS(refusalOf([&] { readLog(path); }), "at most 2 GiB");
    VERIFY_HAS(refusalOf([&] { readLog("/dev/zero"); }), "not a regular file");
    VERIFY_HAS(refusalOf([&] { parseLog(std::string(limit::kLogLines + 1, '\n')); }),
               "at most 20,000,000 lines");
    VERIFY_HAS(refusalOf([&] { parseLog(std::string(limit::kLogFields, ',') + "a\n"); }),
               "at most 1,000 fields");
  }

  static void theLoaderRefusesWhatDoesNotGoWithALog() {
    for (const char* key : {"count=2", "every=1s", "payload={}", "size=1", "same_as=pay"})
      VERIFY_HAS(refusalOf([&] { planOfLogCase("as-sent", {fmt::format("send.pay.{}", key)}); }),
                 "does not go with \"log\"");
    VERIFY_HAS(refusalOf([] { planOfLogCase("as-sent", {"send.again={ from = 'shop', same_as = 'pay' }"}); }),
               "pay replays a log");
    VERIFY_HAS(refusalOf([] { planOfLogCase("as-sent", {"send.pay.key={payload.oder_id}"}); }),
               "the log has no field \"oder_id\"");
    const auto load = [](const std::string& text) {
      loadScenario(text, logsIn(sourcePath("tests/cases/logs")));
    };
    VERIFY_HAS(refusalOf([&] {
                 load(replaced(scenarioNamed("logs/as-sent"), "\"action\"", "\"idempotency_key\""));
               }),
               "f:12: send.pay.log: requests.csv:9: idempotency_key is empty");
  }

  static void noLogIsReadUnlessTheCallerAllowsIt() {
    const std::string scenario = replaced(scenarioNamed("logs/as-sent"), "requests.csv",
                                          sourcePath("tests/cases/logs/requests.csv").string());
    VERIFY_HAS(refusalOf([&] { loadScenario(scenario); }), "no request log is read here");
    const SharedPlan plan = planOfLogCase("as-sent");
    QCOMPARE(loadScenario(plan->source, logsOf(*plan))->sends[0].log, plan->sends[0].log);
    VERIFY_HAS(refusalOf([&] { loadScenario(scenario, logsOf(*plan)); }), "has not been read");
  }

  static void aLogIsAnOrdinaryWorkload() {
    const SharedPlan plan = planOfLogCase(
        "right-key",
        {"send.pay.at=1m", "send.pay.key=",
         "service.s={ guard = 'unique-index', identity = 'payload.Order_ID', subscribes = 'bus/events' }",
         "fault=[{ op = 'pay#4', do = 'lose-response' }]"});
    const Run run(traceOf(plan));
    QCOMPARE(run[run.eventsOf(3).front()].time, 3 * kMinute);
    QVERIFY(run.summary().tally.total(Kind::stored) == 10 && run.summary().tally.total(Kind::applied) == 4);
    QVERIFY(run.summary().count(Outcome::once) == 4 && run.summary().count(Outcome::lost) == 1);
    VERIFY_HAS(exported(writeCsv, {.run = run, .table = findTable("findings")}),
               "lost,pay#6 (line 8),s,violation");

    const std::vector<SweepCell> cells =
        sweep(*planOfLogCase("as-sent"), {1, 1, {Variation::parse("broker.bus.window=1s,5m,1h")}});
    for (double duplicated = 4; const SweepCell& cell : cells)
      QCOMPARE(cell.mean[cell.fieldNamed("duplicated")], duplicated--);
  }

  static void theAnswersAgreeWithAPlainCount() {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      Chance chance(seed);
      std::vector<PlainRow> rows(1 + chance.below(40));
      std::string text = "time,id,key\n";
      for (PlainRow& row : rows) {
        row = {chance.below(60), fmt::to_string(chance.below(12)), ""};
        if (!chance.oneIn(8)) row.key = 'k' + (chance.oneIn(4) ? fmt::to_string(chance.below(15)) : row.fact);
        text += fmt::format("{},{},{}\n", row.second, row.fact, row.key);
      }
      const std::int64_t window = 1 + chance.below(40);
      const LogReport report = reportOn({logOfText(text, kSecond), "{payload.key}", window * kSecond});
      const Json answers = Json::parse(report.json(false));
      const Json wanted = answersByHand(rows, window);
      for (const auto& [name, value] : wanted.items())
        VERIFY_FOR(fmt::format("{}\n{}", name, text), answers[name] == value);
      QCOMPARE(answers["causes"]["shared_key"].get<std::int64_t>(), report.answer.lost);
      QCOMPARE(std::ssize(report.answer.findings), report.answer.duplicated + report.answer.lost);

      const Micros enough = report.answer.enoughWindow;
      if (enough == 0) continue;
      VERIFY_FOR(text, answersByHand(rows, enough / kSecond)["peak_keys"] == report.answer.peakKeysIfEnough);
      VERIFY_FOR(text, std::ranges::count(answerTrial({report.trial.log, "{payload.key}", enough}).findings,
                                          Flaw::window, &LogFinding::flaw) == 0);
      const std::vector<TrialCounts> curve = tryWindows(report.trial, {7 * kSecond, kHour, kDay});
      for (const TrialCounts& point : curve)
        VERIFY_FOR(text, answersByHand(rows, point.window / kSecond)["lost"] == point.lost);
    }
  }

  static void aKeyThatOnlyLooksGoodAtFirstIsFoundOut() {
    // The counter starts again after the rows that keys are first tried on.
    std::string text = "time,counter,id,noise\n";
    for (int row = 0; row < 12'000; ++row)
      text += fmt::format("{},{},{},{}\n", row, row / 2 % 5500, row / 2, row);
    const SharedLog log = logOfText(text, kSecond);
    const KeyRanking ranking = rankKeys({log});
    QCOMPARE(ranking.rows, 12'000);
    QVERIFY(ranking.keys.at(0).key == "{payload.id}" && ranking.keys[0].wrong() == 0);
    QVERIFY(ranking.keys.at(1).key == "{payload.counter}" && ranking.keys[1].lost == 500);
    VERIFY_HAS(reportOn({log, "{payload.noise}"}).text(false), "Better keys on the first 10,000 rows");
  }

  static void aKeyThatIsOnlyLuckyInThisWindowIsNotOffered() {
    const SharedLog log = logOfText("time,amount,id,key\n1,5,a,k1\n2,5,a,k2\n900,5,b,k3\n", kSecond);
    QCOMPARE(rankKeys({log, "", kMinute}).keys.at(0).key, "{payload.id}");
    for (const TrialCounts& better : rankKeys({log, "{payload.key}", kMinute}).keys)
      QVERIFY(better.key != "{payload.amount}");
  }

  static void theColumnsAreProposed() {
    const LogProposal csv = proposeColumns(readLog(sourcePath("tests/cases/logs/requests.csv")));
    QVERIFY(csv.spec == (LogSpec{"", "timestamp", {"order_id", "action"}}) &&
            csv.key == "{payload.idempotency_key}");
    const LogProposal json = proposeColumns(readLog(sourcePath("tests/cases/logs/requests.jsonl")));
    QVERIFY(json.spec == (LogSpec{"", "ts", {"request.order"}, kMillisecond}) &&
            json.key == "{payload.request.id}");
  }

  static void exportsHideTheFieldsAndTheirKeys() {
    const SharedLog log = logOfText("time,id,note\n1,SECRET1,SECRET\n2,SECRET1,\"SECRET \"\"\"\n", kSecond);
    const Run run(traceOf(KeyTrial{log, "k-{payload.id}", 1}.plan()));
    VERIFY_HAS(exported(writeJsonLines, {run, {}, {}}),
               "\"payload\":{\"id\":\"SECRET1\",\"note\":\"SECRET \\\"\",\"time\":\"2\"}");
    VERIFY_LACKS(everyExportOf(run, ExportJob{run}.privacy), "SECRET");
    const LogReport report = reportOn({log, "k-{payload.id}", 1});
    VERIFY_LACKS(report.text(false) + report.json(false), "SECRET");
    QVERIFY(contains(report.text(true), "SECRET1") && contains(report.json(true), "SECRET1"));
  }

  static void aRunFileOpensWithoutItsLog() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("run.idemrun").toStdString();
    for (const char* name : {"as-sent", "key-too-wide", "json-lines"}) {
      const Run run(traceOf(planOfLogCase(name)));
      saveRun(run, path);
      QCOMPARE(everythingSaidOf(Run(loadRun(path))), everythingSaidOf(run));
    }
  }

  static void aChangedFileIsReadAgain() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("log.csv").toStdString();
    const LogSource logs = logsIn(folder.path().toStdString());
    const LogSpec spec{"log.csv", "time", {"id"}, kSecond};
    writeFile(path, "time,id\n1,a\n");
    const SharedLog first = logs(spec);
    QCOMPARE(logs(spec), first);
    writeFile(path, "time,id\n1,a\n2,b\n");
    QCOMPARE(logs(spec)->rows.size(), 2);
  }

  static void theCommandAnswersAndWritesItsScenario() {
    if (!Terminal::canRun()) QSKIP("no program can be started");
    Terminal terminal;
    writeFile(terminal.path("week.csv"), readText(sourcePath("tests/cases/logs/requests.csv")));
    std::filesystem::create_directory(terminal.path("out"));
    const QStringList ask{"log", "week.csv", "--time", "timestamp", "--fact", "order_id,action"};
    QCOMPARE(
        terminal.run(ask + QStringList{"--key", "idempotency_key", "--window", "5m", "-o", "out/s.toml"}), 0);
    for (const char* part :
         {"9 rows over 9 min: 5 facts and 4 repeats", "3 facts take effect more than once",
          "new key\n    line 7 repeats line 6, 1 s later", "no key\n    line 10 repeats line 9",
          "after the window\n    line 5 repeats line 4, 8 min later", "A window of 10 min is enough",
          "{payload.order_id}-{payload.action}"})
      VERIFY_HAS(terminal.out, part);
    // It has fewer facts wrong, but only by losing some.
    VERIFY_LACKS(terminal.out, "  {payload.action}\n");
    QCOMPARE(terminal.run({"run", "out/s.toml", "--json"}), 0);
    QCOMPARE(terminal.json()["duplicated"].toInt(), 3);

    QCOMPARE(terminal.run(ask + QStringList{"--json"}), 0);
    const Json answers = Json::parse(terminal.out.toStdString());
    QVERIFY(answers["rows"] == 9 && answers["facts"] == 5 && answers["duplicated"] == 4);
    QVERIFY(answers["better_keys"][0] ==
            (Json{{"key", "{payload.order_id}-{payload.action}"}, {"duplicated", 0}, {"lost", 0}}));

    QCOMPARE(terminal.run(ask + QStringList{"-o", "week.csv"}), 2);
    QCOMPARE(terminal.run(ask + QStringList{"--key", "{payload.nope}"}), 2);
    VERIFY_HAS(terminal.err, "week.csv: key: the log has no field \"nope\"");
    QCOMPARE(terminal.run({"run", "week.csv"}), 2);
    VERIFY_HAS(terminal.err, "this is a request log");
  }
};

const Listed<LogTest> kLogTest;

}  // namespace idem

#include "log_test.moc"
