#pragma once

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

/// Whether to tell what only the end of the run shows: that a fact is lost, or a phantom.
enum class Hindsight : std::uint8_t { told, withheld };

inline Mark markOf(const Event& event, Hindsight hindsight) {
  const bool needsTheEnd = event.mark == Mark::lost || event.mark == Mark::phantom;
  return needsTheEnd && hindsight == Hindsight::withheld ? Mark::none : event.mark;
}

/// Puts events into words. Every key and payload that a user sees passes through here.
class Narrator {
 public:
  explicit Narrator(const Run& run, Privacy privacy = {});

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
  Caption caption(EventId id, Hindsight hindsight = Hindsight::told, std::size_t keyLength = 60) const;
  /// "bus stored pay#1 as msg_7QK2X4 under the key k."
  std::string sentence(EventId id) const;

 private:
  std::string label(std::string_view prefix, std::string_view text) const;

  const Run* run_;
  Privacy privacy_;
  /// From the scenario, so that a label cannot be found by trying likely payloads.
  std::uint64_t salt_ = 0;
};

/// "the key is live with another payload".
std::string describeReason(Reason reason);
/// "Exactly once".
Caption describeVerdict(const Summary& summary);
/// "1 operation · 2 requests · 1 message stored · 1 duplicate suppressed".
std::string describeCounts(const Plan& plan, const Tally& tally);
/// "1 duplicated · 2 lost", without what is zero.
std::string describeOutcomes(const Summary& summary);
/// The outcomes, then the counts.
std::string describeRun(const Plan& plan, const Summary& summary);
/// "broker · keys live 7 d".
std::string describeNode(const Plan& plan, NodeId node);
/// "1 stored · 2 suppressed".
std::string describeNodeCounts(const Plan& plan, const Tally& tally, NodeId node);

}  // namespace idem
