#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolBar>

#include "ui/editor/form_panel.h"
#include "ui/editor/source_panel.h"
#include "ui/inspector/advice_panel.h"
#include "ui/inspector/fault_list.h"
#include "ui/inspector/find_box.h"
#include "ui/inspector/state_panel.h"
#include "ui/inspector/why_panel.h"
#include "ui/lessons/lessons_panel.h"
#include "ui/logs/log_dialog.h"
#include "ui/tables/tables_panel.h"
#include "ui/theme/widgets.h"
#include "ui/window/stage.h"
#include "ui/workbench/search_panel.h"

namespace idem {
namespace {

constexpr int kInspectorWidth = 304;

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<QWidget*> widgets,
                        int stretching) {
  auto* splitter = new QSplitter(orientation);
  for (QWidget* widget : widgets) splitter->addWidget(widget);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->setStretchFactor(stretching, 1);
  return splitter;
}

}  // namespace

MainWindow::MainWindow()
    : stage_(new Stage(session_, tutor_,
                       [this] {
                         if (form_->goToProblem()) return;
                         showSideTab(kSourceTab);
                         source_->goToProblem();
                       })),
      tables_(new TablesPanel(session_)),
      columns_(makeSplitter(Qt::Horizontal, {}, 0)),
      rows_(makeSplitter(Qt::Vertical, {stage_, tables_}, 0)) {
  setAcceptDrops(true);
  files_.onLog = [this](const QString& path) { shownLogDialog().read(path); };
  setContextMenuPolicy(Qt::NoContextMenu);
  setWindowIcon(themedIcon("idemlab"));
  for (QWidget* column : std::initializer_list<QWidget*>{makeLeftSide(), rows_, makeInspector()})
    columns_->addWidget(column);
  columns_->setStretchFactor(1, 1);
  setCentralWidget(columns_);
  addFileMenu();
  addEditMenu();
  addRunMenu();
  addViewMenu();
  addHelpMenu();
  fillToolBar();
  addJobBars();

  const QSettings settings;
  resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(8, 40)).expandedTo({1260, 660}));
  restoreGeometry(settings.value("geometry").toByteArray());
  columns_->setSizes({sideWidths_[0], width() - sideWidths_[0] - kInspectorWidth, kInspectorWidth});
  rows_->setSizes({height() - 280, 190});
  columns_->restoreState(settings.value("columns").toByteArray());
  rows_->restoreState(settings.value("rows").toByteArray());
  if (const QString folder = settings.value("lessonFolder").toString(); QFileInfo(folder).isDir())
    openLessonFolder(folder);

  for (const auto signal : {&Session::originChanged, &Session::textChanged})
    connect(&session_, signal, this, &MainWindow::showTitle);
  connect(session_.document().editable(), &QTextDocument::modificationChanged, this, &MainWindow::showTitle);
  connect(&session_, &Session::opened, this, [this] { command("compare")->setChecked(false); });
  connectMap();
}

/// The panels refer to the session, which as a member would otherwise go before them.
MainWindow::~MainWindow() {
  session_.blockSignals(true);
  session_.view().blockSignals(true);
  qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
  delete find_;
  delete toolBar_;
  delete columns_;
}

void MainWindow::start(const QString& name, const std::vector<std::string>& overrides) {
  files_.openAtStart(name, overrides);
  QTimer::singleShot(0, this, [this] { recovery_.offerLeftovers(this); });
  // A newcomer's first sight is the example in motion.
  if (name.isEmpty() && !QSettings().contains("geometry"))
    connect(&session_, &Session::runEnded, &player_, &Player::play, Qt::SingleShotConnection);
}

QWidget* MainWindow::makeLeftSide() {
  sideTabs_ = named(new QTabBar, "sideTabs", words("Lessons, form and source"));
  sideTabs_->setDrawBase(false);
  sideTabs_->setExpanding(false);
  for (const QString& title : {words("Lessons"), words("Scenario"), words("Source")})
    sideTabs_->addTab(title);
  lessons_ = new LessonsPanel(session_, tutor_, [this](const QString& name) { files_.open(name); });
  form_ = new FormPanel(session_);
  source_ = new SourcePanel(session_);
  sidePages_ = new QStackedWidget;
  for (QWidget* page : std::initializer_list<QWidget*>{lessons_, form_, source_}) sidePages_->addWidget(page);
  connect(sideTabs_, &QTabBar::currentChanged, this, &MainWindow::onSideTabChanged);
  auto* side = new QWidget;
  side->setMinimumWidth(240);
  QHBoxLayout* tabs = rowOf({sideTabs_, nullptr});
  tabs->setContentsMargins(8, 2, 0, 0);
  QVBoxLayout* column = columnIn(side, 0, 0);
  column->addLayout(tabs);
  column->addWidget(makeRule());
  column->addWidget(sidePages_, 1);
  return side;
}

SearchPanel& MainWindow::showSearch() {
  command("compare")->setChecked(false);
  showInspector();
  findChild<QScrollArea*>("inspector")->verticalScrollBar()->setValue(0);
  return *search_;
}

QWidget* MainWindow::makeInspector() {
  auto* page = new QWidget;
  auto* advice = new AdvicePanel(session_);
  search_ = new SearchPanel(session_, [advice](bool showsMends) { advice->setStandingAside(showsMends); });
  stage_->addOutlook([this](const Investigation& found) { showSearch().showFound(found); });
  QVBoxLayout* column = columnIn(page, 14, 14);
  for (QWidget* part : std::initializer_list<QWidget*>{search_, new WhyPanel(session_), advice, makeRule(),
                                                       new StatePanel(session_.view()), makeRule(),
                                                       new FaultList(session_)}) {
    column->addWidget(part);
  }
  column->addStretch();
  auto* scroll = named(makeScroller(page), "inspector", words("Inspector"));
  scroll->setMinimumWidth(kInspectorWidth);
  scroll->setFocusPolicy(Qt::TabFocus);
  return scroll;
}

void MainWindow::showSideTab(SideTab tab) {
  if (columns_->widget(0)->isHidden()) hideInspector();
  sideTabs_->setCurrentIndex(tab);
  sidePages_->currentWidget()->setFocus();
}

void MainWindow::onSideTabChanged(int tab) {
  sidePages_->setCurrentIndex(tab);
  if (columns_->widget(0)->isHidden()) return;
  QList<int> sizes = columns_->sizes();
  sideWidths_.at(std::exchange(widthInUse_, tab == kLessonsTab ? 0 : 1)) = sizes[0];
  sizes[1] += sizes[0] - sideWidths_.at(widthInUse_);
  sizes[0] = sideWidths_.at(widthInUse_);
  columns_->setSizes(sizes);
}

void MainWindow::showTitle() {
  setWindowTitle(words("{}{} — IdemLab", session_.hasEdits() ? "• " : "",
                       replaced(session_.origin().name.toStdString(), "[*]", "[*][*]")));
}

void MainWindow::addJobBars() {
  auto* running = new JobBar(session_.job(), words("Running"), [this] { session_.cancel(); });
  auto* busy = new JobBar(files_.job(), words("Opening"), [this] { files_.cancel(); });
  auto* writing = new JobBar(session_.saves().job(), words("Writing"), [this] { session_.saves().skip(); });
  connect(&session_.saves(), &Saves::started, writing, &JobBar::watch);
  connect(&session_, &Session::runStarted, running, &JobBar::watch);
  files_.onBusy = [busy] { busy->watch(); };
  stage_->addStrips({running, busy, writing});
}

void MainWindow::setComparing(bool comparing) {
  stage_->setComparing(comparing);
  showPanels();
  if (comparing) showSideTab(kScenarioTab);
}

void MainWindow::setPresenting(bool presenting) {
  if (presenting) command("compare")->setChecked(false);
  for (QWidget* widget : std::initializer_list<QWidget*>{menuBar(), toolBar_})
    widget->setVisible(!presenting);
  showView(stage_->view() == StageView::map ? StageView::map : preferredView());
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
  stage_->setPresenting(presenting);
  stage_->focusView();

  if (!presenting) return;
  if (session_.view().atEnd() && !tutor_.lesson()) session_.view().goTo(kNoEvent);
  session_.announce(words("Page Down and Page Up step through. Esc leaves."));
}

void MainWindow::openLessonFolder(const QString& path) {
  try {
    lessons_->list().showFolder(path);
    QSettings().setValue("lessonFolder", path);
    sideTabs_->setCurrentIndex(kLessonsTab);
  } catch (const InputError& error) {
    session_.announce(toQt(error.in(path.toStdString())));
  }
}

LogDialog& MainWindow::shownLogDialog() {
  if (!log_) {
    log_ = new LogDialog(this, session_, [this](const std::string& text, const QString& name) {
      return files_.openText(text, name);
    });
  }
  log_->show();
  log_->raise();
  return *log_;
}

bool MainWindow::requireRevealed() {
  if (session_.view().concealed())
    session_.announce(words("Make your prediction first, or leave the lesson."));
  return !session_.view().concealed();
}

std::function<void()> MainWindow::onTheRun(const std::function<void()>& act) {
  return [this, act] {
    if (requireRevealed()) session_.onceUpToDate(act);
  };
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_.confirmClosing());
  if (!event->isAccepted()) return;
  command("present")->setChecked(false);
  command("compare")->setChecked(false);
  sideTabs_->setCurrentIndex(kLessonsTab);
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("columns", columns_->saveState());
  settings.setValue("rows", rows_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // After the drop has ended, since opening may ask a question.
  QTimer::singleShot(0, this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] {
    QFileInfo(path).isDir() ? openLessonFolder(path) : files_.open(path);
  });
}

}  // namespace idem
