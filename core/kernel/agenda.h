#pragma once

#include <cstdint>
#include <vector>

#include "core/kernel/containers.h"
#include "core/scenario/node_plan.h"

namespace idem {

/// Something to do later. It holds handles only, so a world can be copied.
struct Task {
  enum class Type : std::uint8_t {
    timedFault,
    restart,
    operationDue,
    resumeCommit,
    poll,
    requestArrives,
    continueWork,
    responseArrives,
    timeout,
    continueCall,
    fetchArrives,
  };
  Type type = Type::timedFault;
  NodeId node = kNoNode;
  std::uint32_t slot = 0;
  std::uint32_t serial = 0;
};

/// The clock, and what is due: by time, then in the order of scheduling.
class Agenda {
 public:
  /// A place in that order.
  using Turn = std::uint64_t;

  Micros now() const { return now_; }
  bool empty() const { return heap_.empty() && dueNow_.empty(); }
  Micros nextTime() const { return dueNow_.empty() ? heap_.front().time : now_; }

  void at(Micros time, Task task) {
    if (time == now_) {
      dueNow_.push(task);
    } else {
      push({time, takeTurn(), task});
    }
  }
  void after(Micros delay, Task task) { at(later(now_, delay), task); }
  /// After everything else that is due at that time, whenever it is scheduled.
  void lastAt(Micros time, Task task) { push({time, kLast | takeTurn(), task}); }

  /// For a timer that will probably never matter: it takes its turn now, and is scheduled only if it still
  /// does.
  Turn takeTurn() { return ++lastTurn_; }
  void inTurn(Micros time, Turn turn, Task task) { push({time, turn, task}); }

  Task next() {
    const bool heapFirst =
        dueNow_.empty() || (!heap_.empty() && heap_.front().time == now_ && heap_.front().turn < kLast);
    return heapFirst ? pop() : dueNow_.pop();
  }

 private:
  static constexpr Turn kLast = Turn{1} << 63U;

  struct Entry {
    Micros time;
    Turn turn;
    Task task;

    /// One wide comparison has no branch to mispredict.
    bool operator<(const Entry& other) const {
      __extension__ using Wide = unsigned __int128;
      return (static_cast<Wide>(time) << 64U | turn) < (static_cast<Wide>(other.time) << 64U | other.turn);
    }
  };

  void push(const Entry& entry) {
    heap_.emplace_back();
    raise(heap_.size() - 1, entry);
  }

  void raise(std::size_t hole, const Entry& entry) {
    for (; hole > 0 && entry < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2)
      heap_[hole] = heap_[(hole - 1) / 2];
    heap_[hole] = entry;
  }

  /// As std::pop_heap, but it picks the child by arithmetic, where a branch would be wrong half the time.
  Task pop() {
    const Entry first = heap_.front();
    const Entry last = heap_.back();
    const std::size_t size = heap_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(heap_[child + 1] < heap_[child]);
      heap_[hole] = heap_[child];
      hole = child;
    }
    raise(hole, last);
    heap_.pop_back();
    now_ = first.time;
    return first.task;
  }

  std::vector<Entry> heap_;
  Fifo<Task> dueNow_;
  Micros now_ = 0;
  Turn lastTurn_ = 0;
};

}  // namespace idem
