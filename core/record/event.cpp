#include "core/record/event.h"

#include <array>

#include "core/base/hash.h"

namespace idem {

bool linksToEvent(Kind kind) {
  switch (kind) {
    case Kind::responseSent:
    case Kind::fetchReturned:
    case Kind::waiting:
    case Kind::suppressed:
    case Kind::rejected:
    case Kind::lockFreed:
    case Kind::leaseFreed:
    case Kind::replayed:
    case Kind::dismissed:
    case Kind::conflict: return true;
    default: return false;
  }
}

std::string_view nameOf(Kind kind) {
  static constexpr auto kNames = std::to_array<std::string_view>({"started",
                                                                  "succeeded",
                                                                  "failed",
                                                                  "request-sent",
                                                                  "message-sent",
                                                                  "request-copied",
                                                                  "request-lost",
                                                                  "request-arrived",
                                                                  "response-sent",
                                                                  "response-lost",
                                                                  "response-ignored",
                                                                  "acknowledged",
                                                                  "error-received",
                                                                  "timed-out",
                                                                  "backoff",
                                                                  "gave-up",
                                                                  "fetch-sent",
                                                                  "fetch-served",
                                                                  "fetch-returned",
                                                                  "crashed",
                                                                  "restarted",
                                                                  "paused",
                                                                  "resumed",
                                                                  "claimed",
                                                                  "waiting",
                                                                  "stored",
                                                                  "suppressed",
                                                                  "rejected",
                                                                  "transaction-committed",
                                                                  "transaction-aborted",
                                                                  "dead-lettered",
                                                                  "committed",
                                                                  "rolled-back",
                                                                  "row-read",
                                                                  "marked",
                                                                  "already-marked",
                                                                  "parked",
                                                                  "locked",
                                                                  "leased",
                                                                  "checked",
                                                                  "applied",
                                                                  "recorded",
                                                                  "lock-freed",
                                                                  "lease-freed",
                                                                  "received",
                                                                  "no-workflow",
                                                                  "handed-off",
                                                                  "handoff-failed",
                                                                  "previewed",
                                                                  "executed",
                                                                  "executed-before",
                                                                  "replayed",
                                                                  "dismissed",
                                                                  "conflict",
                                                                  "refused"});
  static_assert(kNames.size() == kKindCount);
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view nameOf(Reason reason) {
  static constexpr auto kNames = std::to_array<std::string_view>({"",
                                                                  "fault",
                                                                  "chance",
                                                                  "partition",
                                                                  "node-down",
                                                                  "injected",
                                                                  "cached",
                                                                  "in-flight",
                                                                  "aborted",
                                                                  "lease-held",
                                                                  "fenced",
                                                                  "version-moved",
                                                                  "state-ahead",
                                                                  "injected-final",
                                                                  "cached-final",
                                                                  "aborted-final",
                                                                  "batch-too-large",
                                                                  "key-too-long",
                                                                  "mismatch",
                                                                  "stale-version",
                                                                  "overdraft",
                                                                  "state-passed",
                                                                  "other-action",
                                                                  "not-previewed",
                                                                  "no-receipt",
                                                                  "event-dismissed",
                                                                  "past-retention",
                                                                  "still-no-workflow",
                                                                  "needs-confirmation",
                                                                  "out-of-attempts",
                                                                  "final-error",
                                                                  "crash",
                                                                  "publish-failed",
                                                                  "copy",
                                                                  "no-rows",
                                                                  "token-expired"});
  static_assert(kNames.size() == kReasonCount);
  return kNames.at(static_cast<std::size_t>(reason));
}

std::string_view nameOf(Mark mark) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"", "replay", "undelivered", "lost", "duplicate", "phantom"});
  return kNames.at(static_cast<std::size_t>(mark));
}

std::string gidText(Gid gid) {
  if (gid == 0) return {};
  std::string text = (gid & kReceiptGid) != 0 ? "rcp_" : "msg_";
  for (unsigned shift = 30; shift > 0;) text += kGidAlphabet[gid >> (shift -= 5) & 31U];
  return text;
}

Gid scatterGid(std::uint32_t number, std::uint64_t seed) {
  // Adding, multiplying by an odd number and shifting down are each one to one on 30 bits.
  constexpr std::uint32_t kSuffix = kMessageGid - 1;
  std::uint32_t suffix = (number + static_cast<std::uint32_t>(scramble(seed + 1))) * 0x2c1b3c6dU & kSuffix;
  suffix = (suffix ^ suffix >> 15U) * 0x297a2d39U & kSuffix;
  return suffix ^ suffix >> 15U;
}

}  // namespace idem
