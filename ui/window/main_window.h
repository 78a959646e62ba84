#pragma once

#include <QMainWindow>

#include "ui/session/tutor.h"
#include "ui/window/files.h"
#include "ui/window/recovery.h"
#include "ui/window/stage.h"

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace idem {

class FindBox;
class FormPanel;
class LessonsPanel;
class LogDialog;
class SearchPanel;
class SourcePanel;

class SweepDialog;
class TablesPanel;
struct DesignTemplate;

/// Lays the panels out around one session. Its menus and toolbar are in menus.cpp, and the choice between map
/// and sequence is in views.cpp.
class MainWindow : public QMainWindow {
 public:
  MainWindow();
  ~MainWindow() override;

  /// Throws InputError. An empty name is the opening example.
  void start(const QString& name, const std::vector<std::string>& overrides);
  Session& session() { return session_; }
  Tutor& tutor() { return tutor_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  enum SideTab : std::uint8_t { kLessonsTab, kScenarioTab, kSourceTab };

  QWidget* makeLeftSide();
  QWidget* makeInspector();
  void showSideTab(SideTab tab);
  void onSideTabChanged(int tab);
  void showTitle();
  void addJobBars();
  void connectMap();
  StageView preferredView() const;
  void showView(StageView view);
  void showPanels();
  void showInspector();
  /// Only where it was brought up beside the map.
  void hideInspector();
  SearchPanel& showSearch();
  void showTables();
  void addViewChoices(QMenu* menu);
  void startDesign(const DesignTemplate& design);
  QWidget* makeViewSwitch();
  void setComparing(bool comparing);
  void setPresenting(bool presenting);
  void openLessonFolder(const QString& path);
  LogDialog& shownLogDialog();
  /// Asks the student to answer first, if a question is open.
  bool requireRevealed();
  /// A command that needs the run of the text as it stands, with nothing concealed.
  std::function<void()> onTheRun(const std::function<void()>& act);

  QAction* addCommand(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                      const std::function<void()>& act);
  /// A command that is on or off.
  QAction* addToggle(QMenu* menu, const char* name, const QString& text, const QList<QKeySequence>& keys,
                     const std::function<void(bool)>& toggled);
  QAction* command(const char* name) const;
  void addFileMenu();
  void addEditMenu();
  void addRunMenu();
  void addPlayheadCommands(QMenu* menu);
  void addViewMenu();
  void addChart(QMenu* menu);
  void addHelpMenu();
  void fillToolBar();
  void addLessonDetails(QMenu* menu);
  void turnPage(int direction);
  void saveCourse();
  void escape();

  Session session_;
  Player player_{session_.view()};
  Tutor tutor_{session_, player_};
  Files files_{this, session_, tutor_};
  Recovery recovery_{session_, files_};

  QTabBar* sideTabs_ = nullptr;
  QStackedWidget* sidePages_ = nullptr;
  LessonsPanel* lessons_ = nullptr;
  FormPanel* form_ = nullptr;
  SourcePanel* source_ = nullptr;
  SearchPanel* search_ = nullptr;
  FindBox* find_ = nullptr;
  SweepDialog* sweep_ = nullptr;
  LogDialog* log_ = nullptr;
  Stage* stage_;
  TablesPanel* tables_;
  QSplitter* columns_;
  QSplitter* rows_;
  QToolBar* toolBar_ = nullptr;

  /// The left side's width for the lessons and for editing.
  std::array<int, 2> sideWidths_{272, 372};
  std::size_t widthInUse_ = 0;
  /// The map alone takes the inspector's room until the user asks for that.
  bool inspectorBesideMap_ = false;
  bool drawingNewDesign_ = false;
};

}  // namespace idem
