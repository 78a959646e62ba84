#include "app/command.h"
#include "core/base/limits.h"
#include "core/check/check.h"
#include "core/engine/simulate.h"
#include "core/explain/commands.h"
#include "core/explain/explain.h"
#include "core/export/summary_json.h"
#include "core/plan/routes.h"
#include "core/runfile/run_file.h"
#include "core/tables/query.h"

namespace idem {
namespace {

constexpr std::int64_t kLongestStory = 250;

std::string storyText(const Run& run) {
  const Narrator narrator(run);
  std::vector<std::vector<std::string>> rows;
  for (EventId id = 0; id < run.size(); ++id) {
    const Event& event = run[id];
    const bool implied = event.kind == Kind::started || event.kind == Kind::succeeded ||
                         event.kind == Kind::called || event.kind == Kind::ended ||
                         (event.kind == Kind::responseSent && event.step == 0) ||
                         (event.kind == Kind::requestArrived && event.reason == Reason::none);
    if (implied) continue;
    std::string line = narrator.sentence(id);
    if (const Command command = commandOf(narrator, id); !command.main.result.empty())
      line += fmt::format("  [{} → {}]", shortened(command.main.text, 160), command.main.result);
    if (const Caption badge = badgeOf(event.mark); !badge.text.empty()) line += "  " + badge.text;
    rows.push_back({fmt::format("{:>10}", instantLabel(event.time, run.summary().end)), line});
  }
  return rows.empty() ? "" : alignedRows(rows) + '\n';
}

std::string verdictText(const Plan& plan, const Summary& summary, std::span<const Finding> findings) {
  std::string breach = describeBreach(plan, summary, findings);
  for (const NodeId service : plan.unreached) {
    const std::string line = capitalised(describeUnreached(plan, service));
    if (!breach.starts_with(line)) breach += (breach.empty() ? "" : "\n  ") + line;
  }
  const std::string outcomes = describeOutcomes(summary);
  std::vector<std::vector<std::string>> rows;
  for (std::size_t index = 0; index < plan.nodes.size(); ++index) {
    const auto node = static_cast<NodeId>(index);
    std::vector<std::string> counts;
    for (const std::string_view name : plan.countersOf(node))
      counts.push_back(describeCounter(name, summary.tally.counter(plan, node, name)));
    if (!counts.empty()) rows.push_back({"  " + plan.nodes[node].name, joined(counts, " · ")});
  }
  return fmt::format("{}{}{}\n  {} · {}\n{}", describeVerdict(summary).text,
                     outcomes.empty() ? "" : ": " + outcomes, breach.empty() ? "" : "\n  " + breach,
                     describeCounts(plan, summary.tally), say("ends at {}", instantLabel(summary.end)),
                     alignedRows(rows));
}

void printReport(Subject& subject, const Summary& summary) {
  const Plan& plan = subject.plan();
  if (!plan.title.empty()) print(shortened(plan.title, 200) + "\n\n");
  if (summary.events <= kLongestStory) print(storyText(subject.run()));
  const bool hasFindings =
      std::ranges::any_of(summary.judgements, [](std::int64_t count) { return count > 0; });
  const bool explained = hasFindings && summary.events < limit::kTracedEvents;
  print(verdictText(plan, summary, explained ? subject.run().trace().findings : std::span<const Finding>()));
  if (explained) {
    print('\n' + findingsText(subject.run()));
    if (const std::string advice = adviceText(findAdvice(plan, summary)); !advice.empty())
      print('\n' + advice);
  } else if (hasFindings) {
    print('\n' +
          say("The run is too long to trace, so its findings are not explained. Lower a count to see them.") +
          '\n');
  }
}

}  // namespace

int perform(const RunCommand& command) {
  Subject subject(command.input);
  const Plan& plan = subject.plan();
  const bool saves = !command.saveTo.empty();
  if (!subject.hasTrace()) refuseToOverwrite(command.input.file, command.saveTo);
  const Summary summary = saves || subject.hasTrace() ? subject.trace().summary : summarise(plan);
  if (saves) about(command.saveTo, [&] { saveRun(subject.run(), command.saveTo); });
  if (command.json) {
    print(jsonText(summaryJson(plan, summary)));
  } else {
    printReport(subject, summary);
  }
  const std::string& file = command.input.file;
  warn(file, warningsOf(plan, summary));
  if (summary.cut != Cut::none) {
    printError(say("{}: cut short. {}", file, describeCut(summary.cut)));
    return kCutShort;
  }
  const std::vector<Remark> unmet = unmetExpectations(plan, summary, plan.expectations);
  for (const Remark& remark : unmet)
    printError(say("{}:{}: not as expected: {}", file, remark.line, remark.text));
  return unmet.empty() ? kSuccess : kNotAsExpected;
}

}  // namespace idem
