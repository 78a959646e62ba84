#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "app/command.h"
#include "core/base/ensure.h"
#include "core/base/files.h"
#include "core/base/spelling.h"
#include "core/scenario/settings.h"
#include "ui/export/formats.h"

namespace idem {
namespace {

constexpr unsigned kMostThreads = 1024;

constexpr const char* kExamples = R"(Examples:
  idemlab                                   open the window
  idemlab lessons                           list the lessons; a lesson's name works as FILE
  idemlab run safe-retry                    tell the story of a run
  idemlab run safe-retry --set network.latency=5ms..50ms --seed 7
  idemlab run safe-retry --json --save retry.idemrun
  idemlab export retry.idemrun --format csv -o events.csv
  idemlab explore dual-write-loss --faults 1 -o failure.toml --mend mended.toml
  idemlab check mended.toml --junit report.xml
  idemlab sweep lost-response --seeds 1..1000 --vary network.lose_response=0,0.1,0.3

Exit status: 0 done; 1 [expect] not met, or a search found a violation;
2 bad input or a failed write; 3 cut short by a limit; 4 a fault in IdemLab itself.)";

/// CLI11 would read 010 as octal and 0x10 as hexadecimal.
CLI::Validator decimal() {
  const auto withoutLeadingZeros = [](std::string& text) -> std::string {
    const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    if (text.size() == first || text.find_first_not_of("0123456789", first) != std::string::npos)
      return say("\"{}\" is not a whole number", shortened(text, 40));
    text.erase(first, std::min(text.find_first_not_of('0', first), text.size() - 1) - first);
    return {};
  };
  return {withoutLeadingZeros, ""};
}

/// Holds what the options are read into, and the action that they select.
class CommandLine {
 public:
  explicit CommandLine(char** arguments)
      : action_([this, arguments] { return openWindow(window_, arguments); }) {
    app_.set_version_flag("--version", "IdemLab " IDEMLAB_VERSION);
    app_.require_subcommand(0, 1);
    addInput(app_, window_);
    addRun();
    addExport();
    addExplore();
    addCheck();
    addSweep();
    addLog();
    command("guards", "Search every guard against every kind of fault",
            [this] { return showGuardMatrix(matrixFaults_); })
        .add_option("--faults", matrixFaults_, "The most faults to add (default 1)")
        ->transform(decimal())
        ->check(CLI::Range(1, 3));
    command("lessons", "List the bundled lessons, or check and list a folder of your own", [this] {
      return listLessons(folder_);
    }).add_option("FOLDER", folder_, "A folder of lessons");
    addCourse();
    addMark();
    command("settings", "Print every key of a scenario", [] {
      print(settingsReference());
      return kSuccess;
    });
    app_.footer(kExamples);
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
      if (dynamic_cast<const CLI::ExtrasError*>(&error) && app_.get_subcommands().empty())
        refuseIfMeantAsCommand(arguments[1]);
      return app_.exit(error) == 0 ? kSuccess : kBadInput;
    }
    if (!app_.get_subcommands().empty() && (!window_.file.empty() || !window_.allOverrides().empty())) {
      throw Complaint{say("idemlab: put the command first, and its file and options after it")};
    }
    return action_();
  }

 private:
  /// A mistyped command passes for the window's FILE, and what follows it would get the blame.
  void refuseIfMeantAsCommand(std::string_view word) const {
    if (word.find_first_of("-./") != std::string_view::npos) return;
    std::vector<std::string_view> known;
    for (const CLI::App* each : app_.get_subcommands({})) known.emplace_back(each->get_name());
    throw Complaint{
        say("idemlab: there is no command \"{}\"{}", shortened(word, 60), didYouMean(word, known))};
  }

  CLI::App& command(const char* name, const char* help, const std::function<int()>& action) {
    return *app_.add_subcommand(name, help)->callback([this, action] { action_ = action; });
  }

  template <class Command>
  CLI::App& commandOnInput(const char* name, const char* help, Command& options) {
    CLI::App& added = command(name, help, [&options] { return perform(options); });
    addInput(added, options.input)->required();
    return added;
  }

  static CLI::Option* addInput(CLI::App& app, InputOptions& input) {
    // As a vector option, CLI11 would split a value in square brackets at its commas.
    app.add_option_function<std::string>(
           "--set", [&input](const std::string& text) { input.overrides.push_back(text); },
           "Change a setting, as in broker.bus.window=5m")
        ->type_name("PATH=VALUE")
        ->trigger_on_parse();
    app.add_option("--seed", input.seed, "Use this seed")->transform(decimal());
    return app.add_option("FILE", input.file, "A scenario, a run file or the name of a lesson");
  }

  void addRun() {
    CLI::App& run = commandOnInput("run", "Simulate, and print the verdict with its explanation", run_);
    run.add_flag("--json", run_.json, "Print the summary as JSON");
    run.add_option("--save", run_.saveTo, "Write a run file (.idemrun), which keeps all keys and payloads")
        ->type_name("RUN");
  }

  void addExport() {
    CLI::App& app = commandOnInput("export", "Write the log, a table, a picture or a report", export_);
    std::vector<std::string_view> formats;
    for (const ExportFormat& format : exportFormats()) formats.push_back(format.name);
    app.add_option("--format", export_.format,
                   say("One of {} (default: from the output's name)", joined(formats, ", ")));
    app.add_option("-o,--output", export_.output, "The file to write (default: standard output)");
    app.add_option("--table", export_.table, "With csv: a table of the window, such as messages");
    app.add_option("--from", export_.from, "Only events from this time on");
    app.add_option("--to", export_.to, "Only events up to this time");
    app.add_option("--op", export_.op, "Only this operation, such as pay#1");
    app.add_flag("--with-payloads", export_.withPayloads, "Show payloads, and keys made from them");
    app.add_flag("--mask-keys", export_.maskKeys, "Replace every key by a label");
  }

  static void addBounds(CLI::App& app, BoundsOptions& bounds) {
    app.add_option("--faults", bounds.faults, "The most faults to add (default: the file's [check], or 2)")
        ->transform(decimal())
        ->check(CLI::Range(0U, kMostAddedFaults));
    app.add_option("--allow", bounds.allow, "The kinds to add, separated by commas (default: all)")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_option("--max-delay", bounds.maxDelay, "How long a fault may last (default 1m)");
    app.add_option("--require", bounds.require, "With delivered, count anything undelivered as a violation")
        ->check(CLI::IsMember({"delivered", "promised"}));
    app.add_option("--time-limit", bounds.timeLimit, "Stop work on a scenario after this long (default 5m)");
    app.add_option("--max-schedules", bounds.maxSchedules, "Stop after this many (default 200000000)")
        ->transform(decimal())
        ->check(CLI::Range(1.0, 1e12).description(""));
    addThreads(app, bounds.threads);
  }

  void addExplore() {
    CLI::App& app = commandOnInput(
        "explore", "Find the fewest faults that break a design, its margin and its mends", explore_);
    addBounds(app, explore_.bounds);
    app.add_flag("--json", explore_.json, "Print the result as JSON");
    app.add_option("-o,--output", explore_.output,
                   "Write the counterexample: a scenario, or the export that the name ends in");
    app.add_option("--mend", explore_.mendTo, "Write the scenario with the best mend")->type_name("OUT");
  }

  void addCheck() {
    CLI::App& app = command("check", "Run scenarios against their [expect] and search them, for CI",
                            [this] { return perform(check_); });
    app.add_option("PATH", check_.paths, "Scenarios, and folders of them")->required();
    addBounds(app, check_.bounds);
    app.add_option("--junit", check_.junit, "Write a JUnit report")->type_name("FILE");
    app.add_option("--markdown", check_.markdown, "Write a report for a pull request")->type_name("FILE");
  }

  void addSweep() {
    CLI::App& app = commandOnInput("sweep", "Run many seeds over varied settings", sweep_);
    app.add_option("--seeds", sweep_.seeds, "The seeds, as in 1..1000")->type_name("A..B")->required();
    app.add_option_function<std::string>(
           "--vary", [this](const std::string& text) { sweep_.vary.push_back(text); },
           "A setting and its values")
        ->type_name("PATH=V1,V2")
        ->trigger_on_parse();
    app.add_option("--fail-above", sweep_.failAbove,
                   "Exit with status 1 if more runs than this are violated, as in 1%, or a mean is higher, "
                   "as in undelivered=0.5")
        ->type_name("[NAME=]LIMIT")
        ->allow_extra_args(false);
    addThreads(app, sweep_.threads);
    app.add_flag("--csv", sweep_.csv, "Print the results as CSV")
        ->excludes(app.add_flag("--json", sweep_.json, "Print the results as JSON"));
  }

  void addCourse() {
    CLI::App& app = command("course", "Write lessons as web pages", [this] { return perform(course_); });
    app.add_option("FOLDER", course_.folder, "A folder of your own lessons (default: the bundled ones)");
    app.add_option("-o,--output", course_.output, "The folder to write")->type_name("DIR")->required();
    app.add_flag("--with-payloads", course_.withPayloads,
                 "Show your lessons' keys that are made from payloads");
  }

  void addMark() {
    CLI::App& app = command("mark", "Judge students' answers to a challenge, and print CSV",
                            [this] { return perform(mark_); });
    app.add_option("LESSON", mark_.lesson, "Your lesson's file, or the name of a bundled one")->required();
    app.add_option("FILE", mark_.files, "The students' scenarios")->required();
    app.add_option("--time-limit", mark_.timeLimit,
                   "Fail an answer that takes longer to judge (default 30s)");
  }

  void addLog() {
    CLI::App& app =
        command("log", "Try a key and a window on your own request log", [this] { return perform(log_); });
    app.add_option("FILE", log_.file, "CSV with a header, or JSON Lines")->required();
    app.add_option("--time", log_.time, "The field with each row's time")->type_name("FIELD")->required();
    app.add_option("--fact", log_.fact, "The fields that tell one fact from another, separated by commas")
        ->type_name("FIELD")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->required();
    app.add_option("--unit", log_.unit, "The unit of times that are numbers")
        ->check(CLI::IsMember({"s", "ms", "us"}));
    app.add_option("--key", log_.key,
                   "The key: a field, or a template like '{payload.order}-{payload.action}'");
    app.add_option("--window", log_.window, "How long a key lives (default 7d)");
    app.add_option("-o,--output", log_.output, "Write the scenario that was run");
    app.add_flag("--json", log_.json, "Print the answers as JSON");
    app.add_flag("--with-payloads", log_.withPayloads,
                 "Show the rows of the examples, and not only their lines");
  }

  static void addThreads(CLI::App& app, unsigned& threads) {
    app.add_option("--threads", threads, "How many threads (default: every core)")
        ->transform(decimal())
        ->check(CLI::Range(1U, kMostThreads));
  }

  CLI::App app_{"IdemLab simulates idempotent messaging, and shows where a design duplicates or loses.",
                "idemlab"};
  std::function<int()> action_;
  InputOptions window_;
  RunCommand run_;
  ExportCommand export_;
  ExploreCommand explore_;
  CheckCommand check_;
  SweepCommand sweep_;
  LogCommand log_;
  MarkCommand mark_;
  CourseCommand course_;
  unsigned matrixFaults_ = 1;
  std::string folder_;
};

}  // namespace
}  // namespace idem

int main(int count, char** arguments) try {
  // A write past a size limit should fail like any other, and leave the old file whole.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  idem::removeUnfinishedFilesOnSignals();
  return idem::CommandLine(arguments).run(count, arguments);
} catch (const idem::Complaint& complaint) {
  std::cerr << complaint.message << '\n';
  return idem::kBadInput;
} catch (const std::bad_alloc&) {
  std::cerr << "idemlab: cut short: out of memory. Lower a count, or use run --json, which keeps no trace.\n";
  return idem::kCutShort;
} catch (const idem::BrokenInvariant& error) {
  std::cerr << "idemlab: " << error.what() << '\n';
  return idem::kInternalError;
} catch (const std::exception& error) {
  std::cerr << "idemlab: " << error.what() << '\n';
  return idem::kBadInput;
}
