#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "core/scenario/settings.h"

// What the files that list the settings share.

namespace idem {

using Type = ValueType;
using Settings = std::vector<Setting>;

inline Settings together(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

template <class Enum>
std::vector<Choice> choicesOf() {
  std::vector<Choice> choices;
  for (const auto& row : kRowsOf<Enum>) {
    if (!row.name.empty()) choices.push_back({row.name, row.help});
  }
  return choices;
}

inline Setting nodeSetting(std::string_view key, std::string_view help, std::vector<NodeKind> kinds) {
  return {key, Type::reference, "", help, {}, Section::top, std::move(kinds)};
}

inline std::vector<NodeKind> receivers() { return {NodeKind::broker, NodeKind::service, NodeKind::gateway}; }

Settings clientSettings();
Settings appSettings();
Settings brokerSettings();
Settings callSettings();
Settings deliverySettings();
Settings serviceSettings();
Settings emitSettings();
Settings gatewaySettings();
Settings endpointSettings();

}  // namespace idem
