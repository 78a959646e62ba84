#include "core/lesson/lesson.h"

#include "core/base/spelling.h"
#include "core/edit/parts.h"
#include "core/edit/source_map.h"
#include "core/scenario/document.h"
#include "core/scenario/fields.h"

namespace idem {
namespace {

constexpr std::size_t kMostChoices = 26;

Kind kindNamed(std::string_view name) {
  if (const std::optional<Kind> kind = valueNamed<Kind>(name)) return *kind;
  refuse("\"{}\" is not a kind of event{}", shortened(name, 60), didYouMean(name, kNamesOf<Kind>));
}

Question readQuestion(const Fields& fields) {
  Question question;
  question.text = trimmed(fields.text("ask"));
  question.because = trimmed(fields.textOr("because", ""));
  question.line = fields.line("choices");
  const std::string field = fields.text("answer");
  const toml::table* choices = fields.value("choices").as_table();
  if (!choices || choices->size() < 2)
    fields.refuseKey("choices", "give at least two, as in {{ One = 1, Two = 2 }}");
  if (choices->size() > kMostChoices) fields.refuseKey("choices", "give at most {}", kMostChoices);
  for (const auto& [text, value] : inFileOrder(*choices)) {
    const toml::node_view<const toml::node> view(value);
    const std::optional<double> least = (view.is_array() ? view[0] : view).value<double>();
    const std::optional<double> most = (view.is_array() ? view[1] : view).value<double>();
    const std::string verdict = view.value_or(std::string{});
    if (field == "verdict" ? verdict.empty() : !least || !most) {
      fields.refuseKey("choices",
                       "\"{}\" needs a number, a range such as [10, 99], or for the verdict its name",
                       shortened(text, 60));
    }
    Question::Option& option = question.options.emplace_back();
    option.text = text;
    option.right = {field, fields.line("answer"), verdict, least.value_or(0), most.value_or(0)};
  }
  return question;
}

LessonStep readStep(const Fields& fields) {
  LessonStep step;
  step.text = trimmed(fields.text("text"));
  step.line = fields.line("kind");
  step.toEnd = fields.textOr("kind", "") == "end";
  if (!step.toEnd && (fields.has("kind") || fields.has("op") || fields.has("node")))
    step.kind = fields.blame("kind", [&] { return kindNamed(fields.text("kind")); });
  step.op = fields.textOr("op", "");
  step.node = fields.textOr("node", "");
  step.nth = fields.integer("nth", 1, std::numeric_limits<std::int32_t>::max());
  if (fields.has("ask") || fields.has("choices")) step.question = readQuestion(fields);
  return step;
}

Challenge readChallenge(const Fields& fields, const std::string& source) {
  Challenge challenge;
  challenge.text = trimmed(fields.text("text"));
  if (fields.has("solution")) challenge.solution = fields.texts("solution");
  challenge.solutionLine = fields.line("solution");
  if (fields.has("goal")) challenge.goal = SourceMap(source).source({"lesson", "challenge", "goal"});
  challenge.goalLine = fields.line("goal");
  if (fields.has("next_operation")) challenge.nextOperation = fields.flag("next_operation");
  if (fields.has("any_length")) challenge.anyLength = fields.flag("any_length");
  for (const std::string& path : fields.texts("settings"))
    challenge.settings.push_back(fields.blame("settings", [&] { return parseKeyPath(path); }));
  for (const KeyPath& path : challenge.settings) {
    if (!settingAt(path).second) fields.refuseKey("settings", "{} is not a setting", dottedKey(path));
  }
  if (challenge.settings.empty()) fields.refuseKey("settings", "list at least one");
  challenge.bounds = readBounds(fields);
  challenge.bounds.requireDelivered = challenge.goal.empty();
  return challenge;
}

}  // namespace

std::optional<Lesson> readLesson(const std::string& source) {
  if (!contains(source, "lesson")) return std::nullopt;
  const toml::table document = parseDocument(source);
  const Fields top(Sheet{&document}, document, Section::top, "");
  if (!top.has("lesson")) return std::nullopt;
  const Fields fields = top.table("lesson");
  // Member by member: g++ 12 frees twice what an aggregate holds when a later initialiser throws.
  Lesson lesson;
  lesson.source = source;
  lesson.title = top.textOr("title", "Untitled lesson");
  lesson.chapter = fields.text("chapter");
  for (const Fields& step : fields.tables("step")) lesson.steps.push_back(readStep(step));
  if (lesson.steps.empty()) fields.refuseKey("", "needs at least one [[lesson.step]]");
  if (fields.has("challenge")) lesson.challenge = readChallenge(fields.table("challenge"), source);
  return lesson;
}

bool Question::Option::isRightIn(const Run& run) const {
  return unmetExpectations(run.plan(), run.summary(), {&right, 1}).empty();
}

std::optional<std::size_t> Question::answerIn(const Run& run) const {
  for (std::size_t index = 0; index < options.size(); ++index) {
    if (options[index].isRightIn(run)) return index;
  }
  return std::nullopt;
}

EventId LessonStep::eventIn(const Run& run) const {
  if (toEnd) return run.size() - 1;
  std::int64_t seen = 0;
  for (EventId id = 0; id < run.size() && kind; ++id) {
    const bool fits = run[id].kind == *kind && (node.empty() || run.nodeOf(id).name == node) &&
                      (op.empty() || run.plan().opName(run[id].op) == op);
    if (fits && ++seen == nth) return id;
  }
  return kNoEvent;
}

EventId Lesson::eventOfStep(std::size_t index, const Run& run) const {
  for (std::size_t count = std::min(index + 1, steps.size()); count > 0; --count) {
    const LessonStep& step = steps[count - 1];
    if (step.kind || step.toEnd) return step.eventIn(run);
  }
  return kNoEvent;
}

EventId horizonAt(EventId id, const Run& run) {
  EventId horizon = id + 1;
  // A request is shown with the messages that it carries.
  while (horizon < run.size() && run[horizon].kind == Kind::messageSent) ++horizon;
  return horizon;
}

std::string letterOfChoice(std::size_t index) { return {static_cast<char>('A' + index)}; }

}  // namespace idem
