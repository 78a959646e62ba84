#include "core/lesson/judge.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/edit/parts.h"
#include "core/edit/source_map.h"
#include "core/engine/simulate.h"
#include "core/explain/explain.h"
#include "core/plan/fault_text.h"
#include "core/search/open_run.h"
#include "core/search/relevance.h"

namespace idem {

struct Judge::Trial {
  std::string scenario;
  SearchBounds bounds;
  /// How it differs from the lesson's own run, to begin a sentence.
  std::string premise = {};
  /// These never close during the search. The run that is shown has them back.
  std::vector<KeyPath> liftedWindows = {};
};

namespace {

/// The search takes what is kept for over 500 years as kept for ever.
constexpr Micros kLongestAnswer = 146'000 * kDay;
constexpr Micros kEndlessWindow = 10 * kLongestAnswer;
/// Off the round times at which other sends fall due, so that no clock in a key meets one of theirs.
constexpr std::string_view kNextOperationAfter = "1370ms";

const Challenge& challengeOf(const Lesson& lesson) {
  if (!lesson.challenge) refuse("this lesson has no challenge");
  return *lesson.challenge;
}

std::string withOverrides(std::string text, std::span<const std::string> changes) {
  for (const std::string& change : changes) text = withOverride(text, change);
  return text;
}

/// Not crashes: a node that stays down only makes a sender that never gives up retry until the run is cut.
std::vector<FaultKind> stallsAndDelaysOf(const SearchBounds& bounds) {
  std::vector<FaultKind> kinds = bounds.faults > 0 ? bounds.allowed : std::vector<FaultKind>{};
  std::erase_if(kinds, [](FaultKind kind) { return !hasDuration(kind) || kind == FaultKind::crash; });
  return kinds;
}

/// Whether `setting` is a key that the messages of `send` get, at their sender or further on.
bool givesKeyTo(const KeyPath& setting, const SendPlan& send, const Plan& plan) {
  if (setting.size() < 3 || setting.back() != "key") return false;
  if (setting[0] == "send") return setting[1] == send.name;
  return std::ranges::any_of(send.receivers,
                             [&](NodeId node) { return plan.nodes[node].name == setting[1]; });
}

std::vector<std::string> nextOperationChanges(const Challenge& challenge, const Plan& plan) {
  const SourceMap map(plan.source);
  std::vector<std::string> changes;
  for (const SendPlan& send : plan.sends) {
    const bool ownFacts = send.facts.empty() && !send.operatorCall && !map.has({"send", send.name, "log"});
    const auto chosen = [&](const KeyPath& setting) { return givesKeyTo(setting, send, plan); };
    if (!ownFacts || std::ranges::none_of(challenge.settings, chosen)) continue;
    changes.push_back(fmt::format("send.{}.count={}", send.name, send.count + 1));
    if (send.count == 1 && send.every == 0)
      changes.push_back(fmt::format("send.{}.every={}", send.name, kNextOperationAfter));
  }
  return changes;
}

/// "1 lost. Two facts share a key."
std::string describeHarm(const Run& run) {
  const std::vector<FindingGroup> groups = groupFindings(Narrator(run));
  if (groups.empty()) return describeRun(run) + '.';
  return fmt::format("{}. {}", describeOutcomes(run.summary()), groups.front().explanation.diagnosis.summary);
}

std::string describePassed(const Challenge& challenge, bool nextOperation, bool anyLength) {
  const SearchBounds& bounds = challenge.bounds;
  std::string text = challenge.goal.empty() ? "It holds" : "It meets the goal";
  if (bounds.faults > 0) {
    text += say(" with up to {}", counted(bounds.faults, "more fault", "more faults"));
    if (std::ranges::any_of(bounds.allowed, hasDuration))
      text += say(" of at most {}", durationLabel(bounds.maxDelay));
  }
  if (anyLength) text += ", and with stalls and delays of any length";
  return text + (nextOperation ? ", and for the next operation too." : ".");
}

}  // namespace

std::string solved(const Lesson& lesson) {
  return withOverrides(lesson.source, challengeOf(lesson).solution);
}

Judge::Judge(Lesson lesson, LogSource logs, Progress* progress)
    : lesson_(std::move(lesson)), challenge_(challengeOf(lesson_)), logs_(std::move(logs)) {
  const SharedPlan plan = loadScenario(lesson_.source, logs_);
  if (challenge_.nextOperation.value_or(true)) nextOperation_ = nextOperationChanges(challenge_, *plan);
  const bool lengthsMatter = !stallsAndDelaysOf(challenge_.bounds).empty();
  anyLength_ = lengthsMatter && challenge_.anyLength.value_or(false);
  if (challenge_.solution.empty()) return;
  try {
    const std::string solution = answerIn(solved(lesson_));
    if (!challenge_.nextOperation && !nextOperation_.empty() &&
        !undergo(nextOperationTrial(solution), progress).passed())
      nextOperation_.clear();
    if (!challenge_.anyLength && lengthsMatter)
      anyLength_ = undergo(anyLengthTrial(solution), progress).passed();
  } catch (const InputError& error) {
    refuseAt(challenge_.solutionLine, "lesson.challenge.solution: {}", error.what());
  }
}

std::string Judge::answerIn(const std::string& attempt) const {
  const SourceMap student(attempt);
  std::string text = without(lesson_.source, {"expect"});
  for (const KeyPath& path : challenge_.settings) {
    // A missing key has its default. But a file about something else must not pass on defaults alone.
    if (path.size() > 2 && !student.has({path[0], path[1]}))
      refuse("it has no [{}], so it is no answer to this challenge", dottedKey({path[0], path[1]}));
    text = student.has(path) ? withValue(text, path, student.source(path)) : without(text, path);
  }
  Micros longest = anyLength_ ? kLongestAnswer : kNever;
  try {
    if (longestTimeIn(*loadScenario(text, logs_)) > kLongestSearchedTime) longest = kLongestSearchedTime;
  } catch (const InputError& error) {
    const auto blamed = std::ranges::find_if(challenge_.settings, [&](const KeyPath& path) {
      return challenge_.settings.size() == 1 || contains(error.what(), dottedKey(path));
    });
    throw InputError(error.what(), blamed == challenge_.settings.end() ? 0 : student.at(*blamed).line);
  }
  for (const KeyPath& path : challenge_.settings) {
    const std::optional<std::string> value = student.string(path);
    if (value && settingAt(path).second->type == ValueType::duration && parseDuration(*value) > longest) {
      refuseAt(student.at(path).line, "{}: give at most {}, so that the answer can be searched",
               dottedKey(path), durationSource(longest));
    }
  }
  return text;
}

Judge::Trial Judge::nextOperationTrial(const std::string& answer) const {
  Trial trial;
  trial.scenario = withOverrides(answer, nextOperation_);
  trial.bounds = challenge_.bounds;
  trial.premise = "Send one more operation. ";
  return trial;
}

Judge::Trial Judge::anyLengthTrial(const std::string& answer) const {
  Trial trial{answer, challenge_.bounds};
  trial.bounds.maxDelay = kNever;
  trial.bounds.allowed = stallsAndDelaysOf(challenge_.bounds);
  // Every sender gives up on a stall that is long enough.
  trial.bounds.requireDelivered = false;
  // Nor is a window that the student cannot change the student's fault.
  const SharedPlan plan = loadScenario(answer, logs_);
  for (const NodePlan& node : plan->nodes) {
    if (node.window != kNever && std::ranges::count(challenge_.settings, pathOf(node) / "window") == 0)
      trial.liftedWindows.push_back(pathOf(node) / "window");
  }
  return trial;
}

Grade Judge::undergo(const Trial& trial, Progress* progress) const {
  std::string searched = trial.scenario;
  for (const KeyPath& path : trial.liftedWindows)
    searched = withValue(searched, path, inQuotes(durationSource(kEndlessWindow)));
  const SearchResult result = explore(*loadScenario(searched, logs_), trial.bounds, progress);
  Grade grade{result.verdict, {}, trial.scenario};
  if (result.verdict == SearchVerdict::cutShort)
    grade.reason = say("The search was cut short: {}.", result.limit);
  if (result.verdict != SearchVerdict::violated) return grade;
  // Unlike an ordinary counterexample it is still the lesson, though like one it has no random loss.
  std::string shown = trial.scenario;
  if (const std::string network = SourceMap(result.plan->source).source({"network"});
      network != SourceMap(shown).source({"network"}))
    shown = withValue(without(shown, {"network"}), {"network"}, network.empty() ? "{}" : network);
  grade.scenario = withFaults(*loadScenario(shown, logs_), result.faults);
  grade.reason = trial.premise;
  for (const Fault& fault : result.faults) grade.reason += describeFault(*result.plan, {&fault, 1}) + ". ";
  grade.reason += grade.reason.empty() ? "In the lesson's own run: " : "Then: ";
  grade.reason += describeHarm(Run(traceOf(loadScenario(grade.scenario, logs_), progress)));
  return grade;
}

Grade Judge::grade(const std::string& answer, Progress* progress) const {
  if (!challenge_.goal.empty()) {
    const SharedPlan plan = loadScenario(withValue(answer, {"expect"}, challenge_.goal), logs_);
    std::vector<std::string> missed;
    for (const Remark& remark : unmetExpectations(*plan, summarise(*plan, progress), plan->expectations))
      missed.push_back(remark.text);
    if (!missed.empty())
      return {SearchVerdict::violated, say("It misses the goal: {}.", joined(missed, "; ")), plan->source};
  }
  std::vector<Trial> trials{{answer, challenge_.bounds}};
  if (!nextOperation_.empty()) trials.push_back(nextOperationTrial(answer));
  if (anyLength_) trials.push_back(anyLengthTrial(answer));
  for (const Trial& trial : trials) {
    if (Grade grade = undergo(trial, progress); !grade.passed()) return grade;
  }
  return {SearchVerdict::noViolationFound, describePassed(challenge_, !nextOperation_.empty(), anyLength_),
          answer};
}

std::string Judge::handout() const {
  const KeyPath challenge{"lesson", "challenge"};
  std::string text = withoutAll(lesson_.source, {{"expect"}, challenge / "solution"});
  if (nextOperation_.empty() && !nextOperationChanges(challenge_, *loadScenario(text, logs_)).empty())
    text = withValue(text, challenge / "next_operation", "false");
  return anyLength_ ? withValue(text, challenge / "any_length", "true") : text;
}

bool missesGoal(const Lesson& lesson, const Run& run) {
  return lesson.challenge && !lesson.challenge->goal.empty() &&
         SourceMap(run.plan().source).source({"expect"}) == lesson.challenge->goal &&
         !unmetExpectations(run.plan(), run.summary(), run.plan().expectations).empty();
}

}  // namespace idem
