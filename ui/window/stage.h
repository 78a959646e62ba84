#pragma once

#include <QTimer>
#include <QWidget>
#include <functional>

#include "ui/common/job_bar.h"
#include "ui/diagram/diagram_view.h"
#include "ui/map/map_panel.h"
#include "ui/session/tutor.h"
#include "ui/workbench/outlook_bar.h"

class QLabel;
class QPushButton;
class QSplitter;

namespace idem {

class Banner;
class ComparePane;
class Toast;

/// What the stage shows.
enum class StageView : std::uint8_t { map, sequence, both };

constexpr Choice rowOf(StageView view) {
  switch (view) {
    case StageView::map: return {"Map"};
    case StageView::sequence: return {"Sequence"};
    case StageView::both: return {"Both"};
  }
  return {};
}

/// The middle of the window: the verdict, the map and the diagram, with what else concerns them.
class Stage : public QWidget {
 public:
  Stage(Session& session, Tutor& tutor, const std::function<void()>& showProblem);

  DiagramView& diagram() const { return *diagram_; }
  MapPanel& mapPanel() const { return *map_; }
  StageView view() const { return view_; }
  void setView(StageView view);
  /// Whether zooming and What if are meant for the map.
  bool isMapInUse() const { return diagram_->isHidden() || map_->map().hasFocus(); }
  void focusView();
  /// Puts the quick search under the banner.
  void addOutlook(std::function<void(const Investigation&)> showFound);
  /// Puts the progress of jobs under the diagram.
  void addStrips(std::initializer_list<QWidget*> strips);
  void setComparing(bool comparing);
  /// The design that is being compared, or null.
  SharedPlan pinned() const;
  /// With no tables below and no inspector beside it, the map goes beside a diagram that has few lanes.
  void setAlone(bool alone);
  /// Large type, and a caption of what is happening.
  void setPresenting(bool presenting);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* makeFocusBar();
  void showProblem();
  void showViews();
  void showFocus();
  void showCaption();
  double lanesWidth() const;
  bool hasRoomBeside() const;
  double shareBesideMap() const;
  bool isMapLegibleBeside() const;
  void magnify();
  void fitCaption();

  Session& session_;
  Tutor& tutor_;
  Banner* banner_;
  OutlookBar* outlook_ = nullptr;
  DiagramView* diagram_;
  MapPanel* map_;
  QSplitter* views_;
  ComparePane* pinned_;
  QLabel* problem_;
  QPushButton* goToProblem_;
  QWidget* problemBar_;
  QLabel* focus_;
  QWidget* focusBar_;
  QLabel* caption_;
  Toast* toast_;
  /// Until a run has taken long enough for the verdict before it to mislead.
  QTimer outdating_;
  StageView view_ = StageView::sequence;
  bool comparing_ = false;
  bool alone_ = false;
  bool magnified_ = false;
  std::size_t lanes_ = 0;
  bool presenting_ = false;
};

}  // namespace idem
