#include "ui/window/recovery.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QUuid>

#include "core/base/files.h"
#include "core/base/limits.h"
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

QByteArray fingerprintOf(QByteArrayView bytes) {
  return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

/// Whether there is a file that no longer holds what the edits were made to.
bool hasChangedSince(const QString& path, const QByteArray& fingerprint) {
  QFile file(path);
  return QFileInfo::exists(path) && (!file.open(QIODevice::ReadOnly) ||
                                     fingerprintOf(file.read(limit::kScenarioBytes + 1)) != fingerprint);
}

}  // namespace

Recovery::Recovery(Session& session, const Files& files)
    : session_(session),
      files_(files),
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
  if (!session_.hasEdits()) {
    QFile::remove(path_);
    return;
  }
  QSettings copy(path_, QSettings::IniFormat);
  copy.setValue("path", session_.origin().path);
  copy.setValue("base", fingerprintOf(files_.onDisk()));
  copy.setValue("name", session_.origin().name);
  copy.setValue("text", QByteArray::fromStdString(session_.document().fileBytes()));
}

void Recovery::offerLeftovers(QWidget* parent) {
  for (const QFileInfo& file : recoveryFolder().entryInfoList({"*.ini"}, QDir::Files, QDir::Time)) {
    QLockFile owner(file.filePath() + ".owner");
    owner.setStaleLockTime(0);
    if (!owner.tryLock()) continue;
    const QSettings copy(file.filePath(), QSettings::IniFormat);
    Origin origin{copy.value("path").toString(), copy.value("name").toString()};
    QString question = words("IdemLab was stopped with unsaved edits to {}.", origin.name.toStdString());
    if (hasChangedSince(origin.path, copy.value("base").toByteArray())) {
      question += words(" That file has changed since, so they will open under another name.");
      origin = {.name = stemOf(origin.name) + "-restored"};
    }
    const int answer = ask(parent, question, {words("Restore"), words("Discard"), words("Later")});
    if (answer == 0) {
      session_.open({copy.value("text").toByteArray().toStdString()}, origin);
      session_.document().setModified(true);
      keepCopy();
    }
    if (answer != 2) QFile::remove(file.filePath());
    if (answer == 0) return;
  }
}

}  // namespace idem
