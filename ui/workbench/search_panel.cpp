#include "ui/workbench/search_panel.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <algorithm>

#include "ui/common/job_bar.h"
#include "ui/common/mend_card.h"
#include "ui/theme/theme.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"
#include "ui/workbench/bounds_form.h"

namespace idem {

SearchPanel::SearchPanel(Session& session, std::function<void(bool)> showsMends)
    : session_(session),
      showsMends_(std::move(showsMends)),
      bounds_(new BoundsForm),
      headline_(makeLabel("", Role::body, "searchHeadline")),
      details_(new QVBoxLayout),
      progress_(new JobBar(job_, words("Searching"), [this] {
        job_.cancel();
        if (headline_->text().isEmpty()) report(words("Cancelled, so nothing is known."), Tone::plain);
      })) {
  setObjectName("search");
  headline_->setFont(textFont(kBodySize, QFont::DemiBold));
  auto* limits = new QWidget;
  QVBoxLayout* form = columnIn(limits, 0, 8);
  form->addWidget(bounds_);
  QPushButton* store = makeButton(words("Store in the scenario"), "storeBounds", [this] {
    session_.edit([&](const std::string& text) { return bounds_->storedIn(text); });
  });
  store->setToolTip(words("As [check]: the bounds of every search of this file, and of idemlab check"));
  form->addLayout(rowOf({store, nullptr}));
  QPushButton* toggle = makeButton(words("Bounds"), "bounds", [] {});
  toggle->setCheckable(true);
  connect(toggle, &QPushButton::toggled, limits, &QWidget::setVisible);
  QPushButton* again = makeButton(words("Search again"), "searchAgain", [this] {
    scenario_ ? searchScenario() : session_.onceUpToDate([this] { search(); });
  });

  QVBoxLayout* column = columnIn(this, 0, 8);
  column->addLayout(rowOf({makeLabel(words("Find a failure"), Role::heading),
                           makeCloseButton(words("Close the search"), [this] { dismiss(); })}));
  column->addWidget(progress_);
  column->addWidget(headline_);
  column->addLayout(details_);
  column->addLayout(rowOf({again, toggle, nullptr}));
  column->addWidget(limits);
  column->addSpacing(6);
  column->addWidget(makeRule());
  limits->hide();
  hide();

  connect(&session, &Session::opened, this, &SearchPanel::dismiss);
  connect(&session, &Session::runEnded, this, [this] {
    if (!isHidden() && !session_.problem()) followStoredBounds();
  });
  connect(&session, &Session::textChanged, this, [this] {
    if (scenario_ && session_.stemsFrom(scenario_->source)) return;
    job_.cancel();
    scenario_ = nullptr;
    report(words("The scenario has changed since the search."), Tone::plain);
  });
}

void SearchPanel::report(const QString& headline, Tone tone) {
  showText(headline_, headline);
  setTone(headline_, tone);
  clearLayout(details_);
  showsMends_(false);
}

void SearchPanel::takeScenario() {
  scenario_ = session_.view().run().trace().plan;
  mendsAreWithheld_ = session_.view().adviceWithheld();
  followStoredBounds();
}

void SearchPanel::followStoredBounds() {
  bounds_->followStored(storedBounds(session_.view().run().plan().source));
}

void SearchPanel::search() {
  if (!scenario_ || !session_.showsDerived()) takeScenario();
  searchScenario();
}

void SearchPanel::searchScenario() {
  show();
  report({}, Tone::plain);
  const auto failed = [this](const InputError& error) { report(toQt(capitalised(error.what())), Tone::bad); };
  const auto complete = [=, this](const Investigation& begun) {
    // What is being typed is meant for the design, and not for a run that is derived from it.
    session_.commitTyping();
    if (!scenario_) return;
    showVerdict(begun);
    job_.start(
        [begun](Progress* progress) {
          Investigation found = begun;
          found.complete(progress);
          return found;
        },
        [this](const Investigation& found) { showRest(found); }, failed);
    progress_->watch();
  };
  try {
    job_.start([scenario = scenario_, bounds = bounds_->bounds()](
                   Progress* progress) { return Investigation::begin(*scenario, bounds, progress); },
               complete, failed);
    progress_->watch();
  } catch (const InputError& error) {
    failed(error);
  }
}

void SearchPanel::showFound(const Investigation& found) {
  job_.cancel();
  takeScenario();
  show();
  showVerdict(found);
  showRest(found);
  if (const auto& margin = found.result.margin; !found.violated() && margin && margin->length != kNever)
    openRun(found.result, margin->faults, "-margin");
}

void SearchPanel::openRun(const SearchResult& result, const std::vector<Fault>& faults,
                          const QString& suffix) {
  // With nothing added and no random loss to turn off, the user's own run is the one.
  const bool isOwn = faults.empty() && std::ranges::all_of(scenario_->nodes, [](const NodePlan& node) {
                       return node.link.loseRequest + node.link.loseResponse + node.link.duplicate == 0;
                     });

  session_.showUnderived(scenario_->source);
  if (!isOwn) session_.showDerived(withFaults(*result.plan, faults), suffix);
  session_.selectOnceRun(&Snapshot::highlight);
}

void SearchPanel::showVerdict(const Investigation& found) {
  report(toQt(found.headline().text), found.headline().tone);
  for (const std::string& line : found.addedFaults()) details_->addWidget(makeLabel(toQt(line)));
  if (!found.violated()) return;
  showsMends_(true);
  openRun(found.result, found.result.faults, "-failure");
}

void SearchPanel::showRest(const Investigation& found) {
  const SearchResult& result = found.result;
  if (!found.margin.empty())
    details_->addWidget(makeLabel(toQt(found.margin), found.violated() ? Role::hint : Role::body, "margin"));
  if (!found.margin.empty() && result.margin && !result.margin->faults.empty() &&
      result.margin->length >= kMillisecond) {
    const auto open = [this, result, faults = result.margin->faults] { openRun(result, faults, "-margin"); };
    details_->addLayout(rowOf({makeButton(words("Show that run"), "showMargin", open), nullptr}));
  }
  if (found.violated()) {
    showMends(found);
    return;
  }
  if (const std::string deadLetters = describeDeadLetters(result); !deadLetters.empty())
    details_->addWidget(makeLabel(toQt(deadLetters), Role::hint, "deadLetters"));
  details_->addWidget(makeLabel(toQt(describeSearched(result, found.bounds)), Role::hint, "searched"));
  details_->addWidget(
      makeLabel(words("Not searched: {}.", joined(describeNotSearched(*result.plan, found.bounds), "; ")),
                Role::hint, "notSearched"));
}

void SearchPanel::showMends(const Investigation& found) {
  const Mends& mends = found.mends;
  if (mendsAreWithheld_) return;
  if (mends.found.empty()) details_->addWidget(makeLabel(toQt(mends.whyNone), Role::body, "noMend"));
  if (mends.found.empty() && mends.choices.empty()) return;
  details_->addSpacing(4);
  details_->addWidget(makeLabel(
      mends.found.empty() ? words("The real choice") : words("Each passes the same search"), Role::overline));
  for (const Mend& mend : mends.found.empty() ? mends.choices : mends.found)
    details_->addWidget(
        makeMendCard(mend, "mend", [this, mend, result = found.result] { apply(mend, result); }));
}

/// To the user's own design, under its own name, whichever run is on screen.
void SearchPanel::apply(const Mend& mend, const SearchResult& result) {
  const SharedPlan scenario = scenario_;
  session_.showUnderived(scenario->source);
  session_.edit([&](const std::string& /*text*/) { return mend.appliedTo(*scenario); });
  report(words("Applied: {}.", mend.text), Tone::good);
  if (mend.margin) details_->addWidget(makeLabel(toQt(describeMargin(mend) + '.'), Role::body, "margin"));
  if (result.faults.empty()) return;
  const auto replay = [this, mend, result] {
    session_.onceUpToDate([this, mend, result] {
      takeScenario();

      session_.showDerived(withEdits(counterexampleOf(result), mend.edits), "-mended");
    });
  };
  details_->addLayout(
      rowOf({makeButton(words("Try the same faults on it"), "replayFailure", replay), nullptr}));
}

void SearchPanel::dismiss() {
  job_.cancel();
  scenario_ = nullptr;
  hide();
  showsMends_(false);
}

}  // namespace idem
