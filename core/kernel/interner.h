#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/big_vector.h"
#include "core/plan/plan.h"
#include "core/record/payloads.h"
#include "core/record/texts.h"

namespace idem {

/// Gives equal texts one ID, so that a key is hashed once and is a number from then on.
class Interner {
 public:
  /// A text with an ID of its own, which an equal text may already have claimed.
  struct Draft {
    TextId id = kNoText;
    /// 0 once it is settled.
    std::uint32_t hash = 0;
  };

  explicit Interner(std::size_t expected, TextId unstored = 0);
  /// Unless it `storesAll`, a key that follows from its message alone takes no memory, and is spelt anew
  /// whenever it is read.
  Interner(const Plan& plan, std::uint64_t seed, bool storesAll);

  TextId intern(std::string_view text, bool holdsPayload = false);

  /// The same in two halves. A sender drafts a key and its receiver settles it: by then the table's memory
  /// has been fetched, which would otherwise take a third of a large run. `previous` is reused if it is
  /// equal.
  Draft draft(std::string_view text, TextId previous, bool holdsPayload);
  /// For the key of a send's message that has only placeholders that never change.
  Draft draftFixed(std::string_view text, TextId previous, MessageId message);
  TextId settle(Draft draft) { return draft.hash == 0 ? draft.id : lookUp(draft); }

  /// Whether each key of a send is simply `keyOf` its message, since it is not stored and can equal no other.
  bool needsNoSpelling(const SendPlan& send) const {
    return send.hasDistinctKeys && !texts_.isStored(keyOf(send.firstMessage));
  }
  static TextId keyOf(MessageId message) { return message + 1; }

  /// Valid until the next call.
  std::string_view text(TextId id) { return spell(id, spelling_); }
  /// No draft has had more bytes.
  std::size_t longestDraft() const { return longestDraft_; }
  const Texts& texts() const { return texts_; }
  Texts release() { return std::move(texts_); }

 private:
  std::string_view spell(TextId id, std::string& room) const;
  Draft announce(TextId id, std::string_view text);
  TextId lookUp(Draft draft);
  /// The slot whose ID `isSame` accepts, or the empty one where it belongs.
  template <class IsSame>
  std::uint32_t& slotOf(std::uint32_t hash, IsSame isSame);
  TextId claim(std::uint32_t& slot, TextId id, std::uint32_t hash);
  void makeRoom();

  const Plan* plan_ = nullptr;
  Payloads speller_;
  Texts texts_;
  /// Open addressing, at most half full. A slot has an ID in its low bits, and part of the hash above it.
  BigVector<std::uint32_t> slots_;
  std::uint32_t idMask_ = 0;
  std::uint32_t taken_ = 0;
  std::size_t longestDraft_ = 0;
  std::string spelling_;
};

}  // namespace idem
