#pragma once

#include <QWidget>

#include "core/edit/parts.h"
#include "ui/session/session.h"

class QCheckBox;
class QLabel;
class QLineEdit;

namespace idem {

class Picker;

/// One setting, built from its description. It edits the scenario's text and shows what that says.
class SettingField : public QWidget {
 public:
  /// Its object name is the setting's dotted key.
  SettingField(Session& session, ScenarioPart part, const Setting& setting, const QString& title,
               int titleWidth);
  ~SettingField() override;

  void refresh(const SourceMap& map);

 private:
  QWidget* makeEditor();
  void listOptions(const SourceMap& map);
  QString defaultText(const SourceMap& map) const;
  QString explanationOf(const QString& value) const;
  /// Why the scenario cannot be loaded or does not meet its expectations, if this setting is to blame.
  QString complaintIn(const SourceMap& map) const;
  /// For an expectation, its name in the summary; otherwise, and while the run is concealed, empty.
  std::string expectedField() const;
  void commitTyping();
  void commitText(const QString& typed);
  void commit(const std::optional<std::string>& value);

  Session& session_;
  ScenarioPart part_;
  const Setting& setting_;
  QCheckBox* flag_ = nullptr;
  Picker* picker_ = nullptr;
  QLineEdit* line_ = nullptr;
  QLabel* explanation_;
  QString shown_;
  QStringList options_;
};

/// Without the backticks that mark code in the manual.
QString helpText(std::string_view help);
/// "on_mismatch" as "On mismatch".
QString titleOfKey(std::string_view key);

}  // namespace idem
