#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>

namespace idem {

/// The whole of `text` as a number, in any locale. A fraction may be given its `std::chars_format`.
template <class Number, class... Format>
std::optional<Number> numberIn(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace idem
