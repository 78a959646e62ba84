#pragma once

#include <vector>

#include "core/kernel/kernel.h"
#include "core/nodes/budgets.h"

namespace idem {

/// One node's effort to get messages to another, over as many tries as its policy allows.
struct Call : Strand {
  /// A call that is `queued` is a stored message that waits for a delivery.
  enum class Stage : std::uint8_t { held, queued, fetching, awaiting, backingOff, succeeding, ended };
  Stage stage = Stage::held;
  bool succeeded = false;
  /// Whatever its owner needs to find its own work again.
  std::uint32_t purpose = 0;
  /// A restart begins calls again in this order.
  std::uint32_t order = 0;
  std::uint32_t tries = 0;
  /// These three are counted anew after a restart. `origin` is the attempt of the first try.
  std::uint32_t failures = 0;
  std::uint32_t origin = 0;
  Micros lastWait = 0;
  /// For one that is queued, when it stops waiting for others to join it.
  Micros lingersUntil = 0;
  /// For a handler's call, the key of the request that it handles.
  TextId requestKey = kNoText;
  /// Calls that start after one reply are chained through this.
  std::uint32_t nextFollowUp = kNoSlot;
};

/// A client's round trip for a token or a version.
struct Fetch {
  MessageAddress message;
  MessageId version = 0;
  NodeId client = kNoNode;
  NodeId service = kNoNode;
  Micros readyAt = 0;
  EventId last = kNoEvent;
  std::uint32_t ticket = 0;
};

/// The only retry loop: every node that sends calls through it. When a call has ended, a `callEnded` task
/// follows at once; its owner then acts on it and releases it.
class Caller {
 public:
  explicit Caller(const Plan& plan);

  /// Makes a call that waits for `start`. Its owner adds the messages.
  Call& open(NodeId from, NodeId to, OpId op, EventId cause, std::uint32_t purpose = 0);
  /// Makes a call with one message, which is to start after the reply to `exchange`.
  void openFollowUp(const Kernel& kernel, Exchange& exchange, NodeId to, const Message& message,
                    EventId cause, std::uint32_t purpose = 0);
  void start(Kernel& kernel, Call& call);
  void release(Call& call) { calls_.release(call); }
  /// A crash and a restart pass over a queued call that is set aside, of which there may be very many.
  void setAside(const Call& call, bool aside) { calls_.handTo(call, aside ? kNoNode : call.node); }
  Call& operator[](std::uint32_t slot) { return calls_[slot]; }
  Call* current(const Task& task) { return calls_.current(task.slot, task.serial); }

  void onResponse(Kernel& kernel, Exchange& response);
  void onFirstTimer(Kernel& kernel, std::uint32_t timer);
  void onTimeout(Kernel& kernel, Call& call);
  void onContinue(Kernel& kernel, Call& call);
  Fetch& fetch(std::uint32_t index) { return fetches_.entry(index).value; }

  /// Stops a crashed node's calls, and returns them in their first order.
  std::vector<Call*> interrupt(Kernel& kernel, NodeId node);
  /// Begins again those that their owner kept, and returns those that are queued and not set aside.
  std::vector<Call*> restart(Kernel& kernel, NodeId node);
  /// Records that a call has ended without success.
  static void recordGivingUp(Kernel& kernel, Call& call, Reason reason);

  /// Lists the calls in the fingerprint, and says where they may lead.
  void enlist(Fingerprint& print);
  void describe(Fingerprint& print);
  void appendState(std::vector<StateRow>& out) const { budgets_.appendState(out); }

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
  /// Timeouts of one length fall due in order and only the first is on the agenda.
  struct Timers {
    Fifo<Timer> queue;
    bool scheduled = false;
  };

  static void describe(Fingerprint& print, Call& call);
  void startTimer(Kernel& kernel, const Call& call, const RetryPolicy& retry, Micros deadline);
  void beginTry(Kernel& kernel, Call& call);
  bool awaitTicket(Kernel& kernel, Call& call);
  void send(Kernel& kernel, Call& call);
  void countAttempt(Kernel& kernel, Call& call);
  void settle(Kernel& kernel, Call& call, const Exchange& response);
  void succeed(Kernel& kernel, Call& call);
  void failTry(Kernel& kernel, Call& call);
  static void giveUp(Kernel& kernel, Call& call, Reason reason);
  void scheduleFirstTimer(Kernel& kernel, std::uint32_t timer);
  std::uint32_t& attemptsOf(const Plan& plan, OpId op, NodeId receiver);
  std::vector<Call*> callsOf(NodeId node);

  Pool<Call> calls_;
  std::vector<Timers> timers_;
  BigVector<std::uint32_t> attempts_;
  IdMap<Fetch> fetches_;
  Budgets budgets_;
  std::uint32_t opened_ = 0;
  std::uint32_t lastFollowUp_ = kNoSlot;
};

}  // namespace idem
