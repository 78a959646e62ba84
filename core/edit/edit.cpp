#include "core/edit/edit.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/edit/source_map.h"
#include "core/scenario/document.h"

namespace idem {
namespace {

using Form = SourceMap::Form;

KeyPath prefixOf(const KeyPath& path, std::size_t length) {
  return {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(length)};
}

KeyPath suffixOf(const KeyPath& path, std::size_t start) {
  return {path.begin() + static_cast<std::ptrdiff_t>(start), path.end()};
}

std::size_t startOfLine(std::string_view text, std::size_t offset) {
  const std::size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  return start == 0 && text.starts_with("\xEF\xBB\xBF") ? 3 : start;
}

std::size_t startOfNextLine(std::string_view text, std::size_t offset) {
  return std::min(text.find('\n', offset), text.size() - 1) + 1;
}

/// Inserts whole lines at the start of a line, with the line ends that the text already has.
std::string withLines(std::string text, std::size_t offset, std::string lines) {
  if (offset > 0 && offset == text.size() && text.back() != '\n') lines.insert(0, "\n");
  return text.insert(offset, contains(text, "\r\n") ? replaced(lines, "\n", "\r\n") : lines);
}

/// One to a line.
std::string linesOfComments(std::string_view toml, std::string_view indent = "") {
  std::string lines;
  for (const std::string_view comment : commentsIn(toml)) lines += fmt::format("{}{}\n", indent, comment);
  return lines;
}

/// The list `value` with a line for each element, and the comments of the list at `path`: beside an element
/// that stays, and otherwise at the top.
std::string listKeepingComments(const SourceMap& map, const KeyPath& path, const SourceMap& value) {
  const std::string_view text = map.text();
  const SourceMap::Entry list = map.at(path);
  std::multimap<std::string, std::string_view> beside;
  std::string top;
  const std::vector<std::string> positions = map.children(path);
  for (const std::string_view comment : commentsIn(text.substr(list.begin, list.end - list.begin))) {
    const auto at = static_cast<std::size_t>(comment.data() - text.data());
    const auto owner = std::find_if(positions.rbegin(), positions.rend(), [&](const std::string& position) {
      return map.at(path / position).end <= at && map.at(path / position).end > startOfLine(text, at);
    });
    beside.emplace(owner == positions.rend() ? "" : map.source(path / *owner), comment);
  }
  std::string elements;
  for (const std::string& position : value.children({"v"})) {
    const std::string element = value.source({"v", position});
    const auto comment = beside.extract(element);
    elements += fmt::format("  {},{}{}\n", element, comment ? " " : "", comment ? comment.mapped() : "");
  }
  for (const auto& [element, comment] : beside) top += fmt::format("  {}\n", comment);
  const std::string rebuilt = "[\n" + top + elements + ']';
  return contains(text, "\r\n") ? replaced(rebuilt, "\n", "\r\n") : rebuilt;
}

/// Replaces the value at `path`, but not the comments inside it.
std::string withValueReplaced(const SourceMap& map, const KeyPath& path, std::string_view value) {
  const SourceMap::Entry entry = map.at(path);
  std::string text = map.text();
  const std::string comments =
      linesOfComments(std::string_view(text).substr(entry.begin, entry.end - entry.begin));
  const bool lists = !comments.empty() && entry.form == Form::inlineList && value.starts_with('[');
  text.replace(
      entry.begin, entry.end - entry.begin,
      lists ? listKeepingComments(map, path, SourceMap(fmt::format("v = {}", value))) : std::string(value));
  if (lists || comments.empty()) return text;
  std::size_t outermost = 1;
  while (!map.at(prefixOf(path, outermost)).isValue()) ++outermost;
  return withLines(std::move(text), startOfLine(map.text(), map.at(prefixOf(path, outermost)).begin),
                   comments);
}

/// Where the last value under `path` ends, or 0. With `deep`, also under the headers of tables inside it.
std::size_t endOfContents(const SourceMap& map, const KeyPath& path, bool deep) {
  std::size_t end = 0;
  for (const std::string& key : map.children(path)) {
    const SourceMap::Entry child = map.at(path / key);
    if (child.isValue() || (deep && child.form == Form::header)) end = std::max(end, child.end);
    if (child.form == Form::implied || (deep && !child.isValue())) {
      end = std::max(end, endOfContents(map, path / key, deep));
    }
  }
  return end;
}

/// The start of the line after the last key of a table that has a header.
std::size_t endOfSection(const SourceMap& map, const KeyPath& path) {
  const std::size_t last = endOfContents(map, path, false);
  if (path.empty() && last == 0) return map.at(path).begin;
  return startOfNextLine(map.text(), std::max(last, map.at(path).end));
}

/// Adds a header and its lines after their nearest relatives, or else at the end.
std::string withBlock(const SourceMap& map, KeyPath near, const std::string& block) {
  while (!near.empty() && !map.has(near)) near.pop_back();
  const std::size_t last =
      near.empty() ? 0 : std::max(endOfContents(map, near, true), map.at(near).begin + 1);
  const std::size_t offset = last == 0 ? map.text().size() : startOfNextLine(map.text(), last);
  return withLines(map.text(), offset, (offset == 0 ? "" : "\n") + block);
}

std::string withInlineEntry(const SourceMap& map, const KeyPath& container, const std::string& entry) {
  const SourceMap::Entry outer = map.at(container);
  std::string text = map.text();
  if (const std::size_t last = endOfContents(map, container, false); last != 0)
    return text.insert(last, ", " + entry);
  const std::string padded = outer.form == Form::inlineTable ? fmt::format(" {} ", entry) : entry;
  return text.insert(outer.begin + 1, padded);
}

/// The length of the longest prefix of `path` that is inside no value but is one itself, or 0.
std::size_t innermostValue(const SourceMap& map, const KeyPath& path) {
  std::size_t length = path.size();
  while (length > 0 && !map.at(prefixOf(path, length)).isValue()) --length;
  return length;
}

/// Whether a header somewhere names this implied table, so that dotted keys may not add to it.
bool isImpliedByHeader(const SourceMap& map, const KeyPath& path) {
  const SourceMap::Entry entry = map.at(path);
  return entry.form == Form::implied &&
         trimmed(map.text().substr(startOfLine(map.text(), entry.begin),
                                   entry.begin + 1 - startOfLine(map.text(), entry.begin)))
             .starts_with('[');
}

std::string withNewValue(const SourceMap& map, const KeyPath& path, std::string_view value) {
  const auto assignment = [&](std::size_t from) {
    return fmt::format("{} = {}", dottedKey(suffixOf(path, from)), value);
  };
  const KeyPath parent = prefixOf(path, path.size() - 1);
  for (std::size_t length = parent.size();; --length) {
    const KeyPath ancestor = prefixOf(path, length);
    const Form form = map.at(ancestor).form;
    if (form == Form::value) refuse("{} is a value, and has no keys", dottedKey(ancestor));
    if (form == Form::inlineList || form == Form::headerList) {
      refuse("{} is a list of {}; name one by its position, as in {}.1", dottedKey(ancestor),
             map.children(ancestor).size(), dottedKey(ancestor));
    }
    if (form == Form::inlineTable) return withInlineEntry(map, ancestor, assignment(length));
    if (isImpliedByHeader(map, ancestor) || (length == 0 && !parent.empty() && !map.has({path[0]}))) {
      return withBlock(map, parent, fmt::format("[{}]\n{}\n", dottedKey(parent), assignment(parent.size())));
    }
    if (form == Form::header)
      return withLines(map.text(), endOfSection(map, ancestor), assignment(length) + '\n');
  }
}

/// Rewrites the inline table or list `container` without what lies at `path`.
std::string withoutInlineEntry(const SourceMap& map, const KeyPath& container, const KeyPath& path) {
  const SourceMap::Entry outer = map.at(container);
  std::vector<std::string> kept;
  const auto collect = [&](const auto& self, const KeyPath& from) -> void {
    for (const std::string& key : map.children(from)) {
      const KeyPath child = from / key;
      if (child == path) continue;
      if (map.at(child).form == Form::implied) {
        self(self, child);
      } else {
        kept.push_back(
            (outer.form == Form::inlineList ? "" : dottedKey(suffixOf(child, container.size())) + " = ") +
            map.source(child));
      }
    }
  };
  collect(collect, container);
  std::string value = fmt::format("[{}]", fmt::join(kept, ", "));
  if (outer.form == Form::inlineTable)
    value = kept.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(kept, ", "));
  return withValueReplaced(map, container, value);
}

/// The lines that hold `path` and all inside it.
void collectLines(const SourceMap& map, const KeyPath& path,
                  std::vector<std::pair<std::size_t, std::size_t>>& ranges) {
  const SourceMap::Entry entry = map.at(path);
  const std::string_view text = map.text();
  std::size_t begin = startOfLine(text, entry.begin);
  if (entry.isValue()) {
    ranges.emplace_back(begin, startOfNextLine(text, entry.end));
    return;
  }
  if (entry.form == Form::header) {
    // The blank line that set the table apart goes with it.
    const std::size_t above = begin == 0 ? 0 : startOfLine(text, begin - 1);
    if (above < begin && trimmed(text.substr(above, begin - above)).empty()) begin = above;
    ranges.emplace_back(begin, endOfSection(map, path));
  }
  for (const std::string& key : map.children(path)) collectLines(map, path / key, ranges);
}

std::string inlineTableOf(std::string_view body) {
  return body.empty() ? "{}" : fmt::format("{{ {} }}", replaced(trimmed(body), "\n", ", "));
}

bool parses(std::string_view text) {
  try {
    parseDocument(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string checkedEdit(std::string edited, const KeyPath& path) {
  if (!parses(edited))
    refuse("{} cannot be changed in the way this file writes it; edit the text itself", dottedKey(path));
  return edited;
}

}  // namespace

KeyPath operator/(KeyPath path, std::string_view key) {
  path.emplace_back(key);
  return path;
}

KeyPath parseKeyPath(std::string_view dotted) {
  const std::string line = fmt::format("{} = 0", dotted);
  if (contains(dotted, "\n") || !parses(line))
    refuse("\"{}\" is not a dotted key, such as broker.bus.window", shortened(dotted, 60));
  const SourceMap map(line);
  KeyPath path;
  while (!map.children(path).empty()) path.push_back(map.children(path).front());
  if (path.empty()) refuse("the key is missing");
  return path;
}

std::string dottedKey(const KeyPath& path) {
  constexpr std::string_view kBare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  std::vector<std::string> parts;
  for (const std::string& key : path) {
    parts.push_back(!key.empty() && key.find_first_not_of(kBare) == std::string::npos ? key : inQuotes(key));
  }
  return joined(parts, ".");
}

std::size_t findOutsideValues(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == wanted && depth <= 0) return at;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    // A quote without a partner is only an apostrophe.
    if ((letter == '"' || letter == '\'') && contains(text.substr(at + 1), {&letter, 1}))
      at = text.find(letter, at + 1);
  }
  return std::string_view::npos;
}

std::string valueSource(std::string_view typed) {
  // Inside brackets, neither a comment nor a second line can pass for part of one value.
  const bool isValue = parses(fmt::format("v = {}", typed)) && parses(fmt::format("v = [{}]", typed));
  return isValue ? std::string(trimmed(typed)) : inQuotes(typed);
}

std::string withValue(std::string_view text, const KeyPath& path, std::string_view value) {
  const SourceMap map{std::string(text)};
  const SourceMap::Entry entry = map.at(path);
  if (entry.isValue()) {
    return checkedEdit(withValueReplaced(map, path, value), path);
  }
  if (entry.form == Form::missing) return checkedEdit(withNewValue(map, path, value), path);
  if (map.at(prefixOf(path, path.size() - 1)).form == Form::headerList)
    refuse("set the keys of {} one by one", dottedKey(path));
  return checkedEdit(withNewValue(SourceMap(without(text, path)), path, value), path);
}

std::string withOverride(std::string_view text, std::string_view assignment) {
  const std::size_t equals = findOutsideValues(assignment, '=');
  if (equals == std::string_view::npos) refuse("expected PATH=VALUE, as in broker.bus.window=5m");
  return withValue(text, parseKeyPath(assignment.substr(0, equals)),
                   valueSource(assignment.substr(equals + 1)));
}

std::string without(std::string_view text, const KeyPath& path) { return withoutAll(text, {path}); }

std::string withoutAll(std::string_view text, const std::vector<KeyPath>& paths) {
  if (paths.empty()) return std::string(text);
  const SourceMap map{std::string(text)};
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  std::vector<KeyPath> insideValues;
  // A table goes with its comments, but those of a single key stay.
  std::set<std::size_t> lone;
  for (const KeyPath& path : paths) {
    if (!map.has(path)) continue;
    if (innermostValue(map, prefixOf(path, path.size() - 1)) > 0) {
      insideValues.push_back(path);
    } else {
      collectLines(map, path, ranges);
      if (map.at(path).isValue()) lone.insert(ranges.back().first);
    }
  }
  std::ranges::sort(ranges);
  std::string kept;
  std::size_t from = 0;
  for (const auto& [begin, end] : ranges) {
    if (begin > from) kept += text.substr(from, begin - from);
    if (begin >= from && lone.contains(begin))
      kept += replaced(linesOfComments(text.substr(begin, end - begin)), "\n",
                       contains(text, "\r\n") ? "\r\n" : "\n");
    from = std::max(from, end);
  }
  kept += text.substr(from);
  // From the last, so that the positions of the others hold.
  for (auto path = insideValues.rbegin(); path != insideValues.rend(); ++path) {
    const SourceMap rest(kept);
    if (rest.has(*path))
      kept = withoutInlineEntry(
          rest, prefixOf(*path, innermostValue(rest, prefixOf(*path, path->size() - 1))), *path);
  }
  return kept == text ? kept : checkedEdit(kept, paths.front());
}

std::string withTable(std::string_view text, const KeyPath& path, std::string_view body) {
  const SourceMap map{std::string(text)};
  if (map.has(path)) refuse("{} is there already", dottedKey(path));
  if (innermostValue(map, path) > 0) return withValue(text, path, inlineTableOf(body));
  return checkedEdit(withBlock(map, path, fmt::format("[{}]\n{}", dottedKey(path), body)), path);
}

std::string withListEntry(std::string_view text, const KeyPath& path, std::string_view body) {
  const SourceMap map{std::string(text)};
  if (map.at(path).form == Form::inlineList)
    return checkedEdit(withInlineEntry(map, path, inlineTableOf(body)), path);
  if (innermostValue(map, path) > 0) return withValue(text, path, fmt::format("[{}]", inlineTableOf(body)));
  return checkedEdit(withBlock(map, path, fmt::format("[[{}]]\n{}", dottedKey(path), body)), path);
}

Splice spliceBetween(std::string_view before, std::string_view after) {
  const auto inside = [](std::string_view text, std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U;
  };
  auto start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  while (start > 0 && inside(after, start)) --start;
  // An inserted line that begins like the next one is still an inserted line.
  const std::size_t lineStart = start == 0 ? 0 : before.rfind('\n', start - 1) + 1;
  if (after.size() > before.size() && lineStart < before.size() && after.ends_with(before.substr(lineStart)))
    start = lineStart;
  std::size_t tail = 0;
  const std::size_t longestTail = std::min(before.size(), after.size()) - start;
  while (tail < longestTail && before[before.size() - 1 - tail] == after[after.size() - 1 - tail]) ++tail;
  while (tail > 0 && inside(after, after.size() - tail)) --tail;
  return {start, before.size() - start - tail, after.substr(start, after.size() - start - tail)};
}

}  // namespace idem
