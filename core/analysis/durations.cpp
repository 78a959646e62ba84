#include "core/analysis/durations.h"

namespace idem {
namespace {

/// Whether it can matter to the delayed work that it goes on before or after `event`.
bool couldMeet(const Plan& plan, const Fault& fault, NodeId stalled, const Event& event) {
  const bool ownTimeout =
      event.kind == Kind::timedOut && event.op == fault.aim.op && event.peer == fault.aim.to;
  const bool outage = event.kind == Kind::crashed || event.kind == Kind::restarted;
  // Once its try has ended, a response is ignored however late it is.
  if (fault.kind == FaultKind::delayResponse)
    return (ownTimeout && event.attempt == fault.aim.attempt) || outage;
  if (event.node == stalled || (ownTimeout && fault.kind != FaultKind::crash)) return true;
  // What the work sends when it goes on may race with what is then going on at any receiver or relay.
  const NodeKind kind = plan.nodes[event.node].kind;
  const bool atReceiver = kind == NodeKind::broker || kind == NodeKind::service || kind == NodeKind::gateway;
  return outage || (event.kind != Kind::backoff && event.kind != Kind::timedOut &&
                    (atReceiver || (kind == NodeKind::relay && fault.kind == FaultKind::pause)));
}

NodeId stalledNode(const Fault& fault, const Trace& probe) {
  for (EventId id = 0; id < probe.events.size() && fault.point != Point::none; ++id) {
    const Event& event = probe.events[id];
    const bool struck = event.kind == Kind::crashed || event.kind == Kind::paused;
    if (struck && event.op == fault.aim.op && event.attempt == fault.aim.attempt &&
        event.point() == fault.point)
      return event.node;
  }
  return fault.aim.to;
}

}  // namespace

std::vector<Micros> durationsToTry(const Plan& plan, const Site& site, const Trace& probe, Micros longest) {
  const Micros shortest = std::min<Micros>(site.fault.kind == FaultKind::duplicate ? 0 : 1, longest);
  std::vector<Micros> durations{shortest, longest};
  const auto straddle = [&](Micros moment) {
    const Micros gap = moment - site.resumesAt;
    if (gap <= 0 || gap >= longest) return;
    durations.push_back(std::max(gap - 1, shortest));
    durations.push_back(gap + 1);
  };
  const NodeId stalled = stalledNode(site.fault, probe);
  for (EventId id = 0; id < probe.events.size(); ++id) {
    if (couldMeet(plan, site.fault, stalled, probe.events[id])) straddle(probe.events[id].time);
  }
  for (std::uint32_t id = 0; id < probe.rows.size(); ++id) {
    if (expires(probe.rows[id].table)) straddle(probe.rows[id].value);
  }
  std::ranges::sort(durations);
  durations.erase(std::unique(durations.begin(), durations.end()), durations.end());
  return durations;
}

std::vector<Micros> roundDurations(Micros duration, Micros longest) {
  std::vector<Micros> round;
  if (duration == 0) return round;
  // The default outage first, since a reader expects it. Then ever finer steps around the duration.
  for (const Micros usual : {2 * kSecond, kSecond}) round.push_back(usual);
  for (const Micros step : {kDay, kHour, kMinute, 10 * kSecond, 5 * kSecond, kSecond, 500 * kMillisecond,
                            100 * kMillisecond, 10 * kMillisecond, kMillisecond}) {
    round.push_back(duration - duration % step);
    round.push_back(later(duration - duration % step, step));
  }
  std::erase_if(round, [&](Micros each) { return each == 0 || each > longest; });
  return round;
}

}  // namespace idem
