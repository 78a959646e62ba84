#include "ui/course/markup.h"

#include <QRegularExpression>

#include "core/base/text.h"
#include "core/export/exports.h"
#include "resources/resources.h"
#include "ui/mapscene/paint.h"
#include "ui/theme/theme.h"
#include "ui/theme/words.h"

namespace idem {

namespace {

std::string colourVariables() {
  const Theme& colours = Theme::light();
  std::string css;
  for (const auto& [name, colour] : {std::pair{"window", colours.window},
                                     {"surface", colours.surface},
                                     {"border", colours.border},
                                     {"line", colours.line},
                                     {"text", colours.text},
                                     {"muted", colours.muted},
                                     {"accent", colours.accent},
                                     {"good", colours.good},
                                     {"bad", colours.bad},
                                     {"map", mapGround(colours)},
                                     {"info-wash", colours.wash(Tone::info)},
                                     {"good-wash", colours.wash(Tone::good)},
                                     {"bad-wash", colours.wash(Tone::bad)}}) {
    css += fmt::format("--{}: {}; ", name, colour.name().toStdString());
  }
  return css;
}

}  // namespace

std::string anchorOf(const Term& term) { return replaced(lowered(term.name), " ", "-"); }

std::string htmlWithTerms(std::string_view text, FirstUses& uses) {
  std::string html;
  for (const auto& [words, term] : uses.in(text)) {
    html +=
        term ? fmt::format(R"(<a class="term" href="glossary.html#{}" target="glossary" title="{}">{}</a>)",
                           anchorOf(*term), markupText(term->meaning), markupText(words))
             : markupText(words);
  }
  return html;
}

std::string inlineSvg(const Drawing& drawing, std::string_view attributes) {
  // Qt opens a group for every change of pen, and most stay empty.
  static const QRegularExpression emptyGroup(R"(<g [^>]*>\s*</g>\s*)");
  const std::string svg = svgOf(drawing);
  const std::size_t content = svg.find("</defs>") + std::string_view("</defs>").size();
  return fmt::format(R"(<svg viewBox="0 0 {:.0f} {:.0f}" {}>{})", drawing.size.width(), drawing.size.height(),
                     attributes,
                     toQt(std::string_view(svg).substr(content)).remove(emptyGroup).toStdString());
}

std::string pageOf(std::string_view title, std::string_view place, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="IdemLab">
<title>{}</title>
<link rel="icon" href="data:,">
<style>
:root {{ {}}}
{}</style>
</head>
<body>
<header><a href="index.html">All lessons</a><span>{}</span><a href="glossary.html" target="glossary">Glossary and legend</a></header>
{}
</body>
</html>
)",
                     markupText(title), colourVariables(), findResource("course", "style")->text,
                     markupText(place), body);
}

}  // namespace idem
