#include "core/kernel/interner.h"

#include <absl/hash/hash.h>
#include <absl/strings/string_view.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace idem {
namespace {

/// Room for a key a message saves rehashing, but a run may end long before its last message.
constexpr std::size_t kMostReservedTexts = std::size_t{1} << 22U;
constexpr std::size_t kUsualKeyBytes = 40;

/// Never 0. It differs between processes, so it must never reach a trace.
std::uint32_t hashOfText(std::string_view text) {
  return std::max(static_cast<std::uint32_t>(absl::Hash<absl::string_view>{}({text.data(), text.size()})),
                  1U);
}

/// Leaves room for as many texts again.
std::uint32_t idMaskFor(std::size_t texts) {
  return static_cast<std::uint32_t>(std::bit_ceil(2 * texts + 8) - 1);
}

std::size_t keysToCompare(const Plan& plan) {
  std::size_t keys = 0;
  for (const SendPlan& send : plan.sends)
    keys += send.hasDistinctKeys ? 0 : std::size_t{send.count} * send.size;
  return keys;
}

}  // namespace

Interner::Interner(std::size_t expected, TextId unstored)
    : texts_(unstored), idMask_(idMaskFor(std::max<std::size_t>(expected, unstored))) {
  const std::size_t reserved = std::min(expected, kMostReservedTexts);
  slots_.resize(std::bit_ceil(2 * reserved + 8));
  texts_.reserve(kUsualKeyBytes * reserved);
}

Interner::Interner(const Plan& plan, std::uint64_t seed, bool storesAll)
    : Interner(storesAll ? plan.messageCount : keysToCompare(plan), storesAll ? 0 : plan.messageCount) {
  plan_ = &plan;
  speller_ = Payloads(seed);
  for (const SendPlan& send : plan.sends) {
    if (needsNoSpelling(send))
      longestDraft_ =
          std::max(longestDraft_, text(keyOf(send.firstMessage + send.count * send.size - 1)).size());
  }
}

std::string_view Interner::spell(TextId id, std::string& room) const {
  if (texts_.isStored(id)) return texts_[id];
  room.clear();
  speller_.appendText({*plan_, texts_}, id, room);
  return room;
}

template <class IsSame>
std::uint32_t& Interner::slotOf(std::uint32_t hash, IsSame isSame) {
  for (std::uint32_t index = hash;; ++index) {
    std::uint32_t& slot = slots_[index & (slots_.size() - 1)];
    if (slot == 0 || (((slot ^ hash) & ~idMask_) == 0 && isSame(slot & idMask_))) return slot;
  }
}

TextId Interner::claim(std::uint32_t& slot, TextId id, std::uint32_t hash) {
  if (slot != 0) return slot & idMask_;
  slot = (hash & ~idMask_) | id;
  if (++taken_ > slots_.size() / 2) makeRoom();
  return id;
}

void Interner::makeRoom() {
  std::vector<bool> settled(texts_.size());
  for (const std::uint32_t slot : slots_) settled[slot & idMask_] = true;
  slots_.assign(std::max(slots_.size(), std::bit_ceil(2 * std::size_t{taken_})), 0);
  idMask_ = idMaskFor(texts_.size());
  for (TextId id = 1; id < texts_.size(); ++id) {
    if (!settled[id]) continue;
    const std::uint32_t hash = hashOfText(text(id));
    slotOf(hash, [](TextId /*other*/) { return false; }) = (hash & ~idMask_) | id;
  }
}

TextId Interner::intern(std::string_view text, bool holdsPayload) {
  if (text.empty()) return kNoText;
  if (texts_.size() > idMask_) makeRoom();
  const std::uint32_t hash = hashOfText(text);
  std::uint32_t& slot = slotOf(hash, [&](TextId other) { return spell(other, spelling_) == text; });
  const TextId id = claim(slot, slot == 0 ? texts_.add(text) : kNoText, hash);
  if (holdsPayload) texts_.markHoldsPayload(id);
  return id;
}

Interner::Draft Interner::announce(TextId id, std::string_view text) {
  const std::uint32_t hash = hashOfText(text);
  __builtin_prefetch(&slots_[hash & (slots_.size() - 1)], 1);
  longestDraft_ = std::max(longestDraft_, text.size());
  return {id, hash};
}

Interner::Draft Interner::draft(std::string_view text, TextId previous, bool holdsPayload) {
  if (text.empty()) return {};
  if (texts_.size() > idMask_) makeRoom();
  const Draft draft = announce(spell(previous, spelling_) == text ? previous : texts_.add(text), text);
  if (holdsPayload) texts_.markHoldsPayload(draft.id);
  return draft;
}

Interner::Draft Interner::draftFixed(std::string_view text, TextId previous, MessageId message) {
  return text.empty() || texts_.isStored(keyOf(message)) ? draft(text, previous, false)
                                                         : announce(keyOf(message), text);
}

TextId Interner::lookUp(Draft draft) {
  const auto isSame = [&](TextId other) {
    std::string room;
    return other == draft.id || spell(other, spelling_) == spell(draft.id, room);
  };
  const TextId id = claim(slotOf(draft.hash, isSame), draft.id, draft.hash);
  if (texts_.holdsPayload(draft.id)) texts_.markHoldsPayload(id);
  return id;
}

}  // namespace idem
