#include "app/command.h"
#include "app/terminal_progress.h"
#include "core/logs/log_reader.h"
#include "core/logs/log_report.h"
#include "core/logs/log_shelf.h"

namespace idem {

namespace {

SharedLog readLogOf(const LogCommand& command) {
  const auto* unit = std::ranges::find(kLogUnits, command.unit, &LogUnit::name);
  const LogSpec spec{command.file, command.time, command.fact, unit == kLogUnits.end() ? 0 : unit->length};
  const auto records =
      std::make_shared<const LogRecords>(readLog(command.file, TerminalProgress("Reading").get()));
  return arrangeLog(records, spec, TerminalProgress("Ordering").get());
}

}  // namespace

int perform(const LogCommand& command) {
  refuseToOverwrite(command.file, command.output);
  KeyTrial trial;
  if (!command.window.empty())
    trial.window = about("--window", [&] { return parseDuration(command.window); });
  trial.log = about(command.file, [&] { return readLogOf(command); });
  trial.key = about("--key", [&] { return keyTemplate(*trial.log->records, command.key); });
  const LogReport report =
      about(command.file, [&] { return reportOn(trial, TerminalProgress("Running").get()); });
  if (!command.output.empty()) {
    const std::filesystem::path folder = std::filesystem::path(command.output).parent_path();
    writeOutput(command.output,
                [&](const Sink& sink) { sink(withLogsSeenFrom(trial.scenario(), "", folder)); });
  }
  print(command.json ? report.json(command.withPayloads) : report.text(command.withPayloads));
  if (command.json && !trial.log->warning.empty()) warn(command.file, {{1, trial.log->warning}});
  return kSuccess;
}

}  // namespace idem
