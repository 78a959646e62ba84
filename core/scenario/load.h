#pragma once

#include <array>
#include <span>
#include <string>

#include "core/scenario/plan.h"

namespace idem {

inline constexpr int kScenarioFormat = 1;

/// The numbers of a summary, apart from those of single nodes.
inline constexpr std::array<std::string_view, 13> kSummaryFields{
    "once",   "duplicated",         "lost",     "phantom",  "undelivered", "operations", "succeeded",
    "failed", "failed_but_applied", "replayed", "attempts", "events",      "end_ms"};
inline constexpr std::array<std::string_view, 3> kVerdictNames{"exactly-once", "incomplete", "violated"};

/// Checks a scenario and makes its plan. Throws InputError.
SharedPlan loadScenario(std::string text);

/// The same after writing each "PATH=VALUE" into the text. Errors keep the lines of the text as given.
SharedPlan loadScenario(std::string text, std::span<const std::string> overrides);

}  // namespace idem
