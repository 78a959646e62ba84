#pragma once

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace idem {

/// A prepared statement without SQLiteCpp's cost for each column, which millions of rows would feel.
/// Throws SQLite::Exception.
class Cursor {
 public:
  Cursor(const SQLite::Database& database, std::string_view sql);

  bool step();
  std::int64_t integer(int column) const { return sqlite3_column_int64(handle(), column); }
  std::string_view text(int column) const;
  /// Null if the text held no statement.
  sqlite3_stmt* handle() const { return statement_.get(); }
  /// What followed the first statement.
  std::string_view rest() const { return rest_; }

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
  std::string_view rest_;
};

/// Fills `integers` with `columns` of the rows from `firstRow` on, and returns whether there were enough.
bool readIntegers(SQLite::Database& database, std::string_view table,
                  std::span<const std::string_view> columns, std::int64_t firstRow,
                  std::span<std::int64_t> integers);

/// Appends rows to a table, many to a statement.
class Inserter {
 public:
  /// What comes before the integers. A key is left for SQLite to count up from 1.
  enum class Lead : std::uint8_t { nothing, key, keyAndText };

  Inserter(SQLite::Database& database, std::string_view table, std::size_t integers, Lead lead);

  void add(std::span<const std::int64_t> numbers, std::string_view text = {});
  void finish();

 private:
  static constexpr std::size_t kRowsPerStatement = 64;

  Cursor prepare(std::size_t rows) const;
  void flush(Cursor& statement);

  SQLite::Database& database_;
  std::string table_;
  std::size_t integers_;
  Lead lead_;
  Cursor full_;
  std::size_t rows_ = 0;
  std::vector<std::int64_t> numbers_;
  std::vector<std::string> texts_;
};

}  // namespace idem
