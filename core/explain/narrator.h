#pragma once

#include <span>
#include <string>

#include "core/trace/run.h"

namespace idem {

/// How much of the user's data a text may show.
struct Privacy {
  bool withPayloads = true;
  bool maskKeys = false;
};

/// What a colour or a symbol says.
enum class Tone : std::uint8_t { plain, info, good, notice, bad, replay };

struct Caption {
  std::string text;
  Tone tone = Tone::plain;
};

/// An event's mark, for someone who knows only the first `known` events, or with kNoEvent the whole run.
inline Mark markOf(const Event& event, EventId known) {
  return known != kNoEvent && traitsOf(event.mark).needsTheEnd ? Mark::none : event.mark;
}

Tone toneOf(Severity severity);
/// "‼ duplicate". Without text for a mark that needs no words of its own.
Caption badgeOf(Mark mark);

/// Puts events into words. Every key and payload that a user sees passes through here.
class Narrator {
 public:
  explicit Narrator(const Run& run, Privacy privacy = {}) : run_(&run), privacy_(privacy) {}

  const Run& run() const { return *run_; }
  const Privacy& privacy() const { return privacy_; }
  const std::string& node(NodeId id) const;
  /// The channel or endpoint; empty for a service.
  const std::string& channel(StationId id) const;
  bool hides(TextId key) const;
  /// A hidden one becomes a label that is equal for equal texts.
  std::string key(TextId id) const;
  std::string payload(PayloadId id) const;

  /// A few words, for the diagram: "+ stored msg_7QK2X4".
  Caption caption(EventId id, EventId known = kNoEvent, std::size_t keyLength = 60) const;
  /// "bus stored pay#1 as msg_7QK2X4 under the key k."
  std::string sentence(EventId id) const;

 private:
  const Run* run_;
  Privacy privacy_;
};

/// "psp", or with its `does`, "psp (charge the card)".
std::string describePlace(const Plan& plan, StationId place);
/// "pay#1", or for a delivery of several "10 messages".
std::string describeLoad(const Run& run, EventId id);
/// "1 dead letter", for one of Plan::countersOf.
std::string describeCounter(std::string_view name, std::int64_t count);
/// What keeps a run from a clean verdict, and where: a promise that was broken, a service that nothing
/// reaches, or work under way. Empty if there is nothing to add to the counts.
std::string describeBreach(const Plan& plan, const Summary& summary, std::span<const Finding> findings);
/// Whether a finding is a violation of what its place promises, rather than one whatever it promises.
bool breaksPromise(const Plan& plan, const Finding& finding);
/// "Exactly once".
Caption describeVerdict(const Summary& summary);
/// "1 operation · 2 requests · 1 stored · 1 suppressed".
std::string describeCounts(const Plan& plan, const Tally& tally);
/// "1 duplicated · 2 lost", without what is zero.
std::string describeOutcomes(const Summary& summary);
/// The breach, the outcomes, then the counts.
std::string describeRun(const Run& run);
/// "broker · keys live 7 d".
std::string describeNode(const Plan& plan, NodeId node);
/// "1 stored · 2 suppressed".
std::string describeNodeCounts(const Plan& plan, const Tally& tally, NodeId node);

}  // namespace idem
