// The least that saving could cost: sqlite_floor FILE ROWS inserts rows of eight integers, 64 to a statement,
// in one transaction and with no index.

#include <sqlite3.h>

#include <cstdlib>
#include <string>

int main(int count, char** arguments) {
  constexpr int kRowsPerStatement = 64;
  sqlite3* database = nullptr;
  if (count != 3 ||
      sqlite3_open_v2(arguments[1], &database,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr) != SQLITE_OK)
    return 1;
  sqlite3_exec(database, "CREATE TABLE t (a INT, b INT, c INT, d INT, e INT, f INT, g INT, h INT); BEGIN",
               nullptr, nullptr, nullptr);
  std::string sql = "INSERT INTO t VALUES (?,?,?,?,?,?,?,?)";
  for (int row = 1; row < kRowsPerStatement; ++row) sql += ",(?,?,?,?,?,?,?,?)";
  sqlite3_stmt* insert = nullptr;
  sqlite3_prepare_v2(database, sql.c_str(), -1, &insert, nullptr);
  const long rows = std::strtol(arguments[2], nullptr, 10);
  for (long row = 0; row < rows; sqlite3_reset(insert)) {
    for (int parameter = 0; parameter < 8 * kRowsPerStatement; ++row) {
      // Sized like the numbers of a trace.
      for (const long value :
           {row, row * 700, row % 7, row % 100, row / 5, row % 3 + 1, row / 4, row / 5 + 1})
        sqlite3_bind_int64(insert, ++parameter, value);
    }
    if (sqlite3_step(insert) != SQLITE_DONE) return 1;
  }
  sqlite3_finalize(insert);
  return sqlite3_exec(database, "COMMIT", nullptr, nullptr, nullptr) + sqlite3_close(database);
}
