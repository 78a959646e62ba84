#pragma once

#include <functional>
#include <string>
#include <vector>

namespace idem {

struct Launch {
  /// Empty for the opening example.
  std::string file;
  std::vector<std::string> overrides;
  /// Runs in place of the window if there is no display, and gives the exit status.
  std::function<int()> withoutDisplay;
};

/// Shows the window until it is closed. Throws InputError if the file cannot be read.
int launchWindow(const Launch& launch, char** arguments);

}  // namespace idem
