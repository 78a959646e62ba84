#include "core/trace/anchor.h"

namespace idem {
namespace {

/// Searches backwards, since what seals a fate is mostly near the end.
template <class Wanted>
EventId lastOfFact(const Run& run, MessageAddress fact, Wanted wanted) {
  EventId last = kNoEvent;
  for (const MessageAddress carrier : run.plan().carriersOf(fact)) {
    const std::span<const EventId> events = run.eventsOf(carrier.op);
    const auto found = std::find_if(events.rbegin(), events.rend(), [&](EventId id) {
      return (run[id].item == 0 || run[id].item == carrier.item) && wanted(id);
    });
    if (found != events.rend() && (last == kNoEvent || *found > last)) last = *found;
  }
  return last;
}

bool leadsTo(const Plan& plan, StationId station, StationId place) {
  return station != kNoStation && std::ranges::binary_search(plan.stations[station].places, place);
}

bool isEffectAt(const Run& run, EventId id, StationId place) {
  return (run[id].kind == Kind::stored || run[id].kind == Kind::applied) && placeOf(run, id) == place;
}

/// Whether a suppression kept the fact from a place that it had not already set out for.
bool swallowed(const Run& run, EventId id, const Finding& finding) {
  const StationId station = placeOf(run, id);
  if (run[id].kind != Kind::suppressed || !leadsTo(run.plan(), station, finding.place)) return false;
  return lastOfFact(run, finding.fact, [&](EventId other) {
           const bool admitted = run[other].kind == Kind::received && run[other + 1].kind != Kind::suppressed;
           return isEffectAt(run, other, station) || (admitted && run[other].station == station);
         }) == kNoEvent;
}

bool showsFailure(const Run& run, EventId id, StationId place) {
  const Event& event = run[id];
  switch (event.kind) {
    case Kind::deadLettered:
    case Kind::handoffFailed: return leadsTo(run.plan(), run.plan().nodes[event.peer].service.station, place);
    case Kind::noWorkflow:
    case Kind::parked: return leadsTo(run.plan(), event.station, place);
    case Kind::gaveUp: return run.nodeOf(id).kind == NodeKind::client;
    case Kind::failed: return event.reason == Reason::nodeDown;
    case Kind::rolledBack: return true;
    default: return false;
  }
}

}  // namespace

Mark markOf(Outcome outcome) {
  constexpr std::array kMarks{Mark::none, Mark::duplicate, Mark::lost, Mark::phantom, Mark::undelivered};
  return kMarks.at(static_cast<std::size_t>(outcome));
}

StationId placeOf(const Run& run, EventId id) {
  const StationId own = run.nodeOf(id).service.station;
  return own != kNoStation && run[id].kind != Kind::committed ? own : run[id].station;
}

EventId findAnchor(const Run& run, const Finding& finding) {
  const auto last = [&](auto wanted) { return lastOfFact(run, finding.fact, wanted); };
  EventId anchor = kNoEvent;
  if (finding.outcome == Outcome::duplicated) {
    return last(
        [&](EventId id) { return run[id].mark == Mark::duplicate && isEffectAt(run, id, finding.place); });
  }
  if (finding.outcome == Outcome::phantom)
    return last([&](EventId id) { return isEffectAt(run, id, finding.place); });
  if (finding.outcome == Outcome::undelivered) {
    anchor = last([&](EventId id) { return showsFailure(run, id, finding.place); });
  } else {
    anchor = last([&](EventId id) { return swallowed(run, id, finding); });
    const auto stranded = [&](EventId id) {
      const bool leftBehind =
          run[id].kind == Kind::committed && leadsTo(run.plan(), run[id].station, finding.place);
      const bool answered = run[id].kind == Kind::responseSent && run.nodeOf(id).kind == NodeKind::service;
      return leftBehind || (answered && leadsTo(run.plan(), placeOf(run, id), finding.place) &&
                            run.nodeOf(id).outbox.relays == 0);
    };
    if (anchor == kNoEvent) anchor = last(stranded);
  }
  return anchor != kNoEvent ? anchor : last([](EventId /*id*/) { return true; });
}

}  // namespace idem
