#include "ui/window/files.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/edit/overrides.h"
#include "core/logs/log_reader.h"
#include "core/runfile/run_file.h"
#include "core/scenario/load.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

void rememberRecent(const QString& path) {
  constexpr int kMostRecent = 10;
  QStringList recent = QSettings().value("recent").toStringList();
  recent.removeAll(path);
  recent.prepend(path);
  QSettings().setValue("recent", recent.mid(0, kMostRecent));
}

}  // namespace

Files::Files(QWidget* window, Session& session, Tutor& tutor)
    : window_(window), session_(session), tutor_(tutor) {
  // Editors save in several steps.
  settling_.setSingleShot(true);
  settling_.setInterval(150);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&settling_, &QTimer::timeout, this, &Files::onDiskChanged);
  connect(&session, &Session::originChanged, this, [this] {
    watch();
    onDisk_.contains(session_.origin().path) ? settling_.start() : readDisk();
  });
}

void Files::openAtStart(const QString& name, const std::vector<std::string>& overrides) {
  if (isLogFile(name.toStdString())) {
    openAtStart({}, {});
    open(name);
    return;
  }
  const QString chosen = name.isEmpty() ? toQt(kOpeningExample) : name;
  Input input = openInput(chosen.toStdString());
  std::string changed = overrides.empty() ? "" : loadScenario(input.scenario, overrides, unreadLog)->source;
  adopt(std::move(input), chosen);
  if (!overrides.empty()) session_.edit([&](const std::string& /*text*/) { return changed; });
  if (!name.isEmpty() && overrides.empty() && session_.origin().path.isEmpty() && !QFileInfo::exists(name))
    tutor_.start();
}

void Files::adopt(Input input, const QString& name) {
  const QFileInfo file(name);
  const bool bundled = input.bundled;
  // Save must never write a scenario over the run file that it came from.
  const Origin origin{bundled || input.trace ? "" : file.absoluteFilePath(), file.fileName(),
                      bundled ? name : file.absoluteFilePath()};
  onDisk_.remove(origin.path);
  session_.open(std::move(input), origin);
  if (bundled) return;
  rememberRecent(file.absoluteFilePath());
  QSettings().setValue("folder", file.absolutePath());
}

void Files::open(const QString& name) {
  if (isLogFile(name.toStdString())) {
    rememberRecent(QFileInfo(name).absoluteFilePath());
    onLog(name);
    return;
  }
  if (!confirmLeaving()) return;
  const auto failed = [this, name](const InputError& error) {
    showProblem(window_, toQt(error.in(name.toStdString())));
  };
  job_.start([name](Progress* progress) { return openInput(name.toStdString(), progress); },
             [=, this, agreed = session_.document().text()](Input input) {
               session_.commitTyping();
               if (session_.document().text() != agreed && !confirmLeaving()) return;
               const bool saved = input.trace.has_value();
               try {
                 adopt(std::move(input), name);
                 if (!saved) tutor_.start();
               } catch (const InputError& error) {
                 failed(error);
               }
             },
             failed);
  onBusy();
}

bool Files::openText(const std::string& text, const QString& name) {
  if (!confirmLeaving()) return false;
  session_.open({text}, {.name = name});
  return true;
}

void Files::chooseAndOpen() {
  const QString path =
      QFileDialog::getOpenFileName(window_, words("Open"), QSettings().value("folder").toString(),
                                   words("Scenarios, runs and request logs (*.toml *.idemrun *.csv *.tsv "
                                         "*.jsonl *.ndjson *.log);;All files (*)"));
  if (!path.isEmpty()) open(path);
}

bool Files::save() { return session_.origin().path.isEmpty() ? saveAs() : saveTo(session_.origin().path); }

bool Files::saveAs() {
  const QString path = askSavePath(window_, words("Save the scenario, with all its keys and payloads"),
                                   session_.origin().name, "idem.toml");
  return !path.isEmpty() && saveTo(path);
}

bool Files::saveTo(const QString& path) {
  session_.commitTyping();
  const auto moved = [from = session_.folder(), to = QFileInfo(path).absolutePath().toStdString()](
                         std::string text) { return withLogsSeenFrom(std::move(text), from, to); };
  try {
    writeFile(path.toStdString(), moved(session_.document().fileBytes()));
  } catch (const InputError& error) {
    showProblem(window_, toQt(error.in(path.toStdString())));
    return false;
  }
  onDisk_.remove(path);
  session_.setOrigin({path, QFileInfo(path).fileName(), path});
  session_.document().replace(moved(session_.document().text()));
  session_.document().setModified(false);
  rememberRecent(path);
  session_.announce(words("Saved {}", path.toStdString()));
  return true;
}

void Files::saveRunAs() {
  const SharedRun run = session_.view().snapshot().sharedRun();
  const QString path = askSavePath(window_, words("Save the run, with all its keys and payloads"),
                                   session_.origin().name, toQt(kRunFileExtension.substr(1)));
  if (path.isEmpty()) return;
  session_.saves().add(
      {path, [run](const std::filesystem::path& file, Progress* progress) { saveRun(*run, file, progress); },
       [this, path] {
         rememberRecent(path);
         session_.announce(words("Saved {}", path.toStdString()));
       },
       [this, path](const InputError& error) { showProblem(window_, toQt(error.in(path.toStdString()))); }});
}

bool Files::confirmClosing() {
  Saves& saves = session_.saves();
  if (saves.job().running() &&
      ask(window_, words("A file is still being written."), {words("Stop it"), words("Wait")}) != 0)
    return false;
  if (!confirmLeaving()) return false;
  saves.cancelAll();
  job_.cancel();
  session_.cancel();
  return true;
}

bool Files::confirmLeaving() {
  session_.commitTyping();
  if (!session_.hasEdits() || tutor_.takesBundledLesson()) return true;
  const int answer = ask(window_, words("{} has unsaved edits.", session_.origin().name.toStdString()),
                         {words("Save"), words("Discard"), words("Cancel")});
  return answer == 1 || (answer == 0 && save());
}

void Files::listRecent(QMenu& menu) {
  menu.clear();
  for (const QString& path : QSettings().value("recent").toStringList())
    menu.addAction(withoutMnemonics(path), this, [this, path] { open(path); });
  if (menu.isEmpty()) menu.addAction(words("No recent files"))->setEnabled(false);
}

void Files::watch() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
    watcher_.removePaths(watched);
  const QFileInfo file(session_.origin().path);
  // The folder too, since a file that is replaced drops out of the watch.
  if (file.isFile()) watcher_.addPaths({file.filePath(), file.absolutePath()});
}

void Files::readDisk() {
  const QString path = session_.origin().path;
  try {
    if (QFileInfo(path).isFile())
      onDisk_[path] = readFileStart(path.toStdString(), limit::kScenarioBytes + 1);
  } catch (const InputError& error) {
    session_.announce(toQt(error.in(path.toStdString())));
  }
}

void Files::onDiskChanged() {
  const std::string before = onDisk();
  watch();
  readDisk();
  if (onDisk() == before) return;
  session_.commitTyping();
  const std::string name = session_.origin().name.toStdString();
  if (session_.hasEdits() && ask(window_, words("{} has changed on disk, and has unsaved edits here.", name),
                                 {words("Reload"), words("Keep my edits")}) != 0) {
    return;
  }
  try {
    Document fresh;
    fresh.load(onDisk());
    // As an edit, so that the view keeps its place and Undo goes back.
    session_.edit([&](const std::string& /*text*/) { return fresh.text(); });
    session_.document().setModified(false);
    session_.announce(words("Reloaded {}", name));
  } catch (const InputError& error) {
    session_.announce(toQt(error.in(name)));
  }
}

}  // namespace idem
