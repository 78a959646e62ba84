#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/enum_table.h"

namespace idem {

enum class Placeholder : std::uint8_t {
  literal,
  n,
  i,
  from,
  uuidStored,
  created,
  uuid,
  uuidPerTry,
  now,
  seq,
  session,
  row,
  key,
  keyInJson,
  hash,
  payloadField,
};

/// What a placeholder's value depends on, beside its message.
enum Dependence : std::uint8_t { kOnStart = 1, kOnTry = 2, kOnRow = 4, kOnRequest = 8, kOnPayload = 16 };

struct PlaceholderRow {
  std::string_view name;
  unsigned dependence = 0;
  /// Whether users write it by this name.
  bool written = true;
};
constexpr PlaceholderRow rowOf(Placeholder placeholder) {
  switch (placeholder) {
    case Placeholder::literal: return {"literal", 0, false};
    case Placeholder::n: return {"n"};
    case Placeholder::i: return {"i"};
    case Placeholder::from: return {"from"};
    case Placeholder::uuidStored: return {"uuid-stored"};
    case Placeholder::created: return {"created"};
    case Placeholder::uuid: return {"uuid", kOnStart};
    case Placeholder::uuidPerTry: return {"uuid-per-try", kOnTry};
    case Placeholder::now: return {"now", kOnTry};
    case Placeholder::seq: return {"seq", kOnStart};
    case Placeholder::session: return {"session", kOnStart};
    case Placeholder::row: return {"row", kOnRow};
    case Placeholder::key: return {"key", kOnRequest};
    case Placeholder::keyInJson: return {"key-in-json", kOnRequest, false};
    case Placeholder::hash: return {"hash", kOnPayload};
    case Placeholder::payloadField: return {"payload.FIELD", kOnPayload, false};
  }
  return {};
}

/// Text with placeholders, such as "order-{n}".
struct Template {
  struct Part {
    Placeholder placeholder;
    /// The literal, or the name of the payload field.
    std::string text;
  };
  std::vector<Part> parts;
  /// Of all its placeholders together.
  unsigned dependence = 0;

  bool dependsOn(unsigned any) const { return (dependence & any) != 0; }
  bool passesKeyOn() const { return parts.size() == 1 && parts[0].placeholder == Placeholder::key; }
  bool isConstant() const {
    return parts.empty() || (parts.size() == 1 && parts[0].placeholder == Placeholder::literal);
  }

  /// Throws InputError, without a line.
  static Template parse(std::string_view source);

  void append(Placeholder placeholder, std::string_view text);
  bool uses(Placeholder placeholder) const;
};

struct PayloadTemplate {
  /// Compact JSON with sorted keys, so that equal payloads are equal text.
  Template json;
  /// By dotted path; strings are unquoted.
  std::map<std::string, Template, std::less<>> fields;
};

}  // namespace idem
