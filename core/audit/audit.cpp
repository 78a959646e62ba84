#include "core/audit/audit.h"

namespace idem {
namespace {

template <class Visit>
void forEachMessage(const SendPlan& send, MessageAddress message, Visit visit) {
  if (send.operatorCall) return;
  const std::uint16_t last = message.item == 0 ? send.size : message.item;
  for (std::uint16_t item = std::max<std::uint16_t>(message.item, 1); item <= last; ++item)
    visit(MessageAddress{message.op, item});
}

}  // namespace

Audit::FactPairs Audit::pairsOf(const SendPlan& send, MessageAddress message) const {
  const bool own = send.facts.empty();
  const SendPlan& first = own ? send : plan_->sends[send.facts[message.item - 1U].send];
  const JudgedPlaces& judged = first.judged[(own ? message.item : send.facts[message.item - 1U].item) - 1U];
  return {first.firstPair + (message.op - send.firstOp) * first.pairsPerOp + judged.offset, judged.places};
}

void Audit::flag(MessageAddress message, StationId station, unsigned flags) {
  const SendPlan& send = plan_->sendOf(message.op);
  forEachMessage(send, message, [&](MessageAddress each) {
    const FactPairs pairs = pairsOf(send, each);
    for (const StationId place :
         plan_->stations[station == kNoStation ? send.message(each.item).station : station].places) {
      pairs_[pairs.at(place)] |= static_cast<std::uint8_t>(flags);
    }
  });
}

void Audit::excuseEverywhere(MessageAddress message) {
  const SendPlan& send = plan_->sendOf(message.op);
  forEachMessage(send, message, [&](MessageAddress each) {
    const FactPairs pairs = pairsOf(send, each);
    for (std::size_t index = 0; index < pairs.places.size(); ++index) pairs_[pairs.first + index] |= kExcused;
  });
}

void Audit::weigh(Event& event) {
  const NodePlan& node = plan_->nodes[event.node];
  switch (event.kind) {
    case Kind::started: flag(event.message(), kNoStation, kExpected); break;
    case Kind::acknowledged:
      if (node.kind == NodeKind::client) flag(event.message(), kNoStation, kPromised);
      break;
    case Kind::committed:
      if (node.kind == NodeKind::app) flag(event.message(), kNoStation, kPromised | kCommitted);
      break;
    case Kind::gaveUp:
      if (node.kind == NodeKind::client) excuseEverywhere(event.message());
      break;
    case Kind::failed:
      failed_.push_back(event.op);
      if (node.kind == NodeKind::app) flag(event.message(), kNoStation, kExpected | kRolledBack);
      break;
    case Kind::stored:
      if (plan_->stations[event.station].consumers.empty()) takeEffect(event, event.station);
      break;
    case Kind::applied: takeEffect(event, node.service.station); break;
    case Kind::noWorkflow: noteOutstanding(event.message(), event.station); break;
    default: noteOutstanding(event.message(), plan_->nodes[event.peer].service.station);
  }
}

void Audit::takeEffect(Event& event, StationId place) {
  const std::size_t index = pairsOf(plan_->sendOf(event.op), event.message()).at(place);
  std::uint8_t& flags = pairs_[index];
  const bool again = (flags & kAnyEffect) != 0;
  if (again && event.reason == Reason::noRows) return;
  const bool byReplay = event.value != 0;
  const bool duplicate =
      byReplay ? !replayEffects_.emplace(index, event.value).second : (flags & kAutomaticEffect) != 0;
  flags |= byReplay ? kReplayEffect : kAutomaticEffect;
  if (duplicate) flags |= kDuplicated;
  if (again) event.mark = duplicate ? Mark::duplicate : Mark::replay;
}

void Audit::noteOutstanding(MessageAddress message, StationId station) { flag(message, station, kExcused); }

void Audit::noteUnfinished(OpId op) { flag({op, 0}, kNoStation, kExpected | kExcused); }

Outcome Audit::outcomeOf(std::uint8_t flags) {
  const bool promised = (flags & kPromised) != 0;
  if ((flags & kAnyEffect) == 0)
    return promised && (flags & kExcused) == 0 ? Outcome::lost : Outcome::undelivered;
  if ((flags & kRolledBack) != 0 && (flags & kCommitted) == 0) return Outcome::phantom;
  return (flags & kDuplicated) != 0 ? Outcome::duplicated : Outcome::once;
}

bool Audit::tookEffect(OpId op) const {
  const SendPlan& send = plan_->sendOf(op);
  bool any = false;
  forEachMessage(send, {op, 0}, [&](MessageAddress each) {
    const FactPairs pairs = pairsOf(send, each);
    for (std::size_t index = 0; index < pairs.places.size(); ++index)
      any = any || (pairs_[pairs.first + index] & kAnyEffect) != 0;
  });
  return any;
}

void Audit::conclude(Summary& summary, std::vector<Finding>* findings) const {
  summary.replayed = std::ssize(replayEffects_);
  summary.failedButApplied = std::ranges::count_if(failed_, [&](OpId op) { return tookEffect(op); });
  auto next = pairs_.begin();
  const auto judge = [&](MessageAddress fact, StationId place) {
    const std::uint8_t flags = *next++;
    if ((flags & kExpected) == 0) return;
    // A replay that gave a fact its first effect mended it, and ran nothing twice.
    if ((flags & kAnyEffect) == kReplayEffect) --summary.replayed;
    const Outcome outcome = outcomeOf(flags);
    ++summary.outcomes[static_cast<std::size_t>(outcome)];
    if (findings && outcome != Outcome::once) findings->push_back({fact, place, outcome});
  };
  for (const SendPlan& send : plan_->sends) {
    for (OpId op = send.firstOp; op < send.firstOp + send.count; ++op) {
      forEachMessage(send, {op, 0}, [&](MessageAddress fact) {
        for (const StationId place : send.judged[fact.item - 1U].places) judge(fact, place);
      });
    }
  }
}

}  // namespace idem
