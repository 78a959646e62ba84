#include "app/command.h"

#include <filesystem>
#include "app/terminal_progress.h"
#include "core/edit/overrides.h"
#include "core/engine/simulate.h"
#include "core/lesson/lesson.h"
#include "core/lesson/library.h"
#include "core/logs/log_reader.h"
#include "core/scenario/load.h"

namespace idem {

std::vector<std::string> InputOptions::allOverrides() const {
  std::vector<std::string> all = overrides;
  if (seed) all.push_back(fmt::format("seed={}", *seed));
  return all;
}

Subject::Subject(const InputOptions& input) : folder_(std::filesystem::path(input.file).parent_path()) {
  about(input.file, [&] {
    if (isLogFile(input.file))
      refuse("this is a request log; `idemlab log` reads it, and with -o makes a scenario of it");
    Input opened = openInput(input.file);
    const std::vector<std::string> overrides = input.allOverrides();
    if (opened.trace && overrides.empty()) {
      plan_ = opened.trace->plan;
      trace_ = std::move(opened.trace);
    } else {
      plan_ = loadScenario(opened.scenario, overrides, logs(TerminalProgress("Reading the log").get()));
      readLesson(opened.scenario);
    }
  });
}

const Trace& Subject::trace() {
  if (run_) return run_->trace();
  return trace_ ? *trace_ : trace_.emplace(traceOf(plan_));
}

const Run& Subject::run() {
  if (run_) return *run_;
  return run_.emplace(trace_ ? std::move(*trace_) : traceOf(plan_));
}

void refuseToOverwrite(const std::string& input, const std::string& output) {
  if (std::error_code ignored; std::filesystem::equivalent(input, output, ignored))
    throw Complaint{say("{}: this is the input itself; write under another name", output)};
}

void print(std::string_view text) {
  writeOutput("", [&](const Sink& sink) { sink(text); });
}

void printError(std::string_view line) { fmt::print(stderr, "{}\n", line); }

void warn(std::string_view file, const std::vector<Remark>& warnings) {
  for (const Remark& warning : warnings)
    printError(say("{}:{}: warning: {}", file, warning.line, warning.text));
}

void writeOutput(const std::string& file, const std::function<void(const Sink&)>& write) {
  if (file.empty() || file == "-") {
    about("standard output", [&] { write(sinkTo(stdout)); });
  } else {
    about(file, [&] { writeFile(file, write); });
  }
}

std::string alignedRows(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      widths[column] = std::max(widths[column], countCharacters(row[column]));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += row[column];
      if (column + 1 < row.size()) text.append(widths[column] - countCharacters(row[column]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace idem
