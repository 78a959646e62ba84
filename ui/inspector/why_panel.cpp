#include "ui/inspector/why_panel.h"

#include <QAbstractButton>
#include <QPainter>

#include "core/explain/commands.h"
#include "core/explain/explain.h"
#include "core/export/summary_json.h"
#include "core/trace/lineage.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

constexpr std::size_t kLongestDetail = 2000;

/// One line of a chain. Clicking it moves the playhead to its event.
class CauseLink : public QAbstractButton {
 public:
  CauseLink(const QString& time, const QString& sentence, Tone tone, bool last) : tone_(tone), last_(last) {
    named(this, "cause", time + ' ' + sentence);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    QVBoxLayout* column = columnIn(this, 0, 2);
    column->setContentsMargins(22, 4, 2, 8);
    QLabel* when = makeLabel(time, Role::hint);
    when->setFont(textFont(kTinySize, QFont::DemiBold));
    column->addWidget(when);
    column->addWidget(makeLabel(sentence));
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(underMouse() || hasFocus() ? mixed(theme().window, theme().accent, 0.09F)
                                                : Qt::transparent);
    painter.drawRoundedRect(rect(), 6, 6);
    if (!last_) painter.fillRect(QRectF(7.25, 20, 1.5, height() - 18), theme().line);
    painter.setBrush(theme().ink(tone_));
    painter.drawEllipse(QPointF(8, 11), 4.5, 4.5);
  }

 private:
  Tone tone_;
  bool last_;
};

std::string indentedJson(const std::string& json) {
  const Json parsed =
      json.size() <= kLongestDetail ? Json::parse(json, nullptr, false) : Json(Json::value_t::discarded);
  return parsed.is_discarded() ? shortened(json, kLongestDetail) : std::string(trimmed(jsonText(parsed)));
}

}  // namespace

WhyPanel::WhyPanel(Session& session)
    : session_(session), view_(session.view()), column_(columnIn(this, 0, 0)) {
  setObjectName("why");
  connect(&view_, &Viewpoint::runChanged, this, &WhyPanel::refresh);
  connect(&view_, &Viewpoint::selectionChanged, this, &WhyPanel::refresh);
  connect(&view_, &Viewpoint::horizonChanged, this, &WhyPanel::refresh);
  refresh();
}

void WhyPanel::refresh() {
  clearLayout(column_);
  const auto add = [&](QLabel* label, int gap) {
    column_->addSpacing(gap);
    column_->addWidget(label);
    label->show();
    return label;
  };
  const Snapshot& snapshot = view_.snapshot();
  const EventId id =
      view_.selection() != kNoEvent || view_.concealed() ? view_.selection() : snapshot.highlight();
  if (id == kNoEvent) {
    add(makeLabel(words("Why?"), Role::heading, "title"), 0);
    add(makeLabel(words("Click anything in the diagram to see what led to it. Right-click a packet to lose, "
                        "delay or duplicate it."),
                  Role::muted),
        8);
    return;
  }
  const Explanation why =
      view_.concealed() ? explainByCauses(snapshot.narrator(), id) : explainEvent(snapshot.narrator(), id);
  add(makeLabel(toQt(why.title), Role::heading, "title"), 0);
  if (!why.diagnosis.summary.empty()) add(makeLabel(toQt(why.diagnosis.summary), Role::body, "summary"), 8);
  column_->addSpacing(8);
  const EventId known = view_.concealed() ? view_.horizon() : kNoEvent;
  for (const Explanation::Line& line : why.chain) {
    auto* link =
        new CauseLink(toQt(line.time), toQt(line.text), snapshot.narrator().caption(line.event, known).tone,
                      &line == &why.chain.back());
    connect(link, &QAbstractButton::clicked, this, [this, event = line.event] { view_.moveToEvent(event); });
    column_->addWidget(link);
    link->show();
  }

  offerToDropKey(id);
  addDetails(id);
}

void WhyPanel::offerToDropKey(EventId id) {
  const Event& event = view_.run()[id];
  if (event.kind != Kind::suppressed || view_.concealed() || view_.run().nodeOf(id).kind == NodeKind::service)
    return;
  // An idempotent producer goes by its call, whatever the key.
  if (view_.run().nodeOf(id).broker.dedupe != Dedupe::key) return;
  const Plan& plan = view_.run().plan();
  const SendPlan& send = plan.sendOf(event.op);
  KeyPath path{"send", send.name};
  if (send.messages.size() > 1) path = path / "message" / fmt::to_string(event.item);
  if (plan.nodes[event.peer].kind == NodeKind::service) {
    path = pathOf(plan.nodes[event.peer]) / "call" / plan.nodes[event.node].name;
  } else if (plan.nodes[send.from].to != event.node) {
    return;
  }
  column_->addSpacing(4);
  column_->addLayout(rowOf({makeButton(words("What if there were no key?"), "dropKey",
                                       [this, path] {
                                         session_.edit([&](const std::string& text) {
                                           return withValue(text, path / "key", "\"\"");
                                         });
                                       }),
                            nullptr}));
}

void WhyPanel::addDetails(EventId id) {
  const Narrator& narrator = view_.snapshot().narrator();
  const auto add = [&](const QString& title, const char* name, const std::string& text) {
    QLabel* box = makeLabel(toQt(text), Role::code, name);
    makeCopyable(box);
    column_->addSpacing(12);
    column_->addWidget(makeLabel(title, Role::overline));
    column_->addSpacing(5);
    column_->addWidget(box);
  };
  const Command command = commandOf(narrator, id);
  std::vector<std::string> lines;
  for (const auto& [text, result] : command.all())
    lines.push_back(shortened(text, kLongestDetail) + (result.empty() ? "" : "\n→ " + result));
  if (!lines.empty()) add(toQt(nameOf(command.target)), "command", joined(lines, "\n"));
  const std::optional<PayloadId> payload = payloadOf(view_.run(), id);
  if (const std::string json = payload ? narrator.payload(*payload) : "{}"; json != "{}")
    add(words("Payload"), "payload", indentedJson(json));
}

}  // namespace idem
