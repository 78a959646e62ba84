#include <QAction>
#include <QActionGroup>
#include <QBoxLayout>
#include <QFrame>
#include <QMenu>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>
#include <QToolButton>

#include "ui/editor/form_panel.h"
#include "ui/map/templates.h"
#include "ui/tables/tables_panel.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"
#include "ui/window/main_window.h"

namespace idem {
namespace {

QString commandNameOf(StageView view) { return "view" + toQt(nameOf(view)); }

}  // namespace

void MainWindow::connectMap() {
  stage_->mapPanel().onWhy = [this] { inspectorBesideMap_ ? hideInspector() : showInspector(); };
  stage_->mapPanel().editor().onChosen = [this](const ScenarioPart& part, bool insist) {
    // A click takes nobody out of a lesson or the source.
    const bool isBusy = tutor_.lesson() || sideTabs_->currentIndex() == kSourceTab;
    if (insist) showSideTab(kScenarioTab);
    if (!isBusy) sideTabs_->setCurrentIndex(kScenarioTab);
    form_->choose(part);
  };
  // A new design opens on the map, and the next file as the user likes it.
  connect(&session_, &Session::opened, this, [this] {
    if (std::exchange(drawingNewDesign_, false)) showView(preferredView());
  });
  showView(preferredView());
}

StageView MainWindow::preferredView() const {
  // Above the tables, both need more height than a small screen has.
  const bool roomy = height() >= 800 || tutor_.lesson() || command("present")->isChecked();
  const StageView usual = roomy ? StageView::both : StageView::sequence;
  return valueNamed<StageView>(QSettings().value("view").toString().toStdString()).value_or(usual);
}

void MainWindow::addViewChoices(QMenu* menu) {
  auto* group = new QActionGroup(menu);
  for (const StageView view : kAll<StageView>) {
    const QKeySequence key(QString("Alt+%1").arg(indexOf(view) + 1));
    group
        ->addAction(addCommand(menu, qPrintable(commandNameOf(view)), toQt(nameOf(view)), {key},
                               [=, this] {
                                 QSettings().setValue("view", toQt(nameOf(view)));
                                 command("compare")->setChecked(false);
                                 showView(view);
                               }))
        ->setCheckable(true);
  }
}

QWidget* MainWindow::makeViewSwitch() {
  auto* frame = new QFrame;
  frame->setProperty("role", "segments");
  QHBoxLayout* row = rowOf({}, 0);
  row->setContentsMargins(1, 1, 1, 1);
  frame->setLayout(row);
  for (const StageView view : kAll<StageView>) {
    auto* button = new QToolButton;
    button->setDefaultAction(command(qPrintable(commandNameOf(view))));
    button->setObjectName(commandNameOf(view) + "Button");
    row->addWidget(button);
  }
  return frame;
}

void MainWindow::showView(StageView view) {
  command(qPrintable(commandNameOf(view)))->setChecked(true);
  inspectorBesideMap_ = false;
  stage_->setView(view);
  showPanels();
  stage_->focusView();
}

void MainWindow::showPanels() {
  const bool presenting = command("present")->isChecked();
  const bool comparing = command("compare")->isChecked();
  const bool mapAlone = stage_->view() == StageView::map && !comparing;
  const bool pictureAlone = presenting || (tutor_.lesson() && !command("lessonDetails")->isChecked());
  const bool chartAlone = pictureAlone && command("showChart")->isChecked() && !session_.view().concealed();
  stage_->setAlone(pictureAlone);
  tables_->hideTables(pictureAlone);
  tables_->setMinimumHeight(presenting && chartAlone ? screen()->size().height() / 3 : 0);
  tables_->setHidden((pictureAlone || mapAlone) && !chartAlone);
  // Two diagrams need the inspector's room.
  columns_->widget(2)->setHidden(pictureAlone || comparing || (mapAlone && !inspectorBesideMap_));
  // Between both sides, the map of a small screen could not be read.
  constexpr int kWideEnoughForBothSides = 1560;
  const bool crowded =
      mapAlone && inspectorBesideMap_ && !tutor_.lesson() && width() < kWideEnoughForBothSides;
  columns_->widget(0)->setHidden(presenting || crowded);
  stage_->mapPanel().setInspectorShown(inspectorBesideMap_);
}

void MainWindow::showInspector() {
  inspectorBesideMap_ = true;
  if (tutor_.lesson()) command("lessonDetails")->setChecked(true);
  showPanels();
}

void MainWindow::hideInspector() {
  inspectorBesideMap_ = false;
  showPanels();
}

void MainWindow::showTables() {
  if (tutor_.lesson()) command("lessonDetails")->setChecked(true);
  if (stage_->view() == StageView::map) showView(StageView::both);
}

void MainWindow::startDesign(const DesignTemplate& design) {
  if (!files_.openText(design.text(), "untitled")) return;
  sideTabs_->setCurrentIndex(kScenarioTab);
  showView(StageView::map);
  drawingNewDesign_ = true;
}

}  // namespace idem
