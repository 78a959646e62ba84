#include "core/scenario/preset.h"

#include "core/base/error.h"
#include "resources/resources.h"

namespace idem {

namespace {

Preset readPreset(const Resource& resource) {
  Preset preset;
  preset.file = parseDocument(resource.text);
  preset.name = resource.name;
  preset.title = preset.file["title"].value_or("");
  preset.source = preset.file["source"].value_or("");
  for (const auto& [key, notes] : {std::pair{"documented", &preset.documented},
                                   {"observed", &preset.observed},
                                   {"assumed", &preset.assumed},
                                   {"left_out", &preset.leftOut}}) {
    if (const toml::array* list = preset.file[key].as_array()) {
      for (const toml::node& note : *list) notes->emplace_back(note.value_or(""));
    }
  }
  return preset;
}

}  // namespace

std::span<const Preset> allPresets() {
  static const std::vector<Preset> presets = [] {
    std::vector<Preset> all;
    for (const Resource& resource : allResources()) {
      if (resource.folder == "presets") all.push_back(readPreset(resource));
    }
    return all;
  }();
  return presets;
}

const Preset& presetNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Preset& preset : allPresets()) {
    if (preset.name == name) return preset;
    names.push_back(preset.name);
  }
  refuse("there is no preset \"{}\"; the presets are {}", shortened(name, 60), joined(names, ", "));
}

}  // namespace idem
