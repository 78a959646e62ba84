#include "core/lesson/marking.h"

#include <filesystem>
#include <map>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/plan/request_log.h"
#include "core/scenario/load.h"

namespace idem {

namespace {

std::string readHomework(const std::string& file) {
  std::error_code ignored;
  // A pipe or a device might never end.
  if (std::filesystem::is_other(file, ignored)) refuse("it is not an ordinary file");
  return readFileStart(file, limit::kScenarioBytes + 1);
}

std::string withItsLine(const InputError& error) {
  return error.line() > 0 ? say("line {}: {}", error.line(), error.what()) : error.what();
}

/// It does not count, but may be why an answer fails: a misspelt setting keeps its default.
std::string remarkOnMistakeIn(const std::string& homework) try {
  loadScenario(homework, unreadLog);
  return {};
} catch (const InputError& error) {
  return say(" The file also has a mistake ({}).", withItsLine(error));
}

Marking markAnswer(const Judge& judge, const std::string& answer, Micros timeLimit) try {
  Progress clock(nullptr, timeLimit);
  const Grade grade = judge.grade(answer, &clock);
  return {grade.passed() ? Marking::Result::pass : Marking::Result::fail, grade.reason};
} catch (const OutOfTime&) {
  return {Marking::Result::fail, say("It could not be judged in {}.", durationLabel(timeLimit))};
} catch (const std::bad_alloc&) {
  return {Marking::Result::fail, "It could not be judged in the memory that there is."};
} catch (const InputError& error) {
  return {Marking::Result::fail, say("It cannot be searched: {}.", error.what())};
}

}  // namespace

std::vector<Marking> mark(const Judge& judge, std::span<const std::string> files, Micros timeLimit) {
  std::vector<Marking> marks(files.size());
  std::vector<std::string> answers(files.size());
  std::vector<std::string> remarks(files.size());
  parallelFor(files.size(), 0, [&](std::size_t index) {
    try {
      const std::string homework = readHomework(files[index]);
      answers[index] = judge.answerIn(homework);
      remarks[index] = remarkOnMistakeIn(homework);
    } catch (const InputError& error) {
      marks[index].reason = withItsLine(error);
    }
  });
  std::map<std::string_view, Marking> judged;
  std::vector<std::string_view> distinct;
  for (const std::string& answer : answers) {
    if (!answer.empty() && judged.try_emplace(answer).second) distinct.emplace_back(answer);
  }
  parallelFor(distinct.size(), 0, [&](std::size_t each) {
    judged.at(distinct[each]) = markAnswer(judge, std::string(distinct[each]), timeLimit);
  });
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (!answers[index].empty()) marks[index] = judged.at(answers[index]);
    if (marks[index].result == Marking::Result::fail) marks[index].reason += remarks[index];
  }
  return marks;
}

}  // namespace idem
