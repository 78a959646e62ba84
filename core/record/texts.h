#pragma once

#include <absl/container/flat_hash_set.h>

#include <string_view>

#include "core/base/big_vector.h"
#include "core/base/chunked.h"
#include "core/record/event.h"

namespace idem {

/// Keys, identities and row names, as bytes in one arena.
class Texts {
 public:
  Texts() { ends_.push(0); }

  /// Valid until the next text is added.
  std::string_view operator[](TextId id) const {
    const std::uint32_t begin = id == kNoText ? 0 : ends_[id - 1];
    return {bytes_.data() + begin, ends_[id] - begin};
  }
  std::uint32_t size() const { return ends_.size(); }
  std::size_t bytes() const { return bytes_.size(); }

  TextId add(std::string_view text) {
    bytes_.append(text);
    ends_.push(static_cast<std::uint32_t>(bytes_.size()));
    return size() - 1;
  }

  /// Whether a text was made from a payload's fields, which exports then leave out.
  bool holdsPayload(TextId id) const { return id < holdsPayload_.size() && holdsPayload_[id]; }
  void markHoldsPayload(TextId id) {
    if (id >= holdsPayload_.size()) holdsPayload_.resize(id + 1);
    holdsPayload_[id] = id != kNoText;
  }

 private:
  std::basic_string<char, std::char_traits<char>, BigAllocator<char>> bytes_;
  Chunked<std::uint32_t> ends_;
  std::vector<bool> holdsPayload_;
};

/// Gives each distinct text one ID, so that a key is hashed once and is a number from then on.
class Interner {
 public:
  explicit Interner(std::size_t expected) { known_.reserve(expected); }

  TextId intern(std::string_view text, bool holdsPayload = false);
  const Texts& texts() const { return texts_; }
  Texts release() { return std::move(texts_); }

 private:
  struct Entry {
    std::uint32_t hash;
    TextId id;
  };
  /// Carries the arena, so that the set holds no pointer and can be copied.
  struct Probe {
    std::uint32_t hash;
    std::string_view text;
    const Texts* texts;
  };
  struct Compare {
    using is_transparent = void;
    std::size_t operator()(const auto& entry) const { return entry.hash * std::size_t{0x100000001}; }
    bool operator()(Entry a, Entry b) const { return a.id == b.id; }
    bool operator()(Entry a, const Probe& b) const { return a.hash == b.hash && (*b.texts)[a.id] == b.text; }
  };

  Texts texts_;
  absl::flat_hash_set<Entry, Compare, Compare, BigAllocator<Entry>> known_;
};

}  // namespace idem
