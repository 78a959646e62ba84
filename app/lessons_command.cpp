#include "app/command.h"
#include "core/lesson/library.h"

namespace idem {

int listLessons(const std::string& folder) {
  std::vector<std::vector<std::string>> rows;
  std::string chapter;
  int status = kSuccess;
  for (const LessonEntry& entry :
       folder.empty() ? bundledLessons() : about(folder, [&] { return lessonsIn(folder); })) {
    if (!entry.problem.empty()) {
      printError(entry.problem);
      status = kBadInput;
      continue;
    }
    if (entry.chapter != chapter)
      rows.push_back({(rows.empty() ? "" : "\n") + shortened(chapter = entry.chapter, 200)});
    rows.push_back({"  " + entry.name, shortened(entry.title, 200)});
  }
  print(alignedRows(rows));
  return status;
}

}  // namespace idem
