#include "ui/window/recovery.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QUuid>

#include "core/base/files.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

QDir recoveryFolder() {
  const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/unsaved");
  // Scenarios hold their users' payloads.
  if (folder.mkpath("."))
    QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  return folder;
}

}  // namespace

Recovery::Recovery(Session& session)
    : session_(session),
      path_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::WithoutBraces) + ".ini")),
      lock_(path_ + ".owner") {
  constexpr int kDelayMs = 400;
  lock_.tryLock();
  delay_.setSingleShot(true);
  delay_.setInterval(kDelayMs);
  connect(&delay_, &QTimer::timeout, this, &Recovery::keepCopy);
  // Not restarted, so that steady typing is saved too.
  const auto soon = [this] {
    if (!delay_.isActive()) delay_.start();
  };
  connect(&session, &Session::textChanged, this, soon);
  connect(session.document().editable(), &QTextDocument::modificationChanged, this, soon);
}

Recovery::~Recovery() { QFile::remove(path_); }

void Recovery::keepCopy() {
  if (!session_.document().modified()) {
    QFile::remove(path_);
    return;
  }
  QSettings copy(path_, QSettings::IniFormat);
  copy.setValue("path", session_.origin().path);
  copy.setValue("name", session_.origin().name);
  copy.setValue("text", toQt(session_.document().fileBytes()).toUtf8());
}

bool Recovery::offerLeftovers(QWidget* parent) {
  for (const QFileInfo& file : recoveryFolder().entryInfoList({"*.ini"}, QDir::Files, QDir::Time)) {
    QLockFile owner(file.filePath() + ".owner");
    owner.setStaleLockTime(0);
    if (!owner.tryLock()) continue;
    const QSettings copy(file.filePath(), QSettings::IniFormat);
    const Origin origin{copy.value("path").toString(), copy.value("name").toString()};
    const int answer =
        ask(parent, words("IdemLab was stopped with unsaved edits to {}.", origin.name.toStdString()),
            {words("Restore"), words("Discard"), words("Later")});
    if (answer == 0) {
      session_.open({copy.value("text").toByteArray().toStdString()}, origin);
      session_.document().setModified(true);
      keepCopy();
    }
    if (answer != 2) QFile::remove(file.filePath());
    if (answer == 0) return true;
  }
  return false;
}

}  // namespace idem
