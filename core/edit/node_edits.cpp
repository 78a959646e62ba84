#include <algorithm>
#include <optional>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/edit/design_edits.h"
#include "core/edit/key_spots.h"
#include "core/plan/request_log.h"
#include "core/scenario/fields.h"
#include "core/scenario/load.h"
#include "core/scenario/map_places.h"

namespace idem {
namespace {

template <class Taken>
std::string numberedUntilFree(std::string_view wanted, Taken taken) {
  std::string name(wanted);
  for (int number = 2; taken(name); ++number) name = fmt::format("{}-{}", wanted, number);
  return name;
}

std::string freeSendName(const SourceMap& map, std::string_view wanted) {
  return numberedUntilFree(wanted, [&](const std::string& name) { return map.has({"send", name}); });
}

/// The error that is left once the senders without a `to` are set aside.
std::optional<InputError> errorBesideLooseEnds(std::string text) {
  try {
    const Design design = designOf(SourceMap(text));
    if (std::ranges::all_of(design.nodes, &DesignNode::isLoose)) return std::nullopt;
    for (const DesignNode& node : design.nodes) {
      if (node.isLoose) text = withoutPart(text, node.part());
    }
    loadScenario(std::move(text), unreadLog);
    return std::nullopt;
  } catch (const InputError& error) {
    return error;
  }
}

/// Faults and the counts of nodes, which hang on the wiring.
std::vector<KeyPath> dependentsOf(const SourceMap& map) {
  std::vector<KeyPath> paths;
  for (const KeyPath& list : {KeyPath{"fault"}, KeyPath{"expect", "node"}, KeyPath{"network", "to"}}) {
    for (const std::string& entry : map.children(list)) paths.push_back(list / entry);
  }
  return paths;
}

std::string bodyOfCopy(const SourceMap& map, const KeyPath& table) {
  std::string body;
  for (const std::string& key : map.children(table))
    body += fmt::format("{} = {}\n", dottedKey({key}), map.source(table / key));
  return body;
}

/// A header with its lines, and the comments right above it.
struct TextBlock {
  KeyPath table;
  std::string lines;
};

std::size_t startOfBlock(std::string_view text, std::size_t header) {
  std::size_t start = text.rfind('\n', header) + 1;
  while (start > 1) {
    const std::size_t above = text.rfind('\n', start - 2) + 1;
    if (!trimmed(text.substr(above, start - above)).starts_with('#')) break;
    start = above;
  }
  return start;
}

/// The first holds what comes before any header.
std::vector<TextBlock> blocksOf(const std::string& text) {
  std::vector<TextBlock> blocks(1);
  std::size_t from = 0;
  for (const KeySpot& spot : keySpotsOf(text)) {
    if (!spot.endsHeader) continue;
    const std::size_t start =
        std::max(startOfBlock(text, spot.begin), text.starts_with("\xEF\xBB\xBF") ? std::size_t{3} : 0);
    blocks.back().lines = text.substr(from, start - from);
    blocks.push_back({spot.path, {}});
    from = start;
  }
  blocks.back().lines = text.substr(from);
  return blocks;
}

bool isInside(const TextBlock& block, const KeyPath& path) {
  return block.table.size() >= path.size() && std::equal(path.begin(), path.end(), block.table.begin());
}

/// Moves the tables under `path` to the place among the others that `choose` picks.
template <class Choose>
std::string withTablesMoved(const std::string& text, const KeyPath& path, Choose choose) {
  std::vector<TextBlock> blocks = blocksOf(text);
  // A blank line sets the last block apart, wherever it comes to stand.
  const std::string lineEnd = contains(text, "\r\n") ? "\r\n" : "\n";
  const std::string blank = lineEnd + lineEnd;
  while (!blocks.back().lines.ends_with(blank)) blocks.back().lines += lineEnd;
  const auto own = std::stable_partition(blocks.begin(), blocks.end(),
                                         [&](const TextBlock& block) { return !isInside(block, path); });
  std::rotate(choose(blocks.begin(), own), own, blocks.end());
  std::string edited;
  for (const TextBlock& block : blocks) edited += block.lines;
  if (!text.ends_with(blank) && edited.ends_with(blank)) edited.resize(edited.size() - lineEnd.size());
  return edited;
}

/// A new table is written beside those of its kind, but a new lane belongs on the right.
std::string withLaneLast(const std::string& text, const KeyPath& node) {
  const auto isOfNode = [](const TextBlock& block) {
    return std::ranges::any_of(
        kNodeSections, [&](Section section) { return isInside(block, {std::string(nameOf(section))}); });
  };
  return withTablesMoved(text, node, [&](auto begin, auto end) {
    return std::find_if(std::reverse_iterator(end), std::reverse_iterator(begin + 1), isOfNode).base();
  });
}

std::vector<std::string> laneOrderOf(const Design& design) {
  std::vector<std::string> names(design.nodes.size());
  std::ranges::transform(design.nodes, names.begin(), &DesignNode::name);
  return names;
}

}  // namespace

DesignNode nodeNamed(const Design& design, std::string_view name) {
  const DesignNode* node = design.find(name);
  if (!node) refuse("there is no node \"{}\"", shortened(name, 60));
  return *node;
}

std::string freeNodeName(const Design& design, std::string_view wanted) {
  return numberedUntilFree(wanted, [&](const std::string& name) { return design.find(name) != nullptr; });
}

std::string keptLoadable(const std::string& before, std::string edited) {
  if (!errorBesideLooseEnds(edited) || errorBesideLooseEnds(before)) return edited;
  const std::vector<KeyPath> dependents = dependentsOf(SourceMap(edited));
  if (const auto error = errorBesideLooseEnds(withoutAll(edited, dependents))) refuse("{}", error->what());
  // Halving finds the few that no longer fit without a load for each of the many that do.
  std::vector<KeyPath> unfit;
  const auto sift = [&](const auto& self, std::ptrdiff_t begin, std::ptrdiff_t end) -> void {
    std::vector<KeyPath> others(dependents.begin(), dependents.begin() + begin);
    others.insert(others.end(), dependents.begin() + end, dependents.end());
    if (!errorBesideLooseEnds(withoutAll(edited, others))) return;
    if (end - begin == 1) {
      unfit.push_back(dependents[static_cast<std::size_t>(begin)]);
      return;
    }
    self(self, begin, (begin + end) / 2);
    self(self, (begin + end) / 2, end);
  };
  sift(sift, 0, std::ssize(dependents));
  return withoutAll(edited, unfit);
}

std::string withPiece(const std::string& text, Piece piece, const std::string& name) {
  const SourceMap map(text);
  checkName(name);
  if (designOf(map).find(name)) refuse("the name \"{}\" is taken", name);
  const PieceRow& row = traitsOf(piece);
  const KeyPath path = DesignNode{name, piece}.part().path;
  std::string edited = withTable(text, path, row.keys);
  if (piece == Piece::gateway) edited = withTable(edited, path / "endpoint" / channelAt(map, path), "");
  if (!row.send.empty()) {
    const std::string send = freeSendName(map, row.send);
    edited = withTable(edited, {"send", send},
                       fmt::format("from = {}\nkey = {}\n", inQuotes(name), inQuotes(send + "-{n}")));
  }
  return keptLoadable(text, withLaneLast(edited, path));
}

std::string withNodeCopied(const std::string& text, const std::string& node, const std::string& name) {
  const SourceMap map(text);
  const Design design = designOf(map);
  const KeyPath path = nodeNamed(design, node).part().path;
  checkName(name);
  if (design.find(name)) refuse("the name \"{}\" is taken", name);
  std::string edited = withTable(text, {path.front(), name}, bodyOfCopy(map, path));
  for (const KeyPath& send : sendsFrom(map, node)) {
    const KeyPath copy{"send", freeSendName(SourceMap(edited), send.back())};
    edited = withValue(withTable(edited, copy, bodyOfCopy(map, send)), copy / "from", inQuotes(name));
  }
  return keptLoadable(text, std::move(edited));
}

std::string withNodeReordered(const std::string& text, const std::string& node, int direction) {
  const Design design = designOf(SourceMap(text));
  std::vector<std::string> order = laneOrderOf(design);
  const std::ptrdiff_t own = std::ranges::find(order, nodeNamed(design, node).name) - order.begin();
  const std::ptrdiff_t other = own + direction;
  if (other < 0 || other >= std::ssize(order))
    refuse("{} is the {} already", node, direction < 0 ? "first" : "last");
  const auto first = static_cast<std::size_t>(std::min(own, other));
  std::string edited = withTablesMoved(text, design.nodes[first + 1].part().path, [&](auto begin, auto end) {
    return std::find_if(
        begin, end, [&](const TextBlock& block) { return isInside(block, design.nodes[first].part().path); });
  });
  std::swap(order[first], order[first + 1]);
  if (laneOrderOf(designOf(SourceMap(edited))) != order)
    refuse("{} and {} each need a [table] of their own to change places", order[first + 1], order[first]);
  return edited;
}

std::string withPlaces(const std::string& text, const MapPlaces& places) {
  if (places.empty()) return without(text, {"map"});
  const SourceMap map(text);
  const auto source = [](MapCell cell) {
    if (std::max(std::abs(cell.column), std::abs(cell.row)) > kMapReach) refuse("the map ends here");
    return fmt::format("[{}, {}]", cell.column, cell.row);
  };
  if (!map.has({"map"})) {
    std::string body;
    for (const auto& [name, cell] : places) body += fmt::format("{} = {}\n", dottedKey({name}), source(cell));
    return withTable(text, {"map"}, body);
  }
  std::string edited = text;
  for (const auto& [name, cell] : places) {
    if (map.source({"map", name}) != source(cell)) edited = withValue(edited, {"map", name}, source(cell));
  }
  std::vector<KeyPath> gone;
  for (const std::string& name : map.children({"map"})) {
    if (!places.contains(name)) gone.push_back({"map", name});
  }
  return withoutAll(edited, gone);
}

}  // namespace idem
