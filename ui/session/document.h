#pragma once

#include <QTextDocument>
#include <memory>
#include <optional>
#include <string>
#include "core/edit/source_map.h"

namespace idem {

/// Without a byte order mark, and with "\n" line ends, as a document holds it.
std::string plainText(std::string_view bytes);

/// The scenario's text with its undo history. Typing, the form and what-ifs all edit this one text.
class Document {
 public:
  Document();

  QTextDocument* editable() { return &text_; }
  /// With "\n" line ends.
  std::string text() const;
  /// Of the text as it stands, which is parsed once for all who ask. Throws InputError.
  std::shared_ptr<const SourceMap> sourceMap() const;
  /// With the line ends and byte order mark that the file had.
  std::string fileBytes() const;

  /// Starts afresh. Throws InputError, and changes nothing, if an editor would alter the text.
  void load(std::string_view bytes);
  /// One step of undo, which touches only what differs.
  void replace(std::string_view edited);

  bool modified() const { return text_.isModified(); }
  void setModified(bool modified);
  /// The text as it was last opened or saved, unless it was restored after a kill.
  const std::optional<std::string>& saved() const { return saved_; }

 private:
  QTextDocument text_;
  mutable std::shared_ptr<const SourceMap> sourceMap_;
  std::optional<std::string> saved_;
  bool windowsLineEnds_ = false;
  bool byteOrderMark_ = false;
};

}  // namespace idem
