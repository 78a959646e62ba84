#pragma once

#include <span>
#include <string>
#include <vector>

namespace idem {

/// The broker settings of a real system, and how each is known.
struct Preset {
  std::string name;
  std::string title;
  std::string source;
  std::vector<std::string> documented;
  std::vector<std::string> observed;
  std::vector<std::string> assumed;
  std::vector<std::string> leftOut;
};

std::span<const Preset> allPresets();
/// Throws InputError, without a line.
const Preset& presetNamed(std::string_view name);
/// As TOML, or empty if the preset leaves the key alone.
std::string presetValue(const Preset& preset, std::string_view key);

}  // namespace idem
