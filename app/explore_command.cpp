#include <algorithm>
#include <filesystem>

#include "app/command.h"
#include "app/terminal_progress.h"
#include "core/check/check.h"
#include "core/export/summary_json.h"
#include "core/runfile/run_file.h"
#include "core/search/guard_matrix.h"
#include "ui/export/formats.h"

namespace idem {

namespace {

Json marginJson(Micros length) {
  return length == kNever ? Json() : jsonNumber(static_cast<double>(length) / kMillisecond);
}

Json mendsJson(const std::vector<Mend>& mends) {
  const auto side = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  Json list = Json::array();
  for (const Mend& mend : mends) {
    Json changes = Json::array();
    for (const auto& [setting, before, after] : mend.differences)
      changes.push_back({{"setting", setting}, {"from", side(before)}, {"to", side(after)}});
    list.push_back({{"text", mend.text}, {"changes", changes}});
    if (mend.margin) list.back()["margin_ms"] = marginJson(*mend.margin);
  }
  return list;
}

Json searchJson(const Investigation& found, const std::string& explanation) {
  const auto& [bounds, result, margin, mends, started] = found;
  Json allowed = Json::array();
  for (const FaultKind kind : bounds.allowed) allowed.push_back(nameOf(kind));
  Json json{{"verdict", nameOf(result.verdict)},
            {"faults", found.violated() ? Json(result.faults.size()) : Json()},
            {"added", found.addedFaults()},
            {"explanation", explanation}};
  if (result.margin) json["margin_ms"] = marginJson(result.margin->length);
  if (!margin.empty()) json["margin"] = margin;
  json["mends"] = mendsJson(mends.found);
  if (!mends.whyNone.empty())
    json["no_mend"] = {{"why", mends.whyNone}, {"choices", mendsJson(mends.choices)}};
  if (result.deadLetters) json["dead_letters"] = *result.deadLetters;
  json["schedules"] = result.schedules;
  json["bounds"] = {{"faults", bounds.faults},
                    {"faults_covered", result.faultsCovered},
                    {"allow", allowed},
                    {"max_delay", durationSource(bounds.maxDelay)},
                    {"require_delivered", bounds.requireDelivered},
                    {"searched", describeSearched(result, bounds)},
                    {"not_searched", describeNotSearched(*result.plan, bounds)}};
  return json;
}

void writeScenario(const std::filesystem::path& input, const std::filesystem::path& file,
                   const std::string& text) {
  writeOutput(
      file, [&](const Sink& sink) { sink(withLogsSeenFrom(text, input.parent_path(), file.parent_path())); });
}

/// As its name says: a run file, an export of its run, or else a scenario.
void writeCounterexample(const std::string& input, const std::string& file, const SearchResult& result,
                         const Run& run) {
  const std::string extension = lowered(std::filesystem::path(file).extension().string());
  if (extension == kRunFileExtension) {
    about(file, [&] { saveRun(run, file); });
    return;
  }
  const auto format = std::ranges::find_if(
      exportFormats(), [&](const ExportFormat& each) { return extension == say(".{}", each.extension); });
  if (format == exportFormats().end()) {
    writeScenario(input, file, counterexampleOf(result));
    return;
  }
  const std::shared_ptr<void> painting = format->paints ? startPaintingWithoutDisplay() : nullptr;
  writeOutput(file, [&](const Sink& sink) { format->write({run}, sink); });
}

void printVerdict(const Investigation& found, const std::string& explanation) {
  print(found.headline().text + '\n');
  for (const std::string& line : found.addedFaults()) print("  " + line + '\n');
  if (found.violated()) print('\n' + explanation + '\n');
  static_cast<void>(std::fflush(stdout));
}

void printRest(const Investigation& found) {
  for (const std::string& line : {found.margin, describeDeadLetters(found.result)}) {
    if (!line.empty()) print(line + '\n');
  }
  if (found.violated()) print(found.mendsText());
  print(fmt::format("\n{}\nNot searched:\n  {}\n", describeSearched(found.result, found.bounds),
                    joined(describeNotSearched(*found.result.plan, found.bounds), "\n  ")));
}

int statusOf(Checked::Result worst) {
  switch (worst) {
    case Checked::Result::cutShort: return kCutShort;
    case Checked::Result::failed: return kNotAsExpected;
    case Checked::Result::unreadable: return kBadInput;
    case Checked::Result::passed: break;
  }
  return kSuccess;
}

}  // namespace

SearchBounds BoundsOptions::over(SearchBounds bounds) const {
  bounds.faults = faults.value_or(bounds.faults);
  if (!allow.empty()) bounds.allowed.clear();
  for (const std::string& name : allow)
    bounds.allowed.push_back(about("--allow", [&] { return searchableFaultNamed(name); }));
  if (!maxDelay.empty()) bounds.maxDelay = about("--max-delay", [&] { return parseDuration(maxDelay); });
  if (!timeLimit.empty()) bounds.timeLimit = about("--time-limit", [&] { return parseDuration(timeLimit); });
  if (!require.empty()) bounds.requireDelivered = require == "delivered";
  bounds.maxSchedules = maxSchedules.value_or(bounds.maxSchedules);
  bounds.threads = threads;
  return bounds;
}

int perform(const ExploreCommand& command) {
  const std::string& file = command.input.file;
  for (const std::string& output : {command.output, command.mendTo}) refuseToOverwrite(file, output);
  if (!command.output.empty() && command.output == command.mendTo)
    throw Complaint{"--mend: give another name than that of -o"};
  const Subject subject(command.input);
  warn(file, subject.plan().warnings);
  return about(file, [&] {
    const SearchBounds bounds = command.bounds.over(storedBounds(subject.plan().source));
    Investigation found = Investigation::begin(subject.plan(), bounds, TerminalProgress("Searching").get());
    std::string explanation;
    if (found.violated()) {
      const Run run(found.counterexample());
      explanation = findingsText(run, {.withPayloads = !command.json});
      if (!command.output.empty()) writeCounterexample(file, command.output, found.result, run);
    }
    if (!command.json) printVerdict(found, explanation);
    found.complete(TerminalProgress(found.violated() ? "Looking for mends" : "Looking for the margin").get());
    if (!command.mendTo.empty() && !found.mends.found.empty())
      writeScenario(file, command.mendTo, found.mends.found.front().appliedTo(subject.plan()));
    command.json ? print(jsonText(searchJson(found, explanation))) : printRest(found);
    if (found.violated()) return kNotAsExpected;
    return found.result.verdict == SearchVerdict::cutShort ? kCutShort : kSuccess;
  });
}

int perform(const CheckCommand& command) {
  std::vector<std::string> files;
  for (const std::string& path : command.paths) {
    for (const std::filesystem::path& file : about(path, [&] { return scenariosAt(path); })) {
      for (const std::string& report : {command.junit, command.markdown})
        refuseToOverwrite(file.string(), report);
      files.push_back(file.string());
    }
  }
  // A slip in an option is no fault of any file.
  command.bounds.over({});
  std::vector<Checked> checks;
  for (const std::string& file : files) {
    try {
      const Subject subject(InputOptions{file, {}, {}});
      warn(file, subject.plan().warnings);
      checks.push_back(about(file, [&] {
        return checkScenario(file, subject.sharedPlan(),
                             command.bounds.over(storedBounds(subject.plan().source)));
      }));
    } catch (const Complaint& complaint) {
      checks.push_back({file, Checked::Result::unreadable, complaint.message});
    }
    const Checked& checked = checks.back();
    const bool namesFile = checked.result == Checked::Result::unreadable;
    print(say("{} {}{}\n", traitsOf(checked.result).symbol, namesFile ? "" : shortened(file, 400) + ": ",
              checked.line));
    for (const std::string& part : {checked.explanation, checked.mends}) {
      if (!part.empty()) print("    " + replaced(trimmed(part), "\n", "\n    ") + '\n');
    }
    static_cast<void>(std::fflush(stdout));
  }
  print(describeChecks(checks) + '\n');
  if (!command.junit.empty()) writeOutput(command.junit, [&](const Sink& sink) { sink(junitOf(checks)); });
  if (!command.markdown.empty())
    writeOutput(command.markdown, [&](const Sink& sink) { sink(markdownOf(checks)); });
  return statusOf(std::ranges::max(checks, {}, &Checked::result).result);
}

int showGuardMatrix(unsigned faults) {
  const GuardMatrix matrix = searchGuards(faults);
  std::vector<std::vector<std::string>> rows{{""}};
  for (const FaultKind kind : kSearchableFaults) rows.front().emplace_back(nameOf(kind));
  for (const Guard guard : kAll<Guard>) {
    std::vector<std::string>& row = rows.emplace_back(1, std::string(nameOf(guard)));
    for (const SearchResult& cell : matrix.at(indexOf(guard))) row.push_back(describeCell(cell));
  }
  print(alignedRows(rows) + '\n' + describeGuardMatrix(faults) + '\n');
  return kSuccess;
}

}  // namespace idem
