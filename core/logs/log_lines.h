#pragma once

#include <algorithm>
#include <string_view>

#include "core/base/progress.h"
#include "core/plan/request_log.h"

namespace idem {

/// Hands out the lines of a log, each with its end: LF, CRLF or CR.
class LogLines {
 public:
  LogLines(std::string_view text, Progress* progress, int linesBefore = 0)
      : text_(text), progress_(progress), number_(linesBefore) {}

  /// Empty after the last.
  std::string_view next() {
    constexpr int kLinesPerReport = 1 << 14;
    if (number_++ % kLinesPerReport == 0)
      reportProgress(progress_, static_cast<double>(at_), static_cast<double>(text_.size()));
    if (feed_ <= at_) feed_ = std::min(text_.find('\n', at_), text_.size());
    if (return_ <= at_) return_ = std::min(text_.find('\r', at_), text_.size());
    const std::string_view line = text_.substr(at_, (return_ + 1 < feed_ ? return_ : feed_) + 1 - at_);
    at_ += line.size();
    return line;
  }
  /// Of the last that was handed out, from 1.
  int number() const { return number_; }

 private:
  std::string_view text_;
  Progress* progress_;
  std::size_t at_ = 0;
  /// The next of either byte, so that a file without one is searched only once.
  std::size_t feed_ = 0;
  std::size_t return_ = 0;
  int number_;
};

/// In lines. Only the messages about one depend on it.
inline constexpr std::uint32_t kLongestTitle = 20;

// Both throw InputError past the limit.
void checkLineCount(std::size_t lines);
std::size_t countLines(std::string_view text);

/// The cells take the place of the text, so that a large log needs its memory only once.
LogRecords readCsvRecords(LogRecords::Bytes bytes, Progress* progress);
LogRecords readJsonRecords(std::string_view text, Progress* progress);

}  // namespace idem
