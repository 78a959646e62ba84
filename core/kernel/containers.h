#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/base/big_vector.h"
#include "core/base/chunked.h"
#include "core/base/ensure.h"
#include "core/base/hash.h"
#include "core/plan/node_plan.h"

namespace idem {

inline constexpr std::uint32_t kNoSlot = 0xFFFFFFFF;

/// A queue that, unlike std::deque, costs nothing until it is used. A search builds millions of worlds.
template <class T>
class Fifo {
 public:
  bool empty() const { return head_ == items_.size(); }
  const T& front() const { return items_[head_]; }
  T& front() { return items_[head_]; }
  T& back() { return items_.back(); }
  std::span<const T> items() const { return std::span(items_).subspan(head_); }
  void push(const T& item) { items_.push_back(item); }

  T pop() {
    ensure(!empty(), "only a queue with something in it is popped");
    const T item = items_[head_++];
    if (empty() || (head_ >= kSlack && head_ * 2 >= items_.size())) {
      items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(head_));
      head_ = 0;
    }
    return item;
  }

 private:
  static constexpr std::size_t kSlack = 1024;
  std::vector<T> items_;
  std::size_t head_ = 0;
};

/// A queue of numbers, in which a run of consecutive ones takes the room of one.
class RunQueue {
 public:
  bool empty() const { return runs_.empty(); }
  std::uint32_t front() const { return runs_.front().first; }

  void push(std::uint32_t first, std::uint32_t count = 1) {
    if (empty() || runs_.back().end != first) runs_.push({first, first});
    runs_.back().end += count;
  }

  std::uint32_t pop() {
    const std::uint32_t number = runs_.front().first++;
    if (number + 1 == runs_.front().end) runs_.pop();
    return number;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (const Run& run : runs_.items()) {
      for (std::uint32_t number = run.first; number < run.end; ++number) visit(number);
    }
  }

 private:
  struct Run {
    std::uint32_t first;
    std::uint32_t end;
  };

  Fifo<Run> runs_;
};

/// Reusable slots that never move. T has `slot` and `serial`; a free slot's serial is 0. Each item is in the
/// hands of a node, so that a crash need not read the work of all the others.
template <class T>
class Pool {
 public:
  T& operator[](std::uint32_t slot) { return pages_[slot / kPageSize][slot % kPageSize]; }

  /// What a task or a packet refers to, unless that has since ended or moved on.
  T* current(std::uint32_t slot, std::uint32_t serial) {
    T& item = (*this)[slot];
    return item.serial == serial ? &item : nullptr;
  }

  T& acquire(NodeId holder) {
    auto slot = static_cast<std::uint32_t>(holders_.size());
    if (free_.empty()) {
      if (slot % kPageSize == 0) pages_.emplace_back(kPageSize);
      holders_.emplace_back();
    } else {
      slot = free_.back();
      free_.pop_back();
      // In place: assigning a fresh T would build it elsewhere first.
      std::destroy_at(&(*this)[slot]);
      new (&(*this)[slot]) T;
    }
    T& item = (*this)[slot];
    item.slot = slot;
    holders_[slot] = holder;
    renew(item);
    return item;
  }

  /// Makes everything that refers to `item` stale.
  void renew(T& item) { item.serial = ++lastSerial_; }

  void handTo(const T& item, NodeId holder) { holders_[item.slot] = holder; }

  void release(T& item) {
    ensure(item.serial != 0, "a slot is released once");
    item.serial = 0;
    handTo(item, kNoNode);
    free_.push_back(item.slot);
  }

  std::vector<T*> heldBy(NodeId node) {
    std::vector<T*> held;
    for (auto next = holders_.begin(); (next = std::find(next, holders_.end(), node)) != holders_.end();
         ++next)
      held.push_back(&(*this)[static_cast<std::uint32_t>(next - holders_.begin())]);
    return held;
  }

  template <class Visit>
  void forEach(Visit visit) {
    for (std::uint32_t slot = 0; slot < holders_.size(); ++slot) {
      if ((*this)[slot].serial != 0) visit((*this)[slot]);
    }
  }

 private:
  static constexpr std::uint32_t kPageSize = 4;
  std::vector<std::vector<T>> pages_;
  std::vector<std::uint32_t> free_;
  std::vector<NodeId> holders_;
  std::uint32_t lastSerial_ = 0;
};

/// A map from (scope, small number) that iterates in order of insertion, so its order may reach a trace.
/// Neighbouring numbers get neighbouring buckets: IDs are mostly used in order, and then stay in cache.
template <class Value>
class IdMap {
 public:
  struct Entry {
    Value value;
    std::uint32_t id;
    std::uint32_t next;
    std::uint16_t scope;
  };

  std::uint32_t size() const { return entries_.size(); }
  Entry& entry(std::uint32_t index) { return entries_[index]; }
  const Entry& entry(std::uint32_t index) const { return entries_[index]; }

  std::uint32_t indexOf(std::uint16_t scope, std::uint32_t id) const {
    std::uint32_t index = buckets_.empty() ? kNoSlot : buckets_[bucketOf(scope, id)];
    while (index != kNoSlot && (entries_[index].id != id || entries_[index].scope != scope))
      index = entries_[index].next;
    return index;
  }

  /// Finds or adds an entry. The reference is valid until the next is added.
  Value& at(std::uint16_t scope, std::uint32_t id) { return entries_[findOrAdd(scope, id)].value; }

  std::uint32_t findOrAdd(std::uint16_t scope, std::uint32_t id) {
    if (const std::uint32_t index = indexOf(scope, id); index != kNoSlot) return index;
    if (size() == buckets_.size()) grow();
    entries_.push({Value{}, id, std::exchange(buckets_[bucketOf(scope, id)], size()), scope});
    return size() - 1;
  }

 private:
  std::size_t bucketOf(std::uint16_t scope, std::uint32_t id) const {
    return (id + scramble((std::uint64_t{scope} << 32U | id) >> bits_)) & (buckets_.size() - 1);
  }

  void grow() {
    bits_ += 2;
    buckets_.assign(std::size_t{1} << bits_, kNoSlot);
    for (std::uint32_t index = 0; index < size(); ++index) {
      Entry& each = entries_[index];
      each.next = std::exchange(buckets_[bucketOf(each.scope, each.id)], index);
    }
  }

  Chunked<Entry> entries_;
  BigVector<std::uint32_t> buckets_;
  unsigned bits_ = 0;
};

}  // namespace idem
