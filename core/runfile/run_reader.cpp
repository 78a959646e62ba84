#include "core/runfile/run_reader.h"

#include <absl/strings/str_replace.h>

#include <array>
#include <optional>
#include <utility>

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/runfile/check_trace.h"
#include "core/runfile/run_file.h"

namespace idem {

namespace {

constexpr std::string_view kSqliteMagic = "SQLite format 3";

/// SQLite then takes no lock, makes no file, and applies no journal that it finds beside this one.
std::string immutableUri(const std::filesystem::path& path) {
  return fmt::format("file://{}?immutable=1",
                     absl::StrReplaceAll(std::filesystem::absolute(path).string(),
                                         {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}}));
}

SQLite::Database openUnchanging(const std::filesystem::path& path) {
  SQLite::Database database(immutableUri(path),
                            SQLite::OPEN_READONLY | SQLite::OPEN_NOMUTEX | SQLite::OPEN_URI);
  database.exec("PRAGMA trusted_schema = OFF");
  sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  return database;
}

std::int64_t sumOfRows(const SQLite::Database& database, std::string_view table,
                       const RunReader::TakeRow& take) {
  Cursor row(database, fmt::format("SELECT * FROM {} ORDER BY rowid", table));
  Checksum sum;
  while (row.step()) take(row, sum);
  return sum.value();
}

}  // namespace

template <std::size_t Count, class Take>
void RunReader::forEachIntegers(std::string_view table, const std::array<std::string_view, Count>& columns,
                                Take take) {
  constexpr std::int64_t kRowsPerBlock = 1 << 14;
  constexpr std::size_t kBlocksAtOnce = 7;
  using Block = std::vector<std::int64_t>;
  const std::int64_t total =
      database_.execAndGet(fmt::format("SELECT coalesce(max(rowid), 0) FROM {}", table)).getInt64();
  std::array<std::optional<SQLite::Database>, kBlocksAtOnce> connections;
  std::array<Block, kBlocksAtOnce> fetching;
  std::array<Block, kBlocksAtOnce> fetched;
  const auto fetch = [&](std::size_t index, std::int64_t after) {
    Block& block = fetching.at(index);
    block.resize(Count * static_cast<std::size_t>(std::clamp<std::int64_t>(total - after, 0, kRowsPerBlock)));
    if (block.empty()) return;
    std::optional<SQLite::Database>& connection = connections.at(index);
    if (!connection) connection.emplace(openUnchanging(path_));
    requireIntact(readIntegers(*connection, table, columns, after + 1, block), table);
  };
  requireIntact(total >= 0, table);
  Checksum sum;
  // SQLite takes most of the time, so the next blocks are fetched while these are taken in order.
  for (std::int64_t after = 0; after == 0 || !fetched.front().empty();
       after += kRowsPerBlock * std::ssize(fetched)) {
    reportProgress(progress_, static_cast<double>(std::min(after, total)), static_cast<double>(total));
    parallelFor(1 + kBlocksAtOnce, total > kRowsPerBlock ? 0 : 1, [&](std::size_t task) {
      if (task > 0) fetch(task - 1, after + kRowsPerBlock * static_cast<std::int64_t>(task - 1));
      for (const Block& block : std::span<Block>(fetched).first(task == 0 ? kBlocksAtOnce : 0)) {
        for (auto next = block.begin(); next != block.end(); next += Count) {
          std::array<std::int64_t, Count> row{};
          std::copy_n(next, Count, row.begin());
          take(row, sum);
        }
      }
    });
    fetched.swap(fetching);
  }
  checksum_.add({sum.value()});
}

RunReader::RunReader(const std::filesystem::path& path, Progress* progress)
    : path_(path), database_(openUnchanging(path)), progress_(progress) {
  if (pragma("application_id") != kApplicationId)
    refuse("this is an SQLite database, but not an IdemLab run file");
  if (format() > kRunFileFormat)
    refuse("the run file has format {}, which is too new: this IdemLab reads up to format {}", format(),
           kRunFileFormat);
  if (std::cmp_less(std::filesystem::file_size(path), pragma("page_count") * pragma("page_size")))
    refuse("the run file is truncated");
}

std::int64_t RunReader::pragma(std::string_view name) {
  return database_.execAndGet(fmt::format("PRAGMA {}", name)).getInt64();
}

void RunReader::forEachRow(std::string_view table, const TakeRow& take) {
  checksum_.add({sumOfRows(database_, table, take)});
}

void RunReader::readTexts() {
  Texts& payloads = trace_.savedPayloads.emplace();
  const auto takeText = [&](const Cursor& row, Checksum& sum) {
    const TextId id = trace_.texts.add(row.text(1));
    const std::int64_t holdsPayload = row.integer(2);
    sum.add({holdsPayload}, trace_.texts[id]);
    if (holdsPayload != 0) trace_.texts.markHoldsPayload(id);
  };
  const auto takePayload = [&](const Cursor& row, Checksum& sum) {
    const TextId id = payloads.add(row.text(1));
    sum.add({}, payloads[id]);
  };
  std::array<std::int64_t, 2> sums{};
  parallelFor(sums.size(), 0, [&](std::size_t table) {
    sums.at(table) = table == 0 ? sumOfRows(database_, "texts", takeText)
                                : sumOfRows(openUnchanging(path_), "payloads", takePayload);
  });
  for (const std::int64_t sum : sums) checksum_.add({sum});
}

void RunReader::readHistory() {
  trace_.payloads = Payloads(static_cast<std::uint64_t>(trace_.plan->seed));
  readTexts();
  readEvents();
  readState();
}

void RunReader::readEvents() {
  Summary& summary = trace_.summary;
  summary.tally = Tally(trace_.plan->nodes.size());
  constexpr auto kColumns = std::to_array<std::string_view>(
      {"time_us", "value", "cause", "op", "attempt", "key", "gid", "route", "what"});
  forEachIntegers("event_log", kColumns, [&](const auto& row, Checksum& sum) {
    const auto [time, amount, cause, op, attempt, key, gid, route, what] = row;
    sum.add({time, amount, cause, op, attempt, key, gid, route, what});
    Event event{time,
                amount,
                bitsAt<EventId>(cause) - 1,
                bitsAt<OpId>(op),
                bitsAt<std::uint32_t>(attempt),
                bitsAt<TextId>(key),
                bitsAt<Gid>(gid),
                bitsAt<NodeId>(route),
                bitsAt<NodeId>(route, 16),
                bitsAt<StationId>(route, 32),
                bitsAt<std::uint16_t>(route, 48),
                names<Kind>()[bitsAt<std::uint8_t>(what)],
                names<Reason>()[bitsAt<std::uint8_t>(what, 8)],
                names<Mark>()[bitsAt<std::uint8_t>(what, 16)],
                bitsAt<std::uint8_t>(what, 24)};
    if (strikesAtPoint(event.kind)) event.step = static_cast<std::uint8_t>(names<Point>()[event.step]);
    requireIntact(isSound(trace_, event), "event_log");
    summary.tally.add(trace_.events.push(event));
  });
  summary.events = trace_.events.size();
  summary.end = trace_.events.empty() ? 0 : trace_.events.back().time;
}

void RunReader::readState() {
  constexpr auto kColumns =
      std::to_array<std::string_view>({"what", "key", "number", "value", "from_seq", "until_seq"});
  forEachIntegers("state_log", kColumns, [&](const auto& row, Checksum& sum) {
    const auto [what, key, number, amount, from, until] = row;
    sum.add({what, key, number, amount, from, until});
    StateRow state{names<StateTable>()[bitsAt<std::uint8_t>(what)],
                   names<RowStatus>()[bitsAt<std::uint8_t>(what, 8)],
                   bitsAt<std::uint16_t>(what, 16),
                   bitsAt<NodeId>(what, 32),
                   bitsAt<StationId>(what, 48),
                   bitsAt<TextId>(key),
                   bitsAt<std::uint32_t>(number),
                   amount,
                   bitsAt<EventId>(from) - 1,
                   bitsAt<EventId>(until) - 1};
    if (traitsOf(state.table).value == StateTableRow::action)
      state.value = static_cast<std::int64_t>(names<Action>()[amount]);
    requireIntact(isSound(trace_, state), "state_log");
    trace_.rows.push(state);
  });
}

void RunReader::addFinding(const Finding& finding) {
  requireIntact(isSound(trace_, finding), "finding_log");
  trace_.findings.push_back(finding);
}

Trace RunReader::finish(std::int64_t savedChecksum) {
  forEachRow("idle_faults", [&](const Cursor& row, Checksum& sum) {
    sum.add({row.integer(1)});
    const auto entry = bitsAt<std::uint32_t>(row.integer(1));
    requireIntact(entry < trace_.plan->faultLines.size(), "idle_faults");
    trace_.summary.idleFaults.push_back(entry);
  });
  requireIntact(checksum_.value() == savedChecksum, "its checksum");
  return std::move(trace_);
}

bool isRunFile(const std::filesystem::path& path, std::string_view start) {
  return path.extension() == kRunFileExtension || start.starts_with(kSqliteMagic);
}

Trace loadRun(const std::filesystem::path& path, Progress* progress) {
  if (readFileStart(path, kSqliteMagic.size()) != kSqliteMagic) refuse("this is not an IdemLab run file");
  try {
    RunReader reader(path, progress);
    return reader.format() == 1 ? readFormat1(reader) : readFormat2(reader);
  } catch (const SQLite::Exception& error) {
    refuse("the run file is truncated or damaged: {}", error.what());
  }
}

}  // namespace idem
