#pragma once

#include "core/trace/run.h"

namespace idem {

/// Everything that the window and the exports can say about a run, as one text.
std::string everythingSaidOf(const Run& run);

}  // namespace idem
