#include "ui/map/map_menu.h"

#include <QAction>
#include <QMenu>
#include <algorithm>
#include <tuple>

#include "core/trace/lineage.h"
#include "ui/common/what_ifs.h"
#include "ui/theme/theme.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

/// The request on a wire that was last sent, or else the first to come.
EventId requestNear(const Viewpoint& view, const MapLayout::Wire& wire) {
  EventId last = kNoEvent;
  EventId first = kNoEvent;
  for (const NodeId sender : wire.senders) {
    const std::vector<EventId>& all = view.snapshot().traffic().between(sender, wire.receiver).requests;
    const std::span<const EventId> sent = soFar(all, view.instant().passed());
    if (!sent.empty()) last = Events::laterOf(last, sent.back());
    if (!all.empty() && all.front() < view.horizon()) first = std::min(first, all.front());
  }
  return last == kNoEvent ? first : last;
}

/// The work that a fault at a card would strike: its latest effect or else its first, or that handler's step.
EventId workNear(const Viewpoint& view, NodeId node, std::optional<std::size_t> step) {
  const Run& run = view.run();
  const std::vector<EventId>& all = view.snapshot().traffic().at(node).entries;
  const std::span<const EventId> done = soFar(all, view.instant().passed());
  if (all.empty() || all.front() >= view.horizon()) return kNoEvent;
  const EventId entry = done.empty() ? all.front() : done.back();
  const Events events = run.eventsOf(run[entry].message()).before(view.horizon());
  if (run.nodeOf(entry).kind == NodeKind::app) return firstOf(run, events, ofKind(Kind::committed));
  if (!step) return entry;
  return events.last([&](EventId id) {
    return traitsOf(run[id].kind).part && run[id].step == step && arrivalOf(run, id) == arrivalOf(run, entry);
  });
}

/// What could strike a request and its response. Pauses belong to the cards at the two ends.
std::vector<Offer> offersOnTheWay(const Viewpoint& view, EventId request) {
  std::vector<Offer> offers = offersAt(view.run(), request);
  const EventId answer = outcomeOf(view.run(), request, Kind::responseSent, view.horizon());
  for (Offer& offer : answer == kNoEvent ? std::vector<Offer>{} : offersAt(view.run(), answer)) {
    if (offer.fault.kind == FaultKind::delayResponse) offer.label = "Delay its response";
    if (offer.fault.kind == FaultKind::loseResponse) offer.label = "Lose its response";
    offers.push_back(std::move(offer));
  }
  std::erase_if(offers, [](const Offer& offer) { return offer.fault.kind == FaultKind::pause; });
  std::ranges::stable_partition(offers,
                                [](const Offer& offer) { return offer.fault.kind != FaultKind::crash; });
  return offers;
}

}  // namespace

MapMenu::MapMenu(Session& session, MapView& map, MapEditor& editor)
    : QObject(&map),
      session_(session),
      map_(map),
      editor_(editor),
      edit_(addKey("Edit in the form", {Qt::Key_Return, Qt::Key_Enter}, [&editor] { editor.editInForm(); })),
      remove_(addKey("Delete", {Qt::Key_Delete, Qt::Key_Backspace}, [&editor] { editor.remove(); })),
      nodeEdits_{addKey("Rename", {Qt::Key_F2}, [&editor] { editor.rename(); }),
                 addKey("Duplicate", {Qt::Key_D}, [&editor] { editor.copy(); }),
                 addKey("Move its lane left", {Qt::ALT | Qt::Key_Left}, [&editor] { editor.reorder(-1); }),
                 addKey("Move its lane right", {Qt::ALT | Qt::Key_Right}, [&editor] { editor.reorder(1); })} {
  addKey("Next card or arrow", {Qt::Key_Down}, [&editor] { editor.chooseNext(1); });
  addKey("Previous card or arrow", {Qt::Key_Up}, [&editor] { editor.chooseNext(-1); });
  for (const auto& [way, key, step] : {std::tuple{"left", Qt::Key_Left, MapCell{-1, 0}},
                                       {"right", Qt::Key_Right, {1, 0}},
                                       {"up", Qt::Key_Up, {0, -1}},
                                       {"down", Qt::Key_Down, {0, 1}}})
    addKey(words("Move the card {}", way), {Qt::SHIFT | key}, [&editor, by = step] { editor.nudge(by); });
  addKey("Add a node", {Qt::Key_A}, [this] {
    QMenu* menu = editor_.makeMenu();
    addPieces(*menu, std::nullopt);
    menu->popup(map_.mapToGlobal(pointOfChoice()));
  });
  addKey("Connect", {Qt::Key_C}, [this] {
    const std::optional<std::size_t> card = editor_.chosenCard();
    if (!card) return;
    QMenu* menu = editor_.makeMenu();
    addTargets(*menu, *card);
    menu->popup(map_.mapToGlobal(pointOfChoice()));
  });
  addKey("Faults and edits", {Qt::Key_Menu, Qt::SHIFT | Qt::Key_F10}, [this] { showForSelection(); });
  map.setContextMenuPolicy(Qt::CustomContextMenu);
  connect(&map, &QWidget::customContextMenuRequested, this,
          [this](QPoint point) { show(map_.spotAt(point), point); });
}

QAction* MapMenu::addKey(const QString& text, const QList<QKeySequence>& keys,
                         const std::function<void()>& act) {
  QAction* action = map_.addAction(text, this, act);
  action->setShortcuts(keys);
  action->setShortcutContext(Qt::WidgetShortcut);
  action->setShortcutVisibleInContextMenu(true);
  return action;
}

QPoint MapMenu::pointOfChoice() const {
  const MapLayout& layout = map_.mapLayout();
  if (const auto card = editor_.chosenCard())
    return map_.toView(layout.cards()[*card].box.center()).toPoint();
  if (const auto wire = editor_.chosenWire())
    return map_.toView(layout.wires()[*wire].pointAt(0.5)).toPoint();
  return map_.rect().center();
}

void MapMenu::showForSelection() {
  const std::optional<std::size_t> card = editor_.chosenCard();
  show({.card = card,
        .wire = editor_.chosenWire(),
        .node = card ? map_.mapLayout().cards()[*card].node : kNoNode,
        .event = session_.view().selection()},
       pointOfChoice());
}

void MapMenu::addFaults(QMenu& menu, const MapSpot& spot) {
  Viewpoint& view = session_.view();
  const Run& run = view.run();
  // At the end of a run, a crash "now" would strike nothing.
  const Instant instant = view.atEnd() ? Instant{} : view.instant();
  std::vector<Offer> offers;
  const auto append = [&](std::vector<Offer> more) { std::ranges::move(more, std::back_inserter(offers)); };
  EventId event = spot.event;
  if (spot.wire) {
    const MapLayout::Wire& wire = map_.mapLayout().wires()[*spot.wire];
    event = requestNear(view, wire);
    if (event != kNoEvent) {
      menu.addAction(menuText(say("{}, attempt {}", describeLoad(run, event), run[event].attempt)))
          ->setEnabled(false);
      append(offersOnTheWay(view, event));
    }
    if (!wire.senders.empty())
      append(offersAt(run.plan(), wire.senders.front(), wire.receiver, instant.time));
  } else if (const EventId work =
                 event == kNoEvent && spot.node != kNoNode ? workNear(view, spot.node, spot.step) : event;
             work != kNoEvent) {
    append(offersAt(run, work));
  }
  if (spot.node != kNoNode)
    append(offers.empty() ? offersAtNode(run, spot.node, instant)
                          : offersAt(run.plan(), spot.node, kNoNode, instant.time));
  addWhatIfs(menu, session_, offers, event);
  if (event != kNoEvent)
    menu.addAction("Move the playhead here", &view, [&view, event] { view.goTo(event); });
  addFollowing(menu, view, event);
  menu.addSeparator();
}

void MapMenu::addPieces(QMenu& menu, std::optional<MapCell> cell) {
  for (const Piece piece : kAll<Piece>)
    menu.addAction(toQt(traitsOf(piece).title), this, [=, this] { editor_.add(piece, cell); });
}

void MapMenu::addTargets(QMenu& menu, std::size_t from) {
  const MapLayout& layout = map_.mapLayout();
  for (std::size_t target = 0; target < layout.design().nodes.size(); ++target) {
    const DesignNode& node = layout.design().nodes[target];
    if (target == layout.grid().cards[from].node || node.piece == Piece::client || node.piece == Piece::app)
      continue;
    menu.addAction(menuText(node.name), this,
                   [=, this] { editor_.link(from, target, map_.mapToGlobal(pointOfChoice())); });
  }
  if (menu.isEmpty()) menu.addAction("Add something to connect to first")->setEnabled(false);
}

void MapMenu::addCardEdits(QMenu& menu, const MapSpot& spot, std::size_t card) {
  if (spot.step && spot.node != kNoNode) {
    const std::size_t step = *spot.step;
    if (step > 0) menu.addAction("Move this step up", this, [=, this] { editor_.moveStep(card, step, -1); });
    if (step + 1 < session_.view().run().plan().nodes[spot.node].service.steps.size())
      menu.addAction("Move this step down", this, [=, this] { editor_.moveStep(card, step, 1); });
  }
  menu.addAction(edit_);
  if (map_.mapLayout().grid().cards[card].kind != CardKind::node) return;
  addTargets(*menu.addMenu("Connect to"), card);
  menu.addActions(nodeEdits_);
  menu.addAction(remove_);
}

void MapMenu::show(const MapSpot& spot, QPoint point) {
  QMenu* menu = editor_.makeMenu();
  // Its entries name events of this run.
  connect(&session_.view(), &Viewpoint::runChanged, menu, &QMenu::close);
  if (spot.event != kNoEvent) session_.view().select(spot.event);
  editor_.mark(spot);
  if (session_.upToDate()) addFaults(*menu, spot);
  if (spot.card) {
    addCardEdits(*menu, spot, *spot.card);
  } else if (spot.wire) {
    menu->addActions({edit_, remove_});
  } else if (spot.event == kNoEvent) {
    addPieces(*menu->addMenu("Add"), map_.mapLayout().cellAt(map_.toMap(point)));
    menu->addAction("Fit in the window", this, [this] { map_.zoomToFit(); });
    menu->addAction("Arrange the cards anew", this, [this] { editor_.tidy(); })
        ->setEnabled(!map_.mapLayout().design().places.empty());
  }
  menu->popup(map_.mapToGlobal(point));
}

}  // namespace idem
