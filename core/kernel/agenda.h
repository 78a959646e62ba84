#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/ensure.h"
#include "core/kernel/containers.h"
#include "core/plan/node_plan.h"

namespace idem {

/// Something to do later. It holds handles only, so a world can be copied.
struct Task {
  /// Two bytes, since a task without padding is built and passed in registers.
  enum class Type : std::uint16_t {  // NOLINT(performance-enum-size)
    timedFault,
    restart,
    operationDue,
    resumeCommit,
    poll,
    requestArrives,
    continueWork,
    responseArrives,
    firstTimer,
    timeout,
    continueCall,
    callEnded,
    fetchArrives,
    lingerEnds,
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

  struct Entry {
    Micros time;
    Turn turn;
    Task task;
  };

  /// An open agenda has no order of its own: an adversary chooses among `waiting`.
  explicit Agenda(bool open) : isOpen_(open) {}

  Micros now() const { return now_; }

  /// Before anything else, as soon as the present task is done.
  void atOnce(Task task) { atOnce_.push(task); }

  void at(Micros time, Task task) {
    if (time == now_ && !isOpen_) {
      dueNow_.push(task);
    } else {
      inTurn(time, takeTurn(), task);
    }
  }
  void after(Micros delay, Task task) { at(later(now_, delay), task); }
  /// After everything else that is due at that time, whenever it is scheduled.
  void lastAt(Micros time, Task task) { inTurn(time, kLast | takeTurn(), task); }

  /// For a timer that will probably never matter: it takes its turn now, and is scheduled only if it still
  /// does.
  Turn takeTurn() { return ++lastTurn_; }
  void inTurn(Micros time, Turn turn, Task task) {
    if (isOpen_) [[unlikely]] {
      waiting_.push_back({time, turn, task});
      return;
    }
    ensure(time >= now_, "nothing is scheduled for the past");
    const Rank rank = static_cast<Rank>(time) << 64U | turn;
    const std::size_t place = std::exchange(topIsTaken_, false) ? sink(rank) : raise(rank);
    ranks_[place] = rank;
    tasks_[place] = task;
  }

  /// Whether anything is due by `time`. If so, `next` takes it.
  bool hasDueBy(Micros time) {
    if (!atOnce_.empty()) return true;
    if (std::exchange(topIsTaken_, false)) fillTop();
    return dueNow_.empty() ? !ranks_.empty() && timeOf(ranks_[0]) <= time : now_ <= time;
  }

  Task next() {
    if (!atOnce_.empty()) return atOnce_.pop();
    if (!dueNow_.empty() && (ranks_.empty() || ranks_[0] >= (static_cast<Rank>(now_) << 64U | kLast)))
      return dueNow_.pop();
    topIsTaken_ = true;
    now_ = timeOf(ranks_[0]);
    return tasks_[0];
  }

  /// Whether anything waits for a time up to `time`, open agenda or not.
  bool waitsUpTo(Micros time) {
    return hasDueBy(time) ||
           std::ranges::any_of(waiting_, [&](const Entry& entry) { return entry.time <= time; });
  }

  std::vector<Entry>& waiting() { return waiting_; }

  void moveTo(Micros time) { now_ = time; }
  Task take(std::size_t index) {
    const Entry entry = waiting_[index];
    waiting_.erase(waiting_.begin() + static_cast<std::ptrdiff_t>(index));
    now_ = entry.time;
    return entry.task;
  }

 private:
  /// The time above the turn: one wide comparison has no branch to mispredict.
  __extension__ using Rank = unsigned __int128;
  static constexpr Turn kLast = Turn{1} << 63U;

  static Micros timeOf(Rank rank) { return static_cast<Micros>(rank >> 64U); }

  std::size_t moveInto(std::size_t hole, std::size_t from) {
    ranks_[hole] = ranks_[from];
    tasks_[hole] = tasks_[from];
    return from;
  }

  /// These two make room for `rank`, from a new leaf or from the top, and return where.
  std::size_t raise(Rank rank) {
    std::size_t hole = ranks_.size();
    ranks_.emplace_back();
    tasks_.emplace_back();
    while (hole > 0 && rank < ranks_[(hole - 1) / 2]) hole = moveInto(hole, (hole - 1) / 2);
    return hole;
  }

  std::size_t sink(Rank rank) {
    const std::size_t size = ranks_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size) child += static_cast<std::size_t>(ranks_[child + 1] < ranks_[child]);
      if (rank <= ranks_[child]) break;
      hole = moveInto(hole, child);
    }
    return hole;
  }

  void fillTop() {
    moveInto(sink(ranks_.back()), ranks_.size() - 1);
    ranks_.pop_back();
    tasks_.pop_back();
  }

  /// A binary heap. A task mostly schedules one successor, so its place at the top is left open for that:
  /// half the work of std::priority_queue's pop and push.
  std::vector<Rank> ranks_;
  std::vector<Task> tasks_;
  bool topIsTaken_ = false;
  Fifo<Task> atOnce_;
  Fifo<Task> dueNow_;
  Micros now_ = 0;
  Turn lastTurn_ = 0;
  bool isOpen_;
  std::vector<Entry> waiting_;
};

}  // namespace idem
