#pragma once

#include <QWidget>

#include "ui/session/viewpoint.h"

class QVBoxLayout;

namespace idem {

/// The chain of causes of the selected event, or of the run's worst if none is selected.
class WhyPanel : public QWidget {
 public:
  explicit WhyPanel(Viewpoint& view);

 private:
  void refresh();
  void addDetails(EventId id);

  Viewpoint& view_;
  QVBoxLayout* column_;
};

}  // namespace idem
