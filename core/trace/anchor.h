#pragma once

#include "core/trace/run.h"

namespace idem {

Mark markOf(Outcome outcome);

/// The event at which a finding's fate was sealed: the second effect, the wrong suppression, the giving up.
/// It needs only the run's events by operation.
EventId findAnchor(const Run& run, const Finding& finding);

/// The station at which an event happened: for a service its own, and otherwise the message's.
StationId placeOf(const Run& run, EventId id);

/// The events that `wanted` accepts among those about a fact, in order.
template <class Wanted>
std::vector<EventId> eventsOfFact(const Run& run, MessageAddress fact, Wanted wanted) {
  std::vector<EventId> found;
  for (const MessageAddress carrier : run.plan().carriersOf(fact)) {
    for (const EventId id : run.eventsOf(carrier.op)) {
      if ((run[id].item == 0 || run[id].item == carrier.item) && wanted(id)) found.push_back(id);
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace idem
