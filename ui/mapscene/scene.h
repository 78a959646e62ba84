#pragma once

#include <QRectF>
#include <optional>
#include <vector>

#include "ui/mapscene/layout.h"

namespace idem {

/// What the map shows at one moment, with the place of each thing. It serves painting and pointing alike.
struct MapScene {
  /// A pill of text, beside an arrow or on a card.
  struct Tag {
    QRectF box = {};
    QString text = {};
    Tone tone = Tone::plain;
    EventId event = kNoEvent;
  };

  struct Card {
    std::size_t index = 0;
    CardStatus status;
    /// Without a box while nothing has gone wrong.
    Tag badge;
    std::vector<CardLine> lines;
    std::vector<QRectF> boxes;
  };

  struct Packet {
    enum class Sort : std::uint8_t { request, response, lost };

    Sort sort = Sort::request;
    QPointF point;
    /// Without a box if there is no room for it.
    Tag tag;
    double opacity = 1;
  };

  /// Too many packets to tell apart.
  struct Flow {
    std::size_t wire = 0;
    double weight = 0;
    Tag tag;
  };

  /// Those in view that have a node in the run.
  std::vector<Card> cards;
  std::vector<Packet> packets;
  std::vector<Flow> flows;
  /// On quiet arrows: their channel, and how many packets were lost.
  std::vector<Tag> captions;
  std::vector<Tag> losses;
  /// How far the flows have moved.
  double phase = 0;
};

/// Of the part `visible`. Without `labelled`, for a map too small to read, arrows have no text.
MapScene buildMapScene(const MapLayout& layout, const MapMoment& moment, const QRectF& visible,
                       bool labelled = true);

/// What lies at a point of the map.
struct MapSpot {
  std::optional<std::size_t> card = {};
  std::optional<std::size_t> wire = {};
  /// Of a handler.
  std::optional<std::size_t> step = {};
  /// In the run: the card's own, or one of its relays.
  NodeId node = kNoNode;
  EventId event = kNoEvent;
};

MapSpot mapSpotAt(const MapLayout& layout, const MapScene& scene, QPointF point);
QFont tagFont();

}  // namespace idem
