#pragma once

#include <QWidget>

#include "ui/session/session.h"

class QLabel;

namespace idem {

class CodeEditor;

/// The scenario's text, which runs as it is typed.
class SourcePanel : public QWidget {
 public:
  explicit SourcePanel(Session& session);

  void goToProblem();

 private:
  void showResult();
  void foldSpoilers();

  Session& session_;
  CodeEditor* editor_;
  QLabel* remarks_;
  QLabel* folded_;
};

}  // namespace idem
