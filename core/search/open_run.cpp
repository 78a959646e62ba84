#include "core/search/open_run.h"

#include <algorithm>
#include <bit>

#include "core/search/relevance.h"

namespace idem {

namespace {

/// A rough expiry holds its length, and below it how many faults had ended when it began.
constexpr Clock kRoughClock = kClocks;
constexpr unsigned kEndedBits = 4;
constexpr Micros kShortestRoughExpiry = 30 * kSecond;
/// A longer wait makes the faults that last through it long.
constexpr Micros kLongestQuietWait = 6 * kSecond;
static_assert(kMostAddedFaults < 1U << kEndedBits && clockOf(kLongestSearchedTime << kEndedBits) == 0);

/// The last tick, once nothing ties the present to its phase.
constexpr Micros kPhaseUnknown = -1;

/// Once no fault can be added, a run is compared with others only this often, unless it branches.
constexpr unsigned kTasksPerLeg = 64;

Micros periodsIn(Micros length, Micros period) { return (length + period - 1) / period; }

/// Runs that have come together again all stop here.
bool isLandmark(const Task& task) {
  return task.type == Task::Type::operationDue || task.type == Task::Type::poll;
}

}  // namespace

OpenRun::OpenRun(const Plan& plan, const Terms& terms)
    : plan_(&plan),
      terms_(terms),
      relevance_(relevanceOf(plan, terms.grain)),
      longestLead_(longestLeadIn(plan)) {
  for (unsigned rank = 0; rank < kSearchableFaults.size(); ++rank) {
    if (std::ranges::count(terms.allowed, kSearchableFaults.at(rank)) > 0)
      rankOf_.at(indexOf(kSearchableFaults.at(rank))) = rank;
  }
}

void OpenRun::limit(Micros first, Micros second, Micros bound) {
  if (branch_->zone.most(first, second) <= bound) return;
  branch_->zone.limit(first, second, bound);
  if (path_) path_->limit(first, second, bound);
}

Micros OpenRun::addClock(Micros from, Micros least, Micros greatest) {
  if (branch_->zone.isFull()) throw LimitReached{say("more than {} times were open at once", kClocks)};
  const Micros clock = branch_->zone.add(from, least, greatest);
  if (path_) {
    path_->addClock(clock);
    path_->limit(from, clock, -least);
    if (greatest != kNever) path_->limit(clock, from, greatest);
  }
  return clock;
}

Micros OpenRun::addTick(Micros least, Micros period) {
  const Micros tick = addClock(branch_->now, least, least + period - 1);
  if (path_) path_->addTick(tick, period);
  return tick;
}

/// With nothing done between two points of a handler, a fault at the first can do all that one at the second
/// can.
bool OpenRun::repeatsLastSite(const Fault& site) {
  const std::tuple here(site.aim, site.item, branch_->world.eventCount());
  auto& last = lastStepSite_[site.kind == FaultKind::crash ? 0 : 1];
  const bool repeats = site.point != Point::none && last == here;
  if (isStepPoint(site.point)) last = here;
  return repeats;
}

std::optional<Micros> OpenRun::strike(const Fault& site, Micros from) {
  if (!mayAdd(site.kind) || repeatsLastSite(site) || choices_->choose(2) == 1) return std::nullopt;
  return addFault(site, from);
}

std::optional<Micros> OpenRun::strikeUnseen(NodeId node) {
  if (!mayAdd(FaultKind::crash) || std::ranges::count(terms_.slicedBrokers, node) == 0 ||
      choices_->choose(2) == 1)
    return std::nullopt;
  return addFault({.kind = FaultKind::crash}, branch_->now);
}

NodeId OpenRun::chooseUnseenCrash() {
  for (const NodeId broker : terms_.slicedBrokers) {
    if (mayAdd(FaultKind::crash) && !branch_->world.isDown(broker) && choices_->choose(2) == 0) return broker;
  }
  return kNoNode;
}

Micros OpenRun::addFault(const Fault& site, Micros from) {
  ++branch_->faults;
  branch_->intricacy +=
      4 * rankOf_[indexOf(site.kind)].value_or(0) + site.aim.attempt + (site.item != 0 ? 1 : 0);
  Micros end = from;
  if (hasDuration(site.kind)) {
    end = addClock(from, 0, terms_.maxDelay);
    branch_->faultClocks |= std::uint64_t{1} << clockOf(end);
    if (!isCoarse()) noteLap();
  }
  if (path_) path_->addFault(site, from, end);
  return end;
}

bool OpenRun::isPast(Micros time) const {
  return clockOf(time) < kClocks && branch_->zone.most(time, branch_->now) <= 0;
}

bool OpenRun::notAfter(Micros time, Micros other) {
  if (time == kNever || other == kNever) return other == kNever;
  if (clockOf(time) == kRoughClock) return faultsStillNeededFor(time) == 0 && choices_->choose(2) == 0;
  if (branch_->zone.most(time, other) <= 0) return true;
  const bool holds = branch_->zone.most(other, time) >= 0 && choices_->choose(2) == 0;
  holds ? limit(time, other, 0) : limit(other, time, -1);
  return holds;
}

Micros OpenRun::faultsToOutlast(Micros length) const {
  if (length <= terms_.quiet) return 0;
  if (terms_.maxDelay == kNever) return 1;
  return terms_.maxDelay == 0 ? terms_.faults + 1 : periodsIn(length - terms_.quiet, terms_.maxDelay);
}

Micros OpenRun::faultsStillNeededFor(Micros roughExpiry) const {
  const Micros livedThrough = branch_->longFaults - (roughExpiry & ((1 << kEndedBits) - 1));
  return std::max<Micros>(faultsToOutlast(offsetOf(roughExpiry) >> kEndedBits) - livedThrough, 0);
}

Micros OpenRun::expiryAfter(Micros length) {
  // Beyond this, only a fault past every limit could outlast it.
  constexpr Micros kAsGoodAsNever = 5 * kLongestSearchedTime;
  if (length > kAsGoodAsNever) return kNever;
  if (!isCoarse() || length < kShortestRoughExpiry) return branch_->now + length;
  const Micros kept = std::min(length, kLongestSearchedTime);
  const Micros needed = faultsToOutlast(kept);
  if (needed > 0) {
    const Micros tooFew = std::min<Micros>(needed - 1, terms_.faults);
    quietAllowed_ = std::min(quietAllowed_, kept - 1 - (tooFew == 0 ? 0 : tooFew * terms_.maxDelay));
  }
  if (needed > terms_.faults) return kNever;
  return timeAt(kRoughClock, kept << kEndedBits | (branch_->longFaults - std::popcount(branch_->longClocks)));
}

Micros OpenRun::tickAfter(Micros last, Micros period) {
  constexpr Micros kMostTicksTried = 3;
  if (last == kPhaseUnknown) return addTick(0, period);
  const Micros now = branch_->now;
  const Micros first = periodsIn(std::max<Micros>(-branch_->zone.most(last, now), 1), period);
  const Micros ticks = periodsIn(std::max<Micros>(branch_->zone.most(now, last), 1), period) - first + 1;
  if (ticks > kMostTicksTried && terms_.grain != Grain::exact) {
    const Micros tick = addTick(0, period);
    limit(last + period, tick, 0);
    return tick;
  }
  const Micros count =
      first + choices_->choose(static_cast<std::uint32_t>(std::min<Micros>(ticks, kUnlimited)));
  const Micros tick = last + count * period;
  limit(now, tick, 0);
  if (count > 1) limit(tick - period, now, -1);
  return tick;
}

Micros OpenRun::afterDraw(const Aim& aim, Micros from, const Draw& wait) {
  const bool isKnown = wait.least == wait.most || aim.attempt <= relevance_.attempts[aim.to];
  return isKnown ? from + wait.value : addClock(from, wait.least, wait.most);
}

/// The coarse grain leaves out the laps in long faults, and allows for as many as could have been.
std::uint32_t OpenRun::countLap(std::uint32_t count, const Lap& lap) {
  noteLap();
  const bool anyLength = terms_.maxDelay == kNever;
  if (!isCoarse() || std::ranges::none_of(terms_.allowed, hasDuration) || (lap.shortest == 0 && !anyLength))
    return count + 1;
  const Micros leftOut =
      anyLength ? lap.limit
                : Micros{terms_.faults} * lap.sideBySide *
                      std::min<Micros>((terms_.maxDelay + longestLead_) / lap.shortest + 2, lap.limit);
  if (count + 1 >= lap.limit || (count + 1 + leftOut >= lap.limit && choices_->choose(2) == 0))
    return lap.limit;
  return branch_->longClocks != 0 && (lap.isFull || anyLength) ? count : count + 1;
}

void OpenRun::noteLap() {
  branch_->longFaults += static_cast<unsigned>(std::popcount(branch_->faultClocks & ~branch_->longClocks));
  branch_->longClocks = branch_->faultClocks;
}

Micros OpenRun::wallClock() {
  if (notAfter(branch_->wallClockMoves, branch_->now)) {
    branch_->wallClock += kMillisecond;
    const bool settled = clockOf(branch_->now) == 0 && !isCoarse();
    branch_->wallClockMoves =
        settled ? periodsIn(branch_->now + 1, kMillisecond) * kMillisecond : addTick(1, kMillisecond);
  }
  return branch_->wallClock;
}

void OpenRun::findCandidates(std::span<const Agenda::Entry> waiting) {
  firsts_.clear();
  std::uint64_t lasting = 0;
  for (std::size_t index = 0; index < waiting.size(); ++index) {
    const Agenda::Entry& entry = waiting[index];
    if (endsFault(entry.time)) lasting |= std::uint64_t{1} << clockOf(entry.time);
    const auto first = std::ranges::find(firsts_, clockOf(entry.time),
                                         [&](std::size_t other) { return clockOf(waiting[other].time); });
    if (first == firsts_.end()) {
      firsts_.push_back(index);
    } else if (std::pair(entry.time, entry.turn) < std::pair(waiting[*first].time, waiting[*first].turn)) {
      *first = index;
    }
  }
  branch_->faultClocks = lasting;
  branch_->longClocks &= lasting;
  candidates_.clear();
  for (const std::size_t index : firsts_) {
    // The bounds all have this clock on one side, so they can be met together if each can.
    const bool canBeNext = std::ranges::all_of(firsts_, [&](std::size_t other) {
      return other == index || branch_->zone.most(waiting[other].time, waiting[index].time) +
                                       leeway(waiting[index], waiting[other]) >=
                                   0;
    });
    // Short faults first, and the way that goes on longest last, when the state is needed no more.
    if (canBeNext)
      candidates_.insert(endsFault(waiting[index].time) ? candidates_.begin() : candidates_.end(), index);
  }
  ensure(candidates_.empty() == waiting.empty(), "some task is the next");
}

void OpenRun::passTimeTo(Micros time, Leg& leg) {
  if (offsetOf(time) > 10 * kLongestSearchedTime)
    throw LimitReached{"a schedule ran past the last possible time"};
  const Micros wait = branch_->zone.most(time, branch_->now);
  if (wait > kLongestQuietWait) noteLap();
  if (branch_->longClocks == 0) leg.quiet += wait;
  leg.hadLongFault = leg.hadLongFault || branch_->longClocks != 0;
  if (endsFault(time)) branch_->faultClocks ^= std::uint64_t{1} << clockOf(time);
  branch_->longClocks &= branch_->faultClocks;
  branch_->now = time;
}

OpenRun::Leg OpenRun::advance(Branch& branch, unsigned level, Choices& choices, Path* path) {
  branch_ = &branch;
  level_ = level;
  choices_ = &choices;
  path_ = path;
  Leg leg;
  for (unsigned done = 0; branch.world.cut() == Cut::none; ++done, ++branch.tasks) {
    const std::span<const Agenda::Entry> waiting = branch.world.waiting();
    findCandidates(waiting);
    if (candidates_.empty()) break;
    if (done > 0 && (branch.faults < terms_.faults || candidates_.size() > 1 || done == kTasksPerLeg ||
                     isLandmark(waiting[candidates_.front()].task)))
      return leg;
    const NodeId crashing = chooseUnseenCrash();
    const std::size_t index =
        crashing != kNoNode ? waiting.size()
                            : candidates_[choices.choose(static_cast<std::uint32_t>(candidates_.size()))];
    const Agenda::Entry next =
        crashing != kNoNode ? Agenda::Entry{addClock(branch.now, 0, kNever), 0, {}} : waiting[index];
    for (const std::size_t other : firsts_) {
      if (other != index) limit(next.time, waiting[other].time, leeway(next, waiting[other]));
    }
    if (!notAfter(next.time, plan_->until)) break;
    passTimeTo(next.time, leg);
    lastStepSite_ = {};
    if (branch.faults == terms_.faults) branch.world.addNoMoreFaults();
    if (crashing != kNoNode) {
      branch.world.crashBetweenTasks(crashing, next.time, addFault({.kind = FaultKind::crash}, next.time));
    } else {
      branch.world.performWaiting(index);
    }
  }
  leg.ended = true;
  return leg;
}

void OpenRun::describeTime(Micros time) {
  if (time == kNever) {
    print_.add(kNever);
    return;
  }
  if (clockOf(time) == kRoughClock) {
    print_.add(kNever - 1, faultsStillNeededFor(time));
    return;
  }
  const auto place =
      static_cast<std::size_t>(std::ranges::find(anchors_, clockOf(time), clockOf) - anchors_.begin());
  if (place == anchors_.size()) anchors_.push_back(time);
  print_.add(4 * place + endsFault(time) + 2 * (branch_->longClocks >> clockOf(time) & 1U),
             time - anchors_[place]);
}

void OpenRun::describeTick(const Fingerprint::Time& tick) {
  Micros& last = *tick.kept;
  if (last != kPhaseUnknown) {
    const Micros since = -branch_->zone.most(last, branch_->now);
    if (since == 0) {
      describeTime(last);
      return;
    }
    // Once it is past, only its phase matters.
    if (const auto anchor = std::ranges::find(anchors_, clockOf(last), clockOf); anchor != anchors_.end()) {
      print_.add(std::ptrdiff_t{4} * kClocks + (anchor - anchors_.begin()),
                 ((last - *anchor) % tick.period + tick.period) % tick.period);
      return;
    }
    if (terms_.grain == Grain::exact) {
      describeTime(last += (since - 1) / tick.period * tick.period);
      return;
    }
  }
  print_.add(last = kPhaseUnknown);
}

/// Which of two tasks was scheduled first, where they may tie.
void OpenRun::describeTurns(std::span<const Agenda::Entry> waiting) {
  for (std::size_t index = 1; index < waiting.size(); ++index) {
    for (const Agenda::Entry& other : waiting.first(index)) {
      const Micros time = waiting[index].time;
      const bool mayTie = time == other.time || (!isCoarse() && branch_->zone.most(time, other.time) >= 0 &&
                                                 branch_->zone.most(other.time, time) >= 0);
      if (mayTie) print_.add(index, &other - waiting.data(), other.turn < waiting[index].turn);
    }
  }
}

const State& OpenRun::state() {
  branch_->world.describe(print_, *this, branch_->faults < terms_.faults);
  print_.add(branch_->wallClock);
  print_.addDeadline(branch_->wallClockMoves);
  anchors_.clear();
  for (const Fingerprint::Time& time : print_.times()) {
    if (!time.kept) describeTime(time.at);
  }
  for (const Fingerprint::Time& time : print_.times()) {
    if (time.kept) describeTick(time);
  }
  describeTurns(branch_->world.waiting());

  state_.hash = print_.hash();
  state_.longFaultLasts = branch_->longClocks != 0;
  state_.bounds.clear();
  std::uint64_t clocks = 0;
  for (const Micros anchor : anchors_) {
    clocks |= std::uint64_t{1} << clockOf(anchor);
    for (const Micros other : anchors_) {
      if (other != anchor) state_.bounds.push_back(branch_->zone.most(anchor, other));
    }
  }
  branch_->zone.keepOnly(clocks);
  return state_;
}

}  // namespace idem
