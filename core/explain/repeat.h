#pragma once

#include <string>
#include <vector>

#include "core/explain/narrator.h"

namespace idem {

/// Why a receiver met the same thing a second time.
struct Repeat {
  /// "the response was lost".
  std::string phrase;
  /// The events that show it.
  std::vector<EventId> evidence = {};
  /// Where the sender had two messages rather than one that it sent twice: the events that gave it each.
  EventId firstSource = kNoEvent;
  EventId secondSource = kNoEvent;
};

/// `first` and `second` are what one receiver did with two requests.
Repeat whyRepeated(const Narrator& narrator, EventId first, EventId second);

/// Whether a request is a delivery from an ordered log, whose answer commits the offset.
bool isFromLog(const Run& run, EventId request);

/// The error that one message of a request met at its receiver, or the shedding of the request.
EventId rejectionOf(const Run& run, EventId request, MessageAddress message);

/// "the queue of api was full", "the call of orders to psp failed".
std::string describeRejection(const Narrator& narrator, EventId rejection);

/// The first error that any message of a request met at its receiver.
EventId firstRejectionIn(const Run& run, EventId request);

/// Why `request` did not end the matter for its sender.
Repeat whyNotSettled(const Narrator& narrator, EventId request);

}  // namespace idem
