#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/scenario/plan.h"

namespace idem {

/// The position of an event in its run. Users see it as `seq`, counted from 1.
using EventId = std::uint32_t;
inline constexpr EventId kNoEvent = 0xFFFFFFFF;

/// At a receiver, equal texts have equal IDs.
using TextId = std::uint32_t;
inline constexpr TextId kNoText = 0;

using PayloadId = std::uint32_t;

/// The ID of a stored message or a receipt: 30 bits of suffix, and one of these above them. 0 is none.
using Gid = std::uint32_t;
inline constexpr Gid kMessageGid = 1U << 30U;
inline constexpr Gid kReceiptGid = 2U << 30U;

/// Comments give the meaning of Event::value.
enum class Kind : std::uint8_t {
  // Operations.
  started,
  succeeded,
  failed,
  // The network.
  requestSent,  // payload, if it holds one message
  messageSent,  // payload
  requestCopied,
  requestLost,
  requestArrived,
  responseSent,  // the request's arrival
  responseLost,
  responseIgnored,
  // Callers.
  acknowledged,
  errorReceived,
  timedOut,
  backoff,  // its length
  gaveUp,
  fetchSent,
  fetchServed,    // version
  fetchReturned,  // its serving
  // Faults.
  crashed,  // its length
  restarted,
  paused,  // its length
  resumed,
  // Receivers.
  claimed,
  waiting,     // what it waits behind
  stored,      // replay
  suppressed,  // the original
  rejected,    // the event that stands in the way
  transactionCommitted,
  transactionAborted,
  deadLettered,
  // Databases and outboxes. Each has the outbox row, or 0.
  committed,
  rolledBack,
  rowRead,
  marked,
  alreadyMarked,
  parked,
  // Handlers.
  locked,
  leased,  // lease number
  checked,
  applied,  // replay
  recorded,
  lockFreed,   // the lock's taking
  leaseFreed,  // the lease's taking
  // Gateways.
  received,
  noWorkflow,
  handedOff,
  handoffFailed,
  previewed,
  executed,
  executedBefore,
  replayed,   // the source receipt
  dismissed,  // the source receipt
  conflict,   // the preview that bound the key
  refused,
};
inline constexpr std::size_t kKindCount = static_cast<std::size_t>(Kind::refused) + 1;

enum class Reason : std::uint8_t {
  none,
  // Why a packet was lost, late or copied.
  fault,
  chance,
  partition,
  nodeDown,
  // Retryable errors.
  injected,
  cached,
  inFlight,
  aborted,
  leaseHeld,
  fenced,
  versionMoved,
  stateAhead,
  // Final errors.
  injectedFinal,
  cachedFinal,
  abortedFinal,
  batchTooLarge,
  keyTooLong,
  mismatch,
  staleVersion,
  overdraft,
  statePassed,
  otherAction,
  notPreviewed,
  noReceipt,
  eventDismissed,
  pastRetention,
  stillNoWorkflow,
  needsConfirmation,
  // Why work ended.
  outOfAttempts,
  finalError,
  crash,
  publishFailed,
  // Notes.
  copy,
  noRows,
  tokenExpired,
};
inline constexpr std::size_t kReasonCount = static_cast<std::size_t>(Reason::tokenExpired) + 1;

constexpr bool isFinal(Reason error) {
  return error >= Reason::injectedFinal && error <= Reason::needsConfirmation;
}

/// What the audit makes of an event.
enum class Mark : std::uint8_t { none, replay, undelivered, lost, duplicate, phantom };

struct Event {
  Micros time = 0;
  std::int64_t value = 0;
  EventId cause = kNoEvent;
  OpId op = kNoOp;
  std::uint32_t attempt = 0;
  /// At a service, what its guard goes by: an identity, a token or a row.
  TextId key = kNoText;
  Gid gid = 0;
  NodeId node = kNoNode;
  NodeId peer = kNoNode;
  StationId station = kNoStation;
  /// The message of the operation, from 1, or 0 for several.
  std::uint16_t item = 0;
  Kind kind = Kind::started;
  Reason reason = Reason::none;
  Mark mark = Mark::none;
  /// The Point of a crash or pause; otherwise, in a handler, its step.
  std::uint8_t step = 0;

  /// The earlier event that `value` names, for the kinds that have one.
  EventId linked() const { return static_cast<EventId>(value); }
  Point point() const { return static_cast<Point>(step); }
  MessageAddress message() const { return {op, item}; }
  bool operator==(const Event&) const = default;
};
static_assert(sizeof(Event) == 48);

/// Whether Event::value is an event.
bool linksToEvent(Kind kind);

/// The names in files and exports: "request-sent".
std::string_view nameOf(Kind kind);
std::string_view nameOf(Reason reason);
std::string_view nameOf(Mark mark);

/// "msg_7QK2X4", "rcp_0B3M9D", or empty.
std::string gidText(Gid gid);
inline constexpr std::string_view kGidAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// Spreads the numbers below 2^30 over the suffixes, one to one.
Gid scatterGid(std::uint32_t number, std::uint64_t seed);

}  // namespace idem
