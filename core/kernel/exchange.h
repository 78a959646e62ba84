#pragma once

#include <absl/container/inlined_vector.h>

#include "core/kernel/containers.h"
#include "core/kernel/dice.h"
#include "core/record/event.h"

namespace idem {

/// One message on its way, and the answer to it.
struct Message {
  TextId key = kNoText;
  /// Not 0 while the key is a draft.
  std::uint32_t keyHash = 0;
  PayloadId payload = 0;
  Gid gid = 0;
  /// The operator's replay that it descends from, or 0.
  std::uint32_t replay = 0;
  /// The token or version that its client fetched.
  std::uint32_t ticket = 0;
  /// The sender's {seq}, once taken.
  std::uint32_t seq = 0;
  /// The event that made the receiver suppress or reject it.
  EventId obstacle = kNoEvent;
  StationId station = kNoStation;
  std::uint16_t item = 1;
  Reason error = Reason::none;
  /// What its caller knows, and whether the next try leaves it out.
  bool acknowledged = false;
  bool settled = false;
};

using Messages = absl::InlinedVector<Message, 1>;

inline Reason firstError(const Messages& messages) {
  for (const Message& message : messages) {
    if (message.error != Reason::none) return message.error;
  }
  return Reason::none;
}

/// A piece of work at one node. Its events form a chain of causes.
struct Strand {
  std::uint32_t slot = 0;
  std::uint32_t serial = 0;
  Aim aim;
  NodeId node = kNoNode;
  NodeId peer = kNoNode;
  EventId last = kNoEvent;
  /// The fault points behind it, so that it does not meet one again when it resumes.
  std::uint16_t passedPoints = 0;
  bool paused = false;
  /// A network copy, which no aimed fault hits.
  bool copy = false;
  Messages messages;
};

/// A request from its sending, through the work at its receiver, to the arrival of its response.
struct Exchange : Strand {
  enum class Stage : std::uint8_t { outbound, arrived, working, answered, inbound };
  Stage stage = Stage::outbound;
  std::uint32_t callSlot = 0;
  std::uint32_t callSerial = 0;
  Dice dice;
  EventId arrival = kNoEvent;

  /// Where its receiver has got to.
  std::uint8_t step = 0;
  bool stepTimeSpent = false;
  /// Queues of waiting exchanges are chained through this.
  std::uint32_t nextWaiter = kNoSlot;
  /// The first of the deliveries or handoffs that start after its reply.
  std::uint32_t followUp = kNoSlot;
  /// What a service's guard goes by, and the number of the lease that it took.
  TextId identity = kNoText;
  std::uint32_t lease = 0;

  bool atReceiver() const { return stage != Stage::outbound && stage != Stage::inbound; }
};

}  // namespace idem
