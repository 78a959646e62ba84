#include "core/runfile/sqlite.h"
#include "core/base/text.h"

#include <SQLiteCpp/Exception.h>
#include <fmt/format.h>
#include <algorithm>

namespace idem {

Cursor::Cursor(const SQLite::Database& database, std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  const char* rest = sql.end();
  const int status =
      sqlite3_prepare_v2(database.getHandle(), sql.data(), static_cast<int>(sql.size()), &statement, &rest);
  if (status != SQLITE_OK) throw SQLite::Exception(database.getHandle(), status);
  statement_.reset(statement);
  rest_ = {rest, sql.end()};
}

// NOLINTNEXTLINE(readability-make-member-function-const): it moves the statement on.
bool Cursor::step() {
  const int status = sqlite3_step(handle());
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    throw SQLite::Exception(sqlite3_db_handle(handle()), status);
  return status == SQLITE_ROW;
}

std::string_view Cursor::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle(), column))};
}

bool readIntegers(SQLite::Database& database, std::string_view table,
                  std::span<const std::string_view> columns, std::int64_t firstRow,
                  std::span<std::int64_t> integers) {
  // An aggregate is handed each row, in half the time that stepping out to it and asking for columns takes.
  const auto take = [](sqlite3_context* context, int count, sqlite3_value** values) {
    auto& room = *static_cast<std::span<std::int64_t>*>(sqlite3_user_data(context));
    if (std::ssize(room) < count) {
      sqlite3_result_error_code(context, SQLITE_CORRUPT);
      return;
    }
    std::transform(values, values + count, room.begin(), sqlite3_value_int64);
    room = room.subspan(static_cast<std::size_t>(count));
  };
  const std::int64_t endRow = firstRow + std::ssize(integers) / std::ssize(columns);
  database.createFunction("take", static_cast<int>(columns.size()), false, &integers, nullptr, take,
                          [](sqlite3_context* /*context*/) {});
  database.exec(fmt::format("SELECT take({}) FROM {} WHERE rowid >= {} AND rowid < {}", joined(columns, ", "),
                            table, firstRow, endRow));
  return integers.empty();
}

Inserter::Inserter(SQLite::Database& database, std::string_view table, std::size_t integers, Lead lead)
    : database_(database),
      table_(table),
      integers_(integers),
      lead_(lead),
      full_(prepare(kRowsPerStatement)),
      texts_(lead == Lead::keyAndText ? kRowsPerStatement : 0) {}

Cursor Inserter::prepare(std::size_t rows) const {
  const std::string row =
      fmt::format("({}{})", lead_ == Lead::nothing ? "" : "NULL,",
                  joined(std::vector(integers_ + (lead_ == Lead::keyAndText ? 1 : 0), '?'), ","));
  return {database_, fmt::format("INSERT INTO {} VALUES {}", table_, joined(std::vector(rows, row), ","))};
}

void Inserter::add(std::span<const std::int64_t> numbers, std::string_view text) {
  numbers_.insert(numbers_.end(), numbers.begin(), numbers.end());
  if (lead_ == Lead::keyAndText) texts_[rows_] = text;
  if (++rows_ == kRowsPerStatement) flush(full_);
}

void Inserter::finish() {
  if (rows_ == 0) return;
  Cursor partial = prepare(rows_);
  flush(partial);
}

void Inserter::flush(Cursor& statement) {
  int parameter = 0;
  auto number = numbers_.begin();
  for (std::size_t row = 0; row < rows_; ++row) {
    if (lead_ == Lead::keyAndText)
      sqlite3_bind_text64(statement.handle(), ++parameter, texts_[row].data(), texts_[row].size(), nullptr,
                          SQLITE_UTF8);
    for (std::size_t column = 0; column < integers_; ++column)
      sqlite3_bind_int64(statement.handle(), ++parameter, *number++);
  }
  statement.step();
  sqlite3_reset(statement.handle());
  numbers_.clear();
  rows_ = 0;
}

}  // namespace idem
