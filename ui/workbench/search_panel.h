#pragma once

#include <QWidget>
#include <functional>
#include <memory>

#include "core/mend/investigation.h"
#include "ui/session/session.h"

class QLabel;
class QVBoxLayout;

namespace idem {

class BoundsForm;
class JobBar;

/// Find a failure: what the search found, how much the design can take, and the changes that would mend it.
class SearchPanel : public QWidget {
 public:
  /// `showsMends` is told whether the panel has taken over from the advice on the single run.
  SearchPanel(Session& session, std::function<void(bool)> showsMends);

  /// Shows the panel, and searches the scenario, whose run must be up to date.
  void search();
  /// Shows a finished search of the scenario as it stands, with the run that breaks it or that ends its
  /// margin.
  void showFound(const Investigation& found);

 private:
  void report(const QString& headline, Tone tone);
  void showVerdict(const Investigation& found);
  void showRest(const Investigation& found);
  void showMends(const Investigation& found);
  void openRun(const SearchResult& result, const std::vector<Fault>& faults, const QString& suffix);
  void apply(const Mend& mend, const SearchResult& result);
  void takeScenario();
  void followStoredBounds();
  void searchScenario();
  void dismiss();

  Session& session_;
  std::function<void(bool)> showsMends_;
  BoundsForm* bounds_;
  QLabel* headline_;
  QVBoxLayout* details_;
  /// The user's own design, while the window may show a run that was derived from it.
  SharedPlan scenario_;
  /// It is a lesson's challenge, which they would answer.
  bool mendsAreWithheld_ = false;

  Job job_;
  JobBar* progress_;
};

}  // namespace idem
