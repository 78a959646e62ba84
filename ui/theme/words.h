#pragma once

#include <QString>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/text.h"

namespace idem {

inline QString toQt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// `say` for widgets. Unlike chained QString::arg, it never substitutes inside a user's text.
template <class... Args>
QString words(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  return toQt(say(pattern, arguments...));
}

/// "1.2M", where there is no room for seven digits.
inline std::string compactCount(std::size_t count) {
  if (count < 10'000) return grouped(static_cast<std::int64_t>(count));
  return count < 1'000'000 ? say("{}k", count / 1000) : say("{:.1f}M", static_cast<double>(count) / 1e6);
}

/// Qt guesses whether a tooltip is HTML, so text must be made so that it cannot be taken for any.
inline QString toolTipOf(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// For buttons and menus, which read "&" as a shortcut mark.
inline QString withoutMnemonics(QString text) { return text.replace('&', "&&"); }

}  // namespace idem
