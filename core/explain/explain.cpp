#include "core/explain/explain.h"

#include <map>
#include <numeric>
#include <tuple>

#include "core/base/text.h"
#include "core/explain/repeat.h"
#include "core/trace/anchor.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

constexpr std::size_t kLongestCauseChain = 6;

Explanation told(const Narrator& narrator, std::string title, Diagnosis diagnosis,
                 std::initializer_list<EventId> more) {
  std::vector<EventId> events = diagnosis.evidence;
  events.insert(events.end(), more);
  std::erase(events, kNoEvent);
  std::ranges::sort(events);
  events.erase(std::unique(events.begin(), events.end()), events.end());
  Explanation explanation{std::move(title), {}, std::move(diagnosis)};
  const Run& run = narrator.run();
  for (const EventId id : events)
    explanation.chain.push_back(
        {id, instantLabel(run[id].time, run[events.back()].time), narrator.sentence(id)});
  return explanation;
}

void addEvidence(Diagnosis& diagnosis, const std::vector<EventId>& more) {
  diagnosis.evidence.insert(diagnosis.evidence.end(), more.begin(), more.end());
}

/// Follows a duplicate upstream to the hop at which one message became two.
Diagnosis diagnoseFromSource(const Narrator& narrator, EventId first, EventId second) {
  const Run& run = narrator.run();
  Diagnosis diagnosis = diagnoseDuplicate(narrator, first, second);
  const Repeat repeat = whyRepeated(narrator, first, second);
  addEvidence(diagnosis, {first, second});
  if (repeat.secondSource == kNoEvent || run[repeat.firstSource].node != run[repeat.secondSource].node) {
    addEvidence(diagnosis, repeat.evidence);
    if (!repeat.phrase.empty())
      diagnosis.summary = say("It came again because {}. {}", repeat.phrase, diagnosis.summary);
    return diagnosis;
  }
  const auto effectBehind = [&](EventId source) {
    return run[source].kind == Kind::committed ? run[source].cause : source;
  };
  const auto [earlier, later] =
      std::minmax({effectBehind(repeat.firstSource), effectBehind(repeat.secondSource)});
  Diagnosis upstream = diagnoseFromSource(narrator, earlier, later);
  upstream.summary += ' ' + diagnosis.summary;

  addEvidence(upstream, diagnosis.evidence);
  return upstream;
}

/// The effect of the same fact at the same place that came before `second`, by the same path if there is one.
EventId effectBefore(const Run& run, EventId second) {
  const Event& event = run[second];
  const auto earlier = eventsOfFact(run, run.plan().factOf(event.message()), [&](EventId id) {
    return id < second && run[id].kind == event.kind && placeOf(run, id) == placeOf(run, second);
  });
  const EventId samePath = lastOf(run, {earlier}, [&](const Event& other) {
    return other.replay() == event.replay() && other.reason != Reason::noRows;
  });
  return samePath != kNoEvent || earlier.empty() ? samePath : earlier.back();
}

Explanation explainDuplicate(const Narrator& narrator, EventId id) {
  const Run& run = narrator.run();
  const std::string fact = run.plan().messageName(run.plan().factOf(run[id].message()));
  const EventId first = effectBefore(run, id);
  const auto effects = eventsOfFact(run, run.plan().factOf(run[id].message()), [&](EventId other) {
    return run[other].kind == run[id].kind && placeOf(run, other) == placeOf(run, id) &&
           (run[other].reason != Reason::noRows || run[other].mark != Mark::none);
  });
  return told(narrator,
              say("Why did {} take effect {} at {}?", fact, timesText(std::ssize(effects)),
                  describePlace(run.plan(), placeOf(run, id))),
              first == kNoEvent ? Diagnosis{} : diagnoseFromSource(narrator, first, id),
              {effects.empty() ? id : effects.front(), id});
}

std::string wordOnPromise(const Plan& plan, const Finding& finding) {
  const NodePlan& node = plan.nodes[plan.stations[finding.place].node];
  if (node.promise == Promise::none || finding.judgement == Judgement::open) return {};
  if (finding.judgement == Judgement::tolerated)
    return say(" {} promises only {}, so that is tolerated.", node.name, nameOf(node.promise));
  if (breaksPromise(plan, finding))
    return say(" {} promises {}, so that is a violation.", node.name, nameOf(node.promise));
  return finding.outcome == Outcome::duplicated
             ? " A repeat is tolerated here, but not the old value that it leaves."
             : " No promise tolerates that.";
}

Explanation explainSuppression(const Narrator& narrator, EventId id) {
  if (narrator.run()[id].reason == Reason::superseded) {
    return told(narrator, "Why was this turned away?",
                {Cause::none, "A newer value had reached the row first, so this one is not needed."},
                {narrator.run()[id].linked(), requestOf(narrator.run(), id), id});
  }
  const Repeat repeat = whyRepeated(narrator, narrator.run()[id].linked(), id);
  Diagnosis diagnosis{Cause::none, repeat.phrase.empty() ? "" : say("Sent again because {}.", repeat.phrase),
                      repeat.evidence};
  return told(narrator, "Why was this suppressed?", std::move(diagnosis),
              {narrator.run()[id].linked(), repeat.secondSource, requestOf(narrator.run(), id), id});
}

}  // namespace

Explanation explainByCauses(const Narrator& narrator, EventId id) {
  const Run& run = narrator.run();
  Diagnosis diagnosis;
  for (EventId step = id; step != kNoEvent && diagnosis.evidence.size() < kLongestCauseChain;
       step = run[step].cause) {
    const Kind kind = run[step].kind;
    if (step != id && (kind == Kind::requestArrived || kind == Kind::backoff || kind == Kind::fetchReturned ||
                       kind == Kind::called))
      continue;
    diagnosis.evidence.push_back(step);
    if (kind == Kind::timedOut) {
      const Repeat repeat = whyNotSettled(narrator, run[step].cause);
      addEvidence(diagnosis, repeat.evidence);
      if (diagnosis.summary.empty())
        diagnosis.summary = say("Attempt {} timed out because {}.", run[step].attempt, repeat.phrase);
    }
  }
  const Kind kind = run[id].kind;
  const bool blocked = holds(kind, KindRow::obstacle) || kind == Kind::replayed;
  return told(narrator, "What led to this?", std::move(diagnosis), {blocked ? run[id].linked() : kNoEvent});
}

Explanation explainEvent(const Narrator& narrator, EventId id) {
  const Run& run = narrator.run();
  // What matters about a receipt is how it ended.
  if (const EventId end = run[id].kind == Kind::received ? endOfReceipt(run, id) : kNoEvent; end != kNoEvent)
    return explainEvent(narrator, end);
  if (const std::optional<std::size_t> finding = run.findingAt(id)) return explainFinding(narrator, *finding);
  if (holds(run[id].kind, KindRow::effect) &&
      (run[id].mark == Mark::duplicate || run[id].mark == Mark::tolerated))
    return explainDuplicate(narrator, id);
  if (run[id].mark == Mark::replay) {
    const EventId replay =
        lastOf(run, run.eventsBefore(id), [](const Event& event) { return event.kind == Kind::replayed; });
    return told(narrator, "Why did this run again?",
                {Cause::none, "An operator replayed it on purpose, so it is no violation."},
                {effectBefore(run, id), replay, id});
  }
  return run[id].kind == Kind::suppressed ? explainSuppression(narrator, id) : explainByCauses(narrator, id);
}

Explanation explainFinding(const Narrator& narrator, std::size_t finding) {
  const Run& run = narrator.run();
  const Finding& found = run.trace().findings[finding];
  const EventId anchor = run.anchorOf(finding);
  const std::string fact = run.plan().messageName(found.fact);
  const std::string place = describePlace(run.plan(), found.place);
  std::string title = say("Why did {} not reach {}?", fact, place);
  if (found.outcome == Outcome::lost) title = say("Why was {} lost on its way to {}?", fact, place);
  if (found.outcome == Outcome::phantom) title = say("Why is {} a phantom at {}?", fact, place);
  if (found.outcome == Outcome::stale) title = say("Why does {} end with the old value of {}?", place, fact);
  Explanation why =
      found.outcome == Outcome::duplicated && anchor != kNoEvent
          ? explainDuplicate(narrator, anchor)
          : told(narrator, std::move(title), diagnoseAbsence(narrator, found, anchor), {anchor});
  why.diagnosis.summary += wordOnPromise(run.plan(), found);
  return why;
}

std::string explanationText(const Explanation& why, std::int64_t alike) {
  std::string text =
      fmt::format("{}{}\n  {}\n", why.title, alike > 0 ? say(" (and {} more like it)", grouped(alike)) : "",
                  why.diagnosis.summary);
  for (const Explanation::Line& line : why.chain)
    text += fmt::format("  {:>{}}  {}\n", line.time, std::max<std::size_t>(why.chain.back().time.size(), 10),
                        line.text);
  return text;
}

std::vector<FindingGroup> groupFindings(const Narrator& narrator) {
  std::vector<std::uint32_t> all(narrator.run().trace().findings.size());
  std::iota(all.begin(), all.end(), 0);
  return groupFindings(narrator, all);
}

std::vector<FindingGroup> groupFindings(const Narrator& narrator, std::span<const std::uint32_t> findings) {
  const Run& run = narrator.run();
  std::map<std::tuple<Judgement, Outcome, StationId, std::uint32_t, Cause, bool>, FindingGroup> groups;
  for (const std::uint32_t index : findings) {
    const Finding& finding = run.trace().findings[index];
    const EventId anchor = run.anchorOf(index);
    const EventId first =
        finding.outcome == Outcome::duplicated && anchor != kNoEvent ? effectBefore(run, anchor) : kNoEvent;
    // Stale facts have one cause, and what each overwrote may lie far back.
    Diagnosis diagnosis{Cause::overtaken, {}};
    if (finding.outcome != Outcome::stale)
      diagnosis = first != kNoEvent ? diagnoseDuplicate(narrator, first, anchor)
                                    : diagnoseAbsence(narrator, finding, anchor);
    FindingGroup& group =
        groups[{finding.judgement, finding.outcome, finding.place, run.plan().sendIndexOf(finding.fact.op),
                diagnosis.cause, diagnosis.bystander}];
    if (group.count++ == 0) group = {index, explainFinding(narrator, index), 1};
  }
  std::vector<FindingGroup> ordered;
  ordered.reserve(groups.size());
  for (auto& [likeness, group] : groups) ordered.push_back(std::move(group));
  return ordered;
}

}  // namespace idem
