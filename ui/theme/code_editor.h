#pragma once

#include <QPlainTextEdit>
#include <vector>

namespace idem {

enum class Language : std::uint8_t { toml, sql };

/// Text with highlighting, line numbers, and a mark on the line of an error.
class CodeEditor : public QPlainTextEdit {
 public:
  /// Edits `shared` if it is given.
  explicit CodeEditor(Language language, QTextDocument* shared = nullptr);

  /// From 1, or 0 for none.
  void markLine(int line);
  int markedLine() const { return markedLine_; }
  void goToLine(int line);
  /// Takes lines out of sight, and leaves the text as it is. One that the cursor enters shows again.
  void foldLines(const std::vector<bool>& folded);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool canInsertFromMimeData(const QMimeData* source) const override;
  void insertFromMimeData(const QMimeData* source) override;

 private:
  void showBlock(QTextBlock block, bool visible);
  void fitGutter();
  void paintGutter();
  void highlight();

  Language language_;
  QWidget* gutter_;
  QObject* highlighter_ = nullptr;
  int markedLine_ = 0;
};

}  // namespace idem
