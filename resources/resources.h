#pragma once

#include <span>
#include <string_view>

namespace idem {

/// A file of this folder, compiled into the program.
struct Resource {
  std::string_view folder;
  /// Without its extension.
  std::string_view name;
  std::string_view text;
};

/// Sorted by folder, then name.
std::span<const Resource> allResources();

inline const Resource* findResource(std::string_view folder, std::string_view name) {
  for (const Resource& resource : allResources()) {
    if (resource.folder == folder && resource.name == name) return &resource;
  }
  return nullptr;
}

}  // namespace idem
