#include "ui/workbench/guard_matrix_dialog.h"

#include "core/scenario/settings.h"
#include "ui/theme/widgets.h"

namespace idem {

GuardMatrixDialog::GuardMatrixDialog(QWidget* parent, Opener open)
    : QDialog(parent),
      open_(std::move(open)),
      grid_(new QGridLayout),
      bounds_(makeLabel("", Role::hint)),
      progress_(new JobBar(job_, words("Searching"), [this] { reject(); })) {
  setWindowTitle(words("Guard matrix"));
  resize(1080, 580);
  auto* faults = named(new Picker, "matrixFaults", words("Most faults to add"));
  faults->addItems({words("1 fault"), words("2 faults"), words("3 faults")});
  faults->setMinimumWidth(100);
  grid_->setSpacing(5);
  QVBoxLayout* column = columnIn(this, 20, 12);
  QHBoxLayout* top =
      rowOf({makeLabel(words("Which guard stops which fault? Click a failure to see it."), Role::heading),
             progress_, faults});
  top->setStretch(0, 1);
  column->addLayout(top);
  column->addLayout(grid_, 1);
  column->addStretch();
  column->addWidget(bounds_);
  connect(faults, &Picker::currentIndexChanged, this,
          [this](int index) { search(static_cast<unsigned>(index) + 1); });
  search(1);
}

void GuardMatrixDialog::search(unsigned faults) {
  clearLayout(grid_);
  bounds_->clear();
  job_.start([faults](Progress* progress) { return searchGuards(faults, progress); },
             [this, faults](const GuardMatrix& matrix) {
               showMatrix(matrix);
               bounds_->setText(toQt(describeGuardMatrix(faults)));
             },
             [this](const InputError& error) { bounds_->setText(error.what()); });
  progress_->watch();
}

void GuardMatrixDialog::showMatrix(const GuardMatrix& matrix) {
  const auto addHeading = [&](const auto& choice, int row, int column) {
    QLabel* label = makeLabel(toQt(choice.name));
    label->setWordWrap(false);
    label->setFont(textFont(kSmallSize, QFont::DemiBold));
    label->setToolTip(toolTipOf(toQt(choice.help)));
    grid_->addWidget(label, row, column, row == 0 ? Qt::AlignCenter : Qt::AlignLeft);
  };
  for (int column = 1; const FaultKind kind : kSearchableFaults) {
    grid_->setColumnStretch(column, 1);
    addHeading(traitsOf(kind), 0, column++);
  }
  for (int row = 1; const auto& cells : matrix) {
    const GuardRow& guard = traitsOf(static_cast<Guard>(row - 1));
    addHeading(guard, row, 0);
    grid_->setRowMinimumHeight(row, 31);
    for (int column = 1; const SearchResult& cell : cells) {
      if (cell.verdict != SearchVerdict::violated) {
        QLabel* quiet = makeLabel(toQt(describeCell(cell)), Role::hint);
        quiet->setAlignment(Qt::AlignCenter);
        grid_->addWidget(quiet, row, column++);
        continue;
      }
      const QString name = words("{}-{}", guard.name, nameOf(cell.faults.front().kind));
      QPushButton* failure = makeButton(toQt(describeCell(cell)), "failure", [this, cell, name] {
        open_(counterexampleOf(cell), name);
        accept();
      });
      failure->setProperty("role", "failure");
      failure->setAccessibleName(name);
      grid_->addWidget(failure, row, column++);
    }
    ++row;
  }
}

}  // namespace idem
