#pragma once

#include <string>

#include "core/trace/narrator.h"

namespace idem {

/// The SQL or Redis command that a handler's step stands for, and what it returned.
struct Command {
  std::string text;
  std::string result;
};

/// Empty for an event that is no step.
Command commandOf(const Narrator& narrator, EventId id);

}  // namespace idem
