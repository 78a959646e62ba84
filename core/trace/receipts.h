#pragma once

#include <string>

#include "core/trace/narrator.h"

namespace idem {

/// How a receipt stands after the first `passed` events.
Caption receiptOutcome(const Run& run, EventId receipt, EventId passed);
/// One sentence on what an operator should do about it.
std::string receiptAdvice(const Run& run, EventId receipt, EventId passed);

/// What an operator's action would do if it were taken now, after the end of the run.
struct ActionPreview {
  Action action = Action::replay;
  OpId target = kNoOp;
  /// Binds the preview to the execute.
  std::string key;
  std::string receipt;
  std::string consequence;
  bool possible = true;
  bool runsAgain = false;
  Micros at = 0;
};

/// An action names an operation, and acts on that operation's first receipt.
/// Each preview binds a key, so it gets one that `earlierPreviews` did not.
ActionPreview previewAction(const Run& run, Action action, OpId target, int earlierPreviews = 0);
/// The scenario with an operator who previews and then executes. Throws InputError.
std::string withOperatorAction(const Run& run, const ActionPreview& preview, bool confirmed);

}  // namespace idem
