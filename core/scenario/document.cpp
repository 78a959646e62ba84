#include "core/scenario/document.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/numbers.h"

namespace idem {

std::size_t skipStringOrComment(std::string_view text, std::size_t start) {
  const char opener = text[start];
  if (opener == '#') return std::min(text.find('\n', start), text.size());
  const std::string triple(3, opener);
  const bool multiline = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (multiline ? 3 : 1); at < text.size(); ++at) {
    if (opener == '"' && text[at] == '\\') {
      ++at;
    } else if (multiline && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(opener, at), text.size());
    } else if (!multiline && (text[at] == opener || text[at] == '\n')) {
      return at + 1;
    }
  }
  return text.size();
}

std::vector<std::string_view> commentsIn(std::string_view text) {
  std::vector<std::string_view> comments;
  for (std::size_t at = text.find_first_of("\"'#"); at < text.size(); at = text.find_first_of("\"'#", at)) {
    const std::size_t start = std::exchange(at, skipStringOrComment(text, at));
    if (text[start] == '#') comments.push_back(trimmed(text.substr(start, at - start)));
  }
  return comments;
}

std::string choiceSpelling(std::string_view typed) { return replaced(lowered(trimmed(typed)), "_", "-"); }

namespace {

/// toml++ recurses once for each part of a dotted key, and would overflow the stack.
void refuseDeepKeys(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char byte = text[at];
    if (byte == '\n' || byte == '=' || byte == ',') dots = 0;
    if (byte == '.' && ++dots >= limit::kKeyParts) {
      refuseAt(static_cast<int>(std::ranges::count(text.substr(0, at), '\n')) + 1,
               "a dotted key has more than {} parts", limit::kKeyParts);
    }
    at = byte == '"' || byte == '\'' || byte == '#' ? skipStringOrComment(text, at) : at + 1;
  }
}

std::string_view lineNumbered(std::string_view text, int line) {
  for (; line > 1 && contains(text, "\n"); --line) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

std::string hintFor(std::string_view line, std::string_view problem) {
  if (contains(problem, "utf-8")) return say("save the file as UTF-8");
  if (contains(problem, "after '\\r'")) return say("save the file with Unix or Windows line ends");
  if (line.starts_with("```")) return say("remove the ``` lines around the scenario");
  for (const std::string_view curly : {"“", "”", "‘", "’", "„"}) {
    if (contains(line, curly)) return say("use straight quotes (\") in place of curly ones");
  }
  if (contains(line, "\u00A0")) return say("the line has a no-break space; type a plain one");
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) {
    return contains(line, ":") ? say("write key = value, with an equals sign") : "";
  }
  const std::string_view value = trimmed(line.substr(equals + 1, line.find(" #", equals) - equals - 1));
  if (value.empty() || contains(problem, "redefine") || contains("\"'", value.substr(0, 1))) return {};
  if (contains("[{", value.substr(0, 1)))
    return say("text and durations need quotes, and {{ }} stays on one line");
  if (lowered(value) == "true" || lowered(value) == "false")
    return say("write {} in small letters", lowered(value));
  if (value.find_first_not_of("0123456789,") == std::string_view::npos && contains(value, ",")) {
    return say("numbers have no commas: write 0.5 or 1_000");
  }
  return say("text and durations need quotes, as in \"{}\"", shortened(value, 40));
}

template <class Number>
std::optional<Number> numberInText(const toml::node& node) {
  return numberIn<Number>(trimmed(node.value_or(std::string_view{})));
}

}  // namespace

std::optional<std::int64_t> wholeNumberOf(const toml::node& node) {
  // 1e6 is a float in TOML; toml++ converts those that are whole.
  const bool convertible =
      node.is_integer() || (node.is_floating_point() && std::abs(node.value_or(0.0)) < 0x1p53);
  return convertible ? node.value<std::int64_t>() : numberInText<std::int64_t>(node);
}

std::optional<double> numberOf(const toml::node& node) {
  return node.is_number() ? node.value<double>() : numberInText<double>(node);
}

toml::table parseDocument(std::string_view text) {
  if (text.size() > limit::kScenarioBytes)
    refuse("a scenario may have at most {} MiB", limit::kScenarioBytes >> 20U);
  refuseDeepKeys(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const int line = std::max(1, static_cast<int>(error.source().begin.line));
    const std::string hint = hintFor(lineNumbered(text, line), error.description());
    throw InputError(shortened(error.description(), 200) + (hint.empty() ? "" : "; " + hint), line);
  }
}

std::vector<std::pair<std::string_view, const toml::node*>> inFileOrder(const toml::table& table) {
  std::vector<std::pair<std::string_view, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

}  // namespace idem
