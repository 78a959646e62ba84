#include <set>

#include "core/scenario/fields.h"
#include "core/scenario/parts.h"

namespace idem {
namespace {

/// The newest node that `key` could name, as TOML.
std::string likelyName(const SourceMap& map, const ScenarioPart& part, std::string_view key,
                       std::string_view needed) {
  std::vector<std::string> names = namesFor(map, part, key);
  if (names.empty()) refuse("add {} first", needed);
  return inQuotes(names.back());
}

std::string newSendBody(const SourceMap& map, const ScenarioPart& part) {
  const std::string from = likelyName(map, part, "from", say("a client or an app"));
  const std::string to = map.string({"client", from.substr(1, from.size() - 2), "to"}).value_or("");
  const std::vector<std::string> endpoints = map.children({"gateway", to, "endpoint"});
  return fmt::format("from = {}\n{}key = {}\n", from,
                     endpoints.empty() ? "" : "channel = " + inQuotes(endpoints.front()) + '\n',
                     inQuotes(part.path.back() + "-{n}"));
}

bool namesNode(const SourceMap& map, const KeyPath& fault, const std::string& node) {
  return std::ranges::any_of(
      std::array{fault / "to", fault / "node", fault / "between" / "1", fault / "between" / "2"},
      [&](const KeyPath& path) {
        const std::string name = map.string(path).value_or("");
        return name == node || name.starts_with(node + "-relay-");
      });
}

/// Gives a fault what its new kind needs, and takes away what that kind cannot have.
std::string withFaultCompleted(std::string text, const ScenarioPart& part) {
  const auto require = [&](std::string_view key, const std::string& value) {
    if (!SourceMap(text).has(part.path / key)) text = withValue(text, part.path / key, value);
  };
  const SourceMap map(text);
  const std::string kind = map.string(part.path / "do").value_or("");
  const std::vector<std::string> nodes = namesFor(map, part, "node");
  if (kind == "partition" || (kind == "crash" && !map.has(part.path / "op"))) {
    require("at", "0");
    if (nodes.size() > 1) require("between", fmt::format("[{}, {}]", inQuotes(nodes[0]), inQuotes(nodes[1])));
    if (!nodes.empty()) require("node", inQuotes(nodes[0]));
  } else {
    require("op", likelyName(map, part, "op", say("a send")));
    if (kind.starts_with("delay")) require("by", "\"5s\"");
    require("point", "\"before-reply\"");
  }
  const SourceMap completed(text);
  for (const std::string& key : completed.children(part.path)) {
    if (findSetting(Section::fault, key) && !isRelevant(completed, part, key))
      text = without(text, part.path / key);
  }
  return text;
}

}  // namespace

std::string withNewPart(const std::string& text, Section section, const std::string& name) {
  const SourceMap map(text);
  const ScenarioPart part{{std::string(topKeyOf(section)), name}, section};
  if (section == Section::fault) {
    return withListEntry(
        text, {"fault"},
        fmt::format("op = {}\ndo = \"lose-response\"\n", likelyName(map, part, "op", say("a send"))));
  }
  checkName(name);
  if (section == Section::gateway) {
    const std::vector<std::string> services = map.children({"service"});
    return withTable(withTable(text, part.path, ""), part.path / "endpoint" / "events",
                     services.empty() ? "" : "workflow = " + inQuotes(services.back()) + '\n');
  }
  std::string body;
  if (section == Section::client)
    body = "to = " + likelyName(map, part, "to", say("a broker, a service or a gateway")) + '\n';
  if (section == Section::app) body = "to = " + likelyName(map, part, "to", say("a broker")) + '\n';
  if (section == Section::send) body = newSendBody(map, part);
  return withTable(text, part.path, body);
}

std::string withoutPart(const std::string& text, const ScenarioPart& part) {
  if (part.section == Section::fault) return without(text, part.path);
  const SourceMap map(text);
  const std::string node = part.section == Section::send ? "" : part.path.back();
  std::vector<KeyPath> gone{part.path, {"network", "to", node}, {"expect", "node", node}};
  std::set<std::string> goneSends;
  for (const std::string& send : map.children({"send"})) {
    if (part.path != KeyPath{"send", send} && map.string({"send", send, "from"}) != node) continue;
    goneSends.insert(send);
    gone.push_back({"send", send});
  }
  const auto namesGoneSend = [&](const KeyPath& path) {
    const std::string name = map.string(path).value_or("");
    return goneSends.contains(name.substr(0, name.find_first_of("#.")));
  };
  for (const std::string& send : map.children({"send"})) {
    if (namesGoneSend({"send", send, "same_as"})) gone.push_back({"send", send, "same_as"});
  }
  for (const std::string& position : map.children({"fault"})) {
    const KeyPath fault{"fault", position};
    if (namesGoneSend(fault / "op") || (!node.empty() && namesNode(map, fault, node))) gone.push_back(fault);
  }
  return withoutAll(text, gone);
}

std::string withSetting(const std::string& text, const ScenarioPart& part, std::string_view key,
                        const std::optional<std::string>& value) {
  std::string result = value ? withValue(text, part.path / key, *value) : without(text, part.path / key);
  if (part.section == Section::fault && (key == "do" || key == "op" || key == "point"))
    return withFaultCompleted(std::move(result), part);
  // Each of these pairs excludes the other.
  constexpr std::array<std::array<std::string_view, 2>, 4> kRivals{
      {{"guard", "steps"}, {"steps", "guard"}, {"preview", "execute"}, {"execute", "preview"}}};
  for (const auto& [set, rival] : kRivals) {
    if (value && key == set) result = without(result, part.path / rival);
  }
  if (key == "mode" && value.value_or("\"single\"") == "\"single\"")
    result = without(result, part.path / "size");
  return result;
}

}  // namespace idem
