#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/export/exports.h"

namespace idem {
namespace {

/// Mermaid gives meaning to most punctuation, and reads "#35;" as the character with that number.
std::string mermaidText(std::string_view text) {
  std::string out;
  for (const char byte : text) {
    const bool special =
        contains("#;:<>&\"'`%$\\{}[]|~*", {&byte, 1}) || static_cast<unsigned char>(byte) < ' ';
    out += special ? fmt::format("#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return out;
}

/// Packets are drawn where they end, which is where their order matters.
std::string mermaidLine(const Narrator& narrator, EventId id) {
  const Run& run = narrator.run();
  const Event& event = run[id];
  const EventId sent = event.kind == Kind::fetchReturned ? event.linked() : event.cause;
  const auto arrow = [&](std::string_view style, const std::string& note) {
    return fmt::format("  n{}{}n{}: {}\n", run[sent].node, style, run[sent].peer,
                       mermaidText(narrator.caption(sent, kNoEvent, std::string::npos).text + note));
  };
  const Caption caption = narrator.caption(id);
  switch (event.kind) {
    case Kind::requestArrived:
    case Kind::fetchServed: return arrow("->>", "");
    case Kind::requestLost: return arrow("-x", " · " + caption.text);
    case Kind::responseLost: return arrow("--x", " · " + caption.text);
    case Kind::responseIgnored: return arrow("-->>", " · " + caption.text);
    case Kind::acknowledged: return run[sent].kind == Kind::responseSent ? arrow("-->>", "") : "";
    case Kind::errorReceived:
    case Kind::fetchReturned: return arrow("-->>", "");
    case Kind::requestSent:
    case Kind::requestCopied:
    case Kind::responseSent:
    case Kind::fetchSent: return {};
    default:
      return caption.text.empty()
                 ? ""
                 : fmt::format("  Note over n{}: {}\n", event.node, mermaidText(caption.text));
  }
}

}  // namespace

void refuseAsTooLarge(const Plan& plan, const Event& first, const Event& beyond, std::size_t fitting,
                      std::string_view what) {
  const Micros from = first.time;
  const Micros to = beyond.time - 1;
  refuse("too much for {}, which here holds {} events. Choose one operation (--op {}){}", what,
         grouped(static_cast<std::int64_t>(fitting)), first.op == kNoOp ? "NAME#1" : plan.opName(first.op),
         to < from ? ""
                   : say(" or a time range (--from {} --to {})", durationSource(from),
                         durationSource(to - (to - from > kMillisecond ? to % kMillisecond : 0))));
}

std::vector<EventId> eventsToDraw(const ExportJob& job) {
  std::vector<EventId> events;
  forEachRow(Narrator(job.run, job.privacy), *findTable("events"), job.scope, job.progress, [&](EventId id) {
    events.push_back(id);
    if (events.size() > limit::kPictureEvents)
      refuseAsTooLarge(job.run.plan(), job.run[events.front()], job.run[id], limit::kPictureEvents,
                       "a picture");
  });
  if (events.empty()) refuse("there are no events to draw in that range");
  return events;
}

void writeMermaid(const ExportJob& job, const Sink& sink) {
  const Narrator narrator(job.run, job.privacy);
  const Plan& plan = job.run.plan();
  std::string text = "sequenceDiagram\n";
  if (!plan.title.empty()) text += fmt::format("  title {}\n", mermaidText(plan.title));
  // Generated IDs, since a node may be called "end" or "loop".
  for (std::size_t node = 0; node < plan.nodes.size(); ++node)
    text += fmt::format("  participant n{} as {}\n", node, mermaidText(plan.nodes[node].name));
  const std::vector<EventId> events = eventsToDraw(job);
  for (std::size_t index = 0; index < events.size(); ++index) {
    text += mermaidLine(narrator, events[index]);
    if (text.size() > limit::kMermaidCharacters)
      refuseAsTooLarge(plan, job.run[events.front()], job.run[events[index]], index, "Mermaid");
  }
  sink(text);
}

}  // namespace idem
