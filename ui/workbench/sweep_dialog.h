#pragma once

#include <QDialog>

#include "core/sweep/sweep.h"
#include "ui/common/job_bar.h"
#include "ui/session/session.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace idem {

class Picker;
class SweepPlot;

/// Runs many seeds over one or two varied settings, and plots the odds.
class SweepDialog : public QDialog {
 public:
  SweepDialog(QWidget* parent, Session& session);

  /// Whether the open scenario is the one that it swept, or one of its worst runs.
  bool describesScenario() const;

 private:
  struct VariationRow {
    Picker* path = nullptr;
    QLineEdit* values = nullptr;
  };

  VariationRow makeVariationRow(const QString& name, bool optional);
  SweepSpec chosenSpec() const;
  void run();
  void showStatus();
  void openWorstRun(std::size_t cell);
  void exportAs(const QString& extension);
  void report(const QString& text, Tone tone);

  Session& session_;
  std::array<VariationRow, 2> rows_;
  QLineEdit* seeds_;
  SweepPlot* plot_;
  QLabel* status_;
  QPushButton* export_;
  SharedPlan swept_;
  SweepSpec spec_;
  std::vector<SweepCell> cells_;

  Job job_;
  JobBar* progress_;
};

}  // namespace idem
