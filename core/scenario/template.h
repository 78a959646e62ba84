#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace idem {

/// In order of how much they depend on: those up to `created` are fixed by the message alone.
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
  hash,
  payloadField,
};

/// Text with placeholders, such as "order-{n}".
struct Template {
  struct Part {
    Placeholder placeholder;
    /// The literal, or the name of the payload field.
    std::string text;
  };
  std::vector<Part> parts;
  Placeholder mostVariable = Placeholder::literal;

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
