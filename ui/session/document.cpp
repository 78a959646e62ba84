#include "ui/session/document.h"

#include <QPlainTextDocumentLayout>
#include <QRegularExpression>
#include <QTextCursor>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/edit/edit.h"
#include "ui/theme/words.h"

namespace idem {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

std::string plainText(std::string_view bytes) {
  return replaced(bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), "\r\n", "\n");
}

Document::Document() { text_.setDocumentLayout(new QPlainTextDocumentLayout(&text_)); }

std::string Document::text() const {
  // toPlainText would also turn no-break spaces into plain ones.
  return text_.toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString();
}

std::shared_ptr<const SourceMap> Document::sourceMap() const {
  if (std::string now = text(); !sourceMap_ || sourceMap_->text() != now)
    sourceMap_ = std::make_shared<const SourceMap>(std::move(now));
  return sourceMap_;
}

std::string Document::fileBytes() const {
  return std::string(byteOrderMark_ ? kByteOrderMark : "") +
         (windowsLineEnds_ ? replaced(text(), "\n", "\r\n") : text());
}

void Document::load(std::string_view bytes) {
  if (bytes.size() > limit::kScenarioBytes)
    refuse("a scenario may have at most {} MiB", limit::kScenarioBytes >> 20U);
  const std::string plain = plainText(bytes);
  // QTextDocument takes all of these for the end of a line.
  static const QRegularExpression lineBreaks(R"([\r\x{2029}\x{FDD0}\x{FDD1}])");
  const QString decoded = toQt(plain).replace(lineBreaks, "\n");
  if (const std::string kept = decoded.toStdString(); kept != plain) {
    refuseAt(static_cast<int>(std::count(plain.begin(), std::ranges::mismatch(plain, kept).in1, '\n')) + 1,
             "this line is not plain UTF-8 text; save the file as UTF-8, with ordinary line ends");
  }
  byteOrderMark_ = bytes.starts_with(kByteOrderMark);
  windowsLineEnds_ = contains(bytes, "\r\n");
  text_.setPlainText(decoded);
  setModified(false);
}

void Document::setModified(bool modified) {
  saved_ = modified ? std::nullopt : std::optional(text());
  text_.setModified(modified);
}

void Document::replace(std::string_view edited) {
  const std::string before = text();
  const std::string after = plainText(edited);
  if (after == before) return;
  const Splice splice = spliceBetween(before, after);
  const auto positionOf = [&](std::size_t bytes) {
    return static_cast<int>(toQt(std::string_view(before).substr(0, bytes)).size());
  };
  QTextCursor cursor(&text_);
  cursor.beginEditBlock();
  cursor.setPosition(positionOf(splice.start));
  cursor.setPosition(positionOf(splice.start + splice.removed), QTextCursor::KeepAnchor);
  cursor.insertText(toQt(splice.inserted));
  cursor.endEditBlock();
}

}  // namespace idem
