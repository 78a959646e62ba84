#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "core/base/progress.h"
#include "core/runfile/check_plan.h"
#include "core/runfile/run_format.h"
#include "core/runfile/sqlite.h"

namespace idem {

/// What a file's numbers for an enum mean today.
template <class Enum>
class SavedNames {
 public:
  void add(std::string_view name) { values_.emplace_back(valueNamed<Enum>(name), name); }
  /// A name that is not known does no harm until it is used.
  Enum operator[](std::int64_t number) const {
    requireIntact(static_cast<std::size_t>(number) < values_.size(), "its names");
    const auto& [value, name] = values_[static_cast<std::size_t>(number)];
    if (!value) refuseUnknownName(name);
    return *value;
  }

 private:
  std::vector<std::pair<std::optional<Enum>, std::string>> values_;
};

/// Reads the tables that all formats share. Throws InputError or SQLite::Exception.
class RunReader {
 public:
  RunReader(const std::filesystem::path& path, Progress* progress);

  std::int64_t format() { return pragma("user_version"); }
  SQLite::Database& database() { return database_; }
  Trace& trace() { return trace_; }
  Checksum& checksum() { return checksum_; }
  template <class Enum>
  SavedNames<Enum>& names() {
    return std::get<SavedNames<Enum>>(names_);
  }

  /// Calls `take` with each row, and with a checksum of the table for it to add to.
  using TakeRow = std::function<void(const Cursor&, Checksum&)>;
  void forEachRow(std::string_view table, const TakeRow& take);
  /// The texts, payloads, events and state, once the plan and the names are known.
  void readHistory();
  void addFinding(const Finding& finding);
  /// Reads what is left.
  Trace finish(std::int64_t savedChecksum);

 private:
  std::int64_t pragma(std::string_view name);
  void readTexts();
  void readEvents();
  void readState();

  /// For the long tables, whose rows are numbered from 1 and hold only integers.
  template <std::size_t Count, class Take>
  void forEachIntegers(std::string_view table, const std::array<std::string_view, Count>& columns, Take take);

  std::filesystem::path path_;
  SQLite::Database database_;
  Progress* progress_;
  Trace trace_;
  Checksum checksum_;
  std::tuple<SavedNames<Kind>, SavedNames<Reason>, SavedNames<Mark>, SavedNames<Point>, SavedNames<Outcome>,
             SavedNames<Judgement>, SavedNames<StateTable>, SavedNames<RowStatus>, SavedNames<Action>>
      names_;
};

template <class Field>
Field bitsAt(std::int64_t packed, unsigned shift = 0) {
  return static_cast<Field>(static_cast<std::uint64_t>(packed) >> shift &
                            ((std::uint64_t{1} << (8 * sizeof(Field))) - 1));
}

/// The columns of a row that follow its key.
template <std::size_t kCount>
std::array<std::int64_t, kCount> integersOf(const Cursor& row) {
  std::array<std::int64_t, kCount> numbers{};
  for (int column = 0; std::int64_t& number : numbers) number = row.integer(++column);
  return numbers;
}

Trace readFormat1(RunReader& reader);
Trace readFormat2(RunReader& reader);

}  // namespace idem
