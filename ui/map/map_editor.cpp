#include "ui/map/map_editor.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <algorithm>

#include "ui/common/what_ifs.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"

namespace idem {

MapEditor::MapEditor(Session& session, MapView& map) : QObject(&map), session_(session), map_(map) {
  connect(&session, &Session::opened, this, [this] {
    endRenaming(false);
    chooseNamed({});
  });
  connect(&session, &Session::textWanted, this, [this] { endRenaming(true); });
}

const DesignNode& MapEditor::nodeOf(std::size_t card) const {
  const MapLayout& layout = map_.mapLayout();
  return layout.design().nodes[layout.grid().cards[card].node];
}

std::optional<std::size_t> MapEditor::chosenCard() const {
  const auto& cards = map_.mapLayout().grid().cards;
  const auto found = std::ranges::find(cards, chosenId_, &MapGrid::Card::id);
  return found == cards.end() ? std::nullopt : std::optional<std::size_t>(found - cards.begin());
}

std::optional<std::size_t> MapEditor::chosenWire() const {
  const MapLayout& layout = map_.mapLayout();
  const auto& edges = layout.grid().edges;
  const auto found = std::ranges::find_if(edges, [&](const MapGrid::Edge& edge) {
    return edge.connection && layout.design().connections[*edge.connection] == chosenConnection_;
  });
  return found == edges.end() ? std::nullopt : std::optional<std::size_t>(found - edges.begin());
}

std::optional<DesignNode> MapEditor::chosenNode() const {
  const DesignNode* node = map_.mapLayout().design().find(chosenId_);
  return node ? std::optional(*node) : std::nullopt;
}

void MapEditor::chooseNamed(const std::string& id) {
  chosenId_ = id;
  chosenConnection_.reset();
  map_.update();
}

void MapEditor::announceChoice(bool insist) {
  const std::optional<std::size_t> card = chosenCard();
  std::string owner = card ? nodeOf(*card).name : "";
  if (chosenConnection_)
    owner =
        chosenConnection_->wiring == Wiring::subscription ? chosenConnection_->to : chosenConnection_->from;
  const DesignNode* node = map_.mapLayout().design().find(owner);
  if (!node) return;
  map_.setAccessibleDescription(
      chosenConnection_ ? words("The arrow from {} to {}", chosenConnection_->from, chosenConnection_->to)
                        : toQt(chosenId_));
  if (onChosen) onChosen(node->part(), insist);
}

void MapEditor::mark(const MapSpot& spot) {
  const MapLayout& layout = map_.mapLayout();
  chooseNamed(spot.card ? layout.grid().cards[*spot.card].id : "");
  if (const auto connection = spot.wire ? layout.grid().edges[*spot.wire].connection : std::nullopt)
    chosenConnection_ = layout.design().connections[*connection];
}

void MapEditor::choose(const MapSpot& spot) {
  mark(spot);
  announceChoice(false);
}

void MapEditor::chooseNext(int direction) {
  const MapLayout& layout = map_.mapLayout();
  std::vector<MapSpot> spots;
  spots.reserve(layout.cards().size() + layout.wires().size());
  for (std::size_t card = 0; card < layout.cards().size(); ++card) spots.push_back({.card = card});
  for (std::size_t wire = 0; wire < layout.wires().size(); ++wire) {
    if (layout.grid().edges[wire].connection) spots.push_back({.wire = wire});
  }
  if (spots.empty()) return;
  const auto now =
      std::ranges::find_if(spots, [card = chosenCard(), wire = chosenWire()](const MapSpot& spot) {
        return spot.card == card && spot.wire == wire;
      });
  const std::ptrdiff_t from = now == spots.end() && direction > 0 ? -1 : now - spots.begin();
  const MapSpot next =
      spots[static_cast<std::size_t>((from + direction + std::ssize(spots)) % std::ssize(spots))];
  if (next.card) map_.reveal(layout.cards()[*next.card].box);
  choose(next);
}

void MapEditor::editInForm() { announceChoice(true); }

void MapEditor::edit(const std::function<std::string(const std::string&)>& change) {
  map_.holdStill();
  session_.edit(change);
}

void MapEditor::add(Piece piece, std::optional<MapCell> cell) {
  session_.commitTyping();
  const MapLayout& layout = map_.mapLayout();
  const std::string name = freeNodeName(layout.design(), nameOf(piece));
  const MapPlaces places =
      cell ? placesAfterMove(layout.grid(), name, freeCellNear(*cell, cellsOf(layout.grid()))) : MapPlaces{};
  edit([&](const std::string& text) {
    const std::string added = withPiece(text, piece, name);
    return cell ? withPlaces(added, places) : added;
  });
  chooseNamed(name);
  announceChoice(false);
  rename();
}

std::vector<WiringOption> MapEditor::waysBetween(std::size_t fromCard, std::size_t toCard) const {
  std::vector<WiringOption> ways =
      waysToConnect(session_.document().text(), nodeOf(fromCard).name, nodeOf(toCard).name);
  // From a database, only an outbox can be meant.
  if (map_.mapLayout().grid().cards[fromCard].kind == CardKind::database &&
      ways.front().connection.wiring == Wiring::outbox)
    ways.resize(1);
  return ways;
}

QMenu* MapEditor::makeMenu() {
  auto* menu = new QMenu(&map_);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  connect(&session_, &Session::textChanged, menu, &QMenu::close);
  return menu;
}

void MapEditor::link(std::size_t fromCard, std::size_t toCard, QPoint global) {
  const auto connectAs = [this](const Connection& connection) {
    edit([&](const std::string& text) { return withConnection(text, connection); });
  };
  try {
    const std::vector<WiringOption> ways = waysBetween(fromCard, toCard);
    if (ways.size() == 1) {
      connectAs(ways.front().connection);
      return;
    }
    QMenu* menu = makeMenu();
    for (const WiringOption& way : ways)
      menu->addAction(menuText(way.label), this, [=] { connectAs(way.connection); });
    menu->popup(global);
    menu->setActiveAction(menu->actions().front());
  } catch (const InputError& error) {
    session_.announce(words("Not connected: {}.", error.what()));
  }
}

void MapEditor::move(std::size_t card, MapCell cell) {
  const MapLayout& layout = map_.mapLayout();
  if (layout.grid().cards[card].cell == cell) return;
  const MapPlaces places = placesAfterMove(layout.grid(), layout.grid().cards[card].id, cell);
  edit([&](const std::string& text) { return withPlaces(text, places); });
}

void MapEditor::nudge(MapCell by) {
  const std::optional<std::size_t> card = chosenCard();
  if (!card) return;
  const MapCell cell = map_.mapLayout().grid().cards[*card].cell;
  move(*card, {cell.column + by.column, cell.row + by.row});
}

void MapEditor::moveStep(std::size_t card, std::size_t step, int direction) {
  edit([&, service = nodeOf(card).part().path](const std::string& text) {
    std::vector<std::string> steps = stepsOf(SourceMap(text), service);
    const std::size_t other = direction > 0 ? step + 1 : step - 1;
    if (std::max(step, other) >= steps.size()) return text;
    std::swap(steps[step], steps[other]);
    return keptLoadable(text, withSteps(text, service, steps));
  });
}

void MapEditor::tidy() {
  edit([](const std::string& text) { return withPlaces(text, {}); });
  map_.zoomToFit();
}

void MapEditor::copy() {
  const std::optional<DesignNode> node = chosenNode();
  if (!node) return;
  const std::string name = freeNodeName(map_.mapLayout().design(), node->name);
  edit([&](const std::string& text) { return withNodeCopied(text, node->name, name); });
  chooseNamed(name);
  announceChoice(false);
  rename();
}

void MapEditor::reorder(int direction) {
  if (const std::optional<DesignNode> node = chosenNode())
    edit([&](const std::string& text) { return withNodeReordered(text, node->name, direction); });
}

void MapEditor::remove() {
  const std::optional<std::size_t> card = chosenCard();
  if (const std::optional<DesignNode> node = chosenNode()) {
    edit([&](const std::string& text) { return withoutNode(text, node->name); });
  } else if (chosenConnection_ && chosenWire()) {
    edit([connection = *chosenConnection_](const std::string& text) {
      return withoutConnection(text, connection);
    });
  } else if (card) {
    session_.announce(
        words("It is there as long as {} uses it: change the guard, or delete the arrow from the outbox.",
              nodeOf(*card).name));
  }
}

void MapEditor::rename() {
  endRenaming(true);
  const std::optional<std::size_t> card = chosenCard();
  if (!card || !chosenNode()) return;
  renaming_ = chosenId_;
  map_.reveal(map_.mapLayout().cards()[*card].box);
  nameField_ = named(new QLineEdit(toQt(renaming_), &map_), "nodeName", "Name of the node");
  nameField_->setFont(textFont(kBodySize, QFont::DemiBold));
  nameField_->setStyleSheet("padding: 0 4px; min-height: 0");
  nameField_->installEventFilter(this);
  placeNameField();
  nameField_->show();
  nameField_->selectAll();
  nameField_->setFocus();
}

void MapEditor::placeNameField() {
  const std::optional<std::size_t> card = chosenCard();
  if (!nameField_ || !card) return;
  const QRectF box = map_.toView(map_.mapLayout().cards()[*card].box);
  nameField_->setGeometry(QRectF(box.left() + 5, box.top() + std::max(17 * map_.zoom() - 12, 2.0),
                                 std::max(box.width() - 10, 120.0), 23)
                              .toRect());
}

void MapEditor::endRenaming(bool keep) {
  QLineEdit* field = std::exchange(nameField_, nullptr);
  if (!field) return;
  const std::string name = field->text().simplified().replace(' ', '-').toStdString();
  if (field->hasFocus()) map_.setFocus();
  field->hide();
  field->deleteLater();
  if (!keep || name.empty() || name == renaming_) return;
  edit([&](const std::string& text) {
    std::string renamed = withNodeRenamed(text, renaming_, name);
    chosenId_ = name;
    return renamed;
  });
  announceChoice(false);
}

bool MapEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched != nameField_) return false;
  const auto* key = dynamic_cast<QKeyEvent*>(event);
  const bool cancels = key && key->key() == Qt::Key_Escape;
  const bool ends = cancels || (key && (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter));
  if (ends && event->type() == QEvent::ShortcutOverride) event->accept();
  if (ends && event->type() == QEvent::KeyPress) endRenaming(!cancels);
  const auto* focus = dynamic_cast<QFocusEvent*>(event);
  if (focus && focus->lostFocus() && focus->reason() != Qt::PopupFocusReason) endRenaming(true);
  return ends;
}

}  // namespace idem
