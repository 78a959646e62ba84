#pragma once

#include <stdexcept>
#include <string>

#include "core/base/text.h"

namespace idem {

/// Something the user gave cannot be used, or a file cannot be read or written.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause, int line = 0) : std::runtime_error(cause), line_(line) {}

  /// From 1; 0 when no line is to blame.
  int line() const { return line_; }
  /// "FILE:LINE: CAUSE".
  std::string in(std::string_view file) const {
    return line_ > 0 ? fmt::format("{}:{}: {}", file, line_, what()) : fmt::format("{}: {}", file, what());
  }

 private:
  int line_;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  throw InputError(say(pattern, arguments...));
}

template <class... Args>
[[noreturn]] void refuseAt(int line, fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  throw InputError(say(pattern, arguments...), line);
}

}  // namespace idem
