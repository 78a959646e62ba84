#pragma once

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

  void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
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

/// Gives equal texts one ID, so that a key is hashed once and is a number from then on.
class Interner {
 public:
  /// A text with an ID of its own, which an equal text may already have claimed.
  struct Draft {
    TextId id = kNoText;
    /// 0 once it is settled.
    std::uint32_t hash = 0;
  };

  explicit Interner(std::size_t expected);

  TextId intern(std::string_view text, bool holdsPayload = false);

  /// The same in two halves. A sender drafts a key and its receiver settles it: by then the table's memory
  /// has been fetched, which would otherwise take a third of a large run. `previous` is reused if it is
  /// equal.
  Draft draft(std::string_view text, TextId previous, bool holdsPayload);
  TextId settle(Draft draft);

  const Texts& texts() const { return texts_; }
  Texts release() { return std::move(texts_); }

 private:
  /// The slot that holds `text`, or the empty one where it belongs.
  std::uint32_t& slotOf(std::string_view text, std::uint32_t hash);
  TextId claim(std::uint32_t& slot, TextId id, std::uint32_t hash);
  void makeRoom();
  std::uint32_t mask() const { return static_cast<std::uint32_t>(slots_.size() - 1); }

  Texts texts_;
  /// Open addressing, at most half full. A slot has an ID in its low bits, and the rest of the hash above it.
  BigVector<std::uint32_t> slots_;
};

}  // namespace idem
