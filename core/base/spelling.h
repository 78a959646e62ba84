#pragma once

#include <span>
#include <string>
#include <string_view>

namespace idem {

/// The end of a message about an unknown word: `; did you mean "x"?` if a known one is near, or else a list
/// of them, unless that would be long.
std::string didYouMean(std::string_view word, std::span<const std::string_view> known);

}  // namespace idem
