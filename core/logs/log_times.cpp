#include "core/logs/log_times.h"

#include <absl/time/time.h>

#include <array>
#include <charconv>
#include <cmath>

#include "core/base/numbers.h"
#include "core/base/text.h"

namespace idem {

namespace {

/// A space stands for any number of them, and %Ez for "Z" or an offset in any form.
constexpr auto kIsoForms = std::to_array<const char*>(
    {"%E4Y-%m-%d%ET%H:%M:%E*S %Ez", "%E4Y-%m-%d %H:%M:%E*S %Ez", "%E4Y-%m-%d%ET%H:%M:%E*S",
     "%E4Y-%m-%d %H:%M:%E*S", "%E4Y-%m-%d %H:%M:%E*S UTC", "%E4Y-%m-%d%ET%H:%M %Ez", "%E4Y-%m-%d %H:%M %Ez",
     "%E4Y-%m-%d%ET%H:%M", "%E4Y-%m-%d %H:%M", "%E4Y%m%d%ET%H%M%E*S %Ez", "%E4Y%m%d%ET%H%M%E*S",
     "%E4Y-%m-%d"});

bool isNumber(std::string_view text, std::chars_format format) {
  return std::isfinite(numberIn<double>(text, format).value_or(NAN));
}

}  // namespace

std::optional<Micros> TimeReader::read(std::string_view text) {
  text = trimmed(text);
  if (const std::optional<double> number =
          unit_ == 0 ? std::nullopt : numberIn<double>(text, std::chars_format::fixed)) {
    // Up to here a double holds every microsecond.
    const double time = *number * static_cast<double>(unit_);
    return std::abs(time) < 0x1p53 ? std::optional(std::llround(time)) : std::nullopt;
  }
  for (std::size_t tried = 0; tried < kIsoForms.size(); ++tried, form_ = (form_ + 1) % kIsoForms.size()) {
    absl::Time time;
    if (absl::ParseTime(kIsoForms.at(form_), {text.data(), text.size()}, &time, nullptr) &&
        time != absl::InfiniteFuture() && time != absl::InfinitePast())
      return absl::ToUnixMicros(time);
  }
  return std::nullopt;
}

std::string TimeReader::whyNot(std::string_view text) const {
  text = trimmed(text);
  const std::string shown = shortened(text, 60);
  if (text.empty()) return "is empty";
  if (isNumber(text, std::chars_format::fixed))
    return unit_ == 0 ? say("is the number {}, which needs a unit: s, ms or us", shown)
                      : say("is {}, which is too large for its unit", shown);
  if (isNumber(text, std::chars_format::general))
    return say("is {}, which may have been rounded; write all its digits", shown);
  return say("is \"{}\", which is no time in ISO 8601; write the year first, as in 2026-03-01T10:00:00Z",
             shown);
}

}  // namespace idem
