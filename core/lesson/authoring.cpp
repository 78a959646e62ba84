#include "core/lesson/authoring.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/spelling.h"
#include "core/edit/source_map.h"
#include "core/engine/simulate.h"
#include "core/lesson/judge.h"

namespace idem {

namespace {

void checkEvent(const LessonStep& step, const Run& run) {
  if (!step.kind || step.eventIn(run) != kNoEvent) return;
  LessonStep earlier = step;
  earlier.nth = 1;
  const std::string event =
      fmt::format("\"{}\"{}{}", nameOf(*step.kind), step.op.empty() ? "" : " of " + shortened(step.op, 60),
                  step.node.empty() ? "" : " at " + shortened(step.node, 60));
  if (earlier.eventIn(run) == kNoEvent) refuseAt(step.line, "lesson.step: the run has no event {}", event);
  refuseAt(step.line, "lesson.step: the run has fewer than {} events {}", step.nth, event);
}

void checkQuestion(const Question& question, const Run& run) {
  const Expectation& first = question.options.front().right;
  const std::vector<std::string> fields = summaryNames(run.plan());
  const auto field = std::ranges::find(fields, first.field);
  if (field == fields.end() && first.field != "verdict") {
    std::vector<std::string_view> known(fields.begin(), fields.end());
    known.emplace_back("verdict");
    refuseAt(first.line, "lesson.step.answer: the summary has no field \"{}\"{}", shortened(first.field, 60),
             didYouMean(first.field, known));
  }
  const auto right = std::ranges::count_if(
      question.options, [&](const Question::Option& option) { return option.isRightIn(run); });
  if (right == 1) return;
  const std::string value =
      field == fields.end()
          ? std::string(nameOf(run.summary().verdict))
          : fmt::to_string(summaryValues(run.plan(), run.summary())[field - fields.begin()]);
  refuseAt(question.line, "lesson.step.choices: {}, since {} is {}",
           right == 0 ? "no choice is right" : "more than one choice is right", first.field, value);
}

void checkChallenge(const Lesson& lesson, const Challenge& challenge, const Plan& plan, Progress* progress) {
  const SourceMap map(lesson.source);
  for (const KeyPath& path : challenge.settings) {
    if (path.size() > 2 && !map.has({path[0], path[1]})) {
      refuseAt(map.at({"lesson", "challenge", "settings"}).line,
               "lesson.challenge.settings: the scenario has no [{}]", dottedKey({path[0], path[1]}));
    }
  }
  try {
    if (!challenge.goal.empty())
      loadScenario(withValue(without(lesson.source, {"expect"}), {"expect"}, challenge.goal), logsOf(plan));
  } catch (const InputError& error) {
    refuseAt(challenge.goalLine, "lesson.challenge.goal: {}", error.what());
  }
  if (challenge.solution.empty()) return;
  const Judge judge(lesson, logsOf(plan), progress);
  const Grade grade = judge.grade(judge.answerIn(solved(lesson)), progress);
  if (grade.passed()) return;
  const auto stray = std::ranges::find_if(challenge.solution, [&](const std::string& change) {
    return std::ranges::none_of(challenge.settings,
                                [&](const KeyPath& path) { return change.starts_with(dottedKey(path)); });
  });
  refuseAt(challenge.solutionLine, "lesson.challenge.solution: it does not pass. {}{}", grade.reason,
           stray == challenge.solution.end()
               ? ""
               : say(" {} changes none of the settings.", inQuotes(shortened(*stray, 60))));
}

}  // namespace

std::vector<Remark> mistakesIn(const Lesson& lesson, const Run& run, Progress* progress) {
  std::vector<Remark> mistakes;
  const auto attempt = [&](const auto& check) {
    try {
      check();
    } catch (const InputError& error) {
      mistakes.push_back({error.line(), error.what()});
    }
  };
  for (const LessonStep& step : lesson.steps) {
    attempt([&] { checkEvent(step, run); });
    if (step.question) attempt([&] { checkQuestion(*step.question, run); });
  }
  if (lesson.challenge) attempt([&] { checkChallenge(lesson, *lesson.challenge, run.plan(), progress); });
  std::ranges::stable_sort(mistakes, {}, &Remark::line);
  return mistakes;
}

std::vector<LessonEntry> checkedLessons(const std::filesystem::path& folder, const Progress* progress) {
  if (folder.empty()) return bundledLessons();
  std::vector<LessonEntry> entries = lessonsIn(folder);
  parallelFor(entries.size(), 0, [&](std::size_t index) {
    LessonEntry& entry = entries[index];
    if (!entry.problem.empty()) return;
    Progress own(progress);
    try {
      const SharedPlan plan = planOfLesson(entry.name);
      const std::optional<Lesson> lesson = readLesson(plan->source);
      if (!lesson) return;
      std::vector<std::string> lines;
      for (const Remark& mistake : mistakesIn(*lesson, Run(traceOf(plan, &own)), &own))
        lines.push_back(InputError(mistake.text, mistake.line).in(entry.name));
      entry.problem = joined(lines, "\n");
    } catch (const InputError& error) {
      entry.problem = error.in(entry.name);
    }
  });
  return entries;
}

}  // namespace idem
