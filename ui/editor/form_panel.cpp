#include "ui/editor/form_panel.h"

#include <QInputDialog>
#include <QListWidget>
#include <QMenu>
#include <QScrollArea>
#include <QSplitter>

#include "core/plan/fault_text.h"
#include "core/scenario/readers.h"
#include "ui/common/setting_field.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

constexpr int kTitleWidth = 104;

/// Whether a table changes the run by being there, so that its defaults must not be shown without it.
bool isOptional(const Setting& setting) { return setting.nested == Section::budget || setting.key == "log"; }

/// A step makes a call, whether or not it has a table.
std::vector<std::string> entriesOf(const SourceMap& map, const ScenarioPart& owner, const Setting& setting) {
  std::vector<std::string> names = map.children(owner.path / setting.key);
  if (setting.nested != Section::call) return names;
  for (const std::string& step : stepsOf(map, owner.path)) {
    if (const auto callee = calleeOf(step); callee && std::ranges::count(names, *callee) == 0)
      names.emplace_back(*callee);
  }
  return names;
}

}  // namespace

FormPanel::FormPanel(Session& session)
    : session_(session),
      list_(named(new QListWidget, "parts", words("Parts of the scenario"))),
      remove_(makeButton(
          words("Remove"), "removePart",
          [this] { session_.edit([this](const std::string& text) { return withoutPart(text, chosen_); }); })),
      note_(makeLabel("", Role::hint, "formNote")) {
  list_->setUniformItemSizes(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QPushButton* add = makeButton(words("+ Add"), "addPart", [] {});
  add->setMenu(new QMenu(add));
  for (const Section section : {Section::client, Section::app, Section::broker, Section::service,
                                Section::gateway, Section::send, Section::fault}) {
    add->menu()->addAction(titleOfKey(nameOf(section)), this, [this, section] { addPart(section); });
  }
  auto* top = new QWidget;
  QVBoxLayout* listing = columnIn(top, 8, 6);
  listing->addWidget(list_);
  listing->addLayout(rowOf({add, remove_, nullptr}));

  auto* page = new QWidget;
  QVBoxLayout* column = columnIn(page, 14, 8);
  column->addWidget(note_);
  form_ = new QVBoxLayout;
  column->addLayout(form_);
  column->addStretch();
  auto* halves = new QSplitter(Qt::Vertical);
  halves->addWidget(top);
  halves->addWidget(makeScroller(page));
  halves->setHandleWidth(1);
  halves->setChildrenCollapsible(false);
  halves->setSizes({3700, 6300});
  columnIn(this, 0, 0)->addWidget(halves);

  connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row < 0) return;
    chosen_ = parts_[static_cast<std::size_t>(row)];
    refresh();
  });
  connect(&session, &Session::opened, this, [this] { chosen_ = {}; });
  // Later, since a field's own edit may do away with that field.
  connect(&session, &Session::textChanged, this, &FormPanel::refresh, Qt::QueuedConnection);
  connect(&session, &Session::runEnded, this, &FormPanel::refresh, Qt::QueuedConnection);
}

bool FormPanel::goToProblem() {
  const std::optional<InputError>& problem = session_.problem();
  if (!isVisible() || !isEnabled() || !problem) return false;
  const auto map = session_.document().sourceMap();
  chosen_ = *std::ranges::max_element(parts_, {}, [&](const ScenarioPart& part) {
    const int line = map->at(part.path).line;
    return line <= problem->line() ? line : 0;
  });
  refresh();
  return true;
}

void FormPanel::choose(const ScenarioPart& part) {
  chosen_ = part;
  refresh();
}

void FormPanel::showEvent(QShowEvent* /*event*/) { refresh(); }

void FormPanel::refresh() {
  if (!isVisible()) return;
  std::shared_ptr<const SourceMap> map;
  try {
    map = session_.document().sourceMap();
  } catch (const InputError& error) {
    note_->setText(words("The form is off until line {} of the Source tab is mended.", error.line()));
  }
  setEnabled(map != nullptr);
  if (!map) return;
  listParts(map);
  note_->setText(chosen_.section == Section::top
                     ? words("Pick a part above to edit it. Grey values are defaults.")
                     : helpText(traitsOf(chosen_.section).help));
  remove_->setEnabled(chosen_.path.size() > 1);
  std::vector<Line> lines;
  collectLines(*map, chosen_, lines);
  if (lines != lines_) {
    const QString focused =
        focusWidget() && focusWidget()->hasFocus() ? focusWidget()->parentWidget()->objectName() : "";
    clearLayout(form_);
    fields_.clear();
    lines_ = std::move(lines);
    for (const Line& line : lines_) addLine(line);
    for (SettingField* field : fields_) {
      if (field->objectName() == focused) field->setFocus();
    }
  }
  for (SettingField* field : fields_) field->refresh(*map);
}

QString FormPanel::titleOf(const ScenarioPart& part) const {
  if (part.section == Section::expect) return words("Expectations");
  if (part.path.size() < 2) return part.path.empty() ? words("General") : titleOfKey(part.path.front());
  const Plan& plan = session_.view().run().plan();
  const std::uint32_t entry = QString::fromStdString(part.path.back()).toUInt() - 1;
  if (part.section == Section::fault && session_.upToDate() && entry < plan.faultLines.size()) {
    return "↯ " + toQt(describeFault(plan, faultsOfEntry(plan, entry)));
  }
  return titleOfKey(part.path.front()) + "  " + toQt(part.path.back());
}

void FormPanel::listParts(const std::shared_ptr<const SourceMap>& map) {
  const QSignalBlocker quiet(list_);
  const std::pair current(map, session_.upToDate() ? session_.planIfValid() : nullptr);
  if (current != listed_) {
    if (map != listed_.first) parts_ = partsOf(*map);
    listed_ = current;
    while (std::cmp_greater(list_->count(), parts_.size())) delete list_->takeItem(list_->count() - 1);
    for (int row = 0; const ScenarioPart& part : parts_) {
      if (row == list_->count()) list_->addItem("");
      list_->item(row++)->setText(titleOf(part));
    }
  }
  if (std::ranges::count(parts_, chosen_) == 0) chosen_ = {};
  list_->setCurrentRow(static_cast<int>(std::ranges::find(parts_, chosen_) - parts_.begin()));
}

void FormPanel::collectLines(const SourceMap& map, const ScenarioPart& part, std::vector<Line>& lines) const {
  if (part.section == Section::expect) lines.push_back({Line::Type::expectRun, part, nullptr});
  // Its own keys first, or they would seem to belong to the table above them.
  for (const bool nested : {false, true}) {
    for (const Setting& setting : settingsOf(part.section)) {
      if (setting.nests() != nested) continue;
      if (!isRelevant(map, part, setting.key, session_.planIfValid()) &&
          (part.section == Section::top || !map.has(part.path / setting.key)))
        continue;
      if (nested) {
        collectNested(map, part, setting, lines);
      } else {
        lines.push_back({Line::Type::field, part, &setting});
      }
    }
  }
}

void FormPanel::collectNested(const SourceMap& map, const ScenarioPart& part, const Setting& setting,
                              std::vector<Line>& lines) const {
  constexpr std::size_t kMostEntries = 100;
  const KeyPath path = part.path / setting.key;
  const auto addEntryAt = [&](const KeyPath& entry) {
    lines.push_back({Line::Type::entry, {entry, setting.nested}, &setting});
    collectLines(map, {entry, setting.nested}, lines);
  };
  if (isOptional(setting)) {
    map.has(path) ? addEntryAt(path) : lines.push_back({Line::Type::adder, part, &setting});
    return;
  }
  lines.push_back({Line::Type::heading, part, &setting});
  if (setting.type == ValueType::table) {
    collectLines(map, {path, setting.nested}, lines);
    return;
  }
  const std::vector<std::string> names = entriesOf(map, part, setting);
  for (const std::string& name : std::span(names).first(std::min(names.size(), kMostEntries)))
    addEntryAt(path / name);
  lines.push_back({Line::Type::adder, part, &setting});
}

QString FormPanel::headingOf(const KeyPath& path) const {
  return titleOfKey(joined(std::span(path).subspan(chosen_.path.size()), " · "));
}

void FormPanel::addLine(const Line& line) {
  switch (line.type) {
    case Line::Type::expectRun:
      form_->addLayout(
          rowOf({makeButton(words("Expect what this run gives"), "expectRun", [this] { expectThisRun(); }),
                 nullptr}));
      break;
    case Line::Type::field:
      form_->addWidget(fields_.emplace_back(
          new SettingField(session_, line.part, *line.setting, titleOfKey(line.setting->key), kTitleWidth)));
      break;
    case Line::Type::heading:
      form_->addSpacing(8);
      form_->addWidget(makeLabel(headingOf(line.part.path / line.setting->key), Role::overline));
      form_->addWidget(makeLabel(helpText(line.setting->help), Role::hint));
      break;
    case Line::Type::entry: {
      QLabel* name = makeLabel(titleOfKey(line.setting->key) +
                               (isOptional(*line.setting) ? "" : ' ' + toQt(line.part.path.back())));
      name->setFont(textFont(kBodySize, QFont::DemiBold));
      form_->addLayout(
          rowOf({name, makeCloseButton(words("Remove {}", line.part.path.back()), [this, entry = line.part] {
                   session_.edit([&](const std::string& text) { return withoutEntry(text, entry); });
                 })}));
      break;
    }
    case Line::Type::adder:
      form_->addLayout(
          rowOf({makeButton(words("+ Add {}", line.setting->key == "to" ? "receiver" : line.setting->key),
                            "addEntry", [this, line] { addEntry(line.part, *line.setting); }),
                 nullptr}));
  }
}

void FormPanel::addEntry(const ScenarioPart& owner, const Setting& setting) {
  const KeyPath path = owner.path / setting.key;
  if (setting.type == ValueType::tableList) {
    session_.edit(
        [&](const std::string& text) { return withListEntry(without(text, owner.path / "size"), path, ""); });
    return;
  }
  if (isOptional(setting)) {
    session_.edit([&](const std::string& text) { return withValue(text, path, "{}"); });
    return;
  }
  const auto map = session_.document().sourceMap();
  QStringList names;
  for (const std::string& name : namesFor(*map, owner, setting.key, session_.planIfValid()))
    names.append(toQt(name));
  for (const std::string& name : entriesOf(*map, owner, setting)) names.removeAll(toQt(name));
  bool accepted = false;
  const QString name =
      QInputDialog::getItem(this, "IdemLab", words("Name"), names, 0, names.isEmpty(), &accepted).trimmed();
  if (accepted && !name.isEmpty())
    session_.edit([&](const std::string& text) {
      return withNamedEntry(text, owner, setting.key, name.toStdString());
    });
}

void FormPanel::expectThisRun() {
  session_.onceUpToDate([this] {
    const Summary& summary = session_.view().run().summary();
    session_.edit([&](std::string text) {
      text = withValue(text, {"expect", "verdict"}, inQuotes(nameOf(summary.verdict)));
      for (const Outcome outcome : kAll<Outcome>)
        text = withValue(text, KeyPath{"expect"} / nameOf(outcome), fmt::to_string(summary.count(outcome)));
      return text;
    });
  });
}

void FormPanel::addPart(Section section) {
  const auto map = session_.document().sourceMap();
  std::string name = fmt::to_string(map->children({"fault"}).size() + 1);
  if (section != Section::fault) {
    bool accepted = false;
    name = QInputDialog::getText(this, "IdemLab", words("Name of the new {}", nameOf(section)),
                                 QLineEdit::Normal, toQt(unusedName(*map, section)), &accepted)
               .trimmed()
               .toStdString();
    if (!accepted) return;
  }
  session_.edit([&](const std::string& text) {
    std::string edited = withNewPart(text, section, name);
    chosen_ = {{std::string(nameOf(section)), name}, section};
    return edited;
  });
}

}  // namespace idem
