#include "core/trace/run.h"

#include <iterator>
#include <mutex>
#include <numeric>
#include <tuple>

#include "core/base/parallel.h"
#include "core/trace/anchor.h"

namespace idem {

namespace {

/// Stands for the item of events about a whole delivery, since a large operation has very many of them.
constexpr std::uint16_t kOfDelivery = 0xFFFF;

MessageAddress indexedAddress(const Plan& plan, const Event& event) {
  const auto isService = [&](NodeId node) {
    return node != kNoNode && plan.nodes[node].kind == NodeKind::service;
  };
  return {event.op,
          event.item == 0 && (isService(event.node) || isService(event.peer)) ? kOfDelivery : event.item};
}

}  // namespace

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
  for (const SendPlan& send : trace.plan->sends) {
    for (OpId op = send.firstOp;
         send.size > 1 && op < std::min<std::size_t>(send.firstOp + send.count, ends.size()); ++op) {
      const auto added = byItem.insert(byItem.end(), events.begin() + (op == 0 ? 0 : ends[op - 1]),
                                       events.begin() + ends[op]);
      std::ranges::sort(added, byItem.end(), {}, [&](EventId id) {
        return packed(id, indexedAddress(*trace.plan, trace.events[id]).item);
      });
    }
  }
  std::ranges::copy_if(byItem, std::back_inserter(byDelivery), [&](EventId id) {
    return indexedAddress(*trace.plan, trace.events[id]).item == kOfDelivery;
  });
  std::ranges::sort(byDelivery, {}, [&](EventId id) {
    return std::tuple(trace.events[id].op, trace.events[id].attempt, id);
  });
  std::ranges::stable_sort(suppressions, {}, [&](EventId id) { return trace.events[id].linked(); });
  std::ranges::sort(crashes);
}

Run::Run(Trace trace, const Progress* progress) : trace_(std::move(trace)) {
  constexpr EventId kWorthAThread = 50'000;
  const auto sideBySide = [&](const auto& first, const auto& second) {
    if (progress) progress->check();
    parallelFor(2, size() < kWorthAThread ? 1 : 0, [&](std::size_t task) { task == 0 ? first() : second(); });
  };
  sideBySide([&] { byOperation_ = std::make_unique<ByOperation>(trace_); },
             [&] { spans_ = std::make_unique<Spans>(trace_); });
  // Anchors are found by operation, and digests see their marks.
  markFindings(progress);
  sideBySide([&] { digests_ = std::make_unique<Digests>(trace_); },
             [&] { history_ = std::make_unique<History>(trace_); });
}

void Run::markFindings(const Progress* progress) {
  for (Finding& finding : trace_.findings) {
    if (progress) progress->check();
    if (finding.anchor == kNoEvent) finding.anchor = findAnchor(*this, finding);
    // A saved run has the marks that it was saved with.
    if (finding.anchor != kNoEvent && !trace_.isSaved())
      trace_.events[finding.anchor].mark = std::max(trace_.events[finding.anchor].mark, finding.mark());
  }
}

const Labels& Run::labels() const {
  std::call_once(labelling_, [this] { labels_.emplace(trace_); });
  return *labels_;  // NOLINT(bugprone-unchecked-optional-access): just made.
}

std::span<const EventId> Run::eventsOf(OpId op) const {
  if (op >= byOperation_->ends.size()) return {};
  const std::uint32_t begin = op == 0 ? 0 : byOperation_->ends[op - 1];
  return std::span(byOperation_->events).subspan(begin, byOperation_->ends[op] - begin);
}

Events Run::eventsOf(MessageAddress message) const {
  if (message.op == kNoOp) return {};
  if (plan().sendOf(message.op).size == 1) return {eventsOf(message.op)};
  const auto of = [&](MessageAddress address) {
    const auto range = std::ranges::equal_range(byOperation_->byItem, address, {}, [&](EventId id) {
      return indexedAddress(plan(), trace_.events[id]);
    });
    return std::span(range.begin(), range.end());
  };
  return {of({message.op, message.item == 0 ? kOfDelivery : message.item}), of({message.op, 0})};
}

Events Run::eventsOfRequest(EventId request) const {
  const Event& sent = (*this)[request];
  if (sent.op == kNoOp || sent.item != 0) return eventsOf(sent.message());
  // A batch that is sent again with one message left is about that one from there on.
  const bool oneLeft = (*this)[request + 2].kind != Kind::messageSent;
  if (oneLeft) return eventsOf((*this)[request + 1].message());
  if (plan().sendOf(sent.op).size == 1) return {eventsOf(sent.op)};
  if (indexedAddress(plan(), sent).item != kOfDelivery) return {eventsOf(sent.message()).shared};
  const auto range = std::ranges::equal_range(
      byOperation_->byDelivery, std::pair(sent.op, sent.attempt), {},
      [&](EventId id) { return std::pair(trace_.events[id].op, trace_.events[id].attempt); });
  return {{range.begin(), range.end()}};
}

std::span<const EventId> Run::repeatsOf(EventId original) const {
  const auto range = std::ranges::equal_range(byOperation_->suppressions, original, {},
                                              [&](EventId id) { return (*this)[id].linked(); });
  return {range.begin(), range.end()};
}

EventId Run::crashAfter(NodeId node, EventId id) const {
  const auto crash = std::ranges::upper_bound(byOperation_->crashes, std::pair(node, id));
  return crash != byOperation_->crashes.end() && crash->first == node ? crash->second : kNoEvent;
}

std::optional<std::size_t> Run::findingAt(EventId id) const {
  const Event& event = (*this)[id];
  if (event.mark == Mark::none || event.op == kNoOp) return std::nullopt;
  const MessageAddress fact = plan().factOf({event.op, std::max<std::uint16_t>(event.item, 1)});
  const auto candidates = std::ranges::equal_range(trace_.findings, fact, {}, &Finding::fact);
  const auto found =
      std::find_if(candidates.begin(), event.item == 0 ? trace_.findings.end() : candidates.end(),
                   [&](const Finding& each) {
                     return each.fact.op != fact.op || (each.anchor == id && each.mark() == event.mark);
                   });
  if (found == trace_.findings.end() || found->anchor != id) return std::nullopt;
  return found - trace_.findings.begin();
}

Instant Run::at(Micros time) const {
  return {firstWhere(0, size(), [&](EventId id) { return trace_.events[id].time > time; }) - 1, time};
}

}  // namespace idem
