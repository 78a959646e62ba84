#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "core/base/progress.h"
#include "core/trace/digest.h"
#include "core/trace/history.h"
#include "core/trace/labels.h"
#include "core/trace/spans.h"

namespace idem {

/// The events about one message: its own, and those about all messages of its operation. Each in order.
struct Events {
  std::span<const EventId> own;
  std::span<const EventId> shared = {};

  Events after(EventId id) const {
    return {{std::ranges::upper_bound(own, id), own.end()},
            {std::ranges::upper_bound(shared, id), shared.end()}};
  }
  Events before(EventId id) const {
    return {{own.begin(), std::ranges::lower_bound(own, id)},
            {shared.begin(), std::ranges::lower_bound(shared, id)}};
  }

  /// These give kNoEvent if `wanted` accepts none.
  template <class Wanted>
  EventId first(Wanted wanted) const {
    const auto in = [&](std::span<const EventId> events) {
      const auto found = std::ranges::find_if(events, wanted);
      return found == events.end() ? kNoEvent : *found;
    };
    const EventId mine = in(own);
    return std::min(mine, in(before(mine).shared));
  }
  template <class Wanted>
  EventId last(Wanted wanted) const {
    const auto in = [&](std::span<const EventId> events) {
      const auto found = std::find_if(events.rbegin(), events.rend(), wanted);
      return found == events.rend() ? kNoEvent : *found;
    };
    return laterOf(in(own), in(shared));
  }

  static EventId laterOf(EventId a, EventId b) { return std::max(a + 1, b + 1) - 1; }
};

/// A finished trace with its indexes. It never changes, so any thread may read it.
class Run {
 public:
  /// Throws Cancelled.
  explicit Run(Trace trace, const Progress* progress = nullptr);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const Trace& trace() const { return trace_; }
  const Plan& plan() const { return *trace_.plan; }
  const Summary& summary() const { return trace_.summary; }
  const Spans& spans() const { return *spans_; }
  const History& history() const { return *history_; }
  const Digests& digests() const { return *digests_; }

  EventId size() const { return trace_.events.size(); }
  /// For kNoEvent, a blank event without a cause, so that walks through the trace need no checks.
  const Event& operator[](EventId id) const { return id < size() ? trace_.events[id] : kBlank; }
  const NodePlan& nodeOf(EventId id) const { return plan().nodes[id < size() ? trace_.events[id].node : 0]; }

  std::span<const EventId> eventsOf(OpId op) const;
  /// With item 0, only those about several messages. With another, none that is about a whole delivery.
  Events eventsOf(MessageAddress message) const;
  /// Those that hold all that is about the whole of a request, and few others.
  Events eventsOfRequest(EventId request) const;
  /// Those of the same message.
  Events eventsAfter(EventId id) const { return eventsOf((*this)[id].message()).after(id); }
  Events eventsBefore(EventId id) const { return eventsOf((*this)[id].message()).before(id); }
  /// Made when they are first needed.
  const Labels& labels() const;
  /// The suppressions that name `original`, in order.
  std::span<const EventId> repeatsOf(EventId original) const;
  /// The first crash of `node` after `id`.
  EventId crashAfter(NodeId node, EventId id) const;
  /// The event that shows a finding best, if there is one.
  EventId anchorOf(std::size_t finding) const { return trace_.findings[finding].anchor; }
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
    /// Those of operations with several messages again, by operation and item.
    BigVector<EventId> byItem;
    /// Of those, the ones about whole deliveries again, by operation and attempt.
    BigVector<EventId> byDelivery;
    std::vector<EventId> suppressions;
    std::vector<std::pair<NodeId, EventId>> crashes;
  };

  void markFindings(const Progress* progress);

  Trace trace_;
  std::unique_ptr<const ByOperation> byOperation_;
  std::unique_ptr<const Digests> digests_;
  std::unique_ptr<const Spans> spans_;
  std::unique_ptr<const History> history_;
  mutable std::once_flag labelling_;
  mutable std::optional<Labels> labels_;
};

using SharedRun = std::shared_ptr<const Run>;

}  // namespace idem
