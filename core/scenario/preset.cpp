#include "core/scenario/preset.h"

#include "core/scenario/readers.h"
#include "core/scenario/source_map.h"
#include "resources/resources.h"

namespace idem {
namespace {

struct PresetLibrary {
  std::vector<Preset> presets;
  std::vector<toml::table> files;
};

std::vector<std::string> presetNotes(const toml::table& file, std::string_view key) {
  std::vector<std::string> notes;
  if (const toml::array* list = file[key].as_array()) {
    for (const toml::node& note : *list) notes.push_back(note.value_or(std::string{}));
  }
  return notes;
}

const PresetLibrary& presetLibrary() {
  static const PresetLibrary library = [] {
    PresetLibrary loaded;
    for (const Resource& resource : allResources()) {
      if (resource.folder != "presets") continue;
      const toml::table& file = loaded.files.emplace_back(parseDocument(resource.text));
      loaded.presets.push_back({std::string(resource.name), file["title"].value_or(std::string{}),
                                file["source"].value_or(std::string{}), presetNotes(file, "documented"),
                                presetNotes(file, "observed"), presetNotes(file, "assumed"),
                                presetNotes(file, "left_out")});
    }
    return loaded;
  }();
  return library;
}

}  // namespace

std::span<const Preset> allPresets() { return presetLibrary().presets; }

const Preset& presetNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Preset& preset : allPresets()) {
    if (preset.name == name) return preset;
    names.push_back(preset.name);
  }
  refuse("there is no preset \"{}\"; the presets are {}", shortened(name, 60),
         fmt::format("{}", fmt::join(names, ", ")));
}

std::string presetValue(const Preset& preset, std::string_view key) {
  return SourceMap(std::string(findResource("presets", preset.name)->text))
      .source({"broker", std::string(key)});
}

const toml::node& presetSettings(const Preset& preset) {
  return presetLibrary().files[static_cast<std::size_t>(&preset - allPresets().data())].at("broker");
}

}  // namespace idem
