#include "core/scenario/parts.h"

#include <algorithm>

#include "core/scenario/fault_text.h"
#include "core/scenario/preset.h"

namespace idem {
namespace {

bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string textAt(const SourceMap& map, const KeyPath& path) { return map.string(path).value_or(""); }

std::vector<std::string> namesOfKinds(const SourceMap& map, std::initializer_list<const char*> kinds) {
  std::vector<std::string> names;
  for (const char* kind : kinds) std::ranges::move(map.children({kind}), std::back_inserter(names));
  return names;
}

template <class Enum>
Enum chosenAt(const SourceMap& map, const KeyPath& fault, std::string_view key) {
  const std::vector<Choice>& choices = findSetting(Section::fault, key)->choices;
  return static_cast<Enum>(std::ranges::find(choices, textAt(map, fault / key), &Choice::name) -
                           choices.begin());
}

bool suitsFault(const SourceMap& map, const KeyPath& path, std::string_view key) {
  const auto kind = std::min(chosenAt<FaultKind>(map, path, "do"), FaultKind::partition);
  const bool timed = kind == FaultKind::crash && !map.has(path / "op");
  const Point point = kind == FaultKind::crash || kind == FaultKind::pause
                          ? chosenAt<Point>(map, path, "point")
                          : Point::none;
  return std::ranges::count(keysOfFault(kind, timed, point), key) > 0 || (timed && key == "op");
}

bool suitsService(const SourceMap& map, const KeyPath& path, std::string_view key) {
  const std::string guard = textAt(map, path / "guard");
  if (isAnyOf(key, {"lease_ttl", "fencing"}))
    return guard == "distributed-lock" || contains(map.source(path / "steps"), "lease");
  if (key == "token_ttl") return guard.starts_with("token");
  if (key == "reread") return guard == "optimistic-lock";
  if (key == "states") return guard == "state-machine";
  if (isAnyOf(key, {"amount", "balance"}))
    return guard == "conditional-update" || textAt(map, path / "effect") == "debit";
  return map.has(path / "to") || !(key == "emit" || (key != "to" && findSetting(Section::app, key)));
}

bool suitsSend(const SourceMap& map, const KeyPath& path, std::string_view key) {
  const std::string to = textAt(map, {"client", textAt(map, path / "from"), "to"});
  const bool several = isAnyOf(textAt(map, path / "mode"), {"batch", "transaction"});
  if (key == "mode") return map.has({"broker", to});
  if (key == "size") return several && !map.has(path / "message");
  if (key == "message") return several;
  if (key == "resend") return textAt(map, path / "mode") == "batch";
  if (isAnyOf(key, {"row", "state"})) return map.has({"service"});
  if (isAnyOf(key, {"preview", "execute"})) return map.has({"gateway", to});
  if (isAnyOf(key, {"target", "confirm"})) return map.has(path / "preview") || map.has(path / "execute");
  return key != "channel" || !map.has({"service", to});
}

std::vector<std::string> channelsOfBrokers(const SourceMap& map) {
  std::vector<std::string> channels;
  for (const std::string& broker : map.children({"broker"})) {
    channels.push_back(broker + "/events");
    for (const std::string& send : map.children({"send"})) {
      const std::string name = broker + '/' + map.string({"send", send, "channel"}).value_or("events");
      if (std::ranges::count(channels, name) == 0) channels.push_back(name);
    }
  }
  return channels;
}

std::vector<std::string> allNodeNames(const SourceMap& map) {
  std::vector<std::string> names = namesOfKinds(map, {"client", "app", "broker", "service", "gateway"});
  for (const std::string& app : map.children({"app"})) {
    if (map.string({"app", app, "pattern"}).value_or("outbox") == "outbox") names.push_back(app + "-relay-1");
  }
  return names;
}

}  // namespace

std::string_view topKeyOf(Section section) {
  const std::vector<Setting>& top = sectionInfo(Section::top).settings;
  return std::ranges::find_if(top,
                              [&](const Setting& setting) {
                                return setting.type >= ValueType::table && setting.nested == section;
                              })
      ->key;
}

std::vector<ScenarioPart> partsOf(const SourceMap& map) {
  std::vector<ScenarioPart> parts{{{}, Section::top}, {{"network"}, Section::network}};
  const auto add = [&](Section section) {
    const KeyPath kind{std::string(topKeyOf(section))};
    for (const std::string& name : map.children(kind)) parts.push_back({kind / name, section});
  };
  std::ranges::for_each(kNodeSections, add);
  std::stable_sort(parts.begin() + 2, parts.end(), [&](const ScenarioPart& a, const ScenarioPart& b) {
    return map.at(a.path).begin < map.at(b.path).begin;
  });
  add(Section::send);
  add(Section::fault);
  return parts;
}

std::pair<ScenarioPart, const Setting*> settingAt(const KeyPath& path) {
  ScenarioPart part;
  while (part.path.size() < path.size()) {
    const Setting* setting = findSetting(part.section, path[part.path.size()]);
    if (!setting || part.path.size() + 1 == path.size()) return {part, setting};
    if (setting->type < ValueType::table) break;
    part = {part.path / setting->key, setting->nested};
    if (setting->type != ValueType::table) part.path.push_back(path[part.path.size()]);
  }
  return {part, nullptr};
}

bool isRelevant(const SourceMap& map, const ScenarioPart& part, std::string_view key) {
  switch (part.section) {
    case Section::top: return isAnyOf(key, {"title", "description", "seed", "until", "expect"});
    case Section::app:
      return isAnyOf(key, {"to", "pattern", "retry"}) ||
             map.string(part.path / "pattern").value_or("outbox") == "outbox";
    case Section::broker: return key != "retry" || map.has({"service"});
    case Section::service: return suitsService(map, part.path, key);
    case Section::send: return suitsSend(map, part.path, key);
    case Section::fault: return suitsFault(map, part.path, key);
    default: return true;
  }
}

std::vector<std::string> namesFor(const SourceMap& map, const ScenarioPart& part, std::string_view key) {
  std::vector<std::string> names;
  if (key == "preset") std::ranges::transform(allPresets(), std::back_inserter(names), &Preset::name);
  if (key == "from") return namesOfKinds(map, {"client", "app"});
  if (key == "workflow") return namesOfKinds(map, {"service"});
  if (key == "subscribes") return channelsOfBrokers(map);
  if (key == "same_as") return namesOfKinds(map, {"send"});
  if (key == "node" || (key == "to" && (part.section == Section::fault || part.section == Section::network)))
    return allNodeNames(map);
  if (key == "to")
    return part.section == Section::client ? namesOfKinds(map, {"broker", "service", "gateway"})
                                           : namesOfKinds(map, {"broker"});
  if (key == "op" || key == "target") {
    for (const std::string& send : map.children({"send"})) names.push_back(send + "#1");
  }
  return names;
}

std::string unusedName(const SourceMap& map, Section section) {
  const std::vector<std::string> taken =
      section == Section::send ? map.children({"send"}) : allNodeNames(map);
  std::string name(topKeyOf(section));
  for (int number = 2; std::ranges::count(taken, name) > 0; ++number)
    name = fmt::format("{}-{}", topKeyOf(section), number);
  return name;
}

}  // namespace idem
