#include "core/mend/mends.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/edit/source_map.h"
#include "core/engine/simulate.h"
#include "core/explain/narrator.h"
#include "core/mend/remedies.h"
#include "core/scenario/load.h"
#include "core/search/inquiry.h"

namespace idem {

namespace {

constexpr std::size_t kMostMends = 3;
constexpr std::size_t kMostDesigns = 400;

/// After this many designs without a mend, the search follows one line to its end and then prunes it.
constexpr std::size_t kDesignsBySize = 40;
constexpr std::size_t kWaysFromEach = 4;
/// A mend that holds at any length may be this much larger than one that does not.
constexpr std::size_t kMostExtraChanges = 2;
/// For others, once there is one.
constexpr std::uint64_t kSchedulesForMore = 400'000;

/// For each weaker promise, which only adds to an answer that is known.
constexpr std::uint64_t kSchedulesForChoice = 2'000'000;

/// The last word on each key.
std::map<KeyPath, std::optional<std::string>> settingsOf(const std::vector<Change>& changes) {
  std::map<KeyPath, std::optional<std::string>> settings;
  for (const Change& change : changes) {
    for (const Edit& edit : change.edits) settings[edit.path] = edit.value;
  }
  return settings;
}

std::size_t sizeOf(const Remedy& design) { return design.changes.size(); }

std::int64_t factsInEffect(const Summary& summary) {
  return summary.count(Outcome::once) + summary.count(Outcome::duplicated) + summary.count(Outcome::stale);
}

/// Faults that broke a design.
struct Failure {
  SharedPlan plan;
  std::vector<Fault> faults;
};

/// Goes from failure to failure: each design that it tries has a remedy for the run that broke the one
/// before.
class Mender {
 public:
  /// With no faults in `terms`, a design is judged by its own run.
  Mender(SharedPlan plan, Terms terms, unsigned threads, Effort& effort)
      : plan_(std::move(plan)),
        terms_(std::move(terms)),
        threads_(threads),
        effort_(effort),
        inEffect_(factsInEffect(summarise(*plan_, effort.progress))) {}

  /// Throws as Effort does, and keeps what it has found.
  void run() {
    waiting_.push_back({{}, plan_});
    while (!waiting_.empty() && tried_ < kMostDesigns) {
      const bool greedy = ++tried_ > kDesignsBySize && passing_.empty();
      const auto next = greedy ? std::ranges::max_element(waiting_, {}, sizeOf)
                               : std::ranges::min_element(waiting_, {}, sizeOf);
      const Remedy design = std::move(*next);
      waiting_.erase(next);
      if (!isWorthTrying(design)) continue;
      const Judged judged = judge(design.plan);
      if (judged.failure) addRemedies(design, *judged.failure, true);
      if (!judged.passes) continue;
      accept(greedy ? pruned(design) : design);
      if (greedy) return;
    }
  }

  bool triedAll() const { return waiting_.empty(); }

  /// The place at which most lines ended.
  std::optional<StationId> stubbornPlace() const {
    std::optional<StationId> stubborn;
    std::size_t most = 0;
    for (std::size_t id = 0; id < plan_->stations.size(); ++id) {
      const auto place = static_cast<StationId>(id);
      const std::size_t count = deadEnds_.count(plan_->stationName(place));
      if (count > most) std::tie(stubborn, most) = std::pair(place, count);
    }
    return stubborn;
  }

  std::vector<Mend> mends() const {
    std::vector<Passing> best = passing_;
    std::ranges::stable_sort(best, {}, [](const Passing& each) {
      return std::tuple(each.margin != kNever, sizeOf(each.design), -each.margin.value_or(0),
                        each.design.plan->source.size());
    });
    std::vector<Mend> mends;
    for (auto each = best.begin(); each != best.end() && mends.size() < kMostMends; ++each) {
      if (std::none_of(best.begin(), each,
                       [&](const Passing& better) { return holdsAllOf(each->design, better.design); }))
        mends.push_back(mendOf(*each));
    }
    return mends;
  }

 private:
  struct Passing {
    Remedy design;
    std::optional<Micros> margin;
  };
  /// A design may neither fail nor pass: it never ends, or it lets less happen.
  struct Judged {
    std::optional<std::vector<Fault>> failure;
    bool passes = false;
  };

  /// Whether it makes all the changes that `other` does, whatever their lengths.
  static bool holdsAllOf(const Remedy& design, const Remedy& other) {
    const auto settings = settingsOf(design.changes);
    const auto others = settingsOf(other.changes);
    return std::ranges::all_of(other.changes, [&](const Change& change) {
      return std::ranges::all_of(change.edits, [&](const Edit& edit) {
        const auto own = settings.find(edit.path);
        return own != settings.end() &&
               (change.sort != Change::Sort::structure || own->second == others.at(edit.path));
      });
    });
  }

  bool isWorthTrying(const Remedy& design) const {
    std::size_t lasting = 0;
    for (const Passing& found : passing_) {
      const bool lasts = found.margin.value_or(kNever) == kNever;
      lasting += lasts ? 1 : 0;
      if (sizeOf(design) > sizeOf(found.design) + (lasts ? 0 : kMostExtraChanges)) return false;
      if (holdsAllOf(design, found.design) && (lasts || sizeOf(design) == sizeOf(found.design))) return false;
    }
    return lasting < kMostMends;
  }

  Judged judge(const SharedPlan& design) {
    const Plan& plan = *design;
    const Summary own = summarise(plan, effort_.progress);
    if (meets(own, terms_.goal)) return {std::vector<Fault>{}};
    if (own.cut != Cut::none || factsInEffect(own) < inEffect_ || !plan.unreached.empty()) return {};
    if (terms_.faults == 0) return {std::nullopt, true};
    checkSearchable(plan, terms_.maxDelay);
    // What broke one design mostly breaks its neighbours, and one run is far cheaper than a search.
    for (const Failure& known : failures_) {
      effort_.spend(1 + static_cast<std::uint64_t>(own.events) / 32);
      std::vector<Fault> faults = aimedAt(plan, *known.plan, known.faults);
      if (meets(simulate(plan, {.addedFaults = faults}, effort_.progress).summary, terms_.goal))
        return {std::move(faults)};
    }

    Inquiry inquiry(plan, terms_, effort_);
    std::optional<std::vector<Fault>> failure = inquiry.find();
    if (failure) failures_.push_back({design, *failure});
    const bool passes = !failure && !inquiry.sawEndless() && !inquiry.sawStopped();
    return {std::move(failure), passes};
  }

  void addRemedies(const Remedy& design, const std::vector<Fault>& failure, bool withLengths) {
    const Micros beyond = terms_.maxDelay == kNever ? 0 : terms_.faults * terms_.maxDelay;
    const Remedies remedies(*design.plan, failure, terms_.goal, beyond, effort_);
    const std::size_t waited = waiting_.size();
    for (std::size_t taken = 0; Remedy & remedy : remedies.find(withLengths, threads_)) {
      std::vector<Change> changes = design.changes;
      for (Change& change : remedy.changes) {
        // A further value for a length or a key takes the place of the last.
        std::erase_if(changes, [&](const Change& earlier) {
          return earlier.sort != Change::Sort::structure &&
                 earlier.edits.front().path == change.edits.front().path;
        });
        changes.push_back(std::move(change));
      }
      const bool isLength = changes.back().sort == Change::Sort::length;
      if (isLength || taken++ < kWaysFromEach) await({std::move(changes), std::move(remedy.plan)});
    }
    if ((waiting_.size() == waited || design.changes.empty()) && !remedies.places().empty())
      deadEnds_.insert(design.plan->stationName(*remedies.places().begin()));
  }

  /// Each design is tried once, as made by the fewest changes.
  void await(Remedy design) {
    const auto settings = settingsOf(design.changes);
    if (seen_.insert(settings).second) {
      waiting_.push_back(std::move(design));
      return;
    }
    for (Remedy& other : waiting_) {
      if (sizeOf(other) > sizeOf(design) && settingsOf(other.changes) == settings) other = design;
    }
  }

  Remedy pruned(Remedy design) {
    for (std::size_t index = design.changes.size(); index-- > 0;) {
      std::vector<Change> fewer = design.changes;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
      if (SharedPlan plan = changedBy(*plan_, fewer); plan && judge(plan).passes)
        design = {std::move(fewer), std::move(plan)};
    }
    return design;
  }

  void accept(const Remedy& design) {
    const std::uint64_t spent = effort_.spent;
    passing_.push_back({design, std::nullopt});
    if (terms_.faults == 0) return;
    // The margin of the first may take as long as finding it did.
    if (passing_.size() == 1) effort_.most = std::min(effort_.most, 2 * spent + 5 * kSchedulesForMore);
    Margin margin;
    narrowMargin(margin, *design.plan, terms_, effort_);
    passing_.back().margin = margin.length;
    if (passing_.size() == 1) effort_.most = std::min(effort_.most, effort_.spent + kSchedulesForMore);
    if (margin.length != kNever) addRemedies(design, margin.faults, false);
  }

  Mend mendOf(const Passing& passing) const {
    Mend mend{.text = {}, .edits = {}, .differences = {}, .margin = passing.margin};
    for (const Change& change : passing.design.changes) {
      mend.text += mend.text.empty() ? change.label
                                     : "; " + lowered(change.label.substr(0, 1)) + change.label.substr(1);
      std::ranges::copy(change.edits, std::back_inserter(mend.edits));
    }
    const SourceMap before(plan_->source);
    std::set<KeyPath> shown;
    for (const auto settings = settingsOf(passing.design.changes); const Edit& edit : mend.edits) {
      const Mend::Difference difference{dottedKey(edit.path), before.source(edit.path),
                                        settings.at(edit.path).value_or("")};
      if (shown.insert(edit.path).second && difference.before != difference.after)
        mend.differences.push_back(difference);
    }
    return mend;
  }

  SharedPlan plan_;
  Terms terms_;
  unsigned threads_;
  Effort& effort_;
  std::int64_t inEffect_;
  std::vector<Failure> failures_;
  std::vector<Remedy> waiting_;
  std::set<std::map<KeyPath, std::optional<std::string>>> seen_;
  std::vector<Passing> passing_;

  /// By name, the place of each failure that had no new remedy, and of the first: a line may end without one.
  std::multiset<std::string> deadEnds_;
  std::size_t tried_ = 0;
};

/// Adds the weaker promises that `stubborn` can be made to keep. Other external effects need them as much.
void addChoices(std::vector<Mend>& choices, const Plan& plan, const NodePlan& stubborn,
                const SearchBounds& bounds, const Effort& effort) {
  const SourceMap map(plan.source);
  for (const auto& [promise, accepted] :
       {std::pair(Promise::atLeastOnce, "At least once, and accept a repeat"),
        std::pair(Promise::atMostOnce, "At most once, and accept a loss")}) {
    Change weakening;
    std::vector<Mend::Difference> differences;
    for (const NodePlan& node : plan.nodes) {
      if (&node != &stubborn && (node.service.effect != Effect::external || node.promise != Promise::none))
        continue;
      const KeyPath path = pathOf(node) / "promise";
      weakening.edits.push_back({path, inQuotes(nameOf(promise))});
      differences.push_back({dottedKey(path), map.source(path), inQuotes(nameOf(promise))});
    }
    const SharedPlan weaker = stubborn.promise == promise ? nullptr : changedBy(plan, {&weakening, 1});
    if (!weaker) continue;
    Effort own{0, std::min(effort.most, kSchedulesForChoice), effort.progress};
    Mender mender(weaker, Terms::of(bounds, Preference::first), bounds.threads, own);
    const bool cutShort = own.limitOf(kNever, [&] { mender.run(); }).has_value();
    const std::vector<Mend> mends = mender.mends();
    // The other promise would be as dear to search.
    if (mends.empty() && cutShort) return;
    if (mends.empty()) continue;
    Mend& choice =
        choices.emplace_back(std::ranges::min(mends, {}, [](const Mend& mend) { return mend.edits.size(); }));
    choice.text = accepted + (choice.text.empty() ? "" : ". " + choice.text);
    choice.edits.insert(choice.edits.begin(), weakening.edits.begin(), weakening.edits.end());
    choice.differences.insert(choice.differences.begin(), differences.begin(), differences.end());
  }
}

std::string whyNoneAt(const Plan& plan, StationId place) {
  const NodePlan& node = plan.nodes[plan.stations[place].node];
  const std::string where = describePlace(plan, place);
  if (node.thirdParty) return say(" It fails at {}, a third party, which no mend may change.", where);
  if (node.service.effect != Effect::external) return {};
  return say(
      " The effect of {} happens outside any transaction, so it cannot be one step with its record: a fault "
      "between the two repeats it or loses it. Its promise can say which you accept.",
      where);
}

}  // namespace

Mends findMends(const SearchResult& result, const SearchBounds& bounds, Progress* progress) {
  constexpr std::uint64_t kLeastSchedules = 10'000'000;
  Effort effort{0, std::min(bounds.maxSchedules, kLeastSchedules + 100 * result.schedules), progress};
  const Plan& plan = *result.plan;
  std::optional<Mender> mender;
  Mends mends;
  const std::optional<std::string> limit = effort.limitOf(bounds.timeLimit, [&] {
    mender.emplace(result.plan, Terms::of(bounds, Preference::first), bounds.threads, effort).run();
    if (!mender->mends().empty()) return;
    mends.whyNone =
        mender->triedAll()
            ? "No change of keys, guards, steps, timeouts or retries passes the same search."
            : say("The search for a mend was cut short: the limit of {} designs was reached.", kMostDesigns);
    if (const std::optional<StationId> place = mender->stubbornPlace()) {
      mends.whyNone += whyNoneAt(plan, *place);
      addChoices(mends.choices, plan, plan.nodes[plan.stations[*place].node], bounds, effort);
    }
  });
  if (mender) mends.found = mender->mends();
  if (limit && mends.found.empty() && mends.whyNone.empty())
    mends.whyNone = say("The search for a mend was cut short: {}.{}", *limit,
                        bounds.faults > 1 ? " One for fewer faults is far quicker." : "");
  return mends;
}

std::vector<Mend> findAdvice(const Plan& scenario, const Summary& summary, Progress* progress) {
  constexpr std::uint64_t kSchedules = 150'000;
  constexpr std::int64_t kMostEvents = 200'000;
  const Goal goal = summary.violations() > 0 ? Goal::violation : Goal::undelivered;
  if (!meets(summary, goal) || summary.cut != Cut::none || summary.events > kMostEvents) return {};
  Effort effort{0, kSchedules, progress};
  const Change withoutExpectations{"", {{{"expect"}, std::nullopt}}};
  const SharedPlan plan = changedBy(scenario, {&withoutExpectations, 1});
  // A run that an earlier release saved may go otherwise today.
  if (!plan || summarise(*plan, progress).outcomes != summary.outcomes) return {};
  Mender mender(plan, {.goal = goal}, 0, effort);
  effort.limitOf(kNever, [&] { mender.run(); });
  return mender.mends();
}

}  // namespace idem
