#pragma once

#include <QImage>
#include <QPageLayout>
#include <QPdfWriter>
#include <functional>

#include "core/export/exports.h"

namespace idem {

// The diagram as the window draws it, in the light theme. All throw InputError if the job is too large.

QImage diagramImage(const ExportJob& job);
std::string diagramSvg(const ExportJob& job);
/// Without the title, the verdict and the commands, for a page that has them.
std::string bareDiagramSvg(const ExportJob& job);
void writePng(const ExportJob& job, const Sink& sink);
void writePdf(const ExportJob& job, const Sink& sink);
/// A PDF of 96 pixels to the inch with the run's title, whose pages `paint` fills.
void writePages(const ExportJob& job, const QPageLayout& layout, const Sink& sink,
                const std::function<void(QPdfWriter&, QPainter&)>& paint);
/// The job's diagram beside that of a pinned design under the same faults, below what differs.
void writeComparison(const SharedPlan& pinned, const ExportJob& job, bool asImage, const Sink& sink);

/// Simulates only until the answer is known, and keeps no trace. Throws InputError.
void refuseIfTooLongToDraw(const Plan& plan, const Scope& scope);

}  // namespace idem
