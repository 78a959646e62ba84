#include "core/logs/log_reader.h"

#include <cerrno>
#include <fstream>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/logs/log_lines.h"

namespace idem {

void checkLineCount(std::size_t lines) {
  if (lines > limit::kLogLines) refuse("a log may have at most {} lines", grouped(limit::kLogLines));
}

std::size_t countLines(std::string_view text) {
  std::size_t count = 0;
  for (LogLines lines(text, nullptr); !lines.next().empty();) checkLineCount(++count);
  return count;
}

namespace {

LogRecords recordsOf(LogRecords::Bytes bytes, Progress* progress) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::string_view kBlank = " \t\r\n";
  constexpr std::size_t kGlance = 4096;
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  const std::string_view text = bytes;
  if (text.substr(0, kGlance).find('\0') != std::string_view::npos)
    refuseAt(1, "this is not UTF-8 text; unpack it, or save it as CSV in UTF-8");
  const std::string_view start = text.substr(std::min(text.find_first_not_of(kBlank), text.size()));
  if (start.starts_with('[') && trimmed(start.substr(1, kGlance)).starts_with('{'))
    refuseAt(1, "this is one JSON list; a log has one object on each line, as `jq -c '.[]'` writes it");

  LogRecords records =
      start.starts_with('{') ? readJsonRecords(text, progress) : readCsvRecords(std::move(bytes), progress);
  if (records.size() == 0) refuse("the log has no rows");
  return records;
}

}  // namespace

LogRecords parseLog(std::string_view text, Progress* progress) {
  return recordsOf(LogRecords::Bytes(text), progress);
}

LogRecords readLog(const std::filesystem::path& path, Progress* progress) {
  // A pipe or a device has no size, and might never end.
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error)
    refuse("cannot be read: {}",
           error == std::errc::not_supported ? "it is not a regular file" : error.message());
  if (size > limit::kLogBytes) refuse("a log may have at most {} GiB", limit::kLogBytes >> 30U);

  LogRecords::Bytes bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    refuse("cannot be read: {}", std::generic_category().message(errno));
  return recordsOf(std::move(bytes), progress);
}

bool isLogFile(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  return extension == ".csv" || extension == ".tsv" || extension == ".jsonl" || extension == ".ndjson" ||
         extension == ".log";
}

}  // namespace idem
