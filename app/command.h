#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/logs/log_shelf.h"
#include "core/scenario/bounds.h"
#include "core/search/explore.h"
#include "core/trace/run.h"

namespace idem {

enum ExitStatus : std::uint8_t {
  kSuccess = 0,
  kNotAsExpected = 1,
  kBadInput = 2,
  kCutShort = 3,
  kInternalError = 4
};

/// FILE, --set and --seed, which every command takes.
struct InputOptions {
  std::string file;
  std::vector<std::string> overrides;
  std::optional<std::int64_t> seed;

  std::vector<std::string> allOverrides() const;
};

struct RunCommand {
  InputOptions input;
  bool json = false;
  std::string saveTo;
};

struct ExportCommand {
  InputOptions input;
  std::string format;
  std::string output;
  std::string table;
  std::string from;
  std::string to;
  std::string op;
  bool withPayloads = false;
  bool maskKeys = false;
};

/// The options that win over a scenario's stored bounds.
struct BoundsOptions {
  std::optional<unsigned> faults;
  std::vector<std::string> allow;
  std::string maxDelay;
  std::string timeLimit;
  std::string require;
  std::optional<std::uint64_t> maxSchedules;
  unsigned threads = 0;

  SearchBounds over(SearchBounds bounds) const;
};

struct ExploreCommand {
  InputOptions input;
  BoundsOptions bounds;
  std::string output;
  std::string mendTo;
  bool json = false;
};

struct CheckCommand {
  std::vector<std::string> paths;
  BoundsOptions bounds;
  std::string junit;
  std::string markdown;
};

struct SweepCommand {
  InputOptions input;
  std::string seeds;
  std::vector<std::string> vary;
  std::vector<std::string> failAbove;
  unsigned threads = 0;
  bool json = false;
  bool csv = false;
};

struct MarkCommand {
  std::string lesson;
  std::vector<std::string> files;
  std::string timeLimit = "30s";
};

struct LogCommand {
  std::string file;
  std::string time;
  std::vector<std::string> fact;
  std::string unit;
  std::string key;
  std::string window;
  std::string output;
  bool json = false;
  bool withPayloads = false;
};

struct CourseCommand {
  std::string folder;
  std::string output;
  bool withPayloads = false;
};

// Each returns the exit status, and throws a Complaint.
int perform(const RunCommand& command);
int perform(const ExportCommand& command);
int perform(const ExploreCommand& command);
int perform(const CheckCommand& command);
int perform(const SweepCommand& command);
int perform(const LogCommand& command);
int perform(const MarkCommand& command);
int perform(const CourseCommand& command);
int showGuardMatrix(unsigned faults);
int listLessons(const std::string& folder);
int openWindow(const InputOptions& input, char** arguments);

/// An InputError once it has the name of its file or option.
struct Complaint {
  std::string message;
};

template <class Work>
auto about(std::string_view name, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw Complaint{error.in(name)};
  }
}

/// A plan and, once something needs it, its run. A run file is not simulated again unless it is changed.
class Subject {
 public:
  explicit Subject(const InputOptions& input);

  const Plan& plan() const { return *plan_; }
  const SharedPlan& sharedPlan() const { return plan_; }
  /// Those beside the file.
  LogSource logs(Progress* progress = nullptr) const { return logsIn(folder_, progress, shelf_); }
  bool hasTrace() const { return trace_ || run_; }
  const Trace& trace();
  const Run& run();

 private:
  std::filesystem::path folder_;
  std::shared_ptr<LogShelf> shelf_ = std::make_shared<LogShelf>();
  SharedPlan plan_;
  std::optional<Trace> trace_;
  std::optional<Run> run_;
};

/// Throws a Complaint if `output` is the file `input`, under any name.
void refuseToOverwrite(const std::string& input, const std::string& output);
void print(std::string_view text);
void printError(std::string_view line);
void warn(std::string_view file, const std::vector<Remark>& warnings);
/// To the file, or without one to standard output.
void writeOutput(const std::string& file, const std::function<void(const Sink&)>& write);

/// Pads each cell to its column.
std::string alignedRows(const std::vector<std::vector<std::string>>& rows);

}  // namespace idem
