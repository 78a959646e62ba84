#pragma once

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <cstdint>
#include <string>
#include <string_view>

namespace idem {

/// fmt::format for words that people read.
template <class... Args>
std::string say(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  return fmt::format(pattern, arguments...);
}

template <class Range>
std::string joined(const Range& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

/// "1,234,567", whatever the locale.
std::string grouped(std::int64_t number);
/// "1 row", "2 rows".
std::string counted(std::int64_t number, std::string_view one, std::string_view many);

/// "once", "twice", "3 times".
std::string timesText(std::int64_t number);
/// With a capital first letter.
std::string capitalised(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
std::string_view trimmed(std::string_view text);
/// ASCII letters only.
std::string lowered(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// Word processors put no-break spaces between a number and its unit.
std::string withPlainSpaces(std::string_view text);
std::size_t countCharacters(std::string_view utf8);
/// At most `characters` long and on one line, with control characters written out.
std::string shortened(std::string_view utf8, std::size_t characters);

/// With U+FFFD for each character that XML forbids even when escaped: most controls, U+FFFE and U+FFFF.
std::string fitForXml(std::string_view utf8);

/// Appends `text` as the inside of a JSON or TOML string.
void appendEscaped(std::string& out, std::string_view text);
/// `text` as a JSON or TOML string.
std::string inQuotes(std::string_view text);

}  // namespace idem
