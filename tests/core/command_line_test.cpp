#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <csignal>

#include "core/base/files.h"
#include "core/edit/source_map.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/terminal.h"

namespace idem {

class CommandLineTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void withoutADisplayTheOpeningExampleRunsInTheTerminal() {
    Terminal terminal;
    QCOMPARE(terminal.run({}), 0);
    VERIFY_HAS(terminal.err, "no display");
    for (const char* line : {"The response was lost.", "suppressed pay#1", "Exactly once"})
      VERIFY_HAS(terminal.out, line);
  }

  static void everyExampleInTheHelpRuns() {
    Terminal terminal;
    QCOMPARE(terminal.run({"--version"}), 0);
    VERIFY_HAS(terminal.out, "IdemLab " IDEMLAB_VERSION);
    QCOMPARE(terminal.run({"--help"}), 0);
    const QStringList examples =
        terminal.out.section("Examples:", 1).split('\n').filter(QRegularExpression("^  idemlab"));
    QVERIFY(examples.size() > 5);
    for (const QString& line : examples) {
      const int status = terminal.run(line.trimmed().section("  ", 0, 0).split(' ').mid(1));
      VERIFY_FOR((line + terminal.err).toStdString(), status == (line.contains("explore") ? 1 : 0));
    }
  }

  static void exitStatusesTellWhatWentWrong() {
    Terminal terminal;
    QCOMPARE(terminal.run({"run", "safe-retry", "--set", "send.pay.key="}), 1);
    VERIFY_HAS(terminal.err, "not as expected: node.bus.stored is 2, expected 1");
    VERIFY_HAS(terminal.out, "There was no key");
    writeFile(terminal.path("bad.toml"), "[broker.bus]\nwindw = '5m'\n");
    QCOMPARE(terminal.run({"run", "bad.toml"}), 2);
    VERIFY_HAS(terminal.err, "bad.toml:2: unknown key \"windw\"");
    QCOMPARE(terminal.run({"explor", "bad.toml"}), 2);
    VERIFY_HAS(terminal.err, "there is no command \"explor\"; did you mean \"explore\"?");
    writeFile(terminal.path("idle.toml"), "[broker.bus]\n");
    terminal.run({"check", "idle.toml"});
    VERIFY_HAS(terminal.err, "idle.toml:1: warning: nothing is sent");
    for (const QStringList& arguments :
         QList<QStringList>{{"run", "missing.toml"},
                            {"run"},
                            {"run", "outbox", "--save", "no/such/folder.idemrun"},
                            {"export", "outbox", "--format", "doc"},
                            {"sweep", "outbox", "--seeds", "9..1"},
                            {"explore", "outbox", "--allow", "partition"}}) {
      VERIFY_FOR(arguments.join(' ').toStdString(), terminal.run(arguments) == 2 && !terminal.err.isEmpty());
    }
    QCOMPARE(terminal.run({"run", "outbox"}, "exec >/dev/full;"), 2);
    QCOMPARE(terminal.run({"run", "outbox", "--json", "--set", "fault.2.attempt=all"}), 3);
    QCOMPARE(terminal.json()["verdict"].toString(), "incomplete");
    QCOMPARE(terminal.run({"explore", "safe-retry", "--max-schedules", "5"}), 3);
    QCOMPARE(terminal.run({"run", "lost-response", "--set", "fault.1.attempt=[1, 7]", "--set",
                           "fault.1.to=shop", "--set", "expect={}"}),
             0);
    VERIFY_HAS(terminal.err, "warning: this fault never fired");
  }

  static void aRunFileKeepsItsOverridesAndAFullDiskKeepsTheOldFile() {
    Terminal terminal;
    QCOMPARE(terminal.run({"run", "outbox", "--seed", "5", "--set", "network.latency=1ms..9ms", "--json",
                           "--save", "a.idemrun"}),
             0);
    const QString summary = terminal.out;
    QCOMPARE(terminal.run({"run", "outbox", "--set", "send.order.count=5000", "--save", "a.idemrun"},
                          "ulimit -f 1000;"),
             2);
    VERIFY_HAS(terminal.err, "a.idemrun: cannot be written");
    QCOMPARE(terminal.run({"run", "a.idemrun", "--json"}), 0);
    QCOMPARE(terminal.out, summary);
    QCOMPARE(terminal.run({"run", "a.idemrun", "--seed", "5", "--json"}), 0);
    QCOMPARE(terminal.out, summary);
  }

  static void aRunThatShowsNothingIsNoSuccess() {
    Terminal terminal;
    for (const auto& [name, cause] : {std::pair{"wrong-channel", "No send reaches mailer"},
                                      {"until-before-the-retry", "Stopped at 1.000 s with work under way"}}) {
      const QString file = toQString(sourcePath("tests/cases/promises").append(name).string() + ".toml");
      QCOMPARE(terminal.run({"run", file, "--set", "expect={ verdict = 'exactly-once' }"}), 1);
      VERIFY_HAS(terminal.out, "△ Incomplete");
      VERIFY_HAS(terminal.out, cause);
    }
  }

  static void aNumberWithALeadingZeroIsDecimal() {
    Terminal terminal;
    const auto outputFor = [&](const char* seed) {
      terminal.run({"run", "safe-retry", "--set", "send.pay.key={uuid}", "--seed", seed});
      return terminal.out;
    };
    QCOMPARE(outputFor("010"), outputFor("10"));
    QVERIFY(outputFor("010") != outputFor("8"));
  }

  static void noCommandWritesOverItsInput() {
    Terminal terminal;
    const std::string scenario = scenarioNamed("explore/guard");
    writeFile(terminal.path("x.toml"), scenario);
    std::filesystem::create_symlink("x.toml", terminal.path("link.toml"));
    for (const char* output : {"x.toml", "./x.toml", "link.toml"}) {
      for (const QStringList& command : QList<QStringList>{{"explore", "x.toml", "-o"},
                                                           {"run", "x.toml", "--save"},
                                                           {"export", "x.toml", "--format", "csv", "-o"}}) {
        QCOMPARE(terminal.run(command + QStringList{output}), 2);
        VERIFY_HAS(terminal.err, "this is the input itself");
        QCOMPARE(readText(terminal.path("x.toml")), scenario);
      }
    }
  }

  static void standardOutputIsAddedToAndNotReplaced() {
    Terminal terminal;
    // A link like /dev/stdout, which a failing test run as root would otherwise replace.
    std::filesystem::create_symlink("/proc/self/fd/1", terminal.path("stdout"));
    for (const char* name : {"stdout", "/dev/fd/1"}) {
      writeFile(terminal.path("log"), "kept\n");
      QCOMPARE(terminal.run({"export", "outbox", "--format", "csv", "-o", name}, "exec >>log;"), 0);
      VERIFY_FOR(name, readText(terminal.path("log")).starts_with("kept\nseq,"));
    }
  }

  static void anInterruptedSaveLeavesTheOldFileAndNoOther() {
    Terminal terminal;
    writeFile(terminal.path("a.idemrun"), "old");
    const auto interruptWhileItWrites = [&](QProcess& process) {
      while (terminal.files().size() < 2 && !process.waitForFinished(1)) continue;
      if (process.processId() > 0) kill(static_cast<pid_t>(process.processId()), SIGINT);
    };
    // A shell starts its background jobs with SIGINT ignored, and that is inherited.
    static_cast<void>(std::signal(SIGINT, SIG_DFL));
    QCOMPARE(terminal.run({"run", "safe-retry", "--set", "send.pay.count=100000", "--save", "a.idemrun"}, "",
                          interruptWhileItWrites),
             -1);
    QCOMPARE(terminal.files(), QStringList{"a.idemrun"});
    QCOMPARE(readText(terminal.path("a.idemrun")), "old");
  }

  static void everyFormatIsWrittenWithoutADisplay() {
    Terminal terminal;
    for (const auto& [file, start] : {std::pair{"a.png", "\x89PNG"},
                                      {"a.pdf", "%PDF"},
                                      {"a.svg", "<?xml"},
                                      {"a.html", "<!DOCTYPE"},
                                      {"a.mmd", "sequenceDiagram"},
                                      {"a.json", "{\"display"},
                                      {"a.jsonl", "{\"seq\":1,"},
                                      {"a.csv", "seq,time_us,node,kind,op"}}) {
      QCOMPARE(terminal.run({"export", "pipeline", "--op", "order#1", "--to", "2s", "-o", file}), 0);
      VERIFY_FOR(file, readText(terminal.path(file)).starts_with(start));
    }
  }

  static void aSweepIsShapedLikeTheSummary() {
    Terminal terminal;
    QCOMPARE(terminal.run({"sweep", "safe-retry", "--seeds", "1..20", "--vary", "network.lose_request=0,0.5",
                           "--vary", "broker.bus.window=1s,1m", "--json"}),
             0);
    QCOMPARE(terminal.json().array().size(), 4);
    const QJsonValue first = terminal.json()[0];
    QCOMPARE(first["settings"]["broker.bus.window"].toString(), "1s");
    QCOMPARE(first["mean"]["node"]["bus"]["stored"].toInt(), 2);
    QVERIFY(terminal.json()[3]["ci95"]["attempts"].toDouble() > 0);
  }
};

const Listed<CommandLineTest> kCommandLineTest;

}  // namespace idem

#include "command_line_test.moc"
