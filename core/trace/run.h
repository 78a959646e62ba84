#pragma once

#include <memory>
#include <span>

#include "core/trace/digest.h"
#include "core/trace/history.h"
#include "core/trace/spans.h"

namespace idem {

/// A finished trace with its indexes. It never changes, so any thread may read it.
class Run {
 public:
  explicit Run(Trace trace);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const Trace& trace() const { return trace_; }
  const Plan& plan() const { return *trace_.plan; }
  const Summary& summary() const { return trace_.summary; }
  const Spans& spans() const { return spans_; }
  const History& history() const { return history_; }
  const Digests& digests() const { return digests_; }

  EventId size() const { return trace_.events.size(); }
  /// For kNoEvent, a blank event without a cause, so that walks through the trace need no checks.
  const Event& operator[](EventId id) const { return id < size() ? trace_.events[id] : kBlank; }
  const NodePlan& nodeOf(EventId id) const { return plan().nodes[id < size() ? trace_.events[id].node : 0]; }

  std::span<const EventId> eventsOf(OpId op) const;
  /// Those of the same operation.
  std::span<const EventId> eventsAfter(EventId id) const;
  std::span<const EventId> eventsBefore(EventId id) const;
  /// The suppressions that name `original`, in order.
  std::span<const EventId> repeatsOf(EventId original) const;
  /// The first crash of `node` after `id`.
  EventId crashAfter(NodeId node, EventId id) const;
  /// The event that shows a finding best, if there is one.
  EventId anchorOf(std::size_t finding) const { return anchors_[finding]; }
  /// The finding that an event was marked for.
  std::optional<std::size_t> findingAt(EventId id) const;

  /// After everything that happens at `time`.
  Instant at(Micros time) const;
  Instant after(EventId id) const { return {id, (*this)[id].time}; }
  Instant end() const { return after(size() - 1); }

 private:
  static constexpr Event kBlank{.value = kNoEvent};

  /// The events of each operation, one operation after the other.
  struct ByOperation {
    explicit ByOperation(const Trace& trace);
    BigVector<std::uint32_t> ends;
    BigVector<EventId> events;
    std::vector<EventId> suppressions;
    std::vector<std::pair<NodeId, EventId>> crashes;
  };

  std::vector<EventId> markFindings();

  // In this order: anchors are found by operation, and digests see their marks.
  Trace trace_;
  ByOperation byOperation_;
  std::vector<EventId> anchors_;
  Digests digests_;
  Spans spans_;
  History history_;
};

using SharedRun = std::shared_ptr<const Run>;

}  // namespace idem
