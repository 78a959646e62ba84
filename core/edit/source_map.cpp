#include "core/edit/source_map.h"

#include <algorithm>

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/scenario/document.h"

namespace idem {

struct SourceMap::Tree {
  toml::table root;
  std::vector<std::size_t> lineStarts;

  const toml::node* find(const KeyPath& path) const {
    const toml::node* node = &root;
    for (const std::string& key : path) {
      if (const toml::array* list = node->as_array()) {
        node = list->get(numberIn<std::size_t>(key).value_or(0) - 1);
      } else {
        node = node->is_table() ? node->as_table()->get(key) : nullptr;
      }
      if (!node) return nullptr;
    }
    return node;
  }

  /// toml++ counts columns in code points, from 1.
  std::size_t offsetOf(std::string_view text, toml::source_position position) const {
    if (position.line == 0 || position.line > lineStarts.size()) return text.size();
    std::size_t offset = lineStarts[position.line - 1];
    for (std::size_t column = 1; column < position.column && offset < text.size(); ++column) {
      ++offset;
      while (offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U) ++offset;
    }
    return offset;
  }
};

namespace {

/// An implied table has the position of the header that implies it.
bool sharesHeaderWithChild(const toml::table& table) {
  return std::any_of(table.begin(), table.end(),
                     [&](const auto& child) { return child.second.source().begin == table.source().begin; });
}

}  // namespace

SourceMap::SourceMap(std::string text) : text_(std::move(text)), tree_(std::make_unique<Tree>()) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  tree_->root = parseDocument(text_);
  tree_->lineStarts.push_back(text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    tree_->lineStarts.push_back(at + 1);
  }
}

SourceMap::~SourceMap() = default;

SourceMap::Entry SourceMap::at(const KeyPath& path) const {
  if (path.empty()) return {Form::header, tree_->lineStarts[0], tree_->lineStarts[0], 1};
  const toml::node* node = tree_->find(path);
  if (!node) return {};
  Entry entry{Form::value, tree_->offsetOf(text_, node->source().begin),
              tree_->offsetOf(text_, node->source().end), lineOf(*node)};
  const char first = text_[entry.begin];
  if (const toml::table* table = node->as_table()) {
    const bool ownHeader = first == '[' && !sharesHeaderWithChild(*table);
    entry.form = ownHeader ? Form::header : Form::implied;
    if (first == '{') entry.form = Form::inlineTable;
    if (ownHeader) entry.end = entry.begin + 1;
  } else if (const toml::array* list = node->as_array()) {
    entry.form = list->is_array_of_tables() && !list->front().as_table()->is_inline() ? Form::headerList
                                                                                      : Form::inlineList;
  }
  return entry;
}

std::vector<std::string> SourceMap::children(const KeyPath& path) const {
  std::vector<std::string> keys;
  const toml::node* node = tree_->find(path);
  if (node && node->is_table()) {
    for (const auto& [key, child] : inFileOrder(*node->as_table())) keys.emplace_back(key);
  } else if (node && node->is_array()) {
    for (std::size_t position = 1; position <= node->as_array()->size(); ++position)
      keys.push_back(fmt::to_string(position));
  }
  return keys;
}

const toml::table& SourceMap::table(const KeyPath& path) const {
  static const toml::table empty;
  const toml::node* node = tree_->find(path);
  return node && node->is_table() ? *node->as_table() : empty;
}

std::string SourceMap::source(const KeyPath& path) const {
  const Entry entry = at(path);
  if (entry.form == Form::missing) return {};
  if (const std::optional<std::string> contents = string(path)) return inQuotes(*contents);
  std::string written = text_.substr(entry.begin, entry.end - entry.begin);
  if (entry.isValue() && !contains(written, "\n")) return written;
  const bool list = entry.form == Form::inlineList || entry.form == Form::headerList;
  std::vector<std::string> parts;
  for (const std::string& key : children(path))
    parts.push_back((list ? "" : dottedKey({key}) + " = ") + source(path / key));
  return list ? fmt::format("[{}]", fmt::join(parts, ", ")) : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::optional<std::string> SourceMap::string(const KeyPath& path) const {
  const toml::node* node = tree_->find(path);
  return node ? node->value_exact<std::string>() : std::nullopt;
}

}  // namespace idem
