#include "app/command.h"
#include "core/sweep/sweep_text.h"
#include "core/sweep/threshold.h"

namespace idem {

namespace {

std::string meanText(const SweepCell& cell, std::string_view name) {
  const std::size_t field = cell.fieldNamed(name);
  if (!cell.drewLots || cell.runs == 1) return fmt::format("{:.12g}", cell.mean[field]);
  return fmt::format("{0:.{2}f} ±{1:.{2}f}", cell.mean[field], cell.ci95[field],
                     cell.mean[field] < 100 ? 2 : 0);
}

std::string sweepTable(const SweepSpec& spec, const std::vector<SweepCell>& cells) {
  const std::vector<std::string> shown = fieldsWorthShowing(cells);
  std::vector<std::vector<std::string>> rows(1);
  for (const Variation& variation : spec.variations) rows.front().push_back(variation.path);
  rows.front().insert(rows.front().end(), shown.begin(), shown.end());
  rows.front().insert(rows.front().end(), {"runs violated", "runs with undelivered", "worst seed"});
  for (const SweepCell& cell : cells) {
    std::vector<std::string>& row = rows.emplace_back(cell.values);
    for (const std::string& name : shown) row.push_back(meanText(cell, name));
    row.insert(row.end(), {describeRate(cell.violationRate()), describeRate(cell.undeliveredRate()),
                           fmt::to_string(cell.worstSeed)});
  }
  return alignedRows(rows) + '\n' + describeSweep(cells) + '\n';
}

}  // namespace

int perform(const SweepCommand& command) {
  SweepSpec spec = about("--seeds", [&] { return SweepSpec::overSeeds(command.seeds); });
  spec.threads = command.threads;
  for (const std::string& text : command.vary)
    spec.variations.push_back(about("--vary", [&] { return Variation::parse(text); }));
  const Subject subject(command.input);
  warn(command.input.file, subject.plan().warnings);
  spec.logs = subject.logs();
  std::vector<Threshold> thresholds;
  for (const std::string& text : command.failAbove)
    about("--fail-above", [&] { thresholds.emplace_back(Threshold::parse(text)).check(subject.plan()); });

  const std::vector<SweepCell> cells = about(command.input.file, [&] { return sweep(subject.plan(), spec); });
  if (command.json) {
    print(sweepJson(spec, cells));
  } else {
    print(command.csv ? sweepCsv(spec, cells) : sweepTable(spec, cells));
  }

  ExitStatus status = kSuccess;
  for (const Threshold& threshold : thresholds) {
    for (const std::string& breach : threshold.breaches(spec, cells)) {
      printError(say("{}: {}", command.input.file, breach));
      status = kNotAsExpected;
    }
  }
  if (!thresholds.empty() &&
      std::ranges::any_of(cells, [](const SweepCell& cell) { return !cell.plan->unreached.empty(); })) {
    printError(say("{}: no threshold is met while a service is unreached", command.input.file));
    status = kNotAsExpected;
  }
  if (std::ranges::all_of(cells, [](const SweepCell& cell) { return cell.cutShortRuns == 0; })) return status;
  printError(say("{}: some runs were cut short by a limit", command.input.file));
  return kCutShort;
}

}  // namespace idem
