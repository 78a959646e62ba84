#pragma once

#include <cstdint>
#include <vector>

#include "core/scenario/node_plan.h"

namespace idem {

/// Operations are numbered from 0 across all sends, in file order.
using OpId = std::uint32_t;
inline constexpr OpId kNoOp = 0xFFFFFFFF;

enum class FaultKind : std::uint8_t {
  loseRequest,
  loseResponse,
  delayRequest,
  delayResponse,
  duplicate,
  fail,
  crash,
  pause,
  partition,
};

enum class Point : std::uint8_t {
  beforeCommit,
  afterCommit,
  afterSend,
  afterResponse,
  onArrival,
  afterLock,
  afterLease,
  afterCheck,
  afterApply,
  afterRecord,
  beforeReply,
  none,
};

constexpr Point pointAfter(Part part) {
  return static_cast<Point>(static_cast<unsigned>(Point::afterLock) + static_cast<unsigned>(part));
}
constexpr bool isCommitPoint(Point point) { return point <= Point::afterCommit; }
constexpr bool isStepPoint(Point point) { return point >= Point::afterLock && point <= Point::afterRecord; }
/// Whether the fault takes a `by` or a `for`.
constexpr bool hasDuration(FaultKind kind) {
  return kind >= FaultKind::delayRequest && kind != FaultKind::fail;
}

/// One request: the k-th sent to a node for an operation. An app's commit is its own first.
struct Aim {
  OpId op = kNoOp;
  NodeId to = kNoNode;
  std::uint32_t attempt = 1;
  auto operator<=>(const Aim&) const = default;
};

inline constexpr std::uint32_t kEveryAttempt = 0;

struct Fault {
  FaultKind kind = FaultKind::loseRequest;
  Aim aim = {};
  Point point = Point::none;
  Micros duration = 0;
  /// For `fail`: one message, from 1, or 0 for the whole request.
  std::uint16_t item = 0;
  bool final = false;

  /// For a timed crash of `node`, or a partition from `node` to `other`.
  Micros at = 0;
  NodeId node = kNoNode;
  NodeId other = kNoNode;
  bool oneWay = false;

  /// The [[fault]] that it came from, counted from 0. One with a list of attempts gives several faults.
  std::uint32_t entry = 0;

  bool timed() const { return aim.op == kNoOp; }
  auto operator<=>(const Fault&) const = default;
};

}  // namespace idem
