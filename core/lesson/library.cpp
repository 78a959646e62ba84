#include "core/lesson/library.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "core/lesson/lesson.h"
#include "core/runfile/run_file.h"
#include "core/scenario/load.h"
#include "core/tables/query.h"
#include "resources/resources.h"

namespace idem {
namespace {

/// Files are numbered to give their order: "02-safe-retry".
std::string_view lessonNameOf(const Resource& resource) {
  return resource.name.substr(resource.name.find('-') + 1);
}

std::string readScenarioFile(const std::filesystem::path& path) {
  return readFileStart(path, limit::kScenarioBytes + 1);
}

LessonEntry entryOfFile(const std::filesystem::path& path) {
  LessonEntry entry{path.string(), path.stem().string(), path.parent_path().filename().string()};
  try {
    const SharedPlan plan = planOfLesson(entry.name);
    if (!plan->title.empty()) entry.title = plan->title;
    if (const std::optional<Lesson> lesson = readLesson(plan->source)) entry.chapter = lesson->chapter;
  } catch (const InputError& error) {
    entry.problem = error.in(entry.name);
  }
  return entry;
}

}  // namespace

std::vector<LessonEntry> bundledLessons() {
  std::vector<LessonEntry> entries;
  for (const Resource& resource : allResources()) {
    const std::optional<Lesson> lesson =
        resource.folder == "lessons" ? readLesson(std::string(resource.text)) : std::nullopt;
    if (lesson) entries.push_back({std::string(lessonNameOf(resource)), lesson->title, lesson->chapter});
  }
  return entries;
}

std::optional<std::string> bundledLessonText(std::string_view name) {
  for (const Resource& resource : allResources()) {
    if (resource.folder == "lessons" && lessonNameOf(resource) == name) return std::string(resource.text);
  }
  return std::nullopt;
}

std::vector<LessonEntry> lessonsIn(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<LessonEntry> entries;
  for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder, error)) {
    if (file.path().extension() == ".toml") entries.push_back(entryOfFile(file.path()));
  }
  if (error) refuse("cannot be read: {}", error.message());
  if (entries.empty()) refuse("the folder has no .toml files");
  std::ranges::sort(entries, naturalLess, &LessonEntry::name);
  return entries;
}

Input openInput(const std::string& name, Progress* progress) {
  std::error_code ignored;
  if (!std::filesystem::exists(name, ignored) || std::filesystem::is_directory(name, ignored)) {
    if (std::optional<std::string> text = bundledLessonText(name)) return {std::move(*text), {}, true};
    std::vector<std::string_view> lessons;
    for (const Resource& resource : allResources()) {
      if (resource.folder == "lessons") lessons.push_back(lessonNameOf(resource));
    }
    if (name.find_first_of("./") == std::string::npos)
      refuse("there is no such file or lesson{}", didYouMean(name, lessons));
  }
  std::string text = readScenarioFile(name);
  if (!isRunFile(name, text)) return {std::move(text)};
  Trace trace = loadRun(name, progress);
  return {trace.plan->source, std::move(trace)};
}

SharedPlan planOfLesson(const std::string& name) { return loadScenario(openInput(name).scenario); }

}  // namespace idem
