#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/edit/parts.h"
#include "core/edit/source_map.h"

namespace idem {

/// What a user would call a node. Three of them are brokers.
enum class Piece : std::uint8_t { client, service, app, queue, broker, api, gateway };

struct PieceRow {
  /// Of its icon, and of a new node.
  std::string_view name;
  std::string_view title = {};
  std::string_view help = {};
  Section section = Section::top;
  /// The keys of a new one, and the name of the send that it comes with.
  std::string_view keys = {};
  std::string_view send = {};
};

constexpr PieceRow rowOf(Piece piece) {
  switch (piece) {
    case Piece::client:
      return {"client", "Client", "Sends a request with a key, and retries.", Section::client, "", "order"};
    case Piece::service:
      return {"service", "Service",
              "Does the work behind a unique index. It can call others, and have an outbox.",
              Section::service, "guard = \"unique-index\"\n"};
    case Piece::app:
      return {
          "app", "App + outbox", "Commits to its database, and publishes what it committed.", Section::app,
          "",    "change"};
    case Piece::queue:
      return {"queue", "Queue", "Stores every message, and delivers it to each subscriber.", Section::broker,
              "dedupe = \"none\"\n"};
    case Piece::broker:
      return {"broker", "Broker", "A queue that suppresses a message whose key it knows.", Section::broker};
    case Piece::api:
      return {"api", "Keyed API", "Someone else's API that takes idempotency keys, as Stripe's does.",
              Section::broker, "preset = \"stripe\"\ndoes = \"charge the card\"\nthird_party = true\n"};
    case Piece::gateway:
      return {"gateway", "Gateway", "Takes webhooks, keeps a receipt for each, and hands them to a workflow.",
              Section::gateway};
  }
  return {};
}

struct DesignNode {
  std::string name;
  Piece piece = Piece::client;
  bool hasDatabase = false;
  bool hasOutbox = false;
  bool hasLockStore = false;
  /// A client or an app without `to`. The scenario does not load until it has one.
  bool isLoose = false;

  Section section() const { return traitsOf(piece).section; }
  ScenarioPart part() const { return {{std::string(nameOf(section())), name}, section()}; }
};

/// The key that an arrow stands for.
enum class Wiring : std::uint8_t { to, outbox, call, subscription, workflow };

struct Connection {
  std::string from;
  std::string to;
  Wiring wiring = Wiring::to;
  /// The channel or endpoint, where there is one.
  std::string channel = {};

  bool operator==(const Connection&) const = default;
};

/// A place in the map's grid.
struct MapCell {
  int column = 0;
  int row = 0;

  auto operator<=>(const MapCell&) const = default;
};

/// By the name of a node, or of its store, as in "orders/database".
using MapPlaces = std::map<std::string, MapCell, std::less<>>;

/// A scenario as boxes and arrows. It is read from the text, so a design that is half drawn has one too.
struct Design {
  /// In the order of their lanes.
  std::vector<DesignNode> nodes;
  /// Between nodes that exist.
  std::vector<Connection> connections;
  MapPlaces places;

  /// Null if there is none.
  const DesignNode* find(std::string_view name) const;
};

Design designOf(const SourceMap& map);

/// What to draw next so that the scenario can run, or nothing.
std::string whatIsMissing(const Design& design);

/// The sends of a client or an app.
std::vector<KeyPath> sendsFrom(const SourceMap& map, std::string_view sender);
/// The `channel` of a send, a call or an `emit`, or the default.
std::string channelAt(const SourceMap& map, const KeyPath& message);

}  // namespace idem
