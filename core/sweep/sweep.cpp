#include "core/sweep/sweep.h"

#include <cmath>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/edit/edit.h"
#include "core/edit/overrides.h"
#include "core/engine/simulate.h"
#include "core/scenario/load.h"

namespace idem {
namespace {

constexpr double kNormalQuantile = 1.959964;
/// Runs are added up in order of seed, this many at a time, so memory stays flat and threads change no digit.
constexpr std::int64_t kRunsPerWave = 4096;

/// Student's t at 97.5%: a table for few degrees of freedom, and then its expansion about the normal.
double studentQuantile(std::int64_t freedom) {
  constexpr std::array kSmall{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
  if (std::cmp_less_equal(freedom, kSmall.size())) return kSmall.at(static_cast<std::size_t>(freedom - 1));
  const auto n = static_cast<double>(freedom);
  return kNormalQuantile + 2.372272 / n + 2.8225 / (n * n) + 2.556 / (n * n * n);
}

std::int64_t seedNumber(std::string_view text) {
  if (const auto number = numberIn<std::int64_t>(trimmed(text))) return *number;
  refuse("expected a range of whole numbers, as in 1..100");
}

struct Sample {
  std::vector<double> values;
  std::array<std::int64_t, 4> badness{};
  bool cutShort = false;
  bool drewLots = false;
};

void runCell(SweepCell& cell, const SweepSpec& spec, std::int64_t runs, const Progress* progress,
             const std::function<void(std::int64_t)>& report) {
  cell.names = summaryNames(*cell.plan);
  std::vector<double> sums(cell.names.size());
  std::vector<double> squares(cell.names.size());
  cell.mean.resize(sums.size());
  std::array<std::int64_t, 4> worst{-1};
  while (cell.runs < runs) {
    const std::int64_t first = spec.firstSeed + cell.runs;
    std::vector<Sample> samples(static_cast<std::size_t>(std::min(kRunsPerWave, runs - cell.runs)));
    parallelFor(samples.size(), spec.threads, [&](std::size_t index) {
      report(cell.runs + static_cast<std::int64_t>(index));
      Progress part(progress);
      const Trace trace = simulate(*cell.plan, {.seed = first + static_cast<std::int64_t>(index)}, &part);
      const Summary& summary = trace.summary;
      samples[index] = {summaryValues(*cell.plan, summary),
                        {summary.violations(), summary.count(Outcome::undelivered),
                         summary.tally.total(Kind::requestSent), summary.end},
                        summary.cut != Cut::none,
                        trace.drewLots};
    });
    for (const Sample& sample : samples) {
      if (sample.badness > worst) cell.worstSeed = spec.firstSeed + cell.runs;
      worst = std::max(worst, sample.badness);
      ++cell.runs;
      cell.violatedRuns += sample.badness[0] > 0 ? 1 : 0;
      cell.undeliveredRuns += sample.badness[1] > 0 ? 1 : 0;
      cell.drewLots = cell.drewLots || sample.drewLots;
      cell.cutShortRuns += sample.cutShort ? 1 : 0;
      for (std::size_t field = 0; field < sums.size(); ++field) {
        // Welford's method, which does not lose a small variance beside a large mean.
        const double before = sample.values[field] - cell.mean[field];
        sums[field] += sample.values[field];
        cell.mean[field] = sums[field] / static_cast<double>(cell.runs);
        squares[field] += before * (sample.values[field] - cell.mean[field]);
      }
    }
  }
  for (const double square : squares) {
    const auto count = static_cast<double>(runs);
    cell.ci95.push_back(runs < 2 || !cell.drewLots
                            ? 0
                            : studentQuantile(runs - 1) *
                                  std::sqrt(std::max(square, 0.0) / (count - 1) / count));
  }
}

std::vector<SweepCell> cellsOf(const Plan& scenario, const SweepSpec& spec) {
  const std::vector<Variation>& variations = spec.variations;
  std::vector<SweepCell> cells(1);
  for (const Variation& variation : variations) {
    if (cells.size() * variation.values.size() > limit::kSweepCells)
      refuse("a sweep may have at most {} combinations", grouped(limit::kSweepCells));
    std::vector<SweepCell> finer;
    for (const SweepCell& cell : cells) {
      for (const std::string& value : variation.values) finer.emplace_back(cell).values.push_back(value);
    }
    cells = std::move(finer);
  }
  for (SweepCell& cell : cells) {
    std::vector<std::string> overrides(variations.size());
    for (std::size_t index = 0; index < overrides.size(); ++index)
      overrides[index] = variations[index].path + '=' + cell.values[index];
    cell.plan = loadScenario(scenario.source, overrides, spec.logs ? spec.logs : logsOf(scenario));
  }
  return cells;
}

}  // namespace

SweepSpec SweepSpec::overSeeds(std::string_view range) {
  const std::size_t dots = range.find("..");
  return {seedNumber(range.substr(0, dots)),
          seedNumber(dots == std::string_view::npos ? range : range.substr(dots + 2)),
          {}};
}

Variation Variation::parse(std::string_view text) {
  const std::size_t equals = findOutsideValues(text, '=');
  if (equals == std::string_view::npos || trimmed(text.substr(equals + 1)).empty()) {
    refuse("\"{}\" is not PATH=V1,V2, as in network.lose_response=0,0.1,0.2", shortened(text, 80));
  }
  Variation variation{std::string(trimmed(text.substr(0, equals))), {}};
  if (variation.path == "seed") refuse("the seeds are swept already; give their range instead");
  for (std::size_t comma = equals; comma != std::string_view::npos;) {
    text.remove_prefix(comma + 1);
    comma = findOutsideValues(text, ',');
    variation.values.emplace_back(trimmed(text.substr(0, comma)));
  }
  return variation;
}

Rate SweepCell::rateOf(std::int64_t count) const {
  const double share = static_cast<double>(count) / static_cast<double>(runs);
  if (!drewLots) return {share, share, share};
  const double pull = kNormalQuantile * kNormalQuantile / static_cast<double>(runs);
  const double half = std::sqrt(pull * (share * (1 - share) + pull / 4));
  return {share, count == 0 ? 0 : (share + pull / 2 - half) / (1 + pull),
          count == runs ? 1 : (share + pull / 2 + half) / (1 + pull)};
}

std::vector<SweepCell> sweep(const Plan& scenario, const SweepSpec& spec, Progress* progress) {
  constexpr std::uint64_t kMostSeeds = 1'000'000'000;
  if (spec.lastSeed < spec.firstSeed) refuse("the range of seeds ends before it begins");
  if (static_cast<std::uint64_t>(spec.lastSeed) - static_cast<std::uint64_t>(spec.firstSeed) >= kMostSeeds) {
    refuse("a sweep may have at most {} seeds", grouped(kMostSeeds));
  }
  const std::int64_t runs = spec.lastSeed - spec.firstSeed + 1;
  std::vector<SweepCell> cells = cellsOf(scenario, spec);
  for (std::int64_t done = 0; SweepCell & cell : cells) {
    runCell(cell, spec, runs, progress, [&](std::int64_t run) {
      reportProgress(progress, static_cast<double>(done + run),
                     static_cast<double>(runs * std::ssize(cells)));
    });
    done += runs;
  }
  return cells;
}

}  // namespace idem
