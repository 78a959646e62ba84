#include "core/kernel/kernel.h"

#include "core/base/limits.h"
#include "core/kernel/fingerprint.h"

namespace idem {

Kernel::Kernel(const Plan& plan, const RunOptions& options)
    : agenda(options.adversary != nullptr),
      journal(options.traced),
      faults(plan, options.addedFaults, options.adversary),
      interner(plan, static_cast<std::uint64_t>(options.seed.value_or(plan.seed)),
               options.traced || options.adversary),
      payloads(static_cast<std::uint64_t>(options.seed.value_or(plan.seed))),
      processes(plan.nodes.size()),
      plan_(&plan),
      adversary_(options.adversary),
      seed_(static_cast<std::uint64_t>(options.seed.value_or(plan.seed))),
      gidsOfMessage_(plan.messageCount) {}

bool Kernel::meetFaults(Strand& strand, Point point, Task::Type resume, const Message* inHand) {
  static_assert(kCountOf<Point> <= 8 * sizeof(strand.passedPoints));
  const auto bit = static_cast<std::uint16_t>(1U << static_cast<unsigned>(point));
  if ((strand.passedPoints & bit) != 0) return false;
  const auto strike = [&](Kind kind, Micros until) {
    Event& event = inHand ? advance(strand, kind, *inHand) : advance(strand, kind);
    event.value = until == kNever ? kNever : until - now();
    event.step = static_cast<std::uint8_t>(point);
  };
  strand.passedPoints |= bit;
  if (const auto restart = faults.strike(strand, FaultKind::crash, point, now(), inHand)) {
    strike(Kind::crashed, *restart);
    takeDown(strand.node, *restart);
    return true;
  }
  const auto stall = point == Point::afterSend
                         ? std::nullopt
                         : faults.strike(strand, FaultKind::pause, point, now(), inHand);
  if (!stall) return false;
  strike(Kind::paused, *stall);
  strand.paused = true;
  agenda.at(*stall, {resume, strand.node, strand.slot, strand.serial});
  return true;
}

void Kernel::crash(NodeId node, Micros until) {
  if (!processes[node].down) {
    Event& event = record(Kind::crashed, node, kNoEvent);
    event.value = until == kNever ? kNever : until - now();
    event.step = static_cast<std::uint8_t>(Point::none);
  }
  takeDown(node, until);
}

void Kernel::takeDown(NodeId node, Micros until) {
  Process& process = processes[node];
  if (!std::exchange(process.down, true)) {
    process.crash = journal.last();
    justCrashed.push(node);
  }
  if (notAfter(process.downUntil, until)) process.downUntil = until;
  agenda.at(until, {Task::Type::restart, node});
}

bool Kernel::restart(NodeId node) {
  Process& process = processes[node];
  if (!process.down || !reached(process.downUntil)) return false;
  record(Kind::restarted, node, process.crash);
  process = {.session = process.session + 1};
  return true;
}

void Kernel::compose(Message& message, const Template& key, const PayloadTemplate* payload, Stamp& stamp) {
  Process& process = processes[stamp.author];
  if (message.seq == 0) message.seq = ++process.lastSeq;
  stamp.message = message.address();
  stamp.session = process.session;
  stamp.seq = message.seq;
  stamp.now = now();
  if (adversary_ && (key.uses(Placeholder::now) || (payload && payload->json.uses(Placeholder::now))))
    stamp.now = adversary_->wallClock();
  if (payload) message.payload = payloads.make(*plan_, *payload, stamp);
  // A retry has a key that never changes already, and one that is only passed on needs no spelling.
  if (key.dependence == 0 && message.key != kNoText) return;
  if (key.passesKeyOn()) {
    message.key = stamp.requestKey;
    return;
  }
  const SendPlan& send = plan_->sendOf(message.op);
  const MessageId id = send.messageId(message.op, message.item);
  const bool isFixed = key.dependence == 0 && stamp.author == send.from;
  if (isFixed && interner.needsNoSpelling(send)) {
    message.key = Interner::keyOf(id);
    return;
  }
  scratch_.clear();
  payloads.fill(sources(), key, stamp, message.payload, scratch_);
  const bool holdsPayload = key.dependsOn(kOnPayload) ||
                            (key.dependsOn(kOnRequest) && interner.texts().holdsPayload(stamp.requestKey));
  const Interner::Draft draft = isFixed ? interner.draftFixed(scratch_, message.key, id)
                                        : interner.draft(scratch_, message.key, holdsPayload);
  message.key = draft.id;
  message.keyHash = draft.hash;
  if (interner.texts().bytes() > limit::kKeyBytes) cut = Cut::memory;
}

Gid Kernel::newGid(MessageAddress message, Gid kind) {
  // Numbered by message rather than in order, so that a fault leaves other messages' GIDs alone.
  constexpr std::uint64_t kFirstSpare = kMessageGid / 2;
  // Nor does another send move them, in all but huge scenarios.
  constexpr std::uint64_t kLeastStride = std::uint64_t{1} << 21U;
  const MessageId id = plan_->sendOf(message.op).messageId(message.op, message.item);
  std::uint8_t& given = gidsOfMessage_[id];
  std::uint64_t number = given * std::max<std::uint64_t>(plan_->messageCount, kLeastStride) + id;
  if (given == 0xFF || number >= kFirstSpare) {
    number = kFirstSpare + spareGids_++;
  } else {
    ++given;
  }
  return kind | scatterGid(static_cast<std::uint32_t>(number), seed_);
}

Micros Kernel::tickAfter(Micros last, Micros period) const {
  if (adversary_) return adversary_->tickAfter(last, period);
  const Micros earliest = std::max(now(), last + 1);
  return later(earliest, (period - earliest % period) % period);
}

void Kernel::describe(Fingerprint& print) {
  for (Process& process : processes) {
    print.add(process.down);
    if (process.down) print.addDeadline(process.downUntil);
    if (print.relevance().counters) print.add(process.session, process.lastSeq);
  }
  if (print.relevance().gids) {
    for (const std::uint8_t given : gidsOfMessage_) print.add(given);
    print.add(spareGids_);
  }
  faults.describe(print);
}

}  // namespace idem
