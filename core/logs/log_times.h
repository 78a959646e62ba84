#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/time.h"

namespace idem {

/// Whether a time since 1970 falls between 2001 and 2096, as that of a request would.
inline bool isLikelyDate(Micros time) {
  constexpr Micros kEarliest = 1'000'000'000 * kSecond;
  return time >= kEarliest && time < 4 * kEarliest;
}

/// Reads the times of a log, as microseconds since 1970.
class TimeReader {
 public:
  /// `unit` is that of numbers, or 0 if none is given.
  explicit TimeReader(Micros unit) : unit_(unit) {}

  std::optional<Micros> read(std::string_view text);
  /// Why `read` gave nothing.
  std::string whyNot(std::string_view text) const;

 private:
  Micros unit_;
  /// The form of the last time, which the next will mostly have.
  std::size_t form_ = 0;
};

}  // namespace idem
