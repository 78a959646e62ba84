#include "core/sweep/threshold.h"

#include <cmath>
#include <optional>

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/spelling.h"
#include "core/base/text.h"

namespace idem {

namespace {

constexpr std::string_view kViolationRate = "violation_rate";
constexpr std::string_view kUndeliveredRate = "undelivered_rate";

bool isRate(std::string_view measure) { return measure == kViolationRate || measure == kUndeliveredRate; }

/// A varied setting may take a node's count away.
std::optional<double> measured(const SweepCell& cell, std::string_view measure) {
  if (measure == kViolationRate) return cell.violationRate().share;
  if (measure == kUndeliveredRate) return cell.undeliveredRate().share;
  const std::size_t field = cell.fieldNamed(measure);
  return field < cell.mean.size() ? std::optional(cell.mean[field]) : std::nullopt;
}

}  // namespace

Threshold Threshold::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  Threshold threshold{
      std::string(equals == std::string_view::npos ? kViolationRate : trimmed(text.substr(0, equals)))};
  const std::string_view typed = trimmed(text.substr(equals + 1));
  const bool percent = typed.ends_with('%');
  // Read as one number, so that 0.7% is exactly the share of 7 runs in 1,000.
  const std::string number =
      percent ? fmt::format("{}e-2", trimmed(typed.substr(0, typed.size() - 1))) : std::string(typed);
  threshold.most = numberIn<double>(number).value_or(NAN);
  if (!std::isfinite(threshold.most))
    refuse("\"{}\" is no threshold; write one like 1% or undelivered=0.5", shortened(text, 60));
  if (isRate(threshold.measure) && (threshold.most < 0 || threshold.most > 1))
    refuse("{} is a share of the runs, from 0 to 1 or from 0% to 100%", threshold.measure);
  if (!isRate(threshold.measure) && percent)
    refuse("only {} and {} take a percentage; any other threshold is a mean", kViolationRate,
           kUndeliveredRate);
  return threshold;
}

void Threshold::check(const Plan& plan) const {
  const std::vector<std::string> names = summaryNames(plan);
  std::vector<std::string_view> known{kViolationRate, kUndeliveredRate};
  known.insert(known.end(), names.begin(), names.end());
  if (std::ranges::count(known, measure) == 0)
    refuse("a sweep does not measure \"{}\"{}", shortened(measure, 60), didYouMean(measure, known));
}

std::vector<std::string> Threshold::breaches(const SweepSpec& spec,
                                             const std::vector<SweepCell>& cells) const {
  const auto shown = [&](double value) {
    return isRate(measure) ? fmt::format("{:.6g}%", 100 * value) : fmt::format("{:.6g}", value);
  };
  std::vector<std::string> sentences;
  for (const SweepCell& cell : cells) {
    const double value = measured(cell, measure).value_or(most);
    if (value <= most) continue;
    std::string& sentence =
        sentences.emplace_back(say("{} is {}, above {}", measure, shown(value), shown(most)));
    for (std::size_t index = 0; index < cell.values.size(); ++index)
      sentence +=
          say("{} {}={}", index == 0 ? ", with" : " and", spec.variations[index].path, cell.values[index]);
  }
  return sentences;
}

}  // namespace idem
