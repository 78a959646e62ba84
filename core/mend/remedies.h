#pragma once

#include <set>
#include <span>
#include <vector>

#include "core/mend/changes.h"
#include "core/search/terms.h"

namespace idem {

/// Changes, and the design that they make.
struct Remedy {
  std::vector<Change> changes;
  SharedPlan plan;
};

/// Null if the changes do not suit the design: no index can hold an external effect.
SharedPlan changedBy(const Plan& plan, std::span<const Change> changes);

/// Faults that were aimed at `plan`, for a changed copy of it. An outbox brings a relay, which renumbers the
/// nodes.
std::vector<Fault> aimedAt(const Plan& changed, const Plan& plan, std::vector<Fault> faults);

/// Tries changes on one run that fails.
class Remedies {
 public:
  /// Lengths are made to outlast the run by `beyond`.
  Remedies(const Plan& plan, std::vector<Fault> faults, Goal goal, Micros beyond, Effort& effort);

  /// Single changes and pairs after which less is wrong with the run. None touches a third party.
  std::vector<Remedy> find(bool withLengths, unsigned threads) const;
  /// The length that runs out in it, at a third party too.
  std::optional<Change> findLapse() const;
  /// Where the run goes wrong.
  const std::set<StationId>& places() const { return places_; }

 private:
  /// How much is still wrong after the changes. With no plan if that is not less.
  std::pair<Remedy, std::int64_t> trial(std::vector<Change> changes) const;
  std::int64_t harmIn(const Summary& summary) const;
  Remedy mildest(Remedy remedy, std::int64_t harm) const;
  void spend(std::size_t trials) const;

  const Plan& plan_;
  std::vector<Fault> faults_;
  Goal goal_;
  Effort& effort_;
  Summary summary_;
  std::set<StationId> places_;
  /// Those that fit what went wrong, and lie on its way.
  std::vector<Change> changes_;
};

}  // namespace idem
