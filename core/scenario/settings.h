#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace idem {

/// A kind of table in a scenario.
enum class Section : std::uint8_t {
  top,
  network,
  link,
  retry,
  client,
  app,
  broker,
  channel,
  service,
  emit,
  gateway,
  endpoint,
  send,
  message,
  fault,
  lesson,
  step,
  challenge,
};

enum class ValueType : std::uint8_t {
  text,
  pattern,
  flag,
  integer,
  duration,
  probability,
  latency,
  choice,
  /// The name of a node, a send or an operation.
  reference,
  /// Any TOML list or table.
  structure,
  /// One nested section, several by name, or a list of them.
  table,
  namedTables,
  tableList,
};

struct Choice {
  std::string_view name;
  std::string_view help;
};

/// The one description of a key. The parser, the form, its tooltips and the reference all read it.
struct Setting {
  std::string_view key;
  ValueType type;
  /// The default as TOML, or empty if there is none.
  std::string_view fallback;
  std::string_view help;
  /// In the order of the enum that they select. For a pattern, they are only suggestions.
  std::vector<Choice> choices = {};
  Section nested = Section::top;
};

struct SectionInfo {
  /// As a user writes it: "[broker.NAME]".
  std::string_view heading;
  std::string_view help;
  std::vector<Setting> settings;
};

std::span<const SectionInfo> allSections();
const SectionInfo& sectionInfo(Section section);
const Setting* findSetting(Section section, std::string_view key);

/// What a scenario calls `value`, one of the choices of `key`.
template <class Enum>
const Choice& choiceOf(Section section, std::string_view key, Enum value) {
  return findSetting(section, key)->choices.at(static_cast<std::size_t>(value));
}

/// Every section and setting, as Markdown.
std::string settingsReference();

}  // namespace idem
