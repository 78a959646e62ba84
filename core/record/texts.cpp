#include "core/record/texts.h"

#include <absl/hash/hash.h>

namespace idem {

TextId Interner::intern(std::string_view text, bool holdsPayload) {
  if (text.empty()) return kNoText;
  const auto hash = static_cast<std::uint32_t>(absl::Hash<absl::string_view>{}({text.data(), text.size()}));
  const TextId id = known_
                        .lazy_emplace(Probe{hash, text, &texts_},
                                      [&](const auto& make) { make(Entry{hash, texts_.add(text)}); })
                        ->id;
  if (holdsPayload) texts_.markHoldsPayload(id);
  return id;
}

}  // namespace idem
