#pragma once

#include <vector>

#include "core/edit/source_map.h"

namespace idem {

/// For each line of a scenario, whether it may give an answer away: those of [lesson] and [expect], with the
/// comments among them.
std::vector<bool> spoilingLines(const SourceMap& map);

}  // namespace idem
