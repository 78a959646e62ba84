#pragma once

#include <string>

#include "core/base/chunked.h"
#include "core/record/event.h"

namespace idem {

/// The moment at which a message's templates are filled in.
struct Stamp {
  MessageAddress message;
  /// The send's sender, or the service that emits.
  NodeId author = kNoNode;
  std::uint32_t session = 0;
  std::uint32_t seq = 0;
  /// The attempt, or in an outbox the row.
  std::uint32_t turn = 0;
  Micros now = 0;
};

/// A payload is a number until something reads it.
class Payloads {
 public:
  explicit Payloads(std::uint64_t seed = 0) : seed_(seed) {}

  PayloadId make(const Plan& plan, const PayloadTemplate& payload, const Stamp& stamp);

  std::string json(const Plan& plan, PayloadId id) const;
  /// Empty if the payload has no such field.
  std::string field(const Plan& plan, PayloadId id, std::string_view name) const;
  bool equal(const Plan& plan, PayloadId a, PayloadId b) const {
    return a == b || json(plan, a) == json(plan, b);
  }

  /// Appends `text` with its placeholders filled in. `payload` serves {hash} and {payload.FIELD}.
  void fill(const Plan& plan, const Template& text, const Stamp& stamp, PayloadId payload,
            std::string& out) const;
  /// The row that a message acts on at a service.
  std::string rowName(const Plan& plan, MessageAddress message) const;

 private:
  Stamp stampOf(const Plan& plan, PayloadId id) const;

  /// IDs below the plan's message count are those messages' unchanging payloads; the rest index this.
  Chunked<Stamp> stamps_;
  std::uint64_t seed_;
};

}  // namespace idem
