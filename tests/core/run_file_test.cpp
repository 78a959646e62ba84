#include "core/runfile/run_file.h"
#include <SQLiteCpp/SQLiteCpp.h>
#include <QTemporaryDir>
#include "core/engine/simulate.h"
#include "core/export/summary_json.h"
#include "core/runfile/plan_json.h"
#include "core/scenario/load.h"
#include "tests/support/exercise.h"
#include "tests/support/exported.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"

namespace idem {

/// A run file in a folder of its own, under a name that a URI would misread.
struct SavedRun {
  explicit SavedRun(const std::string& scenario) { saveRun(*runOf(scenario), path); }

  void alter(const std::string& sql) const { SQLite::Database(path, SQLite::OPEN_READWRITE).exec(sql); }
  std::string refusal() const {
    return refusalOf([&] { loadRun(path); });
  }
  qsizetype files() const { return QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size(); }

  QTemporaryDir folder;
  std::string path = folder.filePath("a run #1? 100%41.idemrun").toStdString();
};

namespace {

std::vector<std::filesystem::path> storedRuns(std::string_view format) {
  std::vector<std::filesystem::path> runs;
  for (const auto& file : std::filesystem::directory_iterator(sourcePath("tests/fixtures") / format)) {
    if (file.path().extension() == kRunFileExtension) runs.push_back(file.path());
  }
  return runs;
}

std::string textBeside(std::filesystem::path run, const char* extension) {
  return readText(run.replace_extension(extension));
}

/// Whether `now` has every value of `then`, and perhaps more.
bool keepsAllOf(const Json& now, const Json& then) {
  const Json changes = Json::diff(then, now);
  return std::all_of(changes.begin(), changes.end(),
                     [](const Json& change) { return change["op"] == "add"; });
}

}  // namespace

class RunFileTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void aSavedRunSaysEverythingThatTheOriginalDid() {
    const SavedRun saved(scenarioNamed("outbox"));
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
      const auto run = runOf(randomScenario(seed));
      saveRun(*run, saved.path);
      VERIFY_FOR(saved.refusal() + run->plan().source, saved.refusal() == "accepted");
      const Run reopened(loadRun(saved.path));
      VERIFY_FOR(run->plan().source, reopened.summary() == run->summary() &&
                                         reopened.trace().findings == run->trace().findings &&
                                         reopened.trace().drewLots == run->trace().drewLots);
      if (seed % 3 != 0) continue;
      VERIFY_FOR(run->plan().source, everythingSaidOf(reopened) == everythingSaidOf(*run));
      QCOMPARE(exported(writeCsv, {reopened}), exported(writeCsv, {*run}));
    }
  }

  static void everyCaseReopens() {
    const SavedRun saved(scenarioNamed("outbox"));
    for (const char* folder : kCaseFolders) {
      for (const std::filesystem::path& path : casesIn(folder)) {
        const SharedPlan plan = loadScenario(readText(path));
        if (plan->messageCount > 200) continue;
        const Run run(traceOf(plan));
        if (run.size() > 5000) continue;
        saveRun(run, saved.path);
        VERIFY_FOR(path.string() + saved.refusal(), saved.refusal() == "accepted");
      }
    }
  }

  static void aStoredPlanLacksNothingThatTheEngineReads() {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      const SharedPlan plan = loadScenario(randomScenario(seed));
      const Run original(traceOf(plan));
      const Run again(traceOf(std::make_shared<const Plan>(planFromJson(planJson(*plan)))));
      VERIFY_FOR(plan->source,
                 again.summary() == original.summary() &&
                     exported(writeCsv, {again, {}, {}}) == exported(writeCsv, {original, {}, {}}));
    }
  }

  static void aRunIsReadWithoutItsScenario() {
    Plan plan = *loadScenario(scenarioNamed("pipeline"));
    plan.source = "what no loader = will ever [ accept";
    const Run run(traceOf(std::make_shared<const Plan>(plan)));
    const SavedRun saved(scenarioNamed("outbox"));
    saveRun(run, saved.path);
    const Run reopened(loadRun(saved.path));
    QCOMPARE(reopened.plan().source, plan.source);
    QCOMPARE(exported(writeTraceEvents, {reopened}), exported(writeTraceEvents, {run}));
  }

  static void aPlanThatPointsAtNothingIsRefused() {
    const Json whole = Json::parse(planJson(*loadScenario(scenarioNamed("pipeline"))));
    for (const char* place :
         {"/nodes/0/to", "/nodes/0/onlyWith", "/nodes/0/outbox/relays", "/nodes/0/service/station",
          "/stations/0/node", "/sends/0/from", "/sends/0/messages/0/station", "/faults/0/entry"}) {
      Json plan = whole;
      plan.at(Json::json_pointer(place)) = 900;
      VERIFY_FOR(place, contains(refusalOf([&] { planFromJson(plan.dump()); }), "damaged, in its plan"));
    }
    Json plan = whole;
    plan["nodes"][0]["line"] = 6.5e36;
    VERIFY_HAS(refusalOf([&] { planFromJson(plan.dump()); }), "damaged, in its plan");
    plan = whole;
    plan["nodes"][0]["promise"] = "twice";
    VERIFY_HAS(refusalOf([&] { planFromJson(plan.dump()); }), "too new: it has \"twice\"");
    plan["nodes"][0].erase("promise");
    QVERIFY(planFromJson(plan.dump()).nodes[0].promise == Promise::none);
  }

  static void storedRunsShowWhatTheyWereSavedWith() {
    const SavedRun saved(scenarioNamed("outbox"));
    for (const char* format : {"format-1", "format-2"}) {
      QVERIFY(!storedRuns(format).empty());
      for (const std::filesystem::path& path : storedRuns(format)) {
        const std::string bytes = readText(path);
        const Run run(loadRun(path));
        QCOMPARE(exported(writeJsonLines, {run, {}, {}}), textBeside(path, "jsonl"));
        VERIFY_FOR(path.string(),
                   keepsAllOf(summaryJson(run.plan(), run.summary()), Json::parse(textBeside(path, "json"))));
        saveRun(run, saved.path);
        VERIFY_FOR(path.string(), everythingSaidOf(Run(loadRun(saved.path))) == everythingSaidOf(run));
        QVERIFY(readText(path) == bytes);
      }
    }
  }

  static void noSettingOfAStoredPlanHasLostItsName() {
    const std::filesystem::path path = storedRuns("format-2").at(0);
    const std::string stored = SQLite::Database(path.string()).execAndGet("SELECT plan FROM run");
    QVERIFY(keepsAllOf(Json::parse(planJson(*loadRun(path).plan)), Json::parse(stored)));
  }

  static void aRunOfFormatOneIsExplainedWithItsOwnPresets() {
    const std::string said =
        everythingSaidOf(Run(loadRun(sourcePath("tests/fixtures/format-1/mixed.idemrun"))));
    for (const char* part : {"crashed after the check", "twice at billing", "published", "executed"})
      VERIFY_HAS(said, part);
    const Run queue(loadRun(sourcePath("tests/fixtures/format-1/sqs-transaction.idemrun")));
    QVERIFY(queue.nodeOf(eventsOfKind(queue, Kind::transactionCommitted).at(0)).broker.maxTransaction > 0);
  }

  static void aHashInARunOfFormatOneIsHidden() {
    const Run run(loadRun(sourcePath("tests/fixtures/format-1/hashed.idemrun")));
    const std::string key = Narrator(run).key(run[eventsOfKind(run, Kind::stored).at(0)].key);
    VERIFY_HAS(everyExportOf(run, {}), key);
    VERIFY_LACKS(everyExportOf(run, ExportJob{run}.privacy), key);
  }

  static void brokenRunFilesAreRefusedByCause() {
    const SavedRun saved(scenarioNamed("outbox"));
    const std::string whole = readText(saved.path);
    const auto refusalAfter = [&](const std::string& bytes, const char* sql) {
      writeFile(saved.path, bytes);
      if (sql) saved.alter(sql);
      return saved.refusal();
    };
    VERIFY_HAS(refusalAfter(whole.substr(0, whole.size() - 1), nullptr), "truncated");
    VERIFY_HAS(refusalAfter(whole.substr(0, whole.size() / 2), nullptr), "truncated");
    VERIFY_HAS(refusalAfter("", nullptr), "not an IdemLab run file");
    VERIFY_HAS(refusalAfter("", "CREATE TABLE t (a)"), "but not an IdemLab run file");
    VERIFY_HAS(refusalAfter(whole, "PRAGMA user_version = 3"), "format 3, which is too new");
    for (const char* sql :
         {"UPDATE event_log SET attempt = 9 WHERE seq = 5", "UPDATE run SET verdict = 'violated'",
          "UPDATE run SET plan = json_set(plan, '$.seed', 2)",
          "UPDATE run SET summary = json_set(summary, '$.replayed', 2)",
          "UPDATE reasons SET name = 'chance' WHERE name = 'fault'"})
      VERIFY_HAS(refusalAfter(whole, sql), "damaged, in its checksum");
    VERIFY_HAS(refusalAfter(whole, "UPDATE event_log SET cause = 99 WHERE seq = 5"), "damaged, in event_log");
    VERIFY_HAS(refusalAfter(whole, "UPDATE kinds SET name = 'teleported' WHERE name = 'stored'"),
               "too new: it has \"teleported\"");
    QCOMPARE(refusalAfter(whole, "CREATE INDEX mine ON event_log (op)"), "accepted");
  }

  static void theRunIsOneRow() {
    const SavedRun saved(scenarioNamed("lost-response"));
    SQLite::Database database(saved.path);
    QCOMPARE(database.execAndGet("SELECT group_concat(verdict) FROM run").getString(), "violated");
    QCOMPARE(database.execAndGet("SELECT scenario FROM run").getString(), scenarioNamed("lost-response"));
  }

  static void openingLeavesNothingBesideAFile() {
    const SavedRun saved(scenarioNamed("outbox"));
    saved.alter("PRAGMA journal_mode = WAL");
    const std::string bytes = readText(saved.path);
    QCOMPARE(saved.refusal(), "accepted");
    QCOMPARE(saved.files(), 1);
    QVERIFY(readText(saved.path) == bytes);
  }

  static void aJournalThatWasLeftBehindIsNotApplied() {
    const SavedRun saved(scenarioNamed("outbox"));
    std::string journal;
    {
      SQLite::Database other(saved.path, SQLite::OPEN_READWRITE);
      other.exec("PRAGMA journal_mode = WAL; DELETE FROM event_log");
      journal = readText(saved.path + "-wal");
    }
    for (const char* suffix : {"-wal", "-shm", "-journal"}) writeFile(saved.path + suffix, journal);
    const auto run = runOf(scenarioNamed("pipeline"));
    saveRun(*run, saved.path);
    QCOMPARE(saved.files(), 1);
    writeFile(saved.path + "-wal", journal);
    QVERIFY(loadRun(saved.path).summary == run->summary());
  }

  static void aFailedWriteLeavesTheOldFileAndNothingElse() {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("kept").toStdString();
    writeFile(path, "old");
    VERIFY_HAS(refusalOf([&] {
                 writeFile(path, [](const Sink& sink) {
                   sink("half");
                   refuse("no room");
                 });
               }),
               "no room");
    QCOMPARE(readText(path), "old");
    QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"kept"});
  }
};

const Listed<RunFileTest> kRunFileTest;

}  // namespace idem

#include "run_file_test.moc"
