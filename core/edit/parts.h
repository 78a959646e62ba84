#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/edit/source_map.h"
#include "core/plan/plan.h"
#include "core/scenario/settings.h"

namespace idem {

// What a form needs to know about a scenario's text. None of it needs the scenario to be valid.

/// A table that is edited as a unit: the top level, the network, a node, a send, a fault or the expectations.
struct ScenarioPart {
  KeyPath path;
  Section section = Section::top;
  bool operator==(const ScenarioPart&) const = default;
};

inline constexpr std::array kNodeSections{Section::client, Section::app, Section::broker, Section::service,
                                          Section::gateway};

/// In file order within each kind; nodes in the order of their lanes.
std::vector<ScenarioPart> partsOf(const SourceMap& map);

/// The part that a setting belongs to, and its description. Null if the path names no setting.
std::pair<ScenarioPart, const Setting*> settingAt(const KeyPath& path);

// Some answers need the scenario's plan. These two load it unless it is given, which is slow for a large one.

/// Whether a setting can make a difference, given the others.
bool isRelevant(const SourceMap& map, const ScenarioPart& part, std::string_view key,
                const SharedPlan& loaded = {});
/// The names that a reference could take.
std::vector<std::string> namesFor(const SourceMap& map, const ScenarioPart& part, std::string_view key,
                                  const SharedPlan& loaded = {});
/// A name that nothing of that kind has yet.
std::string unusedName(const SourceMap& map, Section section);

/// What a key is if it is not given, as TOML: from a preset, from the table that it inherits, or its own.
std::string defaultOf(const SourceMap& map, const ScenarioPart& part, const Setting& setting);

// These throw InputError.

/// Adds an entry to a table of named tables, with the step that a call needs.
std::string withNamedEntry(const std::string& text, const ScenarioPart& owner, std::string_view key,
                           const std::string& name);
std::string withoutEntry(const std::string& text, const ScenarioPart& entry);
/// The steps of a service: its own, or its guard's.
std::vector<std::string> stepsOf(const SourceMap& map, const KeyPath& service);
std::string withSteps(const std::string& text, const KeyPath& service, const std::vector<std::string>& steps);

/// Adds a part, wired to something that suits it.
std::string withNewPart(const std::string& text, Section section, const std::string& name);
/// Removes a part, and the sends, faults and expectations that cannot stand without it.
std::string withoutPart(const std::string& text, const ScenarioPart& part);
/// Sets a key, or without a value removes it, and adjusts the keys that depend on it.
std::string withSetting(const std::string& text, const ScenarioPart& part, std::string_view key,
                        const std::optional<std::string>& value);

}  // namespace idem
