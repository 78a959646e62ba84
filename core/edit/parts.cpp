#include "core/edit/parts.h"

#include <algorithm>
#include <sstream>

#include "core/base/error.h"
#include "core/plan/fault_text.h"
#include "core/plan/request_log.h"
#include "core/scenario/conditions.h"
#include "core/scenario/load.h"
#include "core/scenario/preset.h"

namespace idem {
namespace {

std::string textAt(const SourceMap& map, const KeyPath& path) { return map.string(path).value_or(""); }

std::vector<std::string> namesOfKinds(const SourceMap& map, std::span<const NodeKind> kinds) {
  std::vector<std::string> names;
  for (const NodeKind kind : kinds)
    std::ranges::move(map.children({std::string(nameOf(kind))}), std::back_inserter(names));
  return names;
}

/// Some names are only known to the loader: those of relays, channels and counts.
SharedPlan planIfValid(const SourceMap& map, const SharedPlan& loaded) {
  if (loaded) return loaded;
  try {
    return loadScenario(without(map.text(), {"expect"}), unreadLog);
  } catch (const InputError&) {
    return nullptr;
  }
}

std::vector<std::string> channelsOfBrokers(const SourceMap& map, const SharedPlan& loaded) {
  std::vector<std::string> channels;
  if (const SharedPlan plan = planIfValid(map, loaded)) {
    for (std::size_t id = 0; id < plan->stations.size(); ++id) {
      if (plan->nodes[plan->stations[id].node].kind == NodeKind::broker)
        channels.push_back(plan->stationName(static_cast<StationId>(id)));
    }
  }
  for (const std::string& broker : map.children({"broker"})) {
    const std::string usual = broker + '/' + chosenWord({}, Section::message, "channel");
    if (std::ranges::count(channels, usual) == 0) channels.push_back(usual);
  }
  return channels;
}

std::vector<std::string> nodesNamedBy(const SourceMap& map, const Setting& setting,
                                      const SharedPlan& loaded) {
  std::vector<std::string> names = namesOfKinds(map, setting.nodes);
  if (const SharedPlan plan =
          std::ranges::count(setting.nodes, NodeKind::relay) > 0 ? planIfValid(map, loaded) : nullptr) {
    for (const NodePlan& node : plan->nodes) {
      if (node.kind == NodeKind::relay) names.push_back(node.name);
    }
  }
  return names;
}

std::string presetValue(const SourceMap& map, const std::string& broker, const KeyPath& path) {
  const auto preset =
      std::ranges::find(allPresets(), textAt(map, {"broker", broker, "preset"}), &Preset::name);
  const toml::node* value =
      preset == allPresets().end() ? nullptr : preset->file.at_path(dottedKey(path)).node();
  if (!value || value->is_string()) return value ? inQuotes(value->value_or("")) : "";
  std::ostringstream text;
  text << toml::toml_formatter(*value, toml::format_flags::none);
  return text.str();
}

}  // namespace

std::vector<ScenarioPart> partsOf(const SourceMap& map) {
  std::vector<ScenarioPart> parts{{{}, Section::top}, {{"network"}, Section::network}};
  const auto add = [&](Section section) {
    const KeyPath kind{std::string(nameOf(section))};
    for (const std::string& name : map.children(kind)) parts.push_back({kind / name, section});
  };
  std::ranges::for_each(kNodeSections, add);
  std::stable_sort(parts.begin() + 2, parts.end(), [&](const ScenarioPart& a, const ScenarioPart& b) {
    return map.at(a.path).begin < map.at(b.path).begin;
  });
  add(Section::send);
  add(Section::fault);
  parts.push_back({{"expect"}, Section::expect});
  return parts;
}

std::pair<ScenarioPart, const Setting*> settingAt(const KeyPath& path) {
  ScenarioPart part;
  while (part.path.size() < path.size()) {
    const Setting* setting = findSetting(part.section, path[part.path.size()]);
    if (!setting || part.path.size() + 1 == path.size()) return {part, setting};
    if (!setting->nests()) break;
    part = {part.path / setting->key, setting->nested};
    if (setting->type != ValueType::table) part.path.push_back(path[part.path.size()]);
  }
  return {part, nullptr};
}

bool isRelevant(const SourceMap& map, const ScenarioPart& part, std::string_view key,
                const SharedPlan& loaded) {
  if (part.section == Section::top)
    return !findSetting(Section::top, key)->nests() && key != "format" && key != "map";
  if (const SharedPlan plan = part.section == Section::counts ? planIfValid(map, loaded) : nullptr) {
    const auto node = std::ranges::find(plan->nodes, part.path.back(), &NodePlan::name);
    return node != plan->nodes.end() &&
           std::ranges::count(plan->countersOf(static_cast<NodeId>(node - plan->nodes.begin())), key) > 0;
  }
  return !unmetCondition(map.table({}), map.table(part.path), part.section, key);
}

std::vector<std::string> namesFor(const SourceMap& map, const ScenarioPart& part, std::string_view key,
                                  const SharedPlan& loaded) {
  if (key == "subscribes") return channelsOfBrokers(map, loaded);
  if (key == "same_as") return map.children({"send"});
  std::vector<std::string> names = nodesNamedBy(map, *findSetting(part.section, key), loaded);
  if (part.section == Section::service) std::erase(names, part.path.back());
  if (key == "preset") std::ranges::transform(allPresets(), std::back_inserter(names), &Preset::name);
  if (key == "op" || key == "target") {
    for (const std::string& send : map.children({"send"})) names.push_back(send + "#1");
  }
  return names;
}

std::string defaultOf(const SourceMap& map, const ScenarioPart& part, const Setting& setting) {
  const KeyPath path = part.path / setting.key;
  std::string value;
  if (path.size() > 2 && path[0] == "broker") {
    KeyPath inPreset(path.begin() + 1, path.end());
    inPreset[0] = "broker";
    value = presetValue(map, path[1], inPreset);
  } else if (path.size() > 3 && path[2] == "delivery") {
    const std::string channel = textAt(map, {path[0], path[1], "subscribes"});
    const std::string broker = channel.substr(0, channel.find('/'));
    if (part.section == Section::retry) {
      const ScenarioPart inherited{{"broker", broker, "retry"}, Section::retry};
      return map.has(inherited.path / setting.key) ? map.source(inherited.path / setting.key)
                                                   : defaultOf(map, inherited, setting);
    }
    value = presetValue(map, broker, {path.begin() + 2, path.end()});
  }
  return value.empty() ? std::string(setting.fallback) : value;
}

std::string unusedName(const SourceMap& map, Section section) {
  const std::vector<std::string> taken =
      section == Section::send ? map.children({"send"}) : namesOfKinds(map, kAll<NodeKind>);
  std::string name(nameOf(section));
  for (int number = 2; std::ranges::count(taken, name) > 0; ++number)
    name = fmt::format("{}-{}", nameOf(section), number);
  return name;
}

}  // namespace idem
