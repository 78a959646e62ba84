#include "ui/logs/log_models.h"

#include "core/tables/tables.h"
#include "ui/common/table_view.h"
#include "ui/theme/words.h"

namespace idem {

namespace {

bool isTextRole(int role) {
  return role == Qt::DisplayRole || role == Qt::EditRole || role == kFinalTextRole || role == kSharedTextRole;
}

constexpr auto kFlawTitles = std::to_array<std::string_view>({"Outcome", "Because", "Where"});

}  // namespace

void RecordsModel::show(SharedRecords records, std::optional<std::vector<std::uint32_t>> only) {
  beginResetModel();
  records_ = std::move(records);
  only_ = std::move(only);
  endResetModel();
}

int RecordsModel::rowCount(const QModelIndex& parent) const {
  if (parent.isValid() || !records_) return 0;
  return static_cast<int>(only_ ? only_->size() : records_->size());
}

int RecordsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || !records_ ? 0 : 1 + static_cast<int>(records_->fields.size());
}

QVariant RecordsModel::data(const QModelIndex& index, int role) const {
  if (role == kStyleRole)
    return static_cast<int>(index.column() == 0 ? Column::Style::number : Column::Style::code);
  if (!index.isValid() || !isTextRole(role)) return {};
  const std::uint32_t record = only_ ? (*only_)[index.row()] : index.row();
  if (index.column() == 0) return QString::number(records_->lines[record]);
  return role == kSharedTextRole ? words("(left out)") : toQt(records_->cell(record, index.column() - 1));
}

QVariant RecordsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section >= columnCount()) return {};
  return section == 0 ? words("Line") : toQt(shortened(records_->fields[section - 1], 60));
}

void FlawsModel::show(std::shared_ptr<const LogReport> report) {
  beginResetModel();
  report_ = std::move(report);
  endResetModel();
}

int FlawsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() || !report_ ? 0 : static_cast<int>(report_->answer.findings.size());
}

int FlawsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(kFlawTitles.size());
}

QVariant FlawsModel::data(const QModelIndex& index, int role) const {
  const bool badge = index.column() == 0;
  if (role == kStyleRole) return static_cast<int>(badge ? Column::Style::badge : Column::Style::text);
  if (role == kToneRole) return static_cast<int>(badge ? Tone::bad : Tone::plain);
  if (!index.isValid() || !isTextRole(role)) return {};
  const LogFinding& finding = report_->answer.findings[index.row()];
  if (badge) return words("‼ {}", finding.flaw == Flaw::sharedKey ? "lost" : "duplicated");
  return index.column() == 1 ? toQt(traitsOf(finding.flaw).help) : toQt(report_->describe(finding));
}

QVariant FlawsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  return orientation == Qt::Horizontal && role == Qt::DisplayRole && section < columnCount()
             ? toQt(kFlawTitles.at(section))
             : QVariant();
}

}  // namespace idem
