#include <QActionGroup>
#include <QFileDialog>
#include <QMenuBar>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>
#include <QSettings>
#include <QSplitter>
#include <QToolBar>

#include "resources/resources.h"
#include "ui/chart/chart_view.h"
#include "ui/course/glossary_dialog.h"
#include "ui/export/export_dialog.h"
#include "ui/inspector/find_box.h"
#include "ui/inspector/scrubber.h"
#include "ui/lessons/lessons_panel.h"
#include "ui/logs/log_dialog.h"
#include "ui/map/templates.h"
#include "ui/tables/tables_panel.h"
#include "ui/theme/widgets.h"
#include "ui/window/help.h"
#include "ui/window/main_window.h"
#include "ui/window/stage.h"
#include "ui/workbench/guard_matrix_dialog.h"
#include "ui/workbench/search_panel.h"
#include "ui/workbench/sweep_dialog.h"

namespace idem {
namespace {

constexpr int kFindWidth = 284;
constexpr std::array kSpeeds{0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 256.0, 4096.0};

QKeySequence keys(const char* portable) { return {QLatin1String(portable)}; }

void showOnce(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->show();
}

QToolButton* toolButtonFor(QAction* action, const char* role, const QString& shortText = {}) {
  auto* button = new QToolButton;
  action->setIconText(shortText.isEmpty() ? action->iconText().remove(u'…') : shortText);
  action->setToolTip(words("{} ({})", action->text().remove('&').remove(u'…').toStdString(),
                           action->shortcut().toString(QKeySequence::NativeText).toStdString()));
  button->setDefaultAction(action);
  button->setObjectName(action->objectName() + "Button");
  button->setProperty("role", role);
  button->setIconSize({16, 16});
  return button;
}

}  // namespace

QAction* MainWindow::addCommand(QMenu* menu, const char* name, const QString& text,
                                const QList<QKeySequence>& keys, const std::function<void()>& act) {
  QAction* action = menu->addAction(text, this, act);
  action->setObjectName(name);
  action->setShortcuts(keys);
  action->setIconVisibleInMenu(false);
  // On the window too, so that its keys work while the menu bar is hidden.
  addAction(action);
  return action;
}

QAction* MainWindow::addToggle(QMenu* menu, const char* name, const QString& text,
                               const QList<QKeySequence>& keys, const std::function<void(bool)>& toggled) {
  QAction* action = addCommand(menu, name, text, keys, [] {});
  action->setCheckable(true);
  connect(action, &QAction::toggled, this, toggled);
  return action;
}

QAction* MainWindow::command(const char* name) const { return findChild<QAction*>(name); }

void MainWindow::addFileMenu() {
  QMenu* menu = menuBar()->addMenu(words("&File"));
  QMenu* designs = menu->addMenu(words("&New"));
  addCommand(designs, "new", toQt(kEmptyDesign.title), {QKeySequence::New},
             [this] { startDesign(kEmptyDesign); });
  designs->addSeparator();
  for (const DesignTemplate& design : kDesignTemplates)
    addCommand(designs, "newFromTemplate", toQt(design.title), {}, [this, &design] { startDesign(design); });
  addCommand(menu, "open", words("&Open…"), {QKeySequence::Open}, [this] { files_.chooseAndOpen(); });
  QMenu* recent = menu->addMenu(words("Open &recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { files_.listRecent(*recent); });
  addCommand(menu, "openFolder", words("Open a folder of &lessons…"), {keys("Ctrl+Shift+O")}, [this] {
    if (const QString path = QFileDialog::getExistingDirectory(this, words("Open a folder of lessons"));
        !path.isEmpty())
      openLessonFolder(path);
  });
  menu->addSeparator();
  addCommand(menu, "save", words("&Save"), {QKeySequence::Save}, [this] { files_.save(); });
  addCommand(menu, "saveAs", words("Save &as…"), {keys("Ctrl+Shift+S")}, [this] { files_.saveAs(); });
  addCommand(menu, "saveRun", words("Save the r&un…"), {keys("Ctrl+Alt+S")},
             [this] { session_.onceUpToDate([this] { files_.saveRunAs(); }); });
  addCommand(menu, "export", words("&Export…"), {keys("Ctrl+E")}, onTheRun([this] {
               showOnce(new ExportDialog(this, session_, tables_->filter(), stage_->diagram().visibleTimes(),
                                         stage_->pinned()));
             }));
  addCommand(menu, "course", words("Write the lessons as &web pages…"), {}, [this] { saveCourse(); });
  menu->addSeparator();
  addCommand(menu, "quit", words("&Quit"), {keys("Ctrl+Q")}, [this] { close(); });
}

void MainWindow::addEditMenu() {
  QMenu* menu = menuBar()->addMenu(words("&Edit"));
  QTextDocument* text = session_.document().editable();
  QAction* undo = addCommand(menu, "undo", words("&Undo"), {QKeySequence::Undo}, [text] { text->undo(); });
  QAction* redo = addCommand(menu, "redo", words("&Redo"), {keys("Ctrl+Shift+Z"), keys("Ctrl+Y")},
                             [text] { text->redo(); });
  for (QAction* action : {undo, redo}) action->setEnabled(false);
  connect(text, &QTextDocument::undoAvailable, undo, &QAction::setEnabled);
  connect(text, &QTextDocument::redoAvailable, redo, &QAction::setEnabled);
  menu->addSeparator();
  addCommand(menu, "copyImage", words("Copy as &image"), {keys("Ctrl+Shift+C")},
             onTheRun([this] { copyAsImage(session_, tables_->filter()); }));
  addCommand(menu, "copyMermaid", words("Copy as &Mermaid"), {keys("Ctrl+Shift+M")},
             onTheRun([this] { copyAsMermaid(session_, tables_->filter()); }));
  menu->addSeparator();
  addCommand(menu, "focusFind", words("&Find"), {QKeySequence::Find}, [this] {
    find_->setFocus();
    find_->selectAll();
  });
  addCommand(menu, "focusFilter", words("Filter the &table"), {keys("Ctrl+L")}, [this] {
    showTables();
    tables_->focusFilter();
  });
  addCommand(menu, "whatIf", words("&What if…"), {keys("Ctrl+W")}, [this] {
    stage_->isMapInUse() ? stage_->mapPanel().menu().showForSelection()
                         : stage_->diagram().showMenuForSelection();
  });
}

void MainWindow::addPlayheadCommands(QMenu* menu) {
  Viewpoint& view = session_.view();
  QAction* play = addCommand(menu, "play", words("&Play or pause"), {keys("Space")},
                             [this] { player_.playing() ? player_.pause() : player_.play(); });
  const auto showPlaying = [this, play] {
    play->setIcon(themedIcon(player_.playing() ? "pause" : "play", &Theme::onAccent));
  };
  connect(&player_, &Player::changed, play, showPlaying);
  showPlaying();
  addCommand(menu, "stepForward", words("Step &forward"), {keys("Right")}, [&view] {
    view.step(1);
  })->setIcon(themedIcon("forward"));
  addCommand(menu, "stepBack", words("Step &back"), {keys("Left")}, [&view] {
    view.step(-1);
  })->setIcon(themedIcon("back"));
  const auto jump = [this](int direction, Severity least) {
    return [=, this] {
      if (!session_.view().jump(direction, least)) session_.announce(words("There is none that way."));
    };
  };
  addCommand(menu, "nextFault", words("Next fault or finding"), {keys("F8")}, jump(1, Severity::fault))
      ->setIcon(themedIcon("fault"));
  addCommand(menu, "previousFault", words("Previous fault or finding"), {keys("Shift+F8")},
             jump(-1, Severity::fault));
  addCommand(menu, "nextFinding", words("Next finding"), {keys("F7")}, jump(1, Severity::undelivered));
  addCommand(menu, "previousFinding", words("Previous finding"), {keys("Shift+F7")},
             jump(-1, Severity::undelivered));
  addCommand(menu, "toStart", words("To the start"), {keys("Home")}, [&view] { view.moveTo(0); });
  addCommand(menu, "toEnd", words("To the end"), {keys("End")},
             [&view] { view.moveTo(view.lastPosition()); });
  const auto changeSpeed = [this](int by) {
    return [=, this] {
      const std::ptrdiff_t index = std::ranges::find(kSpeeds, player_.speed()) - kSpeeds.begin() + by;
      if (index >= 0 && index < std::ssize(kSpeeds))
        player_.setSpeed(kSpeeds.at(static_cast<std::size_t>(index)));
    };
  };
  addCommand(menu, "faster", words("Faster"), {keys("]")}, changeSpeed(1));
  addCommand(menu, "slower", words("Slower"), {keys("[")}, changeSpeed(-1));
  addCommand(menu, "nextPage", words("Next step of the lesson"), {keys("Ctrl+Right")},
             [this] { turnPage(1); });
  addCommand(menu, "previousPage", words("Previous step of the lesson"), {keys("Ctrl+Left")},
             [this] { turnPage(-1); });
}

void MainWindow::addRunMenu() {
  QMenu* menu = menuBar()->addMenu(words("&Run"));
  addPlayheadCommands(menu);
  menu->addSeparator();
  addCommand(menu, "rerun", words("Run &again"), {keys("Ctrl+R")}, [this] {
    session_.commitTyping();
    session_.rerun();
  });
  addCommand(menu, "nextSeed", words("Try the next see&d"), {keys("Ctrl+D")}, [this] {
    const std::int64_t seed = session_.view().run().plan().seed;
    session_.edit([&](const std::string& text) {
      return withValue(text, {"seed"}, fmt::to_string(seed == kNever ? 1 : seed + 1));
    });
  });
  menu->addSeparator();
  addCommand(menu, "findFailure", words("Find a failure"), {keys("F6")}, [this] {
    // Whoever asks for this has no more use for the lesson's question.
    if (session_.view().concealed()) tutor_.stop();
    session_.onceUpToDate([this] { showSearch().search(); });
  });
  addToggle(menu, "compare", words("Pin and &compare"), {keys("Ctrl+P")}, [this](bool on) {
    on && !requireRevealed() ? command("compare")->setChecked(false) : setComparing(on);
  });
  addCommand(menu, "sweep", words("&Sweep…"), {keys("F9")}, onTheRun([this] {
               // It steps aside to show a worst run, and comes back with its plots.
               if (!sweep_ || !sweep_->describesScenario())
                 delete std::exchange(sweep_, new SweepDialog(this, session_));
               sweep_->show();
             }));
  addCommand(menu, "requestLog", words("Request &log…"), {keys("Ctrl+Shift+L")}, [this] {
    if (LogDialog::sendWithLog(session_.view().run().plan())) {
      shownLogDialog().followRun();
    } else if (const QString path = QFileDialog::getOpenFileName(this, words("Open a request log"),
                                                                 QSettings().value("folder").toString());
               !path.isEmpty()) {
      shownLogDialog().read(path);
    }
  });
  addCommand(menu, "guardMatrix", words("&Guard matrix…"), {keys("Ctrl+G")}, [this] {
    showOnce(new GuardMatrixDialog(this, [this](const std::string& text, const QString& name) {
      files_.openText(text, name);
      session_.selectOnceRun(&Snapshot::highlight);
    }));
  });
}

void MainWindow::addViewMenu() {
  QMenu* menu = menuBar()->addMenu(words("&View"));
  DiagramView& diagram = stage_->diagram();
  MapView& map = stage_->mapPanel().map();
  addViewChoices(menu);
  menu->addSeparator();
  addCommand(menu, "showLessons", words("&Lessons"), {keys("Ctrl+1")}, [this] { showSideTab(kLessonsTab); });
  addCommand(menu, "showScenario", words("&Scenario"), {keys("Ctrl+2")},
             [this] { showSideTab(kScenarioTab); });
  addCommand(menu, "showSource", words("S&ource"), {keys("Ctrl+3")}, [this] { showSideTab(kSourceTab); });
  addCommand(menu, "showDiagram", words("&Diagram"), {keys("Ctrl+4")}, [this] { stage_->focusView(); });
  addCommand(menu, "nextTable", words("Next &table"), {keys("Ctrl+5")}, [this] {
    showTables();
    tables_->showNextTab();
  });
  addLessonDetails(menu);
  addChart(menu);
  addToggle(menu, "showCommands", words("S&QL and Redis commands"), {keys("Ctrl+K")},
            [this](bool on) { session_.view().showCommands(on); });
  menu->addSeparator();
  addCommand(menu, "zoomIn", words("Zoom &in"), {keys("Ctrl++"), keys("Ctrl+=")}, [&] {
    stage_->isMapInUse() ? map.zoomBy(1.25) : diagram.zoomBy(diagram.zoom() < 0.2 ? 3 : 1.25);
  });
  addCommand(menu, "zoomOut", words("Zoom o&ut"), {keys("Ctrl+-")}, [&] {
    stage_->isMapInUse() ? map.zoomBy(0.8) : diagram.zoomBy(diagram.zoom() <= 0.2 ? 1 / 3.0 : 0.8);
  });
  addCommand(menu, "zoomNormal", words("&Normal size"), {keys("Ctrl+0")},
             [&] { stage_->isMapInUse() ? map.zoomBy(1 / map.zoom()) : diagram.setZoom(1); });
  addCommand(menu, "zoomToFit", words("The &whole run"), {keys("Ctrl+9")},
             [&] { stage_->isMapInUse() ? map.zoomToFit() : diagram.zoomToFit(); });
  menu->addSeparator();
  Viewpoint& view = session_.view();
  addCommand(menu, "follow", words("&Follow the selected operation"), {keys("Ctrl+J")},
             [&view] { view.follow(view.run()[view.selection()].op); });
  addCommand(menu, "escape", words("&Clear the selection, or leave Present"), {keys("Esc")},
             [this] { escape(); });
  QMenu* lanes = menu->addMenu(words("L&anes"));
  connect(lanes, &QMenu::aboutToShow, this, [lanes, &view] {
    lanes->clear();
    for (const NodePlan& node : view.run().plan().nodes) {
      QAction* shown = lanes->addAction(toQt(node.name), &view,
                                        [&view, name = node.name](bool on) { view.setHidden(name, !on); });
      shown->setCheckable(true);
      shown->setChecked(!view.hides(node.name));
    }
  });
  QMenu* themes = menu->addMenu(words("T&heme"));
  auto* group = new QActionGroup(themes);
  for (int choice = 0; const QString& name : {words("As the &desktop"), words("&Light"), words("Dar&k")}) {
    QAction* action = group->addAction(themes->addAction(name, this, [choice] {
      QSettings().setValue("theme", choice);
      applyTheme(static_cast<ThemeChoice>(choice));
    }));
    action->setCheckable(true);
    action->setChecked(QSettings().value("theme").toInt() == choice++);
  }
  // F5 and Shift+F5 are what a clicker's start button sends.
  QAction* present =
      addToggle(menu, "present", words("&Present"), {keys("F5"), keys("Shift+F5"), keys("F11")},
                [this](bool on) { setPresenting(on); });
  for (const int direction : {1, -1}) {
    QAction* click =
        addCommand(menu, "clicker", direction > 0 ? words("Present: next") : words("Present: back"),
                   {keys(direction > 0 ? "PgDown" : "PgUp")}, [=, this] { turnPage(direction); });
    click->setEnabled(false);
    connect(present, &QAction::toggled, click, &QAction::setEnabled);
  }
}

void MainWindow::addChart(QMenu* menu) {
  constexpr std::uint32_t kLeastChartedOperations = 30;
  constexpr int kLeastHeight = 270;
  QAction* shown = addCommand(menu, "showChart", words("Cha&rt over time"), {keys("Ctrl+T")}, [this] {
    if (command("showChart")->isChecked() && !command("present")->isChecked()) showTables();
  });
  shown->setCheckable(true);
  shown->setIcon(themedIcon("chart"));
  auto* chart = new ChartView(session_.view());
  tables_->addBeside(chart, toolButtonFor(shown, "icon"));
  chart->hide();
  connect(shown, &QAction::toggled, chart, [this, chart](bool on) {
    chart->setVisible(on);
    showPanels();
    const QList<int> heights = rows_->sizes();
    const int more = on ? std::max(kLeastHeight - heights[1], 0) : 0;
    rows_->setSizes({heights[0] - more, heights[1] + more});
  });
  // A scenario with load opens with its chart.
  connect(&session_.view(), &Viewpoint::runChanged, shown, [this, shown](const Snapshot* before) {
    if (!before) shown->setChecked(session_.view().run().plan().opCount >= kLeastChartedOperations);
  });
}

void MainWindow::addHelpMenu() {
  QMenu* menu = menuBar()->addMenu(words("&Help"));
  addCommand(menu, "shortcuts", words("&Shortcuts"), {keys("F1")},
             [this] { showOnce(makeShortcutList(this, *menuBar(), stage_->mapPanel().map())); });
  addCommand(menu, "glossary", words("&Glossary and legend"), {keys("Ctrl+F1")},
             [this] { showOnce(makeGlossary(this)); });
  addCommand(menu, "reference", words("Settings &reference"), {keys("Shift+F1")},
             [this] { showOnce(makeReference(this)); });
  addCommand(menu, "about", words("&About IdemLab"), {}, [this] { showAbout(this); });
}

void MainWindow::fillToolBar() {
  toolBar_ = addToolBar(words("Toolbar"));
  toolBar_->setMovable(false);
  const auto add = [this](const char* name, const char* role, const QString& text = {}) {
    toolBar_->addWidget(toolButtonFor(command(name), role, text));
  };
  const auto addGap = [this](int width) {
    toolBar_->widgetForAction(toolBar_->addWidget(new QWidget))->setFixedWidth(width);
  };
  for (const char* name : {"open", "save", "undo"}) add(name, "button");
  addGap(14);
  add("stepBack", "icon");
  add("play", "play");
  add("stepForward", "icon");
  add("nextFault", "icon");

  auto* speed = named(new QToolButton, "speed", words("Playing speed"));
  speed->setPopupMode(QToolButton::InstantPopup);
  speed->setMenu(new QMenu(speed));
  for (const double each : kSpeeds)
    speed->menu()->addAction(words("{}×", each), this, [=, this] { player_.setSpeed(each); });
  connect(&player_, &Player::changed, speed, [=, this] { speed->setText(words("{}×", player_.speed())); });
  player_.setSpeed(1);
  toolBar_->addWidget(speed);
  toolBar_->addWidget(new Scrubber(session_.view()));

  QLabel* clock = makeLabel("", Role::body, "clock");
  clock->setWordWrap(false);
  QToolButton* seed = toolButtonFor(command("nextSeed"), "icon");
  const auto showClock = [=, this] {
    clock->setText(toQt(instantLabel(session_.view().instant().time)));
    // It only grows, so that the scrubber beside it holds still.
    clock->setFixedSize(std::max(clock->minimumWidth(), clock->sizeHint().width()), 20);
  };
  connect(&session_.view(), &Viewpoint::playheadChanged, clock, showClock);
  connect(&session_.view(), &Viewpoint::runChanged, clock, [=, this] {
    const Run& run = session_.view().run();
    clock->setFixedWidth(clock->fontMetrics().horizontalAdvance(
                             toQt(instantLabel(run.summary().end)).replace(QRegularExpression("\\d"), "0")) +
                         8);
    seed->defaultAction()->setIconText(words("Seed {}", run.plan().seed));
    showClock();
  });
  toolBar_->addWidget(clock);
  toolBar_->addWidget(seed);
  find_ = new FindBox(session_);
  find_->setFixedWidth(kFindWidth);
  auto* corner = new QWidget;
  corner->setLayout(rowOf({makeViewSwitch(), find_}));
  corner->setContentsMargins(0, 3, 7, 0);
  menuBar()->setCornerWidget(corner);
  addGap(8);
  add("findFailure", "primary");
  add("compare", "button", words("Compare"));
  for (const char* name : {"sweep", "present", "export"}) add(name, "button");
}

void MainWindow::escape() {
  if (command("present")->isChecked()) {
    command("present")->setChecked(false);
    return;
  }
  hideInspector();
  stage_->mapPanel().editor().mark({});
  find_->clear();
  session_.view().select(kNoEvent);
  session_.view().follow(kNoOp);
}

}  // namespace idem
