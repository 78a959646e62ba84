#include "ui/course/site.h"

#include <absl/strings/ascii.h>

#include <set>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/engine/simulate.h"
#include "core/export/exports.h"
#include "core/lesson/authoring.h"
#include "core/lesson/judge.h"
#include "ui/course/legend.h"
#include "ui/course/lesson_page.h"
#include "ui/course/markup.h"

namespace idem {

namespace {

namespace fs = std::filesystem;

/// By these a later writing knows the files that it may replace.
constexpr std::string_view kPageSignature = R"(<meta name="generator" content="IdemLab">)";
constexpr std::string_view kHandoutSignature = "# A challenge from an IdemLab course.";

struct CourseLesson {
  std::string source;
  /// Of its files in the site.
  std::string stem;
  SharedPlan plan;
  Lesson lesson;
};

template <class Work>
auto naming(const fs::path& file, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(error.in(file.string()));
  }
}

/// A name that needs no escaping in a link, and differs from those taken on any file system.
std::string stemFor(const std::string& name, std::set<std::string>& taken) {
  std::string plain = lowered(fs::path(name).stem().string());
  if (plain.ends_with(".idem")) plain = fs::path(plain).stem().string();
  std::ranges::replace_if(
      plain, [](char byte) { return !absl::ascii_isalnum(static_cast<unsigned char>(byte)); }, '-');
  std::string stem = plain;
  for (int number = 2; !taken.insert(stem).second; ++number) stem = fmt::format("{}-{}", plain, number);
  return stem;
}

std::vector<CourseLesson> lessonsOf(const Course& course, const Progress* progress) {
  const std::vector<LessonEntry> entries =
      naming(course.folder, [&] { return checkedLessons(course.folder, progress); });
  std::vector<std::string> problems;
  for (const LessonEntry& entry : entries) {
    if (!entry.problem.empty()) problems.push_back(entry.problem);
  }
  if (!problems.empty()) throw InputError(joined(problems, "\n"));
  std::vector<CourseLesson> lessons;
  std::set<std::string> taken{"", "index", "glossary"};
  for (const LessonEntry& entry : entries) {
    const SharedPlan plan = naming(entry.name, [&] {
      return course.folder.empty() ? loadScenario(bundledLessonText(entry.name).value_or(""))
                                   : planOfLesson(entry.name);
    });
    if (std::optional<Lesson> lesson = readLesson(plan->source))
      lessons.push_back({entry.name, stemFor(entry.name, taken), plan, std::move(*lesson)});
  }
  if (lessons.empty()) refuse("{}: no scenario here has a [lesson]", course.folder.string());
  return lessons;
}

std::string indexPage(const Course& course, const std::vector<CourseLesson>& lessons) {
  const std::string title =
      course.folder.empty() ? "Idempotent messaging" : fs::canonical(course.folder).filename().string();
  std::string chapters;
  for (std::size_t index = 0; index < lessons.size(); ++index) {
    const Lesson& lesson = lessons[index].lesson;
    if (index == 0 || lesson.chapter != lessons[index - 1].lesson.chapter)
      chapters += fmt::format("{}<section><h2>{}</h2><ol start=\"{}\">\n",
                              index == 0 ? "" : "</ol></section>\n", markupText(lesson.chapter), index + 1);
    chapters +=
        fmt::format("<li><a href=\"{}.html\">{}</a></li>\n", lessons[index].stem, markupText(lesson.title));
  }
  FirstUses uses;
  return pageOf(
      title, "",
      fmt::format(R"(<main class="reading"><h1>{}</h1>
<p>{}</p>
<div class="chapters">{}</ol></section></div></main>)",
                  markupText(title),
                  htmlWithTerms(
                      "Networks lose packets, so senders retry. That is safe only if the work is idempotent: "
                      "doing it again changes nothing. Each lesson follows one simulated run, and asks you "
                      "to predict how it ends.",
                      uses),
                  chapters));
}

std::string glossaryPage() {
  std::string terms;
  for (const Term& term : glossary())
    terms += fmt::format("<dt id=\"{}\">{}</dt><dd>{}</dd>\n", anchorOf(term), markupText(term.name),
                         markupText(term.meaning));
  std::string signs;
  for (const LegendEntry& entry : diagramLegend(Theme::light()))
    signs +=
        fmt::format("<dt>{}</dt><dd>{}</dd>\n", inlineSvg(entry.sample, R"(role="img" aria-label="Sign")"),
                    markupText(entry.meaning));
  return pageOf("Glossary and legend", "",
                fmt::format(R"(<main class="reading"><h1>Glossary and legend</h1>
<h2>Terms</h2><dl>{}</dl>
<h2>The diagram</h2><dl class="legend">{}</dl></main>)",
                            terms, signs));
}

void refuseToReplaceOthers(const fs::path& file) {
  if (std::error_code ignored; !fs::exists(file, ignored)) return;
  const std::string start = fs::is_regular_file(file) ? readFileStart(file, 400) : "";
  if (!contains(start, kPageSignature) && !start.starts_with(kHandoutSignature))
    refuse("this is not from an earlier course; move it, or write to another folder");
}

}  // namespace

std::size_t writeCourse(const Course& course, const fs::path& output, Progress* progress) {
  if (std::error_code ignored; !course.folder.empty() && fs::equivalent(course.folder, output, ignored))
    refuse("{}: this is the folder of lessons, which has their solutions; write to another", output.string());
  const std::vector<CourseLesson> lessons = lessonsOf(course, progress);
  std::vector<std::pair<std::string, std::string>> files(2 * lessons.size());
  parallelFor(lessons.size(), 0, [&](std::size_t index) {
    const CourseLesson& each = lessons[index];
    Progress own(progress);
    naming(each.source, [&] {
      PageLinks links;
      if (index + 1 < lessons.size()) links.next = lessons[index + 1].stem + ".html";
      if (each.lesson.challenge) {
        links.handout = each.stem + ".idem.toml";
        const std::string handout = Judge(each.lesson, logsOf(*each.plan), &own).handout();
        files[2 * index + 1] = {
            links.handout, fmt::format("{}\n{}", kHandoutSignature, replaced(handout, "\xEF\xBB\xBF", ""))};
      }
      const Run run(traceOf(each.plan, &own));
      const Narrator narrator(run, {.withPayloads = course.withPayloads || course.folder.empty()});
      files[2 * index] = {each.stem + ".html", lessonPage(each.lesson, narrator, links)};
    });
    reportProgress(progress, static_cast<double>(index), static_cast<double>(lessons.size()));
  });
  std::erase_if(files, [](const auto& file) { return file.first.empty(); });
  files.emplace_back("glossary.html", glossaryPage());
  files.emplace_back("index.html", indexPage(course, lessons));

  for (const auto& file : files)
    naming(output / file.first, [&] { refuseToReplaceOthers(output / file.first); });
  if (std::error_code error; !fs::create_directories(output, error) && error)
    refuse("{}: cannot be made: {}", output.string(), error.message());
  for (const auto& file : files)
    naming(output / file.first, [&] { writeFile(output / file.first, file.second); });
  return lessons.size();
}

}  // namespace idem
