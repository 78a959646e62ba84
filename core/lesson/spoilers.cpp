#include "core/lesson/spoilers.h"

#include <absl/strings/str_split.h>

#include <algorithm>

#include "core/base/text.h"

namespace idem {

namespace {

void markLines(const SourceMap& map, const KeyPath& path, std::vector<bool>& marked) {
  const SourceMap::Entry entry = map.at(path);
  if (entry.isValue() || entry.form == SourceMap::Form::header) {
    const auto breaks = std::ranges::count(map.text().substr(entry.begin, entry.end - entry.begin), '\n');
    std::fill_n(marked.begin() + entry.line - 1, breaks + 1, true);
  }
  if (entry.isValue()) return;
  for (const std::string& child : map.children(path)) markLines(map, path / child, marked);
}

}  // namespace

std::vector<bool> spoilingLines(const SourceMap& map) {
  const std::vector<std::string> lines = absl::StrSplit(map.text(), '\n');
  std::vector<bool> marked(lines.size());
  for (const char* part : {"lesson", "expect"}) markLines(map, {part}, marked);
  // The last line stays, as the place to add to the scenario.
  for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
    const std::string_view text = trimmed(lines[line]);
    if (marked[line - 1] && (text.empty() || text.starts_with('#'))) marked[line] = true;
  }
  return marked;
}

}  // namespace idem
