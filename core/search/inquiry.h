#pragma once

#include <optional>
#include <vector>

#include "core/search/slices.h"
#include "core/search/terms.h"

namespace idem {

/// Throws LimitReached for a plan or a length beyond what a search takes.
void checkSearchable(const Plan& plan, Micros maxDelay);

/// Answers one question exactly, at the coarsest grain that can. All of it throws as Effort does.
class Inquiry {
 public:
  Inquiry(const Plan& plan, Terms terms, Effort& effort)
      : plan_(plan), terms_(std::move(terms)), effort_(effort) {}

  /// Whether the coarse grain shows that no run meets the goal. `wary` gives up on a level that grows too
  /// fast.
  bool provesNone(bool wary = false);
  /// Faults with which a plain run meets the goal: the fewest, unless the shortest are preferred.
  std::optional<std::vector<Fault>> find();

  /// No run with fewer faults than this meets the goal.
  unsigned levelsClear() const { return levelsClear_; }
  // Of the runs that showed there to be none. The coarse grain may see a dead letter that no real run has.
  bool sawEndless() const { return endless_; }
  bool sawStopped() const { return stopped_; }
  bool sawDeadLetters() const { return deadLetters_; }

 private:
  bool provesWhole(bool wary);
  bool provesEachSlice(const std::vector<Slice>& slices, bool wary);
  std::optional<std::vector<Fault>> findInSlice(const Plan& slice);
  /// Returns the quiet time to count on next, if the walk must be made again.
  std::optional<Micros> walkCoarsely(bool wary);

  const Plan& plan_;
  Terms terms_;
  Effort& effort_;
  /// The slice that the coarse grain could not clear.
  std::optional<Plan> suspect_;
  unsigned levelsClear_ = 0;
  bool endless_ = false;
  bool stopped_ = false;
  bool deadLetters_ = false;
};

}  // namespace idem
