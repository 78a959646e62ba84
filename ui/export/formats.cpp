#include "ui/export/formats.h"

#include <QGuiApplication>
#include <QLoggingCategory>

#include "core/base/error.h"
#include "ui/export/charts.h"
#include "ui/export/map_pictures.h"
#include "ui/export/pictures.h"

namespace idem {
namespace {

void writeSvg(const ExportJob& job, const Sink& sink) { sink(diagramSvg(job)); }

void writeHtml(const ExportJob& job, const Sink& sink) {
  const auto element = [](const std::string& svg) { return svg.substr(svg.find("<svg")); };
  const std::string diagram = element(bareDiagramSvg(job));
  writeReport(job, element(bareMapSvg(job)) + diagram, sink);
}

constexpr std::array kExportFormats{
    ExportFormat{"html", "html", "A report in one page: verdict, map, diagram, findings, tables and settings",
                 writeHtml, true, true},
    ExportFormat{"png", "png", "The diagram as an image, for a slide", writePng, true, true},
    ExportFormat{"svg", "svg", "The diagram as a drawing that scales", writeSvg, true, true},
    ExportFormat{"pdf", "pdf", "The diagram in pages", writePdf, true, true},
    ExportFormat{"map-png", "png", "The map as an image, at the end of the run or of the range", writeMapPng,
                 true},
    ExportFormat{"map-svg", "svg", "The map as a drawing that scales", writeMapSvg, true},
    ExportFormat{"map-pdf", "pdf", "The map on one page", writeMapPdf, true},
    ExportFormat{"mermaid", "mmd", "A sequence diagram for a README or a pull request", writeMermaid, false,
                 true},
    ExportFormat{"jsonl", "jsonl", "The event log as JSON Lines, one event to a line", writeJsonLines},
    ExportFormat{"csv", "csv", "The event log, or one table, for a spreadsheet", writeCsv},
    ExportFormat{"trace", "json", "Trace-event JSON for Perfetto and Chrome", writeTraceEvents},
    ExportFormat{"chart-png", "png", "The chart over time as an image", writeChartPng, true},
    ExportFormat{"chart-svg", "svg", "The chart over time as a drawing that scales", writeChartSvg, true},
    ExportFormat{"chart-csv", "csv", "The numbers of the chart over time", writeChartCsv},
};

}  // namespace

std::span<const ExportFormat> exportFormats() { return kExportFormats; }

const ExportFormat& exportFormatFor(std::string_view name, std::string_view file) {
  std::vector<std::string_view> names;
  for (const ExportFormat& format : kExportFormats) {
    if (name.empty() ? lowered(file).ends_with(fmt::format(".{}", format.extension))
                     : lowered(name) == format.name)
      return format;
    names.push_back(format.name);
  }
  refuse("choose one of {}", joined(names, ", "));
}

std::shared_ptr<void> startPaintingWithoutDisplay() {
  static std::string program = "idemlab";
  static std::array<char*, 2> arguments{program.data(), nullptr};
  static int count = 1;
  // Qt would remark on a desktop that is not there.
  QLoggingCategory::setFilterRules("default.warning=false");
  qputenv("QT_QPA_PLATFORM", "offscreen");
  return std::make_shared<QGuiApplication>(count, arguments.data());
}

}  // namespace idem
