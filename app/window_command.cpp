#include "app/command.h"
#include "core/lesson/library.h"
#include "ui/window/launch.h"

namespace idem {

int openWindow(const InputOptions& input, char** arguments) {
  const auto inTerminal = [&] {
    RunCommand command{input, false, ""};
    if (input.file.empty()) command.input.file = kOpeningExample;
    printError(
        say("There is no display for the window, so this runs {} in the terminal. See idemlab --help.\n",
            command.input.file));
    try {
      return perform(command);
    } catch (const Complaint& complaint) {
      printError(complaint.message);
      return int{kBadInput};
    }
  };
  return about(input.file.empty() ? "idemlab" : input.file,
               [&] { return launchWindow({input.file, input.allOverrides(), inTerminal}, arguments); });
}

}  // namespace idem
