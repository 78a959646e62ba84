#include "core/base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

namespace idem {
namespace {

absl::string_view toAbsl(std::string_view text) { return {text.data(), text.size()}; }

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

bool isControl(char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F; }

}  // namespace

std::string grouped(std::int64_t number) {
  // {fmt} 9 takes every number that it groups for unsigned.
  const auto bits = static_cast<std::uint64_t>(number);
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(number < 0 ? 0 - bits : bits));
}

std::string counted(std::int64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", grouped(number), number == 1 ? one : many);
}

std::string timesText(std::int64_t number) {
  if (number == 1) return "once";
  return number == 2 ? "twice" : grouped(number) + " times";
}

std::string capitalised(std::string_view text) {
  std::string out(text);
  if (!out.empty()) out.front() = absl::ascii_toupper(static_cast<unsigned char>(out.front()));
  return out;
}

std::string_view trimmed(std::string_view text) {
  const absl::string_view inner = absl::StripAsciiWhitespace(toAbsl(text));
  return {inner.data(), inner.size()};
}

std::string lowered(std::string_view text) { return absl::AsciiStrToLower(toAbsl(text)); }

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return absl::StrReplaceAll(toAbsl(text), {{toAbsl(from), toAbsl(to)}});
}

std::string withPlainSpaces(std::string_view text) {
  return absl::StrReplaceAll(toAbsl(text), {{"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}});
}

std::size_t countCharacters(std::string_view utf8) {
  return static_cast<std::size_t>(std::ranges::count_if(utf8, startsCharacter));
}

std::string shortened(std::string_view utf8, std::size_t characters) {
  std::string out;
  std::size_t seen = 0;
  for (const char& byte : utf8) {
    if (startsCharacter(byte) && ++seen > characters) return out + "…";
    if (isControl(byte)) {
      appendEscaped(out, {&byte, 1});
    } else {
      out += byte;
    }
  }
  return out;
}

std::string fitForXml(std::string_view utf8) {
  constexpr std::string_view kReplacement = "\uFFFD";
  std::string out;
  for (const char byte : utf8) {
    const bool forbidden = static_cast<unsigned char>(byte) < ' ' && !contains("\t\n\r", {&byte, 1});
    out += forbidden ? kReplacement : std::string_view(&byte, 1);
  }
  return replaced(replaced(out, "\xEF\xBF\xBE", kReplacement), "\xEF\xBF\xBF", kReplacement);
}

void appendEscaped(std::string& out, std::string_view text) {
  const auto needsEscape = [](char byte) { return byte == '"' || byte == '\\' || isControl(byte); };
  while (true) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if(text, needsEscape) - text.begin());
    out += text.substr(0, plain);
    if (plain == text.size()) return;
    switch (const char byte = text[plain]) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\r': out += "\\r"; break;
      case '\t': out += "\\t"; break;
      default: out += fmt::format("\\u{:04x}", static_cast<int>(byte));
    }
    text.remove_prefix(plain + 1);
  }
}

std::string inQuotes(std::string_view text) {
  std::string out = "\"";
  appendEscaped(out, text);
  out += '"';
  return out;
}

}  // namespace idem
