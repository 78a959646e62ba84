#pragma once

#include <QDir>
#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>
#include <functional>
#include <string>

namespace idem {

/// Runs the program in a scratch folder, with no display.
class Terminal {
 public:
  /// ThreadSanitizer aborts at the way in which Qt starts a process.
  static bool canRun() { return !qEnvironmentVariableIsSet("TSAN_OPTIONS"); }

  /// `before` is for the shell. `meanwhile` gets the running process. Gives -1 if a signal ended it.
  int run(const QStringList& arguments, const QString& before = "",
          const std::function<void(QProcess&)>& meanwhile = {}) {
    QProcess process;
    process.setWorkingDirectory(folder_.path());
    process.start(
        "sh",
        QStringList{"-c", "unset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM; " + before + " exec \"$0\" \"$@\"",
                    PROGRAM} +
            arguments);
    if (meanwhile) meanwhile(process);
    process.waitForFinished(120'000);
    out = process.readAllStandardOutput();
    err = process.readAllStandardError();
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
  }
  std::string path(const QString& name) const { return folder_.filePath(name).toStdString(); }
  QStringList files() const { return QDir(folder_.path()).entryList(QDir::Files | QDir::Hidden); }
  QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }

  QString out;
  QString err;

 private:
  QTemporaryDir folder_;
};

}  // namespace idem
