#pragma once

#include <QWidget>

#include "ui/session/session.h"

class QVBoxLayout;

namespace idem {

/// The chain of causes of the selected event, or of the run's worst if none is selected.
class WhyPanel : public QWidget {
 public:
  explicit WhyPanel(Session& session);

 private:
  void refresh();
  void offerToDropKey(EventId id);
  void addDetails(EventId id);

  Session& session_;
  Viewpoint& view_;
  QVBoxLayout* column_;
};

}  // namespace idem
