#include "ui/window/stage.h"

#include <QSplitter>
#include "core/base/limits.h"
#include "core/explain/commands.h"
#include "ui/common/banner.h"
#include "ui/common/toast.h"
#include "ui/diagram/compare_pane.h"
#include "ui/diagram/what_if_menu.h"
#include "ui/lessons/caption.h"
#include "ui/mapscene/picture.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

/// The share of the width that the diagram may take beside the map.
constexpr double kMostBesideMap = 0.6;
constexpr int kOutdatedAfterMs = 250;

QWidget* makeStrip(QLabel* label, QWidget* button) {
  auto* strip = new QWidget;
  QHBoxLayout* row = rowOf({label, button});
  row->setStretch(0, 1);
  row->setContentsMargins(18, 5, 10, 5);
  strip->setLayout(row);
  strip->hide();
  return strip;
}

}  // namespace

Stage::Stage(Session& session, Tutor& tutor, const std::function<void()>& showProblem)
    : session_(session),
      tutor_(tutor),
      banner_(new Banner(session.view())),
      diagram_(new DiagramView(session.view())),
      map_(new MapPanel(session)),
      views_(new QSplitter(Qt::Vertical)),
      pinned_(new ComparePane(session, *diagram_)),
      problem_(makeLabel("", Role::body, "problem")),
      goToProblem_(makeButton(words("Show"), "showProblem", showProblem)),
      problemBar_(makeStrip(problem_, goToProblem_)),
      focus_(makeLabel("", Role::muted, "focus")),
      focusBar_(makeFocusBar()),
      caption_(makeLabel("", Role::body, "caption")),
      toast_(new Toast(this)) {
  offerWhatIfs(*diagram_, session);
  caption_->setAlignment(Qt::AlignCenter);
  caption_->setContentsMargins(40, 10, 40, 10);
  caption_->hide();
  auto* current = new QWidget;
  QVBoxLayout* stack = columnIn(current, 0, 0);
  stack->addWidget(banner_);
  views_->addWidget(map_);
  views_->addWidget(diagram_);
  views_->setHandleWidth(1);
  views_->setChildrenCollapsible(false);
  views_->setSizes({4000, 6000});
  stack->addWidget(views_, 1);
  showViews();
  QHBoxLayout* sides = rowOf({pinned_, current}, 2);
  sides->setStretch(0, 1);
  sides->setStretch(1, 1);
  QVBoxLayout* column = columnIn(this, 0, 0);
  column->addWidget(problemBar_);
  column->addLayout(sides, 1);
  for (QWidget* strip : std::initializer_list<QWidget*>{pinned_->differences(), focusBar_, caption_})
    column->addWidget(strip);

  outdating_.setSingleShot(true);
  outdating_.setInterval(kOutdatedAfterMs);
  connect(&outdating_, &QTimer::timeout, this, [this] { banner_->setOutdated(true); });
  connect(&session, &Session::runStarted, &outdating_, qOverload<>(&QTimer::start));
  connect(&session, &Session::announced, toast_, &Toast::tell);
  connect(&session, &Session::runEnded, this, &Stage::showProblem);
  connect(&session.view(), &Viewpoint::focusChanged, this, &Stage::showFocus);
  connect(&session.view(), &Viewpoint::selectionChanged, this, &Stage::showCaption);
  connect(&tutor, &Tutor::changed, this, &Stage::showCaption);
  connect(&session, &Session::runEnded, this, [this] {
    outdating_.stop();
    banner_->setOutdated(!session_.upToDate());
    const std::size_t lanes = session_.view().run().plan().nodes.size();
    if (std::exchange(lanes_, lanes) != lanes || presenting_) magnify();
  });
}

QWidget* Stage::makeFocusBar() {
  return makeStrip(focus_, makeButton(words("Show all"), "showAll", [this] {
                     Viewpoint& view = session_.view();
                     for (const NodePlan& node : view.run().plan().nodes) {
                       if (view.hides(node.name)) view.setHidden(node.name, false);
                     }
                     view.follow(kNoOp);
                   }));
}

void Stage::showProblem() {
  const std::optional<InputError>& problem = session_.problem();
  problemBar_->setVisible(problem.has_value());
  // A design that is half drawn is no mistake, and has no verdict either.
  const std::string missing =
      !problem || map_->isHidden() ? "" : whatIsMissing(map_->map().mapLayout().design());
  const bool isHalfDrawn = !missing.empty() && map_->map().isOfTheText();
  banner_->setHidden(isHalfDrawn);
  problemBar_->setMinimumHeight(isHalfDrawn ? banner_->height() : 0);
  if (!problem) return;
  const std::string stale = session_.view().run().size() > 0 ? say(" (the last good run is shown)") : "";

  setTone(problem_, isHalfDrawn ? Tone::info : Tone::bad);
  problem_->setText(breakable(
      isHalfDrawn
          ? toQt(missing)
          : words("✗ {}{}", shortened(problem->in(session_.origin().name.toStdString()), 400), stale)));
  goToProblem_->setVisible(problem->line() > 0 && !isHalfDrawn);
}

void Stage::setView(StageView view) {
  view_ = view;
  showViews();
  showProblem();
}

void Stage::addOutlook(std::function<void(const Investigation&)> showFound) {
  outlook_ = new OutlookBar(session_, std::move(showFound));
  static_cast<QVBoxLayout*>(banner_->parentWidget()->layout())->insertWidget(1, outlook_);
  connect(&tutor_, &Tutor::changed, this, &Stage::showViews);
  showViews();
}

void Stage::showViews() {
  if (outlook_) outlook_->setWanted(!comparing_ && !presenting_ && !tutor_.lesson());
  // Compare sets two sequences side by side.
  StageView shown = comparing_ ? StageView::sequence : view_;
  // One above the other, neither could be read from the back of a room.
  if (presenting_ && shown == StageView::both && !(hasRoomBeside() && isMapLegibleBeside()))
    shown = StageView::map;
  map_->setHidden(shown == StageView::sequence);
  diagram_->setHidden(shown == StageView::map);
  map_->setToolsVisible(shown == StageView::map && !presenting_);
  map_->map().setMostFit(presenting_ ? 2.6 : 1.15);
}

void Stage::focusView() { diagram_->isHidden() ? map_->setFocus() : diagram_->setFocus(); }

void Stage::showFocus() {
  const Viewpoint& view = session_.view();
  const Plan& plan = view.run().plan();
  QStringList parts;
  if (view.followed() != kNoOp) parts.append(words("Following {}", plan.opName(view.followed())));
  if (const auto hidden =
          std::ranges::count_if(plan.nodes, [&](const NodePlan& node) { return view.hides(node.name); });
      hidden > 0) {
    parts.append(words("{} hidden", counted(hidden, "lane", "lanes")));
  }
  focus_->setText(parts.join(" · "));
  focusBar_->setVisible(!parts.isEmpty());
}

void Stage::showCaption() {
  if (!presenting_) return;
  const Viewpoint& view = session_.view();

  std::string text = view.selection() == kNoEvent ? view.run().plan().title
                                                  : view.snapshot().narrator().sentence(view.selection());
  if (const std::string command = commandOf(view.snapshot().narrator(), view.selection()).main.text;
      !command.empty())
    text += '\n' + shortened(command, 160);
  caption_->setText(breakable(toQt(tutor_.lesson() ? captionOfPage(tutor_) : text)));
  banner_->setPrefix(tutor_.lesson() ? toQt(shortened(tutor_.lesson()->title, 36)).toUpper() : "");
  fitCaption();
}

/// It keeps its height, so that the picture stands still, and a long text gets smaller type.
void Stage::fitCaption() {
  caption_->setFixedHeight(window()->height() / 5);
  const QRect room =
      QRect(0, 0, width(), caption_->maximumHeight()).marginsRemoved(caption_->contentsMargins());
  const auto fits = [&](int size) {
    return QFontMetrics(textFont(size, QFont::Medium))
               .boundingRect(room, Qt::TextWordWrap, caption_->text())
               .height() <= room.height();
  };
  int size = std::max(window()->height() / 28, kHeadingSize);
  while (size > kTinySize && !fits(size)) --size;
  caption_->setFont(textFont(size, QFont::Medium));
}

void Stage::addStrips(std::initializer_list<QWidget*> strips) {
  for (QWidget* strip : strips) {
    strip->setContentsMargins(18, 6, 10, 6);
    layout()->addWidget(strip);
  }
}

void Stage::setComparing(bool comparing) {
  comparing_ = comparing;
  showViews();
  comparing ? pinned_->pin() : pinned_->unpin();
  banner_->setPrefix(comparing ? words("NOW") : "");
}

SharedPlan Stage::pinned() const { return pinned_->pinned(); }

void Stage::setPresenting(bool presenting) {
  presenting_ = presenting;
  toast_->hide();
  showViews();
  caption_->setVisible(presenting);
  banner_->setPrefix("");
  magnify();
  showCaption();
}

void Stage::setAlone(bool alone) {
  alone_ = alone;
  magnify();
}

double Stage::lanesWidth() const {
  return 260 + 130 * static_cast<double>(session_.view().run().plan().nodes.size());
}

bool Stage::hasRoomBeside() const { return lanesWidth() <= kMostBesideMap * width(); }

double Stage::shareBesideMap() const {
  return std::clamp(1.2 * lanesWidth() / width(), 0.56, kMostBesideMap);
}

bool Stage::isMapLegibleBeside() const {
  constexpr double kLeastScale = 0.82;
  const Snapshot& snapshot = session_.view().snapshot();
  // Measuring reads the whole run.
  if (snapshot.run().size() > limit::kPictureEvents) return true;
  const QSizeF room((1 - shareBesideMap()) * width(), 0.68 * window()->height());
  const QSizeF needed = kLeastScale * MapPicture(snapshot.narrator(), room).size();
  return needed.width() <= room.width() && needed.height() <= room.height();
}

void Stage::magnify() {
  showViews();
  const bool beside = alone_ && map_->isVisibleTo(this) && hasRoomBeside();
  const double share = beside ? shareBesideMap() : 1;
  if (beside || views_->orientation() == Qt::Horizontal) {
    views_->setOrientation(beside ? Qt::Horizontal : Qt::Vertical);
    const int diagram = static_cast<int>(10'000 * (beside ? share : 0.6));
    views_->setSizes({10'000 - diagram, diagram});
  }

  const double scale =
      presenting_ ? std::clamp(std::min(share * width() / lanesWidth(), height() / 440.0), 1.0, 2.6) : 1;
  if (!presenting_ && !std::exchange(magnified_, false)) return;
  magnified_ = presenting_;
  banner_->setMagnification(presenting_ ? std::max(height() / 600.0, 1.0) : 1);
  diagram_->setZoom(scale);
  fitCaption();
}

void Stage::resizeEvent(QResizeEvent* /*event*/) {
  magnify();
  toast_->place();
}

}  // namespace idem
