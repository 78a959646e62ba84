#include "core/mend/remedies.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/engine/simulate.h"
#include "core/scenario/load.h"

namespace idem {

namespace {

unsigned cureFor(Outcome outcome) {
  if (outcome == Outcome::stale) return Change::kStaleness;
  // A repeat may be a stale write too.
  return outcome == Outcome::duplicated ? Change::kRepeats | Change::kStaleness : Change::kAbsence;
}

/// The nodes through which a message comes to one of `places`, and those that they wait for.
std::vector<bool> nodesOnTheWayTo(const Plan& plan, const std::set<StationId>& places) {
  std::vector<bool> onTheWay(plan.nodes.size());
  const auto mark = [&](const auto& self, NodeId node) -> void {
    if (onTheWay[node]) return;
    onTheWay[node] = true;
    for (const CallPlan& call : plan.nodes[node].service.calls) self(self, call.to);
  };
  std::set<StationId> ends = places;
  for (const StationId place : places) {
    if (const NodeId other = plan.nodes[plan.stations[place].node].onlyWith; other != kNoNode)
      ends.insert(plan.nodes[other].service.station);
  }
  for (const Station& station : plan.stations) {
    if (std::ranges::any_of(station.places, [&](StationId place) { return ends.contains(place); }))
      mark(mark, station.node);
  }
  return onTheWay;
}

bool touchSameKey(const Change& a, const Change& b) {
  return std::ranges::find_first_of(a.edits, b.edits, {}, &Edit::path, &Edit::path) != a.edits.end();
}

}  // namespace

SharedPlan changedBy(const Plan& plan, std::span<const Change> changes) {
  try {
    std::string text = plan.source;
    for (const Change& change : changes) text = withEdits(std::move(text), change.edits);
    return loadScenario(std::move(text), logsOf(plan));
  } catch (const InputError&) {
    return nullptr;
  }
}

std::vector<Fault> aimedAt(const Plan& changed, const Plan& plan, std::vector<Fault> faults) {
  for (Fault& fault : faults) fault.aim.to = changed.nodeNamed(plan.nodes[fault.aim.to].name);
  return faults;
}

Remedies::Remedies(const Plan& plan, std::vector<Fault> faults, Goal goal, Micros beyond, Effort& effort)
    : plan_(plan), faults_(std::move(faults)), goal_(goal), effort_(effort) {
  const Trace trace = simulate(plan, {.traced = true, .addedFaults = faults_}, effort.progress);
  summary_ = trace.summary;
  std::vector<unsigned> curesBySend(plan.sends.size());
  for (const Finding& finding : trace.findings) {
    if (finding.judgement == Judgement::violation ||
        (finding.judgement == Judgement::open && goal == Goal::undelivered)) {
      curesBySend[plan.sendIndexOf(finding.fact.op)] |= cureFor(finding.outcome);
      places_.insert(finding.place);
    }
  }
  const std::vector<bool> onTheWay = nodesOnTheWayTo(plan, places_);
  std::vector<unsigned> cures(plan.nodes.size());
  for (const SendPlan& send : plan.sends) {
    unsigned wanted = curesBySend[plan.sendIndexOf(send.firstOp)];
    for (const MessageRef fact : send.facts) wanted |= curesBySend[fact.send];
    cures[send.from] |= wanted;
    for (const NodeId node : send.receivers) cures[node] |= onTheWay[node] ? wanted : 0;
  }
  changes_ = possibleChanges(plan, later(summary_.end, beyond));
  std::erase_if(changes_, [&](const Change& change) { return (change.cures & cures[change.node]) == 0; });
}

std::int64_t Remedies::harmIn(const Summary& summary) const {
  return summary.violations() + (goal_ == Goal::undelivered ? summary.count(Judgement::open) : 0);
}

std::pair<Remedy, std::int64_t> Remedies::trial(std::vector<Change> changes) const {
  SharedPlan changed = changedBy(plan_, changes);
  if (!changed) return {};
  const std::vector<Fault> faults = aimedAt(*changed, plan_, faults_);
  Progress own(effort_.progress);
  const Summary summary = simulate(*changed, {.addedFaults = faults}, &own).summary;
  const bool ends = summary.cut == Cut::none && (!summary.stoppedEarly() || summary_.stoppedEarly());
  if (!ends || harmIn(summary) >= harmIn(summary_)) return {};
  return {{std::move(changes), std::move(changed)}, harmIn(summary)};
}

/// A trial takes about as long as loading the scenario and its events would in schedules.
void Remedies::spend(std::size_t trials) const {
  effort_.spend(trials * (plan_.source.size() / 8 + static_cast<std::size_t>(summary_.events) / 32));
}

Remedy Remedies::mildest(Remedy remedy, std::int64_t harm) const {
  for (const Change& milder : remedy.changes.front().milder) {
    spend(1);
    if (auto [other, left] = trial({milder}); other.plan && left <= harm) return std::move(other);
  }
  return remedy;
}

std::vector<Remedy> Remedies::find(bool withLengths, unsigned threads) const {
  std::vector<std::pair<Remedy, std::int64_t>> helping;
  /// Returns those that did not help.
  const auto tryAll = [&](std::vector<std::vector<Change>> sets) {
    spend(sets.size());
    std::vector<std::pair<Remedy, std::int64_t>> results(sets.size());
    parallelFor(sets.size(), threads, [&](std::size_t index) { results[index] = trial(sets[index]); });
    std::vector<Change> idle;
    for (std::size_t index = 0; index < sets.size(); ++index) {
      results[index].first.plan ? helping.push_back(std::move(results[index]))
                                : idle.push_back(std::move(sets[index].front()));
    }
    return idle;
  };
  std::vector<std::vector<Change>> singles;
  for (const Change& change : changes_) {
    if (!plan_.nodes[change.node].thirdParty && (withLengths || change.sort != Change::Sort::length))
      singles.push_back({change});
  }
  const std::vector<Change> idle = tryAll(std::move(singles));
  // A key helps only where something checks it.
  std::vector<std::vector<Change>> pairs;
  for (auto key = idle.begin(); key != idle.end() && key->sort == Change::Sort::key; ++key) {
    for (auto other = std::next(key); other != idle.end(); ++other) {
      if ((other->sort != Change::Sort::length || helping.empty()) && !touchSameKey(*key, *other))
        pairs.push_back({*key, *other});
    }
  }
  tryAll(std::move(pairs));

  std::ranges::stable_sort(helping, {}, [](const auto& each) {
    return std::tuple(each.first.changes.back().sort == Change::Sort::length, each.first.changes.size(),
                      each.second);
  });
  std::vector<Remedy> remedies;
  remedies.reserve(helping.size());
  for (auto& [remedy, harm] : helping) remedies.push_back(mildest(std::move(remedy), harm));
  return remedies;
}

std::optional<Change> Remedies::findLapse() const {
  std::optional<Change> lapse;
  for (const Change& change : changes_) {
    // A timeout only sets off the retry that meets the trouble.
    const bool isBetter = !lapse || (lapse->edits.front().path.back() == "timeout" &&
                                     change.edits.front().path.back() != "timeout");
    if (change.sort != Change::Sort::length || !isBetter) continue;
    if (const auto [remedy, left] = trial({change}); remedy.plan && left == 0) lapse = change;
  }
  return lapse;
}

}  // namespace idem
