#include "core/base/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "core/base/text.h"

namespace idem {

namespace {

std::size_t editsBetween(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t substitution = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({substitution, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string didYouMean(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t kComparedLength = 64;
  constexpr std::size_t kMostListed = 36;
  if (known.empty()) return {};
  const std::string wanted = lowered(word.substr(0, kComparedLength));
  const auto distanceTo = [&](std::string_view other) {
    const std::string candidate = lowered(other.substr(0, kComparedLength));
    // A shortened or padded word ("attempt", "window_size") is nearer than its length suggests.
    const bool related = wanted.size() > 2 && candidate.size() > 2 &&
                         (contains(candidate, wanted) || contains(wanted, candidate));
    const std::size_t edits = editsBetween(wanted, candidate);
    return std::pair(related ? std::min({edits, wanted.size() / 2, std::size_t{2}}) : edits, edits);
  };
  const std::string_view best = std::ranges::min(known, {}, distanceTo);
  if (known.size() == 1 || 2 * distanceTo(best).first <= wanted.size())
    return say("; did you mean \"{}\"?", shortened(best, 60));
  return known.size() > kMostListed ? "" : say("; choose from {}", shortened(joined(known, ", "), 400));
}

}  // namespace idem
