#pragma once

#include <QFileSystemWatcher>
#include <QHash>

#include "ui/session/tutor.h"

class QMenu;

namespace idem {

/// Opens and saves for the window, asks before edits would be lost, and notices changes on disk.
class Files : public QObject {
 public:
  Files(QWidget* window, Session& session, Tutor& tutor);

  /// Throws InputError. An empty name is the opening example.
  void openAtStart(const QString& name, const std::vector<std::string>& overrides);
  /// A path or a bundled lesson. A lesson starts at once.
  void open(const QString& name);
  bool openText(const std::string& text, const QString& name);
  void chooseAndOpen();

  bool save();
  bool saveAs();
  void saveRunAs();
  /// Returns false if the user would rather keep working.
  bool confirmLeaving();
  /// The same for closing the window, which also ends the writing of files.
  bool confirmClosing();
  /// What the open file held when it was last read or written here.
  std::string onDisk() const { return onDisk_.value(session_.origin().path); }

  void listRecent(QMenu& menu);
  const Job& job() const { return job_; }
  void cancel() { job_.cancel(); }
  /// Gets the files that are request logs.
  std::function<void(const QString&)> onLog;
  /// Called whenever it starts to read a file.
  std::function<void()> onBusy = [] {};

 private:
  void adopt(Input input, const QString& name);
  bool saveTo(const QString& path);
  void watch();
  void readDisk();
  void onDiskChanged();

  QWidget* window_;
  Session& session_;
  Tutor& tutor_;
  QFileSystemWatcher watcher_;
  QTimer settling_;

  /// By path, since a file may change while a scenario that was derived from it is shown.
  QHash<QString, std::string> onDisk_;
  Job job_;
};

}  // namespace idem
