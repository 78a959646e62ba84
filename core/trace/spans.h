#pragma once

#include <vector>

#include "core/record/trace.h"

namespace idem {

/// Something that lasts: a packet in flight, a handler, a backoff, an outage, a pause, a wait, a lock or a
/// lease. The kind of its first event says which.
struct Span {
  EventId begin = kNoEvent;
  /// kNoEvent if the run ended first.
  EventId end = kNoEvent;
  /// Handlers that overlap at one node stand in different columns.
  std::uint8_t column = 0;
  auto operator<=>(const Span&) const = default;
};

/// All spans of a run, for finding those that cross a range of events without looking at the rest.
class Spans {
 public:
  explicit Spans(const Trace& trace);

  /// Up to `most` of those that touch the events `first` to `last`, earliest end first.
  std::vector<Span> crossing(EventId first, EventId last, std::size_t most) const;
  /// All that begin from `first` to `last`.
  std::vector<Span> beginningIn(EventId first, EventId last) const;

 private:
  class Builder;
  struct Bounds {
    EventId begin;
    EventId end;
  };
  static constexpr std::uint32_t kBlock = 256;

  void add(const Span& span);
  /// Those that end at `firstEnd` or later, and begin within `begins`.
  std::vector<Span> find(EventId firstEnd, Bounds begins, std::size_t most) const;

  /// In order of end.
  Chunked<Bounds> bounds_;
  Chunked<std::uint8_t> columns_;
  /// For each block of them, the earliest and the latest beginning.
  std::vector<Bounds> beginsOfBlock_;
};

}  // namespace idem
