#include <absl/strings/str_split.h>
#include <set>

#include "core/edit/parts.h"
#include "core/scenario/conditions.h"
#include "core/scenario/fields.h"
#include "core/scenario/readers.h"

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
  if (isTimedFault(map.table(part.path)) ||
      (kind == nameOf(FaultKind::crash) && !map.has(part.path / "op"))) {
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

/// Takes the call to `callee` out of a service's steps, or gives it a step that does something if none is
/// left.
std::string withoutCall(const std::string& text, const KeyPath& service, const std::string& callee) {
  std::vector<std::string> steps = stepsOf(SourceMap(text), service);
  if (std::erase_if(steps, [&](const std::string& step) { return calleeOf(step) == callee; }) == 0)
    return text;
  if (steps.empty()) steps.emplace_back(nameOf(Part::apply));
  return withSteps(without(text, service / "call" / callee), service, steps);
}

/// Before the effect, where most handlers make their calls.
void insertCall(std::vector<std::string>& steps, const std::string& call) {
  const auto applies = [](const std::string& step) {
    return !calleeOf(step) && contains(step, nameOf(Part::apply));
  };
  steps.insert(std::ranges::find_if(steps, applies), call);
}

/// Spells out the guard that a service now has, around the calls that it made `before`.
std::string withCallsKept(const std::string& text, const KeyPath& service, std::vector<std::string> before) {
  std::erase_if(before, [](const std::string& step) { return !calleeOf(step); });
  if (before.empty()) return without(text, service / "call");
  std::vector<std::string> steps = stepsOf(SourceMap(text), service);
  for (const std::string& call : before) insertCall(steps, call);
  return withSteps(text, service, steps);
}

}  // namespace

std::vector<std::string> stepsOf(const SourceMap& map, const KeyPath& service) {
  if (!map.has(service / "steps")) {
    const Guard guard =
        valueNamed<Guard>(chosenWord(map.table(service), Section::service, "guard")).value_or(Guard::none);
    return absl::StrSplit(std::string(traitsOf(guard).steps), ',');
  }
  std::vector<std::string> steps;
  for (const std::string& position : map.children(service / "steps"))
    steps.push_back(map.string(service / "steps" / position).value_or(""));
  return steps;
}

std::string withSteps(const std::string& text, const KeyPath& service,
                      const std::vector<std::string>& steps) {
  const std::string guard = chosenWord(SourceMap(text).table(service), Section::service, "guard");
  if (const Guard known = valueNamed<Guard>(guard).value_or(Guard::none);
      traitsOf(known).ledger != Ledger::identities || known == Guard::sourceSeq)
    refuse("the {} guard of {} cannot be written as steps; choose another guard first", guard,
           service.back());
  std::vector<std::string> quoted(steps.size());
  std::ranges::transform(steps, quoted.begin(), inQuotes);
  return withSetting(text, {service, Section::service}, "steps", fmt::format("[{}]", joined(quoted, ", ")));
}

std::string withNamedEntry(const std::string& text, const ScenarioPart& owner, std::string_view key,
                           const std::string& name) {
  std::string added = withTable(text, owner.path / key / name, "");
  if (findSetting(owner.section, key)->nested != Section::call) return added;
  std::vector<std::string> steps = stepsOf(SourceMap(text), owner.path);
  if (std::ranges::any_of(steps, [&](const std::string& step) { return calleeOf(step) == name; }))
    return added;
  insertCall(steps, "call " + name);
  return withSteps(added, owner.path, steps);
}

std::string withoutEntry(const std::string& text, const ScenarioPart& entry) {
  return without(entry.section == Section::call
                     ? withoutCall(text, {entry.path[0], entry.path[1]}, entry.path.back())
                     : text,
                 entry.path);
}

std::string withNewPart(const std::string& text, Section section, const std::string& name) {
  const SourceMap map(text);
  const ScenarioPart part{{std::string(nameOf(section)), name}, section};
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
  std::vector<KeyPath> gone{part.path,     {"network", "to", node},     {"expect", "node", node},
                            {"map", node}, {"map", node + "/database"}, {"map", node + "/locks"}};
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
  for (const char* kind : {"service", "broker"}) {
    for (const std::string& other : map.children({kind})) {
      if (map.string({kind, other, "only_with"}) == node) gone.push_back({kind, other, "only_with"});
    }
  }
  std::string rest = withoutAll(text, gone);
  for (const std::string& service : map.children({"service"})) {
    if (std::ranges::any_of(stepsOf(map, {"service", service}),
                            [&](const std::string& step) { return calleeOf(step) == node; }))
      rest = withoutCall(rest, {"service", service}, node);
  }
  return rest;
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
  if (key == "guard" && value) result = withCallsKept(result, part.path, stepsOf(SourceMap(text), part.path));
  if (key == "subscribes" && !value) result = without(result, part.path / "delivery");
  if (key == "mode" && value.value_or("\"single\"") == "\"single\"")
    result = without(result, part.path / "size");
  return result;
}

}  // namespace idem
