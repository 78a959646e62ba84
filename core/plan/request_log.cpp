#include "core/plan/request_log.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/error.h"
#include "core/base/spelling.h"
#include "core/base/text.h"

namespace idem {

std::optional<LogRecords::Field> LogRecords::findField(std::string_view name) const {
  auto found = std::ranges::find(fields, name);
  if (found == fields.end()) {
    found = std::ranges::find_if(fields, [&](const std::string& field) {
      return absl::EqualsIgnoreCase(field, {name.data(), name.size()});
    });
  }
  return found == fields.end() ? std::nullopt : std::optional(static_cast<Field>(found - fields.begin()));
}

LogRecords::Field LogRecords::fieldNamed(std::string_view name) const {
  if (const std::optional<Field> field = findField(name)) return *field;
  const std::vector<std::string_view> known(fields.begin(), fields.end());
  refuse("the log has no field \"{}\"{}", shortened(name, 60), didYouMean(name, known));
}

std::string_view LogRecords::cell(std::uint32_t record, Field field) const {
  std::size_t index = record * fields.size() + field;
  if (!recordEnds.empty()) {
    const std::uint32_t first = record == 0 ? 0 : recordEnds[record - 1];
    const std::uint32_t end = recordEnds[record];
    // Mostly a record has every field, in order.
    index = field < end - first && cellFields[first + field] == field ? first + field : first;
    while (index < end && cellFields[index] != field) ++index;
    if (index == end) return {};
  }
  const std::uint32_t begin = index == 0 ? 0 : cellEnds[index - 1];
  return {bytes.data() + begin, cellEnds[index] - begin};
}

std::string LogRecords::json(std::uint32_t record) const {
  if (!recordEnds.empty()) return std::string(cell(record, kWholeRecord));
  std::map<std::string_view, std::string_view> sorted;
  for (Field field = 0; field < fields.size(); ++field) sorted.emplace(fields[field], cell(record, field));
  std::string out;
  for (const auto& [name, value] : sorted)
    out += fmt::format("{}{}:{}", out.empty() ? '{' : ',', inQuotes(name), inQuotes(value));
  return out + '}';
}

void RequestLog::linkRepeats() {
  for (Row& row : rows) row.next = 0;
  for (auto index = static_cast<std::uint32_t>(rows.size()); index-- > 0;) {
    if (rows[index].first != index) rows[index].next = std::exchange(rows[rows[index].first].next, index);
  }
}

}  // namespace idem
