#pragma once

#include <QWidget>

#include "ui/session/viewpoint.h"

class QLabel;

namespace idem {

class Picker;
class StateCardsView;

/// What the nodes hold at the playhead.
class StatePanel : public QWidget {
 public:
  explicit StatePanel(Viewpoint& view);

 private:
  void listNodes();
  void refresh();

  Viewpoint& view_;
  QLabel* title_;
  Picker* node_;
  StateCardsView* cards_;
};

}  // namespace idem
