#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/edit/design_edits.h"

namespace idem {
namespace {

void addOnce(std::vector<std::string>& names, const std::string& name) {
  if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
}

/// The endpoints of a gateway, or the channels of a broker that are read, or else written.
std::vector<std::string> channelsOf(const SourceMap& map, const Design& design, const DesignNode& node,
                                    bool written) {
  std::vector<std::string> channels = map.children(node.part().path / "endpoint");
  for (const Connection& each :
       node.section() == Section::broker ? design.connections : std::vector<Connection>{}) {
    if ((written ? each.to : each.from) != node.name) continue;
    addOnce(channels, each.channel);
    for (const KeyPath& send : written ? sendsFrom(map, each.from) : std::vector<KeyPath>{})
      addOnce(channels, channelAt(map, send));
  }
  if (channels.empty()) channels.push_back(channelAt(map, node.part().path));
  return channels;
}

std::vector<WiringOption> optionsFromService(const Design& design, const DesignNode& from,
                                             const DesignNode& to, const std::string& channel) {
  const WiringOption call{{from.name, to.name, Wiring::call, channel},
                          say("Call {} from the handler", to.name)};
  const bool isRead = std::ranges::count(design.connections, to.name, &Connection::from) > 0;
  if (to.section() != Section::broker || (to.piece == Piece::api && !isRead)) return {call};
  return {{{from.name, to.name, Wiring::outbox, channel}, say("Publish to {} through an outbox", to.name)},
          call};
}

std::vector<WiringOption> optionsBetween(const SourceMap& map, const Design& design, const DesignNode& from,
                                         const DesignNode& to) {
  if (to.section() == Section::client || to.section() == Section::app)
    refuse("{} only sends, so draw the arrow from it", to.name);
  const std::string channel = channelsOf(map, design, to, false).front();
  if (from.section() == Section::service) return optionsFromService(design, from, to, channel);
  if (from.section() == Section::app && to.section() != Section::broker)
    refuse("an app publishes to a queue or a broker; put one between {} and {}", from.name, to.name);
  if (from.section() == Section::client || from.section() == Section::app)
    return {{{from.name, to.name, from.hasOutbox ? Wiring::outbox : Wiring::to, channel},
             say("Send to {}", to.name)}};
  const bool hands = from.section() == Section::gateway;
  if (to.section() != Section::service)
    refuse("{} {} to services only; put one before {}", from.name, hands ? "hands off" : "delivers", to.name);
  std::vector<WiringOption> options;
  for (const std::string& each : channelsOf(map, design, from, true)) {
    options.push_back({{from.name, to.name, hands ? Wiring::workflow : Wiring::subscription, each},
                       say("{} {} to {}", hands ? "Hand off" : "Deliver", shortened(each, 40), to.name)});
  }
  return options;
}

std::string withChannel(const std::string& text, const KeyPath& message, const std::string& channel) {
  return channelAt(SourceMap(text), message) == channel
             ? text
             : withValue(text, message / "channel", inQuotes(channel));
}

/// Sends that would reach nobody at their new receiver move to the channel that does.
std::string withSendsAimed(std::string text, const Design& design, const Connection& connection) {
  const SourceMap map(text);
  const DesignNode to = nodeNamed(design, connection.to);
  const bool isRead = std::ranges::count(design.connections, to.name, &Connection::from) > 0;
  if (to.section() != Section::gateway && (to.section() != Section::broker || !isRead)) return text;
  const std::vector<std::string> read = channelsOf(map, design, to, false);
  for (const KeyPath& send : sendsFrom(map, connection.from)) {
    if (std::ranges::count(read, channelAt(map, send)) == 0)
      text = withChannel(text, send, connection.channel);
  }
  return text;
}

std::string connected(const std::string& text, const Design& design, const Connection& connection) {
  const ScenarioPart from = nodeNamed(design, connection.from).part();
  const ScenarioPart to = nodeNamed(design, connection.to).part();
  const std::string target = inQuotes(connection.to);
  switch (connection.wiring) {
    case Wiring::subscription:
      return withValue(text, to.path / "subscribes", inQuotes(connection.from + '/' + connection.channel));
    case Wiring::workflow:
      return withValue(text, from.path / "endpoint" / connection.channel / "workflow", target);
    case Wiring::call: {
      const KeyPath call = from.path / "call" / connection.to;
      // A random key for each call is what client libraries send unless they are given one.
      const std::string keyed = withValue(withNamedEntry(text, from, "call", connection.to), call / "key",
                                          to.section == Section::broker ? R"("{uuid}")" : R"("{key}")");
      return withChannel(keyed, call, connection.channel);
    }
    case Wiring::to:
    case Wiring::outbox: break;
  }
  const std::string edited = withValue(text, from.path / "to", target);
  return from.section == Section::service ? withChannel(edited, from.path / "emit", connection.channel)
                                          : withSendsAimed(edited, design, connection);
}

std::string disconnected(const std::string& text, const Design& design, const Connection& connection) {
  const ScenarioPart from = nodeNamed(design, connection.from).part();
  switch (connection.wiring) {
    case Wiring::subscription:
      return withSetting(text, nodeNamed(design, connection.to).part(), "subscribes", std::nullopt);
    case Wiring::workflow: return without(text, from.path / "endpoint" / connection.channel / "workflow");
    case Wiring::call: return withoutEntry(text, {from.path / "call" / connection.to, Section::call});
    case Wiring::to:
    case Wiring::outbox: break;
  }
  return withoutAll(text, {from.path / "to", from.path / "emit"});
}

}  // namespace

std::vector<WiringOption> waysToConnect(const std::string& text, const std::string& from,
                                        const std::string& to) {
  const SourceMap map(text);
  const Design design = designOf(map);
  if (from == to) refuse("{} cannot send to itself", from);
  std::vector<WiringOption> options;
  std::string obstacle;
  for (WiringOption& option : optionsBetween(map, design, nodeNamed(design, from), nodeNamed(design, to))) {
    const Connection& wanted = option.connection;
    try {
      if (std::ranges::any_of(design.connections, [&](const Connection& each) {
            const bool byChannel = each.wiring == Wiring::subscription || each.wiring == Wiring::workflow;
            return each.from == from && each.to == to && each.wiring == wanted.wiring &&
                   (!byChannel || each.channel == wanted.channel);
          }))
        refuse("{} and {} are connected already", from, to);
      withConnection(text, wanted);
      options.push_back(std::move(option));
    } catch (const InputError& error) {
      if (obstacle.empty()) obstacle = error.what();
    }
  }
  if (options.empty()) refuse("{}", obstacle);
  return options;
}

std::string withConnection(const std::string& text, const Connection& connection) {
  return keptLoadable(text, connected(text, designOf(SourceMap(text)), connection));
}

std::string withoutConnection(const std::string& text, const Connection& connection) {
  return keptLoadable(text, disconnected(text, designOf(SourceMap(text)), connection));
}

std::string withoutNode(const std::string& text, const std::string& node) {
  const Design design = designOf(SourceMap(text));
  std::string edited = text;
  for (const Connection& each : design.connections) {
    if (each.to == node || (each.from == node && each.wiring == Wiring::subscription))
      edited = disconnected(edited, design, each);
  }
  return keptLoadable(text, withoutPart(edited, nodeNamed(design, node).part()));
}

}  // namespace idem
