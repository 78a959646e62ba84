#include <absl/strings/str_replace.h>

#include "core/base/text.h"
#include "core/edit/source_map.h"
#include "core/explain/explain.h"
#include "core/export/exports.h"
#include "core/plan/fault_text.h"
#include "core/scenario/settings.h"
#include "resources/resources.h"

namespace idem {
std::string markupText(std::string_view text) {
  return absl::StrReplaceAll(fitForXml(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

namespace {

std::string_view toneClass(Tone tone) {
  switch (tone) {
    case Tone::info: return "info";
    case Tone::good: return "good";
    case Tone::notice: return "notice";
    case Tone::bad: return "bad";
    case Tone::replay: return "replay";
    case Tone::plain: break;
  }
  return "plain";
}

std::string reportFindings(const Narrator& narrator, const Scope& scope) {
  std::string out;
  for (const FindingGroup& group :
       groupFindings(narrator, queryRows(narrator, *findTable("findings"), scope))) {
    const Explanation& why = group.explanation;
    out += fmt::format("<article><h3>{}</h3><p>{}</p><ol>", markupText(why.title),
                       markupText(why.diagnosis.summary));
    for (const Explanation::Line& line : why.chain) {
      out += fmt::format("<li><time>{}</time> {}</li>", line.time, markupText(line.text));
    }
    out += "</ol>";
    if (group.count > 1) out += say("<p class=\"note\">And {} more like it.</p>", grouped(group.count - 1));
    out += "</article>\n";
  }
  return out.empty() ? out : "<h2>Findings</h2>\n" + out;
}

std::string reportTable(const Narrator& narrator, const TableSpec& table, const Scope& scope) {
  std::string rows;
  forEachRow(narrator, table, scope, nullptr, [&](std::uint32_t row) {
    rows += "<tr>";
    for (const Column& column : table.columns) {
      const Caption cell = column.cell({narrator, row, narrator.run().size()});
      if (column.style == Column::Style::badge) {
        rows += fmt::format("<td><span class=\"badge {}\">{}</span></td>", toneClass(cell.tone),
                            markupText(cell.text));
      } else {
        constexpr std::array kClasses{"text", "code", "number"};
        rows += fmt::format("<td class=\"{}\">{}</td>", kClasses.at(static_cast<std::size_t>(column.style)),
                            markupText(cell.text));
      }
    }
    rows += "</tr>\n";
  });
  if (rows.empty()) return rows;
  std::string head;
  for (const Column& column : table.columns) head += fmt::format("<th>{}</th>", column.title);
  return fmt::format("<details{}><summary>{}</summary><table><tr>{}</tr>\n{}</table></details>\n",
                     table.name == "events" || table.name == "commands" ? "" : " open", table.title, head,
                     rows);
}

/// From the parsed scenario rather than its text, so that payloads, keys and comments can be left out.
void reportSettings(const SourceMap& map, const KeyPath& path, Section section, const Privacy& privacy,
                    std::string& out) {
  for (const std::string& key : map.children(path)) {
    // A run file may hold a key that is known no more, and so not known to be safe.
    const Setting* setting = findSetting(section, key);
    if (!setting) continue;
    const bool shown = setting->nests() ? key != "fault" && key != "lesson" : key == "seed" || key == "until";
    if (section == Section::top && !shown) continue;
    if (setting->type == ValueType::table) {
      reportSettings(map, path / key, setting->nested, privacy, out);
    } else if (setting->nests()) {
      for (const std::string& name : map.children(path / key))
        reportSettings(map, path / key / name, setting->nested, privacy, out);
    } else {
      const bool hidden =
          (key == "payload" && !privacy.withPayloads) || ((key == "key" || key == "row") && privacy.maskKeys);
      out += fmt::format("<tr><td class=\"code\">{}</td><td class=\"code\">{}</td></tr>\n",
                         markupText(dottedKey(path / key)),
                         hidden ? "(left out)" : markupText(map.source(path / key)));
    }
  }
}

std::string reportFaults(const Run& run) {
  std::string out;
  for (std::uint32_t entry = 0; entry < run.plan().faultLines.size(); ++entry) {
    const bool idle = std::ranges::binary_search(run.summary().idleFaults, entry);
    out += fmt::format("<li>{}{}</li>\n",
                       markupText(describeFault(run.plan(), faultsOfEntry(run.plan(), entry))),
                       idle ? " (never fired)" : "");
  }
  return out.empty() ? out : "<h2>Faults</h2><ul>\n" + out + "</ul>\n";
}

}  // namespace

void writeReport(const ExportJob& job, std::string_view diagram, const Sink& sink) {
  const Run& run = job.run;
  const Plan& plan = run.plan();
  const Narrator narrator(run, job.privacy);
  const Caption verdict = describeVerdict(run.summary());
  const std::string title = markupText(plan.title.empty() ? "An IdemLab run" : plan.title);
  std::string page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "<title>{0}</title><style>\n{1}</style></head><body>\n<h1>{0}</h1><p class=\"note\">{2}</p>\n"
      "<p class=\"verdict {3}\"><strong>{4}</strong><span>{5}</span></p>\n",
      title, findResource("report", "report")->text, markupText(plan.description), toneClass(verdict.tone),
      verdict.text, describeRun(run));
  if (!job.scope.whole())
    page += "<p class=\"note\">The verdict is for the whole run; what follows is a part of it.</p>\n";
  page += fmt::format("<figure>{}</figure>\n", fitForXml(diagram)) + reportFindings(narrator, job.scope);
  for (const TableSpec& table : allTables())
    page += table.lists ? reportTable(narrator, table, job.scope) : "";
  page += reportFaults(run) + "<h2>Settings</h2><table>\n";
  reportSettings(SourceMap(plan.source), {}, Section::top, job.privacy, page);
  page += fmt::format("</table>\n<footer>IdemLab " IDEMLAB_VERSION " · seed {}{}</footer></body></html>\n",
                      plan.seed, job.privacy.withPayloads ? "" : " · payloads left out");
  sink(page);
}

}  // namespace idem
