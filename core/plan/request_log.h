#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/big_vector.h"
#include "core/base/time.h"
#include "core/plan/plan.h"

namespace idem {

/// The fields of a log's records, in file order.
struct LogRecords {
  using Field = std::uint32_t;
  using Bytes = std::basic_string<char, std::char_traits<char>, BigAllocator<char>>;
  /// Holds a record of JSON Lines as it was written.
  static constexpr Field kWholeRecord = 0xFFFFFFFF;

  std::vector<std::string> fields;
  /// 0 for JSON Lines.
  int headerLine = 0;
  BigVector<int> lines;
  /// The cells one after the other, and where each ends.
  Bytes bytes;
  BigVector<std::uint32_t> cellEnds;
  /// Each cell's field, and each record's end among the cells. Empty for CSV, which has every field in order.
  BigVector<Field> cellFields;
  BigVector<std::uint32_t> recordEnds;

  std::uint32_t size() const { return static_cast<std::uint32_t>(lines.size()); }
  /// In any letter case, if none has the very same.
  std::optional<Field> findField(std::string_view name) const;
  /// Throws InputError, without a line, and suggests the nearest name.
  Field fieldNamed(std::string_view name) const;
  /// Empty if the record has no such field.
  std::string_view cell(std::uint32_t record, Field field) const;
  std::string json(std::uint32_t record) const;
};

/// The operations of a send that replays a log.
struct RequestLog {
  struct Row {
    /// From the earliest.
    Micros offset = 0;
    /// The first row that announces the same fact, and the next one, or 0 after the last.
    std::uint32_t first = 0;
    std::uint32_t next = 0;
    std::uint32_t record = 0;
    int line = 0;
  };

  LogSpec spec;
  /// In order of time.
  BigVector<Row> rows;
  /// None in a run file, which holds the payloads that were sent.
  std::shared_ptr<const LogRecords> records;
  /// What is probably not meant, or nothing.
  std::string warning = {};

  /// Sets each `next` from the rows' `first`.
  void linkRepeats();
};

struct LogUnit {
  std::string_view name;
  Micros length;
};
inline constexpr auto kLogUnits = std::to_array<LogUnit>({{"s", kSecond}, {"ms", kMillisecond}, {"us", 1}});

/// The LogSource for a scenario that is only checked, and never run. Its sends may have any operation and
/// field.
inline SharedLog unreadLog(const LogSpec& /*spec*/) { return nullptr; }

}  // namespace idem
