#pragma once

#include <vector>

#include "core/kernel/kernel.h"

namespace idem {

/// One node's effort to get messages to another, over as many tries as its policy allows.
struct Call : Strand {
  enum class Stage : std::uint8_t { held, fetching, awaiting, backingOff, succeeding };
  Stage stage = Stage::held;
  bool succeeded = false;
  /// Whatever its owner needs to find its own work again.
  std::uint32_t purpose = 0;
  /// A restart begins calls again in this order.
  std::uint32_t order = 0;
  std::uint32_t failures = 0;
  Micros lastWait = 0;
  /// Calls that start after one reply are chained through this.
  std::uint32_t nextFollowUp = kNoSlot;
};

/// A client's round trip for a token or a version.
struct Fetch {
  MessageAddress message;
  NodeId client = kNoNode;
  NodeId service = kNoNode;
  Micros readyAt = 0;
  EventId last = kNoEvent;
  std::uint32_t ticket = 0;
};

/// The only retry loop: clients, apps, relays, brokers and gateways all call through it.
/// Functions that return a call return it when it has ended; its owner then acts on it and releases it.
class Caller {
 public:
  explicit Caller(const Plan& plan);

  /// Makes a call that waits for `start`. Its owner adds the messages.
  Call& open(NodeId from, NodeId to, OpId op, EventId cause, std::uint32_t purpose = 0);
  /// Makes a call with one message, which starts after the reply to `exchange`.
  void openFollowUp(Exchange& exchange, NodeId to, MessageAddress about, const Message& message,
                    EventId cause, std::uint32_t purpose = 0);
  void start(Kernel& kernel, Call& call);
  void startFollowUps(Kernel& kernel, const Exchange& exchange);
  void release(Call& call) { calls_.release(call); }

  Call* onResponse(Kernel& kernel, Exchange& response);
  Call* onTimeout(Kernel& kernel, NodeId node);
  Call* onContinue(Kernel& kernel, const Task& task);
  Fetch& fetch(std::uint32_t index) { return fetches_.entry(index).value; }

  /// Stops a crashed node's calls, and returns them in their first order.
  std::vector<Call*> interrupt(NodeId node);
  /// Begins again those that their owner kept.
  void restart(Kernel& kernel, NodeId node);
  /// Records that a call has ended without success.
  static Call* giveUp(Kernel& kernel, Call& call, Reason reason);

  template <class Visit>
  void forEach(Visit visit) {
    calls_.forEach(visit);
  }

 private:
  struct Timer {
    Micros deadline;
    Agenda::Turn turn;
    std::uint32_t slot;
    std::uint32_t serial;
  };
  /// A node's timeouts all have one length, so they fall due in order and only the first is on the agenda.
  struct Timers {
    Fifo<Timer> queue;
    bool scheduled = false;
  };

  void beginTry(Kernel& kernel, Call& call);
  bool awaitTicket(Kernel& kernel, Call& call);
  void send(Kernel& kernel, Call& call);
  Call* settle(Kernel& kernel, Call& call, const Exchange& response);
  static Call* succeed(Kernel& kernel, Call& call);
  Call* failTry(Kernel& kernel, Call& call);
  void scheduleFirstTimer(Kernel& kernel, NodeId node);
  std::uint32_t& attemptsOf(const Plan& plan, const Call& call);
  std::vector<Call*> callsOf(NodeId node);

  Pool<Call> calls_;
  std::vector<Timers> timers_;
  BigVector<std::uint32_t> attempts_;
  IdMap<Fetch> fetches_;
  std::uint32_t opened_ = 0;
  std::uint32_t lastFollowUp_ = kNoSlot;
};

}  // namespace idem
