#pragma once

#include <QLineEdit>

#include "ui/session/session.h"

namespace idem {

/// Searches the run by GID, key or operation. What does not match fades, and Enter goes from match to match.
class FindBox : public QLineEdit {
 public:
  explicit FindBox(Session& session);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void search(bool goToFirst);
  void advance(int direction);

  Session& session_;
  std::vector<EventId> matches_;
  Job job_;
};

}  // namespace idem
