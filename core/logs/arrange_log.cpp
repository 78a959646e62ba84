
#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/kernel/interner.h"
#include "core/logs/log_lines.h"
#include "core/logs/log_shelf.h"
#include "core/logs/log_times.h"

namespace idem {

namespace {

using Field = LogRecords::Field;

constexpr std::uint32_t kRecordsPerShare = 1U << 14U;

Field requiredField(const LogRecords& records, const std::string& name) {
  const bool mayHaveTitle = records.headerLine != 0 && !records.findField(name);
  for (std::uint32_t record = 0; mayHaveTitle && record < std::min(records.size(), kLongestTitle); ++record) {
    for (Field field = 0; field < records.fields.size(); ++field) {
      if (lowered(records.cell(record, field)) == lowered(name))
        refuseAt(records.lines[record], "the header is here, below a title; remove the lines above it");
    }
  }
  try {
    return records.fieldNamed(name);
  } catch (const InputError& error) {
    throw InputError(error.what(), records.headerLine);
  }
}

/// Numbers may count from any start, so a unit that makes them no dates is only doubted.
std::string doubtAboutUnit(const LogRecords& records, const LogSpec& spec) {
  const auto isDateIn = [&](Micros unit) {
    return isLikelyDate(TimeReader(unit).read(records.cell(0, records.fieldNamed(spec.time))).value_or(0));
  };
  const auto* likely = std::ranges::find_if(kLogUnits, isDateIn, &LogUnit::length);
  return likely == kLogUnits.end() || isDateIn(spec.unit)
             ? ""
             : say("the times in {} fall in 1970, so their unit is probably {}", shortened(spec.time, 60),
                   likely->name);
}

/// Finds each record's time and fact. It notes the first record that lacks either, whichever thread meets it.
class Arranger {
 public:
  Arranger(const LogRecords& records, const LogSpec& spec, Progress* progress)
      : records_(records),
        spec_(spec),
        progress_(progress),
        time_(requiredField(records, spec.time)),
        rows_(records.size()) {
    for (const std::string& name : spec.fact) fact_.insert(requiredField(records, name));
  }

  BigVector<RequestLog::Row> arrange() && {
    const std::size_t shares = (records_.size() + kRecordsPerShare - 1) / kRecordsPerShare;
    std::vector<std::optional<InputError>> problems(1 + shares);
    parallelFor(problems.size(), 0, [&](std::size_t task) {
      reportProgress(progress_, static_cast<double>(task), static_cast<double>(problems.size()));
      problems[task] =
          task == 0 ? numberFacts() : readTimes(static_cast<std::uint32_t>(task - 1) * kRecordsPerShare);
    });
    const auto& first = std::ranges::min(problems, {}, [](const auto& problem) {
      return problem ? problem->line() : std::numeric_limits<int>::max();
    });
    if (first) throw InputError(*first);

    if (!std::ranges::is_sorted(rows_, {}, &RequestLog::Row::offset))
      std::ranges::stable_sort(rows_, {}, &RequestLog::Row::offset);
    const Micros earliest = rows_.front().offset;
    // Facts are numbered from 1, and no higher than there are rows.
    BigVector<std::uint32_t> firstRows(rows_.size() + 1, kUnlimited);
    for (std::uint32_t index = 0; RequestLog::Row & row : rows_) {
      std::uint32_t& firstRow = firstRows[facts_[row.record]];
      row.first = firstRow = std::min(firstRow, index++);
      row.offset -= earliest;
    }
    return std::move(rows_);
  }

 private:
  std::optional<InputError> readTimes(std::uint32_t begin) {
    TimeReader reader(spec_.unit);
    for (std::uint32_t record = begin; record < std::min(begin + kRecordsPerShare, records_.size());
         ++record) {
      const std::string_view text = records_.cell(record, time_);
      const std::optional<Micros> time = reader.read(text);
      if (!time)
        return InputError(say("{} {}", shortened(records_.fields[time_], 60), reader.whyNot(text)),
                          records_.lines[record]);
      rows_[record] = {.offset = *time, .record = record, .line = records_.lines[record]};
    }
    return std::nullopt;
  }

  std::optional<InputError> numberFacts() {
    // Settling some way behind gives the table's memory time to be fetched.
    constexpr std::uint32_t kLead = 16;
    std::array<Interner::Draft, kLead> drafts;
    Interner interner(records_.size());
    std::string text;
    facts_.reserve(records_.size());
    for (std::uint32_t record = 0; record < records_.size() + kLead; ++record) {
      if (record >= kLead) facts_.push_back(interner.settle(drafts.at(record % kLead)));
      if (record >= records_.size()) continue;
      if (progress_ && record % kRecordsPerShare == 0) progress_->check();
      text.clear();
      for (const Field field : fact_) {
        const std::string_view cell = records_.cell(record, field);
        if (trimmed(cell).empty())
          return InputError(say("{} is empty, so it is not known which fact this row announces",
                                shortened(records_.fields[field], 60)),
                            records_.lines[record]);
        // A byte that UTF-8 does not have keeps the fields apart.
        (text += cell) += '\xFF';
      }
      drafts.at(record % kLead) = interner.draft(text, kNoText, false);
    }
    return std::nullopt;
  }

  const LogRecords& records_;
  const LogSpec& spec_;
  Progress* progress_;
  Field time_;
  std::set<Field> fact_;
  BigVector<RequestLog::Row> rows_;
  /// By record.
  BigVector<TextId> facts_;
};

}  // namespace

SharedLog arrangeLog(const SharedRecords& records, const LogSpec& spec, Progress* progress) {
  if (spec.fact.empty()) refuse("name at least one field that tells one fact from another");
  RequestLog log{spec, Arranger(*records, spec, progress).arrange(), records};
  log.linkRepeats();
  log.warning = doubtAboutUnit(*records, spec);
  return std::make_shared<const RequestLog>(std::move(log));
}

}  // namespace idem
