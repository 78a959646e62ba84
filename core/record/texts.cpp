#include "core/record/texts.h"

#include <absl/hash/hash.h>

#include <bit>
#include <utility>

namespace idem {
namespace {

/// Never 0. It differs between processes, so it must never reach a trace.
std::uint32_t hashOfText(std::string_view text) {
  return std::max(static_cast<std::uint32_t>(absl::Hash<absl::string_view>{}({text.data(), text.size()})),
                  1U);
}

}  // namespace

Interner::Interner(std::size_t expected) : slots_(std::bit_ceil(2 * expected + 8)) {
  constexpr std::size_t kUsualKeyBytes = 40;
  texts_.reserve(kUsualKeyBytes * expected);
}

std::uint32_t& Interner::slotOf(std::string_view text, std::uint32_t hash) {
  for (std::uint32_t index = hash;; ++index) {
    std::uint32_t& slot = slots_[index & mask()];
    if (slot == 0 || (((slot ^ hash) & ~mask()) == 0 && texts_[slot & mask()] == text)) return slot;
  }
}

TextId Interner::claim(std::uint32_t& slot, TextId id, std::uint32_t hash) {
  if (slot == 0) slot = (hash & ~mask()) | id;
  return slot & mask();
}

void Interner::makeRoom() {
  if (texts_.size() <= slots_.size() / 2) return;
  std::vector<bool> settled(texts_.size());
  for (const std::uint32_t slot : slots_) settled[slot & mask()] = true;
  slots_.assign(2 * slots_.size(), 0);
  for (TextId id = 1; id < texts_.size(); ++id) {
    if (settled[id]) settle({id, hashOfText(texts_[id])});
  }
}

TextId Interner::intern(std::string_view text, bool holdsPayload) {
  if (text.empty()) return kNoText;
  makeRoom();
  const std::uint32_t hash = hashOfText(text);
  std::uint32_t& slot = slotOf(text, hash);
  const TextId id = claim(slot, slot == 0 ? texts_.add(text) : kNoText, hash);
  if (holdsPayload) texts_.markHoldsPayload(id);
  return id;
}

Interner::Draft Interner::draft(std::string_view text, TextId previous, bool holdsPayload) {
  if (text.empty()) return {};
  makeRoom();
  const Draft draft{texts_[previous] == text ? previous : texts_.add(text), hashOfText(text)};
  __builtin_prefetch(&slots_[draft.hash & mask()], 1);
  if (holdsPayload) texts_.markHoldsPayload(draft.id);
  return draft;
}

TextId Interner::settle(Draft draft) {
  if (draft.hash == 0) return draft.id;
  const TextId id = claim(slotOf(texts_[draft.id], draft.hash), draft.id, draft.hash);
  if (texts_.holdsPayload(draft.id)) texts_.markHoldsPayload(id);
  return id;
}

}  // namespace idem
