#include "ui/mapscene/scene.h"

#include <QFontMetricsF>
#include <QPainterPathStroker>
#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/trace/lineage.h"
#include "ui/theme/theme.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

using Sort = MapScene::Packet::Sort;

constexpr double kTagHeight = 18;
constexpr double kTagPadding = 6;
/// A lost packet gets this far, unless it was lost at a node that is down.
constexpr double kDiesAt = 0.55;
constexpr std::size_t kMostPacketsOnWire = 8;
/// This many requests within a second make a flow.
constexpr std::size_t kFlowFrom = 25;

/// To two digits, since more would only flicker.
std::string rateText(double perSecond) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(perSecond)) - 1, 0.0));
  return compactCount(std::llround(std::round(perSecond / unit) * unit)) + "/s";
}

Caption packetText(const MapMoment& moment, EventId id) {
  const Run& run = moment.run();
  const Event& event = run[id];
  if (event.kind == Kind::responseSent)
    return event.reason == Reason::none ? Caption{"ok", Tone::good} : Caption{"error", Tone::bad};
  if (event.kind == Kind::requestCopied) return {"copy", Tone::notice};
  if (event.kind != Kind::requestSent)
    return {moment.narrator().caption(id, moment.passed(), 40).text, Tone::plain};
  if (event.item == 0) return {describeLoad(run, id), Tone::info};
  if (event.gid != 0) return {gidText(event.gid), Tone::info};
  if (const ServicePlan& service = run.plan().nodes[event.peer].service; service.needsTicket())
    return {service.ledger == Ledger::tokens ? "token" : "version", Tone::info};
  return {event.key == kNoText ? "no key" : shortened(moment.narrator().key(event.key), 80), Tone::info};
}

class WireWatcher {
 public:
  WireWatcher(const MapLayout& layout, const MapMoment& moment, bool labelled, MapScene& scene)
      : layout_(layout),
        moment_(moment),
        run_(moment.run()),
        labelled_(labelled),
        scene_(scene),
        sightings_(layout.wires().size()) {
    for (const Span& span : moment.spans()) {
      if (!is(run_[span.begin].kind, KindRow::packet)) continue;
      const Event& end = run_[span.end];
      const bool dies =
          (end.kind == Kind::requestLost || end.kind == Kind::responseLost) && end.reason != Reason::nodeDown;
      note({span.begin, kNoEvent, moment.progressOf(span) * (dies ? kDiesAt : 1)});
    }
    for (EventId id = moment.firstFresh(); id < moment.passed(); ++id) {
      if (run_[id].kind == Kind::requestLost || run_[id].kind == Kind::responseLost)
        note({run_[id].cause, id, run_[id].reason == Reason::nodeDown ? 0.9 : kDiesAt});
    }
  }

  void show(std::size_t wire) {
    const bool flows = addFlow(wire);
    if (!flows) addPackets(wire);
    if (!labelled_) return;
    if (flows || sightings_[wire].empty()) addLosses(wire);
    if (!flows && sightings_[wire].empty() && !layout_.wires()[wire].label.isEmpty())
      scene_.captions.push_back(
          tagBeside(wire, 0.5, true, {layout_.wires()[wire].label.toStdString()}, kNoEvent, 10));
  }

 private:
  struct Sighting {
    EventId sent;
    EventId lost;
    double progress;
  };

  bool goesBack(EventId sent) const {
    return run_[sent].kind == Kind::responseSent || run_[sent].kind == Kind::fetchServed;
  }

  void note(const Sighting& sighting) {
    const Event& sent = run_[sighting.sent];
    const auto wire = goesBack(sighting.sent) ? layout_.wireBetween(sent.peer, sent.node)
                                              : layout_.wireBetween(sent.node, sent.peer);
    if (wire) sightings_[*wire].push_back(sighting);
  }

  /// Above or right of the wire for what goes `forward`, and off the cards at its ends.
  MapScene::Tag tagBeside(std::size_t index, double share, bool forward, const Caption& caption,
                          EventId event, double distance = 16) const {
    const MapLayout::Wire& wire = layout_.wires()[index];
    const QString text =
        measure_.elidedText(toQt(caption.text), Qt::ElideMiddle, wire.labelRoom - 2 * kTagPadding + 1);
    QRectF box(0, 0, measure_.horizontalAdvance(text) + 2 * kTagPadding, kTagHeight);
    const QPointF heading =
        wire.pointAt(std::min(share + 0.02, 1.0)) - wire.pointAt(std::max(share - 0.02, 0.0));
    const double upright = std::abs(heading.y()) / std::max(std::hypot(heading.x(), heading.y()), 1e-6);
    // In the gap between two columns there is no room beside the wire.
    const bool inGap = wire.path.boundingRect().width() > 1 && wire.labelRoom <= layout_.metrics().columnGap;
    const double side = forward ? 1 : -1;
    box.moveCenter(wire.pointAt(share) +
                   side * QPointF(inGap ? 0 : upright * (box.width() / 2 + distance - 8),
                                  inGap ? -distance : (upright - 1) * distance));
    const MapGrid::Edge& edge = layout_.grid().edges[index];
    for (const std::size_t card : {edge.from, edge.to}) {
      const QRectF end = layout_.cards()[card].box + QMarginsF(2, 2, 2, 2);
      const QRectF overlap = box & end;
      if (overlap.isEmpty()) continue;
      const QPointF port = wire.pointAt(card == edge.from ? 0 : 1) - end.center();
      if (std::abs(port.x()) > end.width() / 2 - 3) {
        port.x() > 0 ? box.moveLeft(end.right()) : box.moveRight(end.left());
      } else {
        port.y() > 0 ? box.moveTop(end.bottom()) : box.moveBottom(end.top());
      }
    }
    return {box, text, caption.tone, event};
  }

  void addPackets(std::size_t wire) {
    const std::size_t first = scene_.packets.size();
    // The newest gets the room for its label.
    std::ranges::sort(sightings_[wire], std::greater{}, &Sighting::sent);
    for (const Sighting& each : sightings_[wire]) {
      const bool back = goesBack(each.sent);
      const double share = back ? 1 - each.progress : each.progress;
      const bool lost = each.lost != kNoEvent;
      const Caption caption =
          lost ? Caption{back ? "answer lost" : "lost", Tone::bad} : packetText(moment_, each.sent);
      MapScene::Packet packet{back ? Sort::response : Sort::request,
                              layout_.wires()[wire].pointAt(share),
                              {.tone = caption.tone, .event = each.sent}};
      if (lost) packet = {Sort::lost, packet.point, packet.tag, moment_.freshness(each.lost)};
      const MapScene::Tag tag = labelled_ ? tagBeside(wire, share, !back, caption, each.sent) : packet.tag;
      if (std::none_of(scene_.packets.begin() + static_cast<std::ptrdiff_t>(first), scene_.packets.end(),
                       [&](const MapScene::Packet& other) { return other.tag.box.intersects(tag.box); }))
        packet.tag = tag;
      scene_.packets.push_back(std::move(packet));
    }
  }

  bool addFlow(std::size_t index) {
    const MapLayout::Wire& wire = layout_.wires()[index];
    const Micros now = moment_.instant().time;
    std::size_t recent = 0;
    Micros since = now;
    EventId latest = kNoEvent;
    for (const NodeId sender : wire.senders) {
      const std::span<const EventId> sent =
          soFar(moment_.traffic().between(sender, wire.receiver).requests, moment_.passed());
      if (sent.empty()) continue;
      const auto first =
          std::ranges::partition_point(sent, [&](EventId id) { return run_[id].time <= now - kSecond; });
      recent += static_cast<std::size_t>(sent.end() - first);
      since = std::min(since, run_[sent.front()].time);
      latest = Events::laterOf(latest, sent.back());
    }
    const std::size_t flying = sightings_[index].size();
    if (flying <= kMostPacketsOnWire && (recent < kFlowFrom || moment_.atRest())) return false;
    const Micros period = std::min(now - since, kSecond);
    // A burst has no rate.
    const bool steady = recent >= kFlowFrom && period >= 10 * kMillisecond && run_[latest].time > since;
    const auto count = static_cast<double>(std::max(recent, flying));
    const std::string text =
        steady ? rateText(static_cast<double>(recent) * kSecond / static_cast<double>(period))
               : "×" + compactCount(std::llround(count));
    const double weight = std::clamp(3 + 1.5 * std::log10(count), 4.0, 10.0);
    scene_.flows.push_back(
        {index, weight,
         labelled_ ? tagBeside(index, 0.5, true, {text, Tone::info}, latest, 17) : MapScene::Tag{}});
    return true;
  }

  void addLosses(std::size_t index) {
    const MapLayout::Wire& wire = layout_.wires()[index];
    std::size_t count = 0;
    EventId latest = kNoEvent;
    for (const NodeId sender : wire.senders) {
      const std::span<const EventId> lost =
          soFar(moment_.traffic().between(sender, wire.receiver).losses, moment_.passed());
      count += lost.size();
      if (!lost.empty()) latest = Events::laterOf(latest, lost.back());
    }
    if (count > 0)
      scene_.losses.push_back(
          tagBeside(index, 0.5, false, {compactCount(count) + " lost", Tone::bad}, run_[latest].cause));
  }

  const MapLayout& layout_;
  const MapMoment& moment_;
  const Run& run_;
  bool labelled_;
  MapScene& scene_;
  std::vector<std::vector<Sighting>> sightings_;
  QFontMetricsF measure_{tagFont()};
};

/// On the card's edge. Small cards stand too close for that, so theirs is only the sign, beside the name.
MapScene::Tag badgeOn(const QRectF& card, const CardStatus& status, bool compact) {
  if (status.badge.text.empty()) return {};
  const QString text = toQt(status.badge.text);
  const double width = QFontMetricsF(tagFont()).horizontalAdvance(text) + 2 * kTagPadding + 2;
  return {compact ? QRectF(card.right() - kTagHeight - 5, card.top() + 5, kTagHeight, kTagHeight)
                  : QRectF(card.right() - width - 8, card.top() - kTagHeight / 2 - 1, width, kTagHeight),
          compact ? text.left(1) : text, status.badge.tone, status.finding};
}

void findInCard(const MapLayout& layout, const MapScene::Card& card, QPointF point, MapSpot& spot) {
  if (layout.footOf(card.index).contains(point)) spot.event = card.status.event;
  for (std::size_t index = 0; index < card.lines.size(); ++index) {
    const CardLine& line = card.lines[index];
    if (!card.boxes[index].contains(point)) continue;
    spot.event = line.event;
    if (line.relay != kNoNode) spot.node = line.relay;
    if (line.style == CardLine::Style::step) spot.step = index;
  }
}

}  // namespace

QFont tagFont() { return textFont(kTinySize, QFont::DemiBold); }

MapScene buildMapScene(const MapLayout& layout, const MapMoment& moment, const QRectF& visible,
                       bool labelled) {
  MapScene scene;
  scene.phase = moment.position();
  for (std::size_t index = 0; index < layout.cards().size(); ++index) {
    const MapLayout::Card& placed = layout.cards()[index];
    if (placed.node == kNoNode || !placed.box.intersects(visible)) continue;
    const CardKind kind = layout.grid().cards[index].kind;
    MapScene::Card& card =
        scene.cards.emplace_back(MapScene::Card{index, cardStatus(moment, placed.node, kind), {}, {}, {}});
    card.badge = badgeOn(placed.box, card.status, layout.metrics().compact);
    if (layout.metrics().compact) continue;
    card.lines = cardLines(moment, placed.node, kind);
    card.boxes = layout.boxesOf(index, card.lines);
  }
  WireWatcher watcher(layout, moment, labelled, scene);
  for (std::size_t index = 0; index < layout.wires().size(); ++index) {
    if ((layout.wires()[index].path.controlPointRect() + QMarginsF(80, 30, 80, 30)).intersects(visible))
      watcher.show(index);
  }
  return scene;
}

MapSpot mapSpotAt(const MapLayout& layout, const MapScene& scene, QPointF point) {
  constexpr double kReach = 8;
  MapSpot spot;
  for (const MapScene::Packet& packet : scene.packets) {
    if (packet.tag.box.contains(point) || QLineF(packet.point, point).length() < kReach)
      return {.event = packet.tag.event};
  }
  for (const MapScene::Tag& tag : scene.losses) {
    if (tag.box.contains(point)) return {.event = tag.event};
  }
  for (const MapScene::Card& card : scene.cards) {
    if (card.badge.box.contains(point))
      return {.card = card.index, .node = layout.cards()[card.index].node, .event = card.badge.event};
  }
  for (std::size_t index = 0; index < layout.cards().size(); ++index) {
    if (!layout.cards()[index].box.contains(point)) continue;
    spot = {.card = index, .node = layout.cards()[index].node};
    const auto card = std::ranges::find(scene.cards, index, &MapScene::Card::index);
    if (card != scene.cards.end()) findInCard(layout, *card, point, spot);
    return spot;
  }
  QPainterPathStroker stroker;
  stroker.setWidth(2 * kReach);
  for (std::size_t index = 0; index < layout.wires().size(); ++index) {
    const QPainterPath& path = layout.wires()[index].path;
    const bool near = (path.controlPointRect() + QMarginsF(kReach, kReach, kReach, kReach)).contains(point);
    if (near && layout.grid().edges[index].connection && stroker.createStroke(path).contains(point))
      return {.wire = index};
  }
  return spot;
}

}  // namespace idem
