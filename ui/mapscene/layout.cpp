#include "ui/mapscene/layout.h"

#include <QLineF>
#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/scenario/conditions.h"
#include "ui/mapscene/routes.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr double kLinePadding = 4;

double heightOf(const CardLine& line) { return line.style == CardLine::Style::heading ? 17 : 20; }

double emptyRowHeight(const MapMetrics& metrics) {
  return metrics.headHeight + metrics.footHeight + (metrics.compact ? 0 : 28);
}

std::string nodeSubtitle(const DesignNode& node, const Plan& plan, NodeId id) {
  std::string noun = node.piece == Piece::api ? "keyed API" : std::string(nameOf(node.piece));
  if (id == kNoNode) return noun;
  const NodePlan& own = plan.nodes[id];
  std::string text = describeNode(plan, id);
  if (own.kind == NodeKind::broker || own.thirdParty)
    text.replace(0, nameOf(own.kind).size(), own.thirdParty ? "third party" : noun);
  if (!own.does.empty()) text = own.does + (own.thirdParty ? " · third party" : "");
  return own.does.empty() || own.promise == Promise::none
             ? text
             : text + " · " + replaced(nameOf(own.promise), "-", " ");
}

void nameCard(MapLayout::Card& card, CardKind kind, const DesignNode& node, const Plan& plan) {
  const std::string name = shortened(node.name, 60);
  card.icon = kind == CardKind::node ? nameOf(node.piece) : nameOf(kind);
  if (kind == CardKind::node) {
    card.title = toQt(name);
    card.subtitle = toQt(nodeSubtitle(node, plan, card.node));
    return;
  }
  const bool polls =
      kind == CardKind::database && card.node != kNoNode && plan.nodes[card.node].outbox.relays > 0;
  if (kind == CardKind::locks) {
    card.title = card.node != kNoNode && plan.nodes[card.node].service.ledger == Ledger::tokens
                     ? "token store"
                     : "lock store";
  } else {
    card.title = node.hasOutbox ? "outbox" : "database";
  }
  card.subtitle =
      toQt(node.hasOutbox && kind == CardKind::database ? say("{}’s database", name) : "of " + name);
  if (polls) card.subtitle = words("of {} · poll {}", name, durationLabel(plan.nodes[card.node].outbox.poll));
}

QString wireLabel(const Connection& connection, const DesignNode& to) {
  if (connection.wiring == Wiring::call) return "call";
  const bool isNamed =
      to.piece != Piece::api && connection.channel != chosenWord({}, Section::message, "channel");
  const bool hasChannel = connection.wiring != Wiring::to || to.piece != Piece::service;
  return isNamed && hasChannel ? toQt(shortened(connection.channel, 40)) : "";
}

}  // namespace

QPointF MapLayout::Wire::pointAt(double share) const {
  double rest = share * length;
  for (qsizetype index = 1; index < points.size(); ++index) {
    const QLineF piece(points[index - 1], points[index]);
    if (rest < piece.length()) return piece.pointAt(rest / piece.length());
    rest -= piece.length();
  }
  return points.back();
}

MapLayout::MapLayout(Design design, const MapMoment& any, const MapMetrics& metrics, Arrangement arrangement)
    : design_(std::move(design)),
      grid_(arrange(design_, arrangement)),
      metrics_(metrics),
      arrangement_(arrangement) {
  measureCards(any);
  for (std::size_t index = 0; index < cards_.size(); ++index) {
    cards_[index].box.moveTopLeft(boxOf(grid_.cards[index].cell).topLeft());
    bounds_ |= cards_[index].box;
  }
  routeWires(any.plan());
  bounds_ += metrics.compact ? QMarginsF(12, 12, 12, 10) : QMarginsF(18, 20, 18, 16);
}

void MapLayout::measureCards(const MapMoment& any) {
  const Plan& plan = any.plan();
  std::map<std::string_view, NodeId> ids;
  for (NodeId id = 0; const NodePlan& node : plan.nodes) ids[node.name] = id++;
  for (const MapGrid::Card& placed : grid_.cards) {
    const DesignNode& node = design_.nodes[placed.node];
    Card& card = cards_.emplace_back();
    if (const auto id = ids.find(node.name);
        id != ids.end() && nameOf(plan.nodes[id->second].kind) == nameOf(node.section()))
      card.node = id->second;
    nameCard(card, placed.kind, node, plan);
    double height = metrics_.headHeight + metrics_.footHeight;
    if (card.node != kNoNode && !metrics_.compact) {
      const std::vector<CardLine> lines = cardLines(any, card.node, placed.kind);
      for (const CardLine& line : lines) height += heightOf(line);
      if (!lines.empty()) height += kLinePadding;
    }
    card.box.setSize({metrics_.cardWidth, height});
    rowHeights_[placed.cell.row] = std::max(rowHeights_[placed.cell.row], height);
  }
}

void MapLayout::routeWires(const Plan& plan) {
  const Router router(*this);
  for (const MapGrid::Edge& edge : grid_.edges) {
    Wire& wire = wires_.emplace_back();
    wire.path = router.pathOf(edge);
    wire.length = wire.path.length();
    wire.points = wire.path.toSubpathPolygons().front();
    bounds_ |= wire.path.boundingRect();
    const QRectF extent = wire.path.boundingRect();
    wire.labelRoom = extent.width() < 1 ? metrics_.cardWidth * 0.8
                                        : std::clamp(extent.width() - 4, metrics_.columnGap - 4, 150.0);
    if (!edge.connection) continue;
    const Connection& connection = design_.connections[*edge.connection];
    wire.label = wireLabel(connection, design_.nodes[edge.to]);
    const NodeId owner = cards_[edge.from].node;
    wire.receiver = cards_[edge.to].node;
    if (owner == kNoNode || wire.receiver == kNoNode) continue;
    if (connection.wiring != Wiring::outbox) wire.senders.push_back(owner);
    for (NodeId relay = 1; connection.wiring == Wiring::outbox && relay <= plan.nodes[owner].outbox.relays;
         ++relay)
      wire.senders.push_back(owner + relay);
    for (const NodeId sender : wire.senders) wiresByLink_[{sender, wire.receiver}] = wires_.size() - 1;
  }
}

/// Row 0 begins at 0, so that a new row above it moves no card.
double MapLayout::topOf(int row) const {
  const double empty = emptyRowHeight(metrics_);
  double top = row * (empty + metrics_.rowGap);
  for (auto each = rowHeights_.lower_bound(std::min(row, 0));
       each != rowHeights_.lower_bound(std::max(row, 0)); ++each)
    top += (each->second - empty) * (row < 0 ? -1 : 1);
  return top;
}

QRectF MapLayout::boxOf(MapCell cell) const {
  const double top = topOf(cell.row);
  return {cell.column * (metrics_.cardWidth + metrics_.columnGap), top, metrics_.cardWidth,
          topOf(cell.row + 1) - top - metrics_.rowGap};
}

MapCell MapLayout::cellAt(QPointF point) const {
  const double y = point.y() + metrics_.rowGap / 2;
  MapCell cell{static_cast<int>(
      std::floor((point.x() + metrics_.columnGap / 2) / (metrics_.cardWidth + metrics_.columnGap)))};
  while (topOf(cell.row) > y) --cell.row;
  while (topOf(cell.row + 1) <= y) ++cell.row;
  return cell;
}

std::vector<QRectF> MapLayout::boxesOf(std::size_t card, const std::vector<CardLine>& lines) const {
  const QRectF& box = cards_[card].box;
  std::vector<QRectF> boxes;
  double top = box.top() + metrics_.headHeight + kLinePadding;
  for (const CardLine& line : lines) {
    boxes.emplace_back(box.left() + 5, top, box.width() - 10, heightOf(line));
    top = boxes.back().bottom();
  }
  return boxes;
}

QRectF MapLayout::footOf(std::size_t card) const {
  const QRectF& box = cards_[card].box;
  return {box.left() + 5, box.bottom() - metrics_.footHeight + (metrics_.compact ? 0 : 3), box.width() - 10,
          metrics_.compact ? 17.0 : 20.0};
}

std::optional<std::size_t> MapLayout::wireBetween(NodeId sender, NodeId receiver) const {
  const auto found = wiresByLink_.find({sender, receiver});
  return found == wiresByLink_.end() ? std::nullopt : std::optional(found->second);
}

double scaleToFit(const MapLayout& layout, QSizeF room) {
  return std::min(room.width() / layout.bounds().width(), room.height() / layout.bounds().height());
}

MapLayout arrangedToFit(const Design& design, const MapMoment& any, const MapMetrics& metrics, QSizeF room) {
  constexpr double kComfortable = 0.88;
  MapLayout best(design, any, metrics, Arrangement::stacked);
  for (const Arrangement arrangement : {Arrangement::inLine, Arrangement::folded}) {
    if (scaleToFit(best, room) >= kComfortable || !design.places.empty()) break;
    MapLayout other(design, any, metrics, arrangement);
    if (scaleToFit(other, room) > 1.1 * scaleToFit(best, room)) best = std::move(other);
  }
  return best;
}

MapLayout layoutToFit(const Design& design, const MapMoment& any, QSizeF room) {
  constexpr double kLegible = 0.74;
  constexpr double kLeastCardArea = 16'000;
  if (static_cast<double>(design.nodes.size()) * kLeastCardArea > room.width() * room.height())
    return arrangedToFit(design, any, kSmallCards, room);
  MapLayout full = arrangedToFit(design, any, kFullCards, room);
  if (scaleToFit(full, room) >= kLegible) return full;
  return arrangedToFit(design, any, kSmallCards, room);
}

}  // namespace idem
