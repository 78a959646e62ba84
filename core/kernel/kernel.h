#pragma once

#include <string>
#include <vector>

#include "core/kernel/agenda.h"
#include "core/kernel/exchange.h"
#include "core/kernel/faults.h"
#include "core/kernel/interner.h"
#include "core/kernel/journal.h"
#include "core/record/payloads.h"
#include "core/record/summary.h"
#include "core/record/trace.h"

namespace idem {

struct RunOptions {
  bool traced = false;
  /// In place of the plan's.
  std::optional<std::int64_t> seed = {};
  /// Faults beside the plan's own.
  std::span<const Fault> addedFaults = {};
  /// For the search, which then takes the run on task by task.
  Adversary* adversary = nullptr;
  /// Sees each event soon after it happened. It may throw, to end a run that is of no use.
  EventWatcher watch = {};
};

/// What every node has, whatever its kind.
struct Process {
  bool down = false;
  Micros downUntil = 0;
  EventId crash = kNoEvent;
  /// For {session} and {seq}.
  std::uint32_t session = 1;
  std::uint32_t lastSeq = 0;
};

/// What all nodes share: time, the journal, the faults, and who is up.
class Kernel {
 public:
  Kernel(const Plan& plan, const RunOptions& options);

  const Plan& plan() const { return *plan_; }
  Micros now() const { return agenda.now(); }
  /// Nodes compare and make times only through these, so that an adversary can leave times open.
  bool reached(Micros time) const { return notAfter(time, now()); }
  bool notAfter(Micros time, Micros other) const {
    return adversary_ ? adversary_->notAfter(time, other) : time <= other;
  }
  Micros expiryAfter(Micros length) const {
    return adversary_ ? adversary_->expiryAfter(length) : later(now(), length);
  }
  Micros afterDraw(const Aim& aim, Micros from, const Draw& wait) const {
    return adversary_ ? adversary_->afterDraw(aim, from, wait) : later(from, wait.value);
  }
  /// The first multiple of `period` from now on that comes after the multiple `last`.
  Micros tickAfter(Micros last, Micros period) const;
  std::uint32_t countLap(std::uint32_t count, const Lap& lap) const {
    return adversary_ ? adversary_->countLap(count, lap) : count + 1;
  }
  void noteLap() const {
    if (adversary_) adversary_->noteLap();
  }
  bool isSearched() const { return adversary_ != nullptr; }
  Payloads::Sources sources() const { return {*plan_, interner.texts()}; }
  Dice dice(const Aim& aim) const { return {*plan_, seed_, aim}; }

  /// Records an event that belongs to no strand. The reference is valid until the next event.
  Event& record(Kind kind, NodeId node, EventId cause, MessageAddress message = {kNoOp, 0}) {
    // Field by field: a temporary would be put together in registers first, at twice the cost.
    Event& event = journal.add();
    event.time = now();
    event.cause = cause;
    event.op = message.op;
    event.node = node;
    event.item = message.item;
    event.kind = kind;
    return event;
  }

  /// Records an event about one message of a strand. It is a side branch: the strand's chain does not pass
  /// through it.
  Event& note(const Strand& strand, Kind kind, const Message& message) {
    Event& event = record(kind, strand.node, strand.last, message.address());
    event.attempt = message.attempt;
    event.key = message.key;
    event.gid = message.gid;
    event.peer = strand.peer;
    event.station = message.station;
    return event;
  }

  /// The same about all its messages.
  Event& note(const Strand& strand, Kind kind) {
    Event& event = note(strand, kind, strand.messages.front());
    if (strand.messages.size() > 1) {
      event.attempt = strand.aim.attempt;
      event.key = kNoText;
      event.gid = 0;
      event.item = 0;
    }
    return event;
  }

  /// Records the next event of a strand.
  Event& advance(Strand& strand, Kind kind) {
    Event& event = note(strand, kind);
    strand.last = journal.last();
    return event;
  }

  Event& advance(Strand& strand, Kind kind, const Message& message) {
    Event& event = note(strand, kind, message);
    strand.last = journal.last();
    return event;
  }

  /// Passes a fault point, at a step with the message `inHand`. If this returns true, the node crashed or
  /// `resume` is scheduled, and the work must stop.
  bool interrupted(Strand& strand, Point point, Task::Type resume, const Message* inHand = nullptr) {
    return !strand.copy && !faults.quiet() && meetFaults(strand, point, resume, inHand);
  }
  /// Ends a strand's pause, if it is in one.
  void resume(Strand& strand) {
    if (std::exchange(strand.paused, false)) advance(strand, Kind::resumed);
  }

  /// Before a node starts a call: a delivery that a search has left out might come first, and crash it.
  void passUnseenDeliveries(NodeId node) {
    if (!adversary_ || processes[node].down) return;
    if (const std::optional<Micros> until = adversary_->strikeUnseen(node)) crash(node, *until);
  }
  /// At no point of any work.
  void crash(NodeId node, Micros until);
  /// Returns false if a longer outage has taken this one's place.
  bool restart(NodeId node);

  /// Fills in a message's payload and key. Without `payload`, it keeps the one it has. Of `stamp`, the author
  /// gives its own name and what only it knows, and the rest is filled in.
  void compose(Message& message, const Template& key, const PayloadTemplate* payload, Stamp& stamp);
  Gid newGid(MessageAddress message, Gid kind);
  void describe(Fingerprint& print);

  Agenda agenda;
  Journal journal;
  Faults faults;
  Interner interner;
  Payloads payloads;
  Pool<Exchange> exchanges;
  std::vector<Process> processes;
  /// Nodes that have just gone down. The world clears their work away once the current task ends.
  Fifo<NodeId> justCrashed;
  Cut cut = Cut::none;
  /// Whether any draw so far could have come out otherwise.
  bool drewLots = false;

 private:
  bool meetFaults(Strand& strand, Point point, Task::Type resume, const Message* inHand);
  void takeDown(NodeId node, Micros until);

  const Plan* plan_;
  Adversary* adversary_;
  std::uint64_t seed_;
  BigVector<std::uint8_t> gidsOfMessage_;
  std::uint32_t spareGids_ = 0;
  std::string scratch_;
};

}  // namespace idem
