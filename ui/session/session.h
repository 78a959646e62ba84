#pragma once

#include <QTimer>
#include <filesystem>
#include <functional>
#include <string_view>

#include "core/lesson/library.h"
#include "core/logs/log_shelf.h"
#include "core/mend/mends.h"
#include "ui/session/document.h"
#include "ui/session/job.h"
#include "ui/session/saves.h"
#include "ui/session/viewpoint.h"

namespace idem {

/// Where the open scenario came from.
struct Origin {
  /// The file that Save writes, if there is one.
  QString path = {};
  /// For the title, for errors, and to suggest file names.
  QString name = {};
  /// What it is listed as among the lessons.
  QString lesson = {};
};

/// The open scenario and its last good run, which is redone as the text changes.
class Session : public QObject {
  Q_OBJECT

 public:
  Session();

  Document& document() { return document_; }
  Viewpoint& view() { return view_; }
  Saves& saves() { return saves_; }
  const Origin& origin() const { return origin_; }
  void setOrigin(Origin origin);
  /// Where the scenario's request logs are looked for. A derived scenario keeps that of its source.
  const std::filesystem::path& folder() const { return folder_; }
  const std::shared_ptr<LogShelf>& logShelf() const { return logShelf_; }

  /// Throws InputError, and changes nothing, if the text cannot be held.
  void open(Input input, Origin origin);
  /// Changes the text as one step of undo, and runs it at once. A change that throws InputError is reported.
  void edit(const std::function<std::string(const std::string&)>& change);
  /// Shows a scenario derived from this one, which Save must not write over the user's file.
  void showDerived(const std::string& text, const QString& suffix);
  bool showsDerived() const;
  /// Whether the text is this one, or was derived from it and not edited since.
  bool stemsFrom(std::string_view design) const;
  /// Goes back to a design that the text stems from, and to its name.
  void showUnderived(std::string_view design);
  /// Whether leaving would lose work. What was only derived from the saved text is none.
  bool hasEdits() const;
  /// For the run on screen.
  void applyMend(const Mend& mend);
  void addFault(const Fault& fault);
  void removeFault(std::uint32_t entry);

  /// Why the run on screen is not that of the text.
  const std::optional<InputError>& problem() const { return problem_; }
  /// That of the run on screen, or null if the text has a problem. While it is busy, that is of the text
  /// before.
  SharedPlan planIfValid() const { return problem_ ? nullptr : view_.run().trace().plan; }
  bool busy() const { return job_.running() || typing_.isActive(); }
  bool upToDate() const { return !problem_ && !busy(); }
  /// For edits that name things by their place in the run on screen. Tells the user if it is not.
  bool requireUpToDate();
  /// Writes into the text what is still being typed in a field.
  void commitTyping() { Q_EMIT textWanted(); }
  /// Commits what is being typed, and acts once the run is that of the text. Tells the user if it cannot be.
  void onceUpToDate(std::function<void()> act);
  const Job& job() const { return job_; }
  void rerun();
  void cancel();
  /// Selects what `choose` picks from the run of the present text, as soon as there is one.
  void selectOnceRun(std::function<EventId(const Snapshot&)> choose);

  void announce(const QString& message) { Q_EMIT announced(message); }

 Q_SIGNALS:
  void textWanted();
  void textChanged();
  void originChanged();
  void opened();
  void runStarted();
  /// With a run or with a problem.
  void runEnded();
  /// A passing message for the user.
  void announced(const QString& message);

 private:
  /// A text, and where it came from while it was the document's.
  struct Named {
    std::string text;
    Origin origin;
  };

  void onContentsChanged();
  void replaceAndRun(std::string_view text);
  void start(std::function<Trace(Progress*)> makeTrace);

  Document document_;
  Viewpoint view_;
  Origin origin_;
  std::filesystem::path folder_;
  std::shared_ptr<LogShelf> logShelf_ = std::make_shared<LogShelf>();
  std::string lastText_;
  /// On both sides of each step to a derived scenario, so that Undo and Redo bring the name back too.
  std::vector<std::pair<Named, Named>> derivations_;
  std::optional<InputError> problem_;
  std::function<EventId(const Snapshot&)> chooseSelection_;
  std::function<void()> onceRun_;
  bool keepPlace_ = false;
  QTimer typing_;
  Job job_;
  Saves saves_;
};

}  // namespace idem
