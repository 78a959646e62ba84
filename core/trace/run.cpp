#include "core/trace/run.h"

#include <numeric>

#include "core/trace/anchor.h"

namespace idem {

Run::ByOperation::ByOperation(const Trace& trace) {
  for (EventId id = 0; id < trace.events.size(); ++id) {
    const Event& event = trace.events[id];
    if (event.kind == Kind::suppressed) suppressions.push_back(id);
    if (event.kind == Kind::crashed) crashes.emplace_back(event.node, id);
    if (event.op == kNoOp) continue;
    if (event.op >= ends.size())
      ends.resize(std::min<std::size_t>(2 * std::size_t{event.op} + 1, trace.plan->opCount));
    ++ends[event.op];
  }
  events.resize(std::accumulate(ends.begin(), ends.end(), std::size_t{0}));
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::uint32_t{0});
  for (EventId id = 0; id < trace.events.size(); ++id) {
    if (const OpId op = trace.events[id].op; op != kNoOp) events[ends[op]++] = id;
  }
  std::ranges::stable_sort(suppressions, {}, [&](EventId id) { return trace.events[id].linked(); });
  std::ranges::sort(crashes);
}

Run::Run(Trace trace)
    : trace_(std::move(trace)),
      byOperation_(trace_),
      anchors_(markFindings()),
      digests_(trace_),
      spans_(trace_),
      history_(trace_) {}

std::vector<EventId> Run::markFindings() {
  std::vector<EventId> anchors;
  anchors.reserve(trace_.findings.size());
  for (const Finding& finding : trace_.findings) {
    const EventId anchor = anchors.emplace_back(findAnchor(*this, finding));
    if (anchor != kNoEvent)
      trace_.events[anchor].mark = std::max(trace_.events[anchor].mark, markOf(finding.outcome));
  }
  return anchors;
}

std::span<const EventId> Run::eventsOf(OpId op) const {
  if (op >= byOperation_.ends.size()) return {};
  const std::uint32_t begin = op == 0 ? 0 : byOperation_.ends[op - 1];
  return std::span(byOperation_.events).subspan(begin, byOperation_.ends[op] - begin);
}

std::span<const EventId> Run::eventsAfter(EventId id) const {
  const std::span<const EventId> all = eventsOf((*this)[id].op);
  return {std::ranges::upper_bound(all, id), all.end()};
}

std::span<const EventId> Run::eventsBefore(EventId id) const {
  const std::span<const EventId> all = eventsOf((*this)[id].op);
  return {all.begin(), std::ranges::lower_bound(all, id)};
}

std::span<const EventId> Run::repeatsOf(EventId original) const {
  const auto range = std::ranges::equal_range(byOperation_.suppressions, original, {},
                                              [&](EventId id) { return (*this)[id].linked(); });
  return {range.begin(), range.end()};
}

EventId Run::crashAfter(NodeId node, EventId id) const {
  const auto crash = std::ranges::upper_bound(byOperation_.crashes, std::pair(node, id));
  return crash != byOperation_.crashes.end() && crash->first == node ? crash->second : kNoEvent;
}

std::optional<std::size_t> Run::findingAt(EventId id) const {
  const Event& event = (*this)[id];
  if (event.mark < Mark::undelivered || event.op == kNoOp) return std::nullopt;
  const MessageAddress fact = plan().factOf({event.op, std::max<std::uint16_t>(event.item, 1)});
  for (const Finding& finding : std::ranges::equal_range(trace_.findings, fact.op, {},
                                                         [](const Finding& each) { return each.fact.op; })) {
    const auto index = static_cast<std::size_t>(&finding - trace_.findings.data());
    if (anchors_[index] == id && markOf(finding.outcome) == event.mark) return index;
  }
  return std::nullopt;
}

Instant Run::at(Micros time) const {
  return {firstWhere(0, size(), [&](EventId id) { return trace_.events[id].time > time; }) - 1, time};
}

}  // namespace idem
