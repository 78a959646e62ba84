#include "ui/workbench/sweep_dialog.h"

#include <QLineEdit>
#include <QMenu>

#include "core/base/files.h"
#include "core/scenario/load.h"
#include "core/sweep/sweep_text.h"
#include "ui/theme/widgets.h"
#include "ui/workbench/sweep_plot.h"

namespace idem {
namespace {

/// Settings worth varying in this scenario, each with values to start from.
std::vector<std::pair<std::string, QString>> suggestedVariations(const Plan& plan) {
  const QString rates = "0, 0.1, 0.2, 0.3, 0.4, 0.5";
  std::vector<std::pair<std::string, QString>> all{{"network.lose_response", rates},
                                                   {"network.lose_request", rates},
                                                   {"network.duplicate", rates},
                                                   {"network.latency", "10ms, 50ms, 10ms..200ms"}};
  for (const NodePlan& node : plan.nodes) {
    const KeyPath path{std::string(nameOf(node.kind)), node.name};
    if (node.kind == NodeKind::client || node.kind == NodeKind::app) {
      all.emplace_back(dottedKey(path / "retry" / "attempts"), "1, 2, 3, 5");
      all.emplace_back(dottedKey(path / "retry" / "jitter"), "none, full, equal, decorrelated");
      all.emplace_back(dottedKey(path / "retry" / "budget" / "tokens"), "1, 10, 100");
    } else if (node.kind != NodeKind::relay) {
      all.emplace_back(dottedKey(path / "window"), "1s, 2s, 5s, 1m");
    }
    if (node.kind != NodeKind::service) continue;
    if (node.service.guard) all.emplace_back(dottedKey(path / "guard"), "none, select-insert, unique-index");
    all.emplace_back(dottedKey(path / "workers"), "1, 2, 4, 8");
    if (node.service.workers != kUnlimited) all.emplace_back(dottedKey(path / "queue"), "0, 10, 100, 1000");
    if (node.service.delivery.channel != kNoStation) {
      all.emplace_back(dottedKey(path / "delivery" / "batch"), "1, 2, 5, 10");
      all.emplace_back(dottedKey(path / "delivery" / "prefetch"), "1, 2, 5, 10");
    }
    for (const CallPlan& call : node.service.calls)
      all.emplace_back(dottedKey(path / "call" / plan.nodes[call.to].name / "retry" / "attempts"),
                       "1, 2, 3, 5");
  }
  for (const SendPlan& send : plan.sends)
    all.emplace_back(dottedKey({"send", send.name, "key"}), "{uuid-per-try}, {uuid-stored}");
  return all;
}

}  // namespace

SweepDialog::SweepDialog(QWidget* parent, Session& session)
    : QDialog(parent),
      session_(session),
      rows_{makeVariationRow(words("Vary"), false), makeVariationRow(words("and"), true)},
      seeds_(named(new QLineEdit("1..500"), "seeds", words("Seeds"))),
      plot_(new SweepPlot([this](std::size_t cell) { openWorstRun(cell); })),
      status_(makeLabel("", Role::hint, "sweepStatus")),
      export_(makeButton(words("Export"), "exportSweep", [] {})),
      progress_(new JobBar(job_, words("Sweeping"), [this] { job_.cancel(); })) {
  setWindowTitle(words("Sweep"));
  resize(1200, 660);
  export_->setMenu(new QMenu(export_));
  for (const char* extension : {"csv", "json", "svg", "png"})
    export_->menu()->addAction(QString(extension).toUpper(), this,
                               [this, extension] { exportAs(extension); });
  export_->setEnabled(false);
  QPushButton* start = makeButton(words("Run"), "runSweep", [this] { run(); }, true);
  auto* grid = new QGridLayout;
  for (int line = 0; const VariationRow& row : rows_) {
    grid->addWidget(makeLabel(row.path->accessibleName()), line, 0);
    grid->addWidget(row.path, line, 1);
    grid->addWidget(row.values, line++, 2);
  }
  grid->addWidget(makeLabel(words("Seeds")), 0, 3);
  grid->addWidget(seeds_, 0, 4);
  grid->addLayout(rowOf({export_, start}), 1, 3, 1, 2);
  grid->setColumnStretch(1, 2);
  grid->setColumnStretch(2, 2);
  QVBoxLayout* column = columnIn(this, 16, 10);
  column->addLayout(grid);
  column->addWidget(plot_, 1);
  column->addWidget(progress_);
  column->addWidget(status_);
  start->setDefault(true);
  connect(&session, &Session::textChanged, this, &SweepDialog::showStatus);
  constexpr std::uint32_t kMostMessagesUnasked = 1000;
  if (session.view().run().plan().messageCount <= kMostMessagesUnasked) {
    run();
  } else {
    seeds_->setText("1..10");
    report(words("Choose what to vary, and press Run."), Tone::plain);
  }
}

SweepDialog::VariationRow SweepDialog::makeVariationRow(const QString& name, bool optional) {
  const VariationRow row{
      named(new Picker, optional ? "secondPath" : "firstPath", name),
      named(new QLineEdit, optional ? "secondValues" : "firstValues", words("Values, separated by commas"))};
  row.path->setEditable(true);
  row.path->setInsertPolicy(QComboBox::NoInsert);
  row.path->lineEdit()->setPlaceholderText(words("nothing else"));
  row.values->setPlaceholderText(row.values->accessibleName());
  connect(row.path, &Picker::currentIndexChanged, this,
          [row] { row.values->setText(row.path->currentData().toString()); });
  if (optional) row.path->addItem("");
  for (const auto& [path, values] : suggestedVariations(session_.view().run().plan()))
    row.path->addItem(toQt(path), values);
  return row;
}

SweepSpec SweepDialog::chosenSpec() const {
  constexpr std::size_t kMostPlottedCells = 200;
  SweepSpec spec = SweepSpec::overSeeds(seeds_->text().toStdString());
  std::size_t cells = 1;
  for (const VariationRow& row : rows_) {
    if (row.path->currentText().trimmed().isEmpty()) continue;
    cells *= spec.variations
                 .emplace_back(
                     Variation::parse((row.path->currentText() + '=' + row.values->text()).toStdString()))
                 .values.size();
  }
  if (cells > kMostPlottedCells)
    refuse("plots hold {} combinations; for more, use idemlab sweep", kMostPlottedCells);
  return spec;
}

void SweepDialog::report(const QString& text, Tone tone) {
  status_->setText(text);
  setTone(status_, tone);
}

void SweepDialog::run() {
  const auto failed = [this](const InputError& error) { report(toQt(capitalised(error.what())), Tone::bad); };
  try {
    if (!session_.upToDate()) refuse("the scenario has a problem, or is still running");
    const SweepSpec spec = chosenSpec();
    // After a worst run was opened, it is still the original that is swept.
    const SharedPlan plan = describesScenario() ? swept_ : session_.view().run().trace().plan;
    job_.start([=](Progress* progress) { return sweep(*plan, spec, progress); },
               [=, this](std::vector<SweepCell> cells) {
                 spec_ = spec;
                 cells_ = std::move(cells);
                 swept_ = plan;
                 plot_->plot(spec_, cells_);
                 export_->setEnabled(true);
                 showStatus();
               },
               failed);
    progress_->watch();
  } catch (const InputError& error) {
    failed(error);
  }
}

void SweepDialog::showStatus() {
  if (!swept_) return;
  if (!describesScenario()) {
    report(words("△ The scenario has changed since this sweep. Run it again."), Tone::notice);
    return;
  }
  std::string text = describeSweep(cells_) + " Click a point to open its worst run.";
  if (spec_.variations.size() > 1) text += ' ' + say("Each line is a value of {}.", spec_.variations[1].path);
  if (!cells_.front().plan->faults.empty())
    text += ' ' + say("The scenario's own faults strike in every run.");
  const bool cut = std::ranges::any_of(cells_, [](const SweepCell& cell) { return cell.cutShortRuns > 0; });
  if (cut) text += ' ' + say("Some runs were cut short by a limit.");
  report(toQt(text), cut ? Tone::notice : Tone::plain);
}

bool SweepDialog::describesScenario() const { return swept_ && session_.stemsFrom(swept_->source); }

void SweepDialog::openWorstRun(std::size_t cell) {
  session_.commitTyping();
  if (!describesScenario()) return;
  const SweepCell& chosen = cells_.at(cell);
  session_.showDerived(
      without(withValue(chosen.plan->source, {"seed"}, fmt::to_string(chosen.worstSeed)), {"expect"}),
      "-worst");

  session_.selectOnceRun(&Snapshot::highlight);
  hide();
  session_.announce(words("Seed {} at {}, where violated runs are: {}. Sweep brings the plots back.",
                          chosen.worstSeed, joined(chosen.values, ", "),
                          describeRate(chosen.violationRate())));
}

void SweepDialog::exportAs(const QString& extension) {
  const QString path = askSavePath(this, words("Export the sweep"), "sweep", extension);
  if (path.isEmpty()) return;
  try {
    writeFile(path.toStdString(), [&](const Sink& sink) {
      if (extension == "csv") sink(sweepCsv(spec_, cells_));
      if (extension == "json") sink(sweepJson(spec_, cells_));
      if (extension == "svg") sink(svgOf(plot_->drawing()));
      if (extension == "png") sink(pngOf(imageOf(plot_->drawing())));
    });
    report(words("Exported to {}", path.toStdString()), Tone::plain);
  } catch (const InputError& error) {
    report(toQt(error.in(path.toStdString())), Tone::bad);
  }
}

}  // namespace idem
