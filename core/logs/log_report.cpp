#include "core/logs/log_report.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/export/summary_json.h"

namespace idem {

namespace {

constexpr std::size_t kExamples = 3;

/// The least that `percent` of the sorted values do not pass.
Micros percentileOf(const std::vector<Micros>& sorted, std::size_t percent) {
  return sorted.empty() ? 0 : sorted[(sorted.size() * percent + 99) / 100 - 1];
}

Json millisecondsJson(Micros time) { return jsonNumber(static_cast<double>(time) / kMillisecond); }

std::int64_t countOf(const LogAnswer& answer, Flaw flaw) {
  return std::ranges::count(answer.findings, flaw, &LogFinding::flaw);
}

std::vector<LogFinding> examplesOf(const LogAnswer& answer, Flaw flaw) {
  std::vector<LogFinding> examples;
  for (auto each = answer.findings.begin(); each != answer.findings.end() && examples.size() < kExamples;
       ++each) {
    if (each->flaw == flaw) examples.push_back(*each);
  }
  return examples;
}

std::string payloadOfRow(const RequestLog& log, std::uint32_t row) {
  return log.records->json(log.rows[row].record);
}

std::string rankingText(const LogReport& report) {
  const KeyRanking& ranking = report.ranking;
  const std::string where = report.describeSample();
  if (ranking.keys.empty())
    return say("No field, and no pair of fields that was tried, makes a better key{}.\n", where);
  std::string text = say("{}{}, with this window:\n  duplicated        lost  key\n",
                         report.trial.key.empty() ? "The best keys" : "Better keys", where);
  for (const TrialCounts& each : ranking.keys)
    text += fmt::format("  {:>10}  {:>10}  {}\n", grouped(each.duplicated), grouped(each.lost),
                        shortened(each.key, 200));
  return text;
}

}  // namespace

std::string LogReport::describeRows() const {
  const std::vector<Micros>& lateness = answer.lateness;
  std::string text = say("{} over {}: {} and {}.", counted(std::ssize(trial.log->rows), "row", "rows"),
                         durationLabel(trial.log->rows.back().offset), counted(answer.facts, "fact", "facts"),
                         counted(std::ssize(lateness), "repeat", "repeats"));
  if (lateness.size() == 1) text += say(" It comes after {}.", durationLabel(lateness.back()));
  if (lateness.size() > 1) {
    text +=
        say(" Half of the repeats come within {},{} and all within {}.",
            durationLabel(percentileOf(lateness, 50)),
            lateness.size() < 100 ? "" : say(" 99% within {},", durationLabel(percentileOf(lateness, 99))),
            durationLabel(lateness.back()));
  }
  return trial.log->warning.empty() ? text : say("{} But {}.", text, trial.log->warning);
}

std::string LogReport::describeOutcome() const {
  std::vector<std::string> parts;
  if (answer.duplicated > 0)
    parts.push_back(counted(answer.duplicated, "fact takes", "facts take") + " effect more than once");
  if (answer.lost > 0) parts.push_back(counted(answer.lost, "fact is", "facts are") + " lost");
  if (answer.undelivered > 0)
    parts.push_back(counted(answer.undelivered, "fact is", "facts are") +
                    " refused for a key that is too long");
  return parts.empty() ? "Every fact takes effect once." : joined(parts, ", and ") + '.';
}

std::string LogReport::describeWindow() const {
  if (trial.key.empty()) return {};
  const std::string peak = say("At the peak, {} live.", counted(answer.peakKeys, "key is", "keys are"));
  if (answer.enoughWindow == 0)
    return peak + " No fact repeats with the same key, so no window would stop a repeat.";
  return say("{} A window of {} is enough for every repeat that keeps its key, with {} live at the peak.",
             peak, durationLabel(answer.enoughWindow), counted(answer.peakKeysIfEnough, "key", "keys"));
}

std::string LogReport::describeSample() const {
  return ranking.rows < trial.log->rows.size()
             ? say(" on the first {} rows", grouped(static_cast<std::int64_t>(ranking.rows)))
             : "";
}

std::string LogReport::describe(const LogFinding& finding) const {
  const RequestLog::Row& row = trial.log->rows[finding.row];
  const RequestLog::Row& earlier = trial.log->rows[finding.earlier];
  return say("line {} {} line {}, {}", row.line,
             finding.flaw == Flaw::sharedKey ? "is taken for a repeat of" : "repeats", earlier.line,
             row.offset == earlier.offset ? "at the same time"
                                          : durationLabel(row.offset - earlier.offset) + " later");
}

std::string LogReport::text(bool withPayloads) const {
  std::string out = say("{}\n\n{}:\n{}\n", describeRows(),
                        trial.key.empty() ? "With no key"
                                          : say("With the key {} and a window of {}",
                                                shortened(trial.key, 200), durationLabel(answer.window)),
                        describeOutcome());
  for (const Flaw flaw : kAll<Flaw>) {
    if (countOf(answer, flaw) == 0) continue;
    out += say("  {} {}, since {}\n", grouped(countOf(answer, flaw)),
               flaw == Flaw::sharedKey ? "lost" : "duplicated", traitsOf(flaw).help);
    for (const LogFinding& example : examplesOf(answer, flaw)) {
      out += fmt::format("    {}\n", describe(example));
      for (const std::uint32_t row : {example.earlier, example.row}) {
        if (withPayloads)
          out += fmt::format("      {}: {}\n", trial.log->rows[row].line,
                             shortened(payloadOfRow(*trial.log, row), 400));
      }
    }
  }
  if (!trial.key.empty()) out += fmt::format("\n{}\n", describeWindow());
  const bool clean = answer.findings.empty() && answer.undelivered == 0;
  return clean && !trial.key.empty() ? out : out + '\n' + rankingText(*this);
}

std::string LogReport::json(bool withPayloads) const {
  const RequestLog& log = *trial.log;
  Json causes;
  Json examples = Json::array();
  for (const Flaw flaw : kAll<Flaw>) {
    causes[std::string(nameOf(flaw))] = countOf(answer, flaw);
    for (const LogFinding& example : examplesOf(answer, flaw)) {
      examples.push_back(
          {{"cause", nameOf(flaw)}, {"lines", {log.rows[example.earlier].line, log.rows[example.row].line}}});
      if (withPayloads)
        examples.back()["rows"] = Json::array(
            {Json::parse(payloadOfRow(log, example.earlier)), Json::parse(payloadOfRow(log, example.row))});
    }
  }
  Json keys = Json::array();
  for (const TrialCounts& each : ranking.keys)
    keys.push_back({{"key", each.key}, {"duplicated", each.duplicated}, {"lost", each.lost}});
  return jsonText(
      {{"rows", log.rows.size()},
       {"facts", answer.facts},
       {"repeats", answer.lateness.size()},
       {"repeat_after_ms",
        {{"median", millisecondsJson(percentileOf(answer.lateness, 50))},
         {"p99", millisecondsJson(percentileOf(answer.lateness, 99))},
         {"max", millisecondsJson(percentileOf(answer.lateness, 100))}}},
       {"key", trial.key},
       {"window_ms", answer.window == kNever ? Json() : millisecondsJson(answer.window)},
       {"duplicated", answer.duplicated},
       {"lost", answer.lost},
       {"undelivered", answer.undelivered},
       {"causes", causes},
       {"examples", examples},
       {"longest_repeat_ms", millisecondsJson(answer.longestRepeat)},
       {"peak_keys", answer.peakKeys},
       {"enough", answer.enoughWindow == 0 ? Json()
                                           : Json{{"window_ms", millisecondsJson(answer.enoughWindow)},
                                                  {"peak_keys", answer.peakKeysIfEnough}}},
       {"better_keys", keys},
       {"better_keys_rows", ranking.rows}});
}

LogReport reportOn(const KeyTrial& trial, Progress* progress) {
  LogReport report{trial, {}, {}};
  parallelFor(2, 0, [&](std::size_t task) {
    if (task == 0) {
      report.answer = answerTrial(trial, progress);
    } else {
      report.ranking = rankKeys(trial, progress);
    }
  });
  return report;
}

}  // namespace idem
