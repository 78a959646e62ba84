#pragma once

#include "ui/diagram/diagram_view.h"
#include "ui/session/session.h"

namespace idem {

/// Gives the diagram's right-click menu the faults that could strike at the pointer, and ways to narrow the
/// view.
void offerWhatIfs(DiagramView& diagram, Session& session);

}  // namespace idem
