#include "ui/session/session.h"

#include <QFileInfo>
#include <algorithm>
#include <ranges>
#include "core/engine/simulate.h"
#include "core/plan/fault_text.h"
#include "core/scenario/load.h"
#include "ui/theme/widgets.h"
#include "ui/theme/words.h"

namespace idem {

Session::Session() {
  constexpr int kTypingPauseMs = 120;
  typing_.setSingleShot(true);
  typing_.setInterval(kTypingPauseMs);
  connect(&typing_, &QTimer::timeout, this, &Session::rerun);
  connect(document_.editable(), &QTextDocument::contentsChanged, this, &Session::onContentsChanged);
  connect(
      this, &Session::runEnded, this,
      [this] {
        if (onceRun_) onceUpToDate(std::exchange(onceRun_, nullptr));
      },
      Qt::QueuedConnection);
}

void Session::onContentsChanged() {
  // Highlighting counts as a change too.
  std::string text = document_.text();
  if (text == lastText_) return;
  const std::string before = std::exchange(lastText_, std::move(text));
  for (auto& [source, derived] : std::views::reverse(derivations_)) {
    Named& left = before == source.text ? source : derived;
    const Named& entered = before == source.text ? derived : source;
    if (before != left.text || lastText_ != entered.text) continue;
    // It may have been saved under another name meanwhile.
    left.origin = origin_;
    setOrigin(entered.origin);
    break;
  }
  job_.cancel();
  onceRun_ = nullptr;
  chooseSelection_ = nullptr;
  typing_.start();
  Q_EMIT textChanged();
}

void Session::setOrigin(Origin origin) {
  origin_ = std::move(origin);
  if (const QFileInfo file(origin_.path.isEmpty() ? origin_.lesson : origin_.path); file.isFile())
    folder_ = file.absolutePath().toStdString();
  Q_EMIT originChanged();
}

void Session::open(Input input, Origin origin) {
  document_.load(input.scenario);
  folder_.clear();
  derivations_.clear();
  keepPlace_ = false;
  setOrigin(std::move(origin));
  Q_EMIT opened();
  if (input.trace) {
    start([trace = std::make_shared<Trace>(std::move(*input.trace))](Progress* /*progress*/) {
      return std::move(*trace);
    });
  } else {
    rerun();
  }
}

void Session::edit(const std::function<std::string(const std::string&)>& change) {
  try {
    const std::string text = change(document_.text());
    // Whoever adds a counterexample's fault by hand means it for their own file.
    std::erase_if(derivations_,
                  [&](const auto& step) { return step.first.text == lastText_ && step.second.text == text; });
    replaceAndRun(text);
  } catch (const InputError& error) {
    announce(toQt(error.line() > 0 ? error.in(origin_.name.toStdString()) : error.what()));
  }
}

void Session::replaceAndRun(std::string_view text) {
  document_.replace(text);
  if (typing_.isActive()) rerun();
}

void Session::showDerived(const std::string& text, const QString& suffix) {
  if (plainText(text) == lastText_) return;
  const QString stem = stemOf(origin_.name);
  Origin derived = origin_;
  derived.path.clear();
  derived.lesson.clear();
  derived.name = stem.endsWith(suffix) ? stem : stem + suffix;
  derivations_.emplace_back(Named{lastText_, origin_}, Named{plainText(text), derived});
  keepPlace_ = false;
  replaceAndRun(text);
}

bool Session::requireUpToDate() {
  if (!upToDate())
    announce(words("The run on screen is not that of the source yet. Mend or finish that first."));
  return upToDate();
}

void Session::onceUpToDate(std::function<void()> act) {
  commitTyping();
  if (busy()) {
    onceRun_ = std::move(act);
  } else if (requireUpToDate()) {
    act();
  }
}

bool Session::showsDerived() const {
  return std::ranges::any_of(derivations_, [&](const auto& step) { return step.second.text == lastText_; });
}

bool Session::stemsFrom(std::string_view design) const {
  const std::string wanted = plainText(design);
  std::string_view text = lastText_;
  for (const auto& [source, derived] : std::views::reverse(derivations_)) {
    if (text != wanted && text == derived.text) text = source.text;
  }
  return text == wanted;
}

void Session::showUnderived(std::string_view design) {
  const std::string wanted = plainText(design);
  for (const auto& [source, derived] : std::views::reverse(derivations_)) {
    if (lastText_ == wanted || lastText_ != derived.text) continue;
    keepPlace_ = false;
    replaceAndRun(source.text);
  }
}

bool Session::hasEdits() const {
  const std::optional<std::string>& saved = document_.saved();
  return document_.modified() && !(saved && stemsFrom(*saved));
}

void Session::applyMend(const Mend& mend) {
  if (requireUpToDate())
    edit([&](const std::string& /*text*/) { return mend.appliedTo(view_.run().plan()); });
}

void Session::addFault(const Fault& fault) {
  if (!requireUpToDate()) return;
  edit([&](const std::string& text) {
    return withListEntry(text, {"fault"}, faultSource(view_.run().plan(), fault));
  });
}

void Session::removeFault(std::uint32_t entry) {
  if (requireUpToDate())
    edit([&](const std::string& text) { return without(text, {"fault", fmt::to_string(entry + 1)}); });
}

void Session::rerun() {
  start([text = document_.text(), folder = folder_, shelf = logShelf_](Progress* progress) {
    return traceOf(loadScenario(text, logsIn(folder, progress, shelf)), progress);
  });
}

void Session::start(std::function<Trace(Progress*)> makeTrace) {
  typing_.stop();
  job_.start(
      [makeTrace = std::move(makeTrace)](Progress* progress) {
        return std::make_shared<const Snapshot>(makeTrace(progress), progress);
      },
      [this](SharedSnapshot snapshot) {
        problem_.reset();
        view_.show(std::move(snapshot), std::exchange(keepPlace_, true));
        if (const auto choose = std::exchange(chooseSelection_, nullptr))
          view_.select(choose(view_.snapshot()));
        Q_EMIT runEnded();
      },
      [this](const InputError& error) {
        problem_ = error;
        // The last good run stays on screen, unless it is of another scenario altogether.
        if (!keepPlace_) view_.show(Viewpoint().sharedSnapshot(), false);
        Q_EMIT runEnded();
      });
  Q_EMIT runStarted();
}

void Session::selectOnceRun(std::function<EventId(const Snapshot&)> choose) {
  if (busy()) {
    chooseSelection_ = std::move(choose);
  } else {
    view_.select(choose(view_.snapshot()));
  }
}

void Session::cancel() {
  if (!job_.running()) return;
  job_.cancel();
  problem_ = InputError(say("the run was cancelled; press Ctrl+R to run it"));
  Q_EMIT runEnded();
}

}  // namespace idem
