#pragma once

#include <toml++/toml.h>

#include <string_view>
#include <utility>
#include <vector>

namespace idem {

/// Parses TOML within the limits. Throws InputError with a line, and a hint for common slips.
toml::table parseDocument(std::string_view text);

inline int lineOf(const toml::node& node) { return static_cast<int>(node.source().begin.line); }

/// toml++ iterates alphabetically.
std::vector<std::pair<std::string_view, const toml::node*>> inFileOrder(const toml::table& table);

}  // namespace idem
