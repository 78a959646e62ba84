#include "ui/theme/code_editor.h"

#include <QMimeData>
#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include "ui/theme/theme.h"

namespace idem {
namespace {

/// Groups 1 to 4 are comments, strings, keywords or headers, and numbers.
const QRegularExpression& tokensOf(Language language) {
  static const QRegularExpression toml(
      R"((#.*)|("(?:[^"\\]++|\\.)*+"?|'[^']*'?)|(^\s*\[\[?[^\]]*\]\]?)|((?<![\w-])(?:-?\d[\d_.]*|true|false)(?![\w-])))");
  static const QRegularExpression sql(
      R"((--.*)|('[^']*'?)|\b(select|from|where|group|order|by|having|limit|join|left|on|as|and|or|not|in|is|null|like|desc|asc|distinct|case|when|then|else|end|with|union|over|between)\b|\b(\d+)\b)",
      QRegularExpression::CaseInsensitiveOption);
  return language == Language::toml ? toml : sql;
}

class Highlighter : public QSyntaxHighlighter {
 public:
  Highlighter(QObject* owner, Language language) : QSyntaxHighlighter(owner), language_(language) {}

 protected:
  void highlightBlock(const QString& text) override {
    constexpr std::array kTones{Tone::plain, Tone::good, Tone::info, Tone::notice};
    const bool continued = previousBlockState() == 1;
    setCurrentBlockState(continued != (language_ == Language::toml && text.count(R"(""")") % 2 == 1) ? 1 : 0);
    if (continued) {
      setFormat(0, static_cast<int>(text.size()), theme().good);
      return;
    }
    for (const QRegularExpressionMatch& match : tokensOf(language_).globalMatch(text)) {
      const Tone tone = kTones.at(static_cast<std::size_t>(match.lastCapturedIndex() - 1));
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                theme().ink(tone));
    }
  }

 private:
  Language language_;
};

}  // namespace

CodeEditor::CodeEditor(Language language, QTextDocument* shared)
    : language_(language), gutter_(new QWidget(this)) {
  if (shared) setDocument(shared);
  setProperty("role", "flat");
  setFont(codeFont());
  document()->setDefaultFont(codeFont());
  setTabChangesFocus(true);
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::fitGutter);
  connect(this, &QPlainTextEdit::cursorPositionChanged, this,
          [this] { showBlock(textCursor().block(), true); });
  connect(this, &QPlainTextEdit::updateRequest, gutter_, [this] { gutter_->update(); });
}

void CodeEditor::markLine(int line) {
  markedLine_ = std::min(line, blockCount());
  QList<QTextEdit::ExtraSelection> marks;
  if (markedLine_ > 0) {
    QTextEdit::ExtraSelection& mark = marks.emplace_back();
    mark.cursor = QTextCursor(document()->findBlockByNumber(markedLine_ - 1));
    mark.format.setBackground(theme().wash(Tone::bad));
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  }
  setExtraSelections(marks);
  gutter_->update();
}

void CodeEditor::goToLine(int line) {
  setTextCursor(QTextCursor(document()->findBlockByNumber(std::clamp(line, 1, blockCount()) - 1)));
  centerCursor();
  setFocus();
}

void CodeEditor::foldLines(const std::vector<bool>& folded) {
  std::size_t line = 0;
  for (QTextBlock block = document()->begin(); block.isValid(); block = block.next(), ++line)
    showBlock(block, line >= folded.size() || !folded[line] || (hasFocus() && block == textCursor().block()));
  if (!textCursor().block().isVisible()) moveCursor(QTextCursor::Start);
}

void CodeEditor::showBlock(QTextBlock block, bool visible) {
  if (block.isVisible() == visible) return;
  block.setVisible(visible);
  // With the end of the line before, since Qt counts its lines anew only for a change to several blocks.
  const int start = std::max(block.position() - 1, 0);
  document()->markContentsDirty(start, block.position() + block.length() - start);
}

void CodeEditor::fitGutter() {
  const int width = 14 + fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 99)));
  setViewportMargins(width, 0, 0, 0);
  gutter_->setGeometry(0, 0, width, height());
}

void CodeEditor::paintGutter() {
  QPainter painter(gutter_);
  painter.fillRect(gutter_->rect(), theme().surface);
  painter.setFont(codeFont());
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
    if (top > height()) break;
    if (!block.isVisible()) continue;
    const bool marked = block.blockNumber() + 1 == markedLine_;
    painter.setPen(marked ? theme().bad : theme().faint);
    painter.drawText(QRectF(0, top, gutter_->width() - 6, fontMetrics().height()), Qt::AlignRight,
                     marked ? "✗" : QString::number(block.blockNumber() + 1));
  }
}

/// Only once it is seen: a long file should not be coloured for a tab that nobody opens.
void CodeEditor::highlight() {
  if (highlighter_ || !isVisible()) return;
  auto* highlighter = new Highlighter(this, language_);
  highlighter->setDocument(document());
  highlighter_ = highlighter;
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  fitGutter();
}

void CodeEditor::showEvent(QShowEvent* event) {
  QPlainTextEdit::showEvent(event);
  highlight();
}

void CodeEditor::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() != QEvent::StyleChange) return;
  delete std::exchange(highlighter_, nullptr);
  highlight();
  markLine(markedLine_);
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched == gutter_ && event->type() == QEvent::Paint) paintGutter();
  return QPlainTextEdit::eventFilter(watched, event);
}

/// A dropped file is for the window to open.
bool CodeEditor::canInsertFromMimeData(const QMimeData* source) const {
  return !source->hasUrls() && QPlainTextEdit::canInsertFromMimeData(source);
}

// U+2028 looks like the end of a line, but neither TOML nor SQL ends a comment with it.

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::InsertLineSeparator)) {
    insertPlainText("\n");
    ensureCursorVisible();
  } else {
    QPlainTextEdit::keyPressEvent(event);
  }
}

void CodeEditor::insertFromMimeData(const QMimeData* source) {
  insertPlainText(source->text().replace(QChar::LineSeparator, '\n'));
  ensureCursorVisible();
}

}  // namespace idem
