#pragma once

#include <QWidget>

#include "ui/session/session.h"

class QVBoxLayout;

namespace idem {

/// The scenario's faults, each with a button that removes it.
class FaultList : public QWidget {
 public:
  explicit FaultList(Session& session);

 private:
  void refresh();

  Session& session_;
  QVBoxLayout* column_;
};

}  // namespace idem
