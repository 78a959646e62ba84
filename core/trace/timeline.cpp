#include "core/trace/timeline.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "core/trace/lineage.h"

namespace idem {
namespace {

constexpr std::size_t kPeakFanOut = 32;

}  // namespace

Micros roundLength(Micros least) {
  constexpr std::array kOnTheClock{2 * kSecond, 5 * kSecond, 10 * kSecond, 20 * kSecond, 30 * kSecond,
                                   kMinute,     2 * kMinute, 5 * kMinute,  10 * kMinute, 30 * kMinute,
                                   kHour,       2 * kHour,   6 * kHour,    12 * kHour};
  if (least > kSecond && least <= kOnTheClock.back()) return *std::ranges::lower_bound(kOnTheClock, least);
  for (Micros unit = least <= kSecond ? 1 : kDay; unit < kNever / 10; unit *= 10) {
    for (const Micros count : {1, 2, 5}) {
      if (unit * count >= least) return unit * count;
    }
  }
  return least;
}

class Timeline::Builder {
 public:
  Builder(const Run& run, Timeline& timeline)
      : run_(run), timeline_(timeline), queues_(run.plan().nodes.size()) {}

  void build() {
    for (const Series series : kAll<Series>) trackOf(series).levels.resize(1);
    for (EventId id = 0; id < run_.size(); ++id) take(id, run_[id]);
    for (Track& track : timeline_.tracks_) addPeaks(track);
    for (const Fault& fault : run_.plan().faults) {
      if (fault.kind == FaultKind::partition) faults_.emplace_back(fault.at, later(fault.at, fault.duration));
    }
    std::ranges::sort(faults_);
    auto& merged = timeline_.faults_;
    for (const auto& [from, to] : faults_) {
      if (merged.empty() || merged.back().second < from) merged.emplace_back(from, to);
      merged.back().second = std::max(merged.back().second, to);
    }
  }

 private:
  Track& trackOf(Series series) { return timeline_.tracks_.at(indexOf(series)); }

  void take(EventId id, const Event& event) {
    switch (event.kind) {
      case Kind::requestSent:
        trackOf(Series::requests).events.push_back(id);
        if (isRetry(event)) trackOf(Series::retries).events.push_back(id);
        // After a crash, a delivery that was acknowledged may be owed again.
        if (isAtBroker(event)) setOwed(id, id, true);
        break;
      case Kind::succeeded: trackOf(Series::useful).events.push_back(id); break;
      case Kind::queued:
      case Kind::admitted: setQueue(id, static_cast<std::uint32_t>(event.value)); break;
      case Kind::crashed: setQueue(id, 0); [[fallthrough]];
      case Kind::paused: faults_.emplace_back(event.time, later(event.time, event.value)); break;
      case Kind::stored:
        for (const NodeId subscriber : run_.plan().stations[event.station].consumers)
          owed_.emplace(event.gid, subscriber);
        setLevel(Series::lag, id, owed_.size());
        break;
      case Kind::acknowledged:
      case Kind::unconfirmed:
      case Kind::deadLettered:
        if (isAtBroker(event)) setOwed(id, event.item == 0 ? requestOf(run_, id) : id, false);
        break;
      default: break;
    }
  }

  bool isAtBroker(const Event& event) const { return run_.plan().nodes[event.node].kind == NodeKind::broker; }

  /// The first release did not record tries.
  bool isRetry(const Event& sent) const {
    return sent.tryNumber() != 0 ? sent.tryNumber() > 1 : leadsToRetry(run_[sent.cause].kind);
  }

  /// For the message of the event `about`, or for all that it sends.
  void setOwed(EventId id, EventId about, bool owed) {
    const auto [first, end] = run_[about].item == 0 ? messagesOf(run_, about) : std::pair(about, about + 1);
    for (EventId message = first; message < end; ++message) {
      const std::pair delivery(run_[message].gid, run_[id].peer);
      if (owed) {
        owed_.insert(delivery);
      } else {
        owed_.erase(delivery);
      }
    }
    setLevel(Series::lag, id, owed_.size());
  }

  void setQueue(EventId id, std::uint32_t length) {
    waiting_ += length - std::exchange(queues_[run_[id].node], length);
    setLevel(Series::queue, id, waiting_);
  }

  void setLevel(Series series, EventId id, std::size_t level) {
    Track& track = trackOf(series);
    BigVector<std::uint32_t>& levels = track.levels.front();
    if (level == (levels.empty() ? 0 : levels.back())) return;
    track.events.push_back(id);
    levels.push_back(static_cast<std::uint32_t>(level));
  }

  static void addPeaks(Track& track) {
    while (track.levels.back().size() > kPeakFanOut) {
      BigVector<std::uint32_t> peaks(track.levels.back().size() / kPeakFanOut + 1);
      for (std::size_t index = 0; const std::uint32_t level : track.levels.back()) {
        std::uint32_t& peak = peaks[index++ / kPeakFanOut];
        peak = std::max(peak, level);
      }
      track.levels.push_back(std::move(peaks));
    }
  }

  const Run& run_;
  Timeline& timeline_;
  std::vector<std::uint32_t> queues_;
  std::uint32_t waiting_ = 0;
  absl::flat_hash_set<std::pair<Gid, NodeId>> owed_;
  std::vector<std::pair<Micros, Micros>> faults_;
};

Timeline::Timeline(const Run& run) : run_(&run) { Builder(run, *this).build(); }

std::uint32_t Timeline::Track::peak(std::size_t begin, std::size_t end) const {
  std::uint32_t highest = 0;
  for (const BigVector<std::uint32_t>& level : levels) {
    const bool top = &level == &levels.back();
    while (begin < end && (top || begin % kPeakFanOut != 0)) highest = std::max(highest, level[begin++]);
    while (begin < end && end % kPeakFanOut != 0) highest = std::max(highest, level[--end]);
    begin /= kPeakFanOut;
    end /= kPeakFanOut;
  }
  return highest;
}

std::uint32_t Timeline::levelAt(Series series, Instant instant) const {
  const Track& track = tracks_.at(indexOf(series));
  const std::size_t changes = traitsOf(series).isLevel ? track.before(instant.passed()) : 0;
  return changes == 0 ? 0 : track.levels.front()[changes - 1];
}

std::vector<Timeline::Bin> Timeline::bins(Micros from, Micros to, Micros width) const {
  std::vector<Bin> all;
  const auto eventsBefore = [&](Micros time) { return time == 0 ? 0 : run_->at(time - 1).passed(); };
  std::array<std::size_t, kCountOf<Series>> passed{};
  for (const Series series : kAll<Series>)
    passed.at(indexOf(series)) = tracks_.at(indexOf(series)).before(eventsBefore(from));
  while (all.empty() || all.back().to < to) {
    const Micros start = all.empty() ? from : all.back().to;
    const Micros edge = later(later(start, width / 2) / width * width, width);
    Bin& bin = all.emplace_back(Bin{start, to - edge < (width + 1) / 2 ? to : edge});
    const EventId end = bin.to == to ? run_->at(to).passed() : eventsBefore(bin.to);
    for (const Series series : kAll<Series>) {
      const Track& track = tracks_.at(indexOf(series));
      const std::size_t past = track.before(end);
      const std::size_t first = std::exchange(passed.at(indexOf(series)), past);
      bin.values.at(indexOf(series)) = traitsOf(series).isLevel
                                           ? track.peak(std::max<std::size_t>(first, 1) - 1, past)
                                           : static_cast<std::uint32_t>(past - first);
    }
    const auto fault = std::ranges::upper_bound(faults_, bin.from, {}, &std::pair<Micros, Micros>::second);
    bin.fault = fault != faults_.end() && fault->first < bin.to;
  }
  return all;
}

}  // namespace idem
