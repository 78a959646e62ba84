#include "ui/course/lesson_page.h"

#include <QPainter>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/explain/state_cards.h"
#include "core/export/exports.h"
#include "resources/resources.h"
#include "ui/course/markup.h"
#include "ui/mapscene/picture.h"
#include "ui/scene/paint.h"

namespace idem {

namespace {

/// How far below an event the diagram is shown, so that its label is whole.
constexpr double kBelowAnEvent = 13;

class LessonPage {
 public:
  LessonPage(const Lesson& lesson, const Narrator& narrator)
      : lesson_(lesson),
        narrator_(narrator),
        run_(narrator.run()),
        map_(narrator, {1000, 320}),
        drawn_(std::min<EventId>(run_.size(), limit::kPictureEvents)) {
    const double gutter = Lanes::gutterFor(run_.summary().end);
    const auto lanes = static_cast<double>(run_.plan().nodes.size());
    lanes_ = Lanes(run_.plan(), gutter + 90 + std::clamp(800 / lanes, 170.0, 250.0) * lanes, gutter);
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) {
      if (lesson.steps[step].question) questions_.push_back(step);
    }
  }

  std::string body(const PageLinks& links) {
    std::string steps;
    for (std::size_t index = 0; index < lesson_.steps.size(); ++index) steps += step(index);
    if (lesson_.challenge) steps += challenge(*lesson_.challenge, links.handout);
    return fmt::format(R"(<main class="lesson">
<div class="words">
<h1>{}</h1>
{}{}<nav class="controls" aria-label="Steps" hidden><button id="back">Back</button><button id="play">Play</button>
<button id="next" class="primary">Next</button><a id="onward" class="button primary" href="{}" hidden>{}</a></nav>
<noscript><p class="hint">Stepping through needs JavaScript. Without it, print this page as a question sheet.</p></noscript>
<p class="hint keys">← and → turn the page, and a letter answers.</p>
<details><summary>What has happened, in words</summary><ol class="events">
{}</ol></details>
</div>
<div class="stage">
{}{}<p class="now" aria-hidden="true"></p>
</div>
</main>
<script>
{}</script>)",
                       markupText(lesson_.title), steps, ending(),
                       links.next.empty() ? "index.html" : links.next,
                       links.next.empty() ? "All lessons" : "Next lesson", events(), maps(), diagram(),
                       findResource("course", "script")->text);
  }

 private:
  std::size_t pages() const { return lesson_.steps.size() + (lesson_.challenge ? 1 : 0); }
  /// Whether a question is still to be answered when a page is first seen.
  bool isConcealed(std::size_t page) const { return !questions_.empty() && page <= questions_.back(); }
  EventId horizonOf(std::size_t page) const { return horizonAt(lesson_.eventOfStep(page, run_), run_); }

  double positionOf(std::size_t page) const {
    if (!isConcealed(page) && (page >= lesson_.steps.size() || lesson_.steps[page].toEnd))
      return map_.axis().length();
    const auto question = std::ranges::lower_bound(questions_, page);
    const EventId horizon =
        std::min(horizonOf(page), question == questions_.end() ? kNoEvent : horizonOf(*question));
    return horizon == 0 ? 0 : map_.axis().positionOf(horizon - 1);
  }

  double depthAt(double position) const {
    return std::round(std::min(position + kBelowAnEvent, map_.axis().positionOfRow(drawn_)));
  }

  std::string section(std::size_t page, std::string_view classes, std::string_view heading,
                      std::string_view content) const {
    return fmt::format(
        "<section class=\"step{}\" data-depth=\"{}\"{}><h2 tabindex=\"-1\">{}</h2>\n{}</section>\n", classes,
        depthAt(positionOf(page)), page == 0 ? "" : " hidden", heading, content);
  }

  /// What is told after the first question may answer it, so of those steps only the questions are printed.
  std::string step(std::size_t index) {
    const LessonStep& step = lesson_.steps[index];
    const bool printed = questions_.empty() || index <= questions_.front();
    std::string content = fmt::format("<p class=\"telling{}\">{}</p>\n", printed ? " printed" : "",
                                      htmlWithTerms(step.text, uses_));
    if (step.question) content += question(*step.question);
    return section(index, printed || step.question ? " printed" : "",
                   say("Step {} of {}", index + 1, lesson_.steps.size()), content);
  }

  std::string question(const Question& question) {
    std::string html = fmt::format("<fieldset data-right=\"{}\"><legend>{}</legend>\n",
                                   question.answerIn(run_).value_or(0), htmlWithTerms(question.text, uses_));
    for (std::size_t index = 0; index < question.options.size(); ++index)
      html += fmt::format("<button class=\"choice\"><b>{}</b> {}</button>\n", letterOfChoice(index),
                          markupText(question.options[index].text));
    return html + fmt::format("</fieldset><p class=\"feedback\" tabindex=\"-1\" hidden><b></b> {}</p>\n",
                              htmlWithTerms(question.because, uses_));
  }

  std::string challenge(const Challenge& challenge, const std::string& handout) {
    std::vector<std::string> settings;
    settings.reserve(challenge.settings.size());
    for (const KeyPath& path : challenge.settings)
      settings.push_back(fmt::format("<code>{}</code>", markupText(dottedKey(path))));
    return section(lesson_.steps.size(), " challenge printed", "Challenge",
                   fmt::format(R"(<p>{}</p><p>You may change {}.</p>
<p><a class="button" href="{}" download>Get the scenario</a></p>
<p class="hint">Change it in any editor and hand it in, or open it in IdemLab to check it first.</p>
)",
                               htmlWithTerms(challenge.text, uses_), joined(settings, ", "), handout));
  }

  std::string ending() const {
    const Caption verdict = describeVerdict(run_.summary());
    return fmt::format(
        "<p class=\"ending verdict\" style=\"background: {}\" hidden><b style=\"color: {}\">{}</b>\n{}</p>\n",
        Theme::light().wash(verdict.tone).name().toStdString(),
        Theme::light().ink(verdict.tone).name().toStdString(),
        markupText(verdict.text + (lesson_.challenge ? ", as it stands" : "")),
        markupText(describeRun(run_)));
  }

  std::string events() const {
    std::string html;
    std::vector<EventId> horizons;
    std::ranges::transform(questions_, std::back_inserter(horizons),
                           [&](std::size_t page) { return horizonOf(page); });
    for (EventId id = 0; id < drawn_; ++id) {
      if (narrator_.caption(id).text.empty()) continue;
      const auto answersFirst =
          std::ranges::count_if(horizons, [&](EventId horizon) { return horizon <= id; });
      html += fmt::format(
          "<li data-depth=\"{}\" data-across=\"{:.2f}\" data-answers=\"{}\" hidden><time>{}</time> {}</li>\n",
          depthAt(map_.axis().positionOf(id)), lanes_.x(run_[id].node) / lanes_.width(), answersFirst,
          instantLabel(run_[id].time, run_.summary().end), markupText(narrator_.sentence(id)));
    }
    if (drawn_ == run_.size()) return html;
    return html +
           say("<li data-depth=\"{}\" hidden>The diagram ends here, after {} of the run's {} events.</li>\n",
               depthAt(map_.axis().length()), grouped(drawn_), grouped(run_.size()));
  }

  /// What the map shows, for those who cannot see it.
  std::string describeMap(std::size_t page) const {
    const Instant instant = map_.axis().instantAt(positionOf(page));
    std::string text = say("The system at {}.", instantLabel(instant.time));
    for (std::size_t node = 0; node < run_.plan().nodes.size(); ++node) {
      text +=
          say(" {}: {}.", run_.plan().nodes[node].name, describeNode(run_.plan(), static_cast<NodeId>(node)));
      for (const StateCard& card : stateCards(narrator_, static_cast<NodeId>(node), instant, 5)) {
        for (const StateCard::Row& row : card.rows)
          text += say(" {}: {}.", card.title, joined(row.cells, ", "));
      }
    }
    return text;
  }

  std::string maps() const {
    std::string html = fmt::format(
        R"(<figure class="map" tabindex="0" aria-label="Map" style="--width: {:.0f}px; --height: {:.0f}px">)",
        map_.size().width(), 1.15 * map_.size().height());
    for (std::size_t page = 0; page < pages(); ++page) {
      const auto paint = [&](QPainter& painter) {
        map_.paint(painter, positionOf(page), Theme::light(), isConcealed(page));
      };
      html += inlineSvg({"Map", map_.size(), paint},
                        fmt::format(R"(role="img" aria-label="{}"{})", markupText(describeMap(page)),
                                    page == 0 ? "" : " hidden"));
    }
    return html + "</figure>\n";
  }

  Frame frameUpTo(EventId horizon, double depth) const {
    return {narrator_, map_.axis(), lanes_, 0, 1, {0, 0, lanes_.width(), depth}, horizon};
  }

  std::string pastUpTo(EventId horizon, double position, bool printed) const {
    const Frame frame =
        frameUpTo(drawn_ < run_.size() ? std::min(horizon, drawn_) : horizon, depthAt(position));
    const auto paint = [&](QPainter& painter) {
      const Scene scene = buildScene(frame);
      paintScene(painter, frame, scene, Theme::light());
      paintGutter(painter, frame, scene, Theme::light());
    };
    return fmt::format("<div class=\"past{}\" data-width=\"{:.0f}\" hidden>{}</div>\n",
                       printed ? " printed" : "", lanes_.width(),
                       inlineSvg({"Diagram", frame.area.size(), paint}, R"(aria-hidden="true")"));
  }

  std::string diagram() const {
    const auto paintHead = [&](QPainter& painter) {
      painter.fillRect(QRectF(0, 0, lanes_.width(), Lanes::kCardsHeight), Theme::light().surface);
      paintCards(painter, frameUpTo(kNoEvent, 0), nullptr, Theme::light());
    };
    std::string html = fmt::format(
        R"(<figure class="diagram" tabindex="0" aria-label="Sequence diagram, which is also told in words"><div class="sheet" style="--width: {:.0f}px">{})",
        lanes_.width(),
        inlineSvg({"Lanes", {lanes_.width(), Lanes::kCardsHeight}, paintHead},
                  R"(class="lanes" aria-hidden="true")"));
    for (const std::size_t page : questions_)
      html += pastUpTo(horizonOf(page), positionOf(page), page == questions_.front());
    return html + pastUpTo(kNoEvent, map_.axis().length(), questions_.empty()) + "</div></figure>\n";
  }

  const Lesson& lesson_;
  const Narrator& narrator_;
  const Run& run_;
  MapPicture map_;
  EventId drawn_;
  Lanes lanes_;
  /// The steps that have one.
  std::vector<std::size_t> questions_;
  FirstUses uses_;
};

}  // namespace

std::string lessonPage(const Lesson& lesson, const Narrator& narrator, const PageLinks& links) {
  return pageOf(lesson.title, lesson.chapter, LessonPage(lesson, narrator).body(links));
}

}  // namespace idem
