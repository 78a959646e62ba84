#include <csv.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/logs/log_lines.h"

namespace idem {

namespace {

/// The one that the header has most of, outside quotes.
char delimiterOf(LogLines lines) {
  constexpr std::string_view kDelimiters = ",;\t|";
  std::string_view header = lines.next();
  while (!header.empty() && trimmed(header).empty()) header = lines.next();
  std::array<int, kDelimiters.size()> counts{};
  bool quoted = false;
  for (const char byte : header) {
    quoted = quoted != (byte == '"');
    if (!quoted && contains(kDelimiters, {&byte, 1})) ++counts.at(kDelimiters.find(byte));
  }
  return kDelimiters[static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin())];
}

void requireUtf8(std::string_view line, int number) {
  unsigned bits = 0;
  for (const char byte : line) bits |= static_cast<unsigned char>(byte);
  try {
    if (bits >= 0x80) nlohmann::json(line).dump();
  } catch (const nlohmann::json::type_error&) {
    refuseAt(number, "this is not UTF-8 text; save the file as CSV in UTF-8");
  }
}

/// libcsv gets a line at a time, so that each row knows where it began. Cells are written from `out` on, over
/// text that has been read. Two readers work side by side, so they share no cache line.
class alignas(64) CsvReader {
 public:
  CsvReader(char delimiter, char* out) : out_(out) {
    constexpr std::size_t kGrowth = std::size_t{1} << 20U;
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, kGrowth);
  }
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader() { csv_free(&parser_); }

  LogRecords& records() { return records_; }

  /// Of all its cells.
  std::uint32_t length() const { return records_.cellEnds.empty() ? 0 : records_.cellEnds.back(); }

  void readHeader(LogLines& lines) {
    while (records_.fields.empty() && readLine(lines)) {
    }
  }

  void readRest(LogLines lines) {
    while (readLine(lines)) {
    }
    if (csv_fini(&parser_, onCell, onRow, this) != 0) refuseAt(line_, "a quote is never closed");
    takeRow();
  }

 private:
  bool readLine(LogLines& lines) {
    const std::string_view line = lines.next();
    if (line.empty()) return false;
    requireUtf8(line, lines.number());
    if (line_ == 0 && !trimmed(line).empty()) line_ = lines.number();
    const bool isJson = line.starts_with('{');
    if (csv_parse(&parser_, line.data(), line.size(), onCell, onRow, this) != line.size()) {
      if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
      if (isJson)
        refuseAt(line_, "this is JSON, but the first line is not; remove what is above the first object");
      refuseAt(line_, "a quote is out of place{}; put the whole field in quotes, and double those inside it",
               line_ == lines.number() ? "" : say(" between here and line {}", lines.number()));
    }
    takeRow();
    return true;
  }

  static void onCell(void* text, std::size_t length, void* self) {
    CsvReader& reader = *static_cast<CsvReader*>(self);
    const std::uint32_t begin = reader.length();
    std::copy_n(static_cast<const char*>(text), length, reader.out_ + begin);
    reader.records_.cellEnds.push_back(begin + static_cast<std::uint32_t>(length));
  }
  static void onRow(int /*terminator*/, void* self) { static_cast<CsvReader*>(self)->complete_ = true; }

  void takeRow() {
    if (!std::exchange(complete_, false)) return;
    const auto earlierCells = [&] { return records_.lines.size() * records_.fields.size(); };
    const std::span ends = std::span(records_.cellEnds).subspan(earlierCells());
    if (length() > (records_.lines.empty() ? 0 : records_.cellEnds[earlierCells() - 1]))
      records_.fields.empty() ? takeHeader(ends) : takeRecord(ends);
    records_.cellEnds.resize(earlierCells());
    line_ = 0;
  }

  void takeHeader(std::span<const std::uint32_t> ends) {
    // Spreadsheets write empty columns after the last.
    const auto count = static_cast<std::size_t>(std::ranges::find(ends, length()) - ends.begin()) + 1;
    if (count > limit::kLogFields)
      refuseAt(line_, "a log may have at most {} fields", grouped(limit::kLogFields));
    for (std::size_t index = 0; index < count; ++index) {
      const std::string_view cell = trimmed({out_ + (index == 0 ? 0 : ends[index - 1]), out_ + ends[index]});
      const std::string name = cell.empty() ? say("column {}", index + 1) : std::string(cell);
      if (std::ranges::count(records_.fields, name) > 0)
        refuseAt(line_, "the header has \"{}\" twice; the first line must give each field a name of its own",
                 shortened(name, 60));
      records_.fields.push_back(name);
    }
    records_.headerLine = line_;
  }

  void takeRecord(std::span<const std::uint32_t> ends) {
    const std::size_t count = records_.fields.size();
    if (ends.size() < count || ends[count - 1] != length()) {
      refuseAt(line_, "this row has {}, but the header on line {} names {}{}",
               counted(std::ssize(ends), "field", "fields"), records_.headerLine, count,
               ends.size() > count && std::cmp_less(line_, kLongestTitle)
                   ? "; remove any title above the header"
                   : "");
    }
    records_.lines.push_back(line_);
  }

  csv_parser parser_{};
  LogRecords records_;
  char* out_;
  /// Where the row in hand began.
  int line_ = 0;
  bool complete_ = false;
};

/// The start of a row near the middle, or the end of the text.
std::size_t middleRowOf(std::string_view text) {
  const std::size_t feed = text.find('\n', text.size() / 2);
  if (feed == std::string_view::npos) return text.size();
  const std::string_view before = text.substr(0, feed);
  const bool quoted = contains(before, "\"") && std::ranges::count(before, '"') % 2 != 0;
  return quoted ? text.size() : feed + 1;
}

}  // namespace

LogRecords readCsvRecords(LogRecords::Bytes bytes, Progress* progress) {
  const std::string_view text = bytes;
  const std::size_t middle = middleRowOf(text);
  const std::array halves{text.substr(0, middle), text.substr(middle)};
  std::array<std::size_t, 2> counts{};
  parallelFor(2, 0, [&](std::size_t half) { counts.at(half) = countLines(halves.at(half)); });
  checkLineCount(counts[0] + counts[1]);

  const char delimiter = delimiterOf(LogLines(text, nullptr));
  CsvReader first(delimiter, bytes.data());
  CsvReader second(delimiter, bytes.data() + middle);
  LogRecords& all = first.records();
  LogRecords& rest = second.records();
  LogLines lines(halves[0], progress);
  first.readHeader(lines);
  rest.fields = all.fields;
  rest.headerLine = all.headerLine;
  for (const auto& [records, rows] : {std::pair(&all, counts[0] + counts[1]), std::pair(&rest, counts[1])}) {
    records->lines.reserve(rows);
    records->cellEnds.reserve(std::min(text.size(), rows * all.fields.size()));
  }

  // An error in the first half is the one to tell, whichever is met sooner.
  std::optional<InputError> laterError;
  Progress part(progress);
  parallelFor(2, 0, [&](std::size_t half) {
    if (half == 0) {
      first.readRest(lines);
      return;
    }
    try {
      second.readRest(LogLines(halves[1], &part, static_cast<int>(counts[0])));
    } catch (const InputError& error) {
      laterError = error;
    }
  });
  if (laterError) throw InputError(*laterError);

  const std::uint32_t length = first.length();
  std::memmove(bytes.data() + length, bytes.data() + middle, second.length());
  for (const std::uint32_t end : rest.cellEnds) all.cellEnds.push_back(length + end);
  all.lines.insert(all.lines.end(), rest.lines.begin(), rest.lines.end());
  all.fields = rest.fields;
  all.headerLine = rest.headerLine;
  all.bytes = std::move(bytes);
  return std::move(all);
}

}  // namespace idem
