#pragma once

#include <string>
#include <string_view>

#include "core/lesson/glossary.h"
#include "ui/theme/canvas.h"

namespace idem {

/// Text as HTML, with a link to the glossary at the first use of each term.
std::string htmlWithTerms(std::string_view text, FirstUses& uses);
/// The ID of a term's entry in the glossary.
std::string anchorOf(const Term& term);
/// An <svg> element, with these further attributes.
std::string inlineSvg(const Drawing& drawing, std::string_view attributes);
/// A whole page that loads nothing. `place` stands in its header.
std::string pageOf(std::string_view title, std::string_view place, std::string_view body);

}  // namespace idem
