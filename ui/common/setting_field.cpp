#include "ui/common/setting_field.h"

#include <absl/strings/str_split.h>
#include <QCheckBox>
#include <QLineEdit>
#include <array>

#include "core/scenario/preset.h"
#include "ui/theme/widgets.h"

namespace idem {
namespace {

/// Whether what is typed is always text, even if it looks like a number.
bool isTextual(ValueType type) {
  return type == ValueType::text || type == ValueType::pattern || type == ValueType::choice ||
         type == ValueType::reference;
}

QString withoutQuotes(std::string_view toml) {
  return toQt(toml.starts_with('"') ? toml.substr(1, toml.size() - 2) : toml);
}

/// The Source tab would take these for the end of a line.
std::string withBreaksEscaped(std::string toml) {
  for (const char16_t letter : {u'\u2028', u'\u2029', u'\uFDD0', u'\uFDD1'})
    toml = replaced(toml, QString(letter).toStdString(), fmt::format("\\u{:04X}", unsigned{letter}));
  return toml;
}

/// Lists of words, which the form shows and takes without brackets and quotes.
bool listsWords(const Setting& setting) {
  constexpr std::array<std::string_view, 5> kKeys{"steps", "states", "delays", "between", "allow"};
  return setting.type == ValueType::structure && std::ranges::count(kKeys, setting.key) > 0;
}

std::string listSource(const std::string& typed) {
  std::vector<std::string> quoted;
  for (const auto& word : std::vector<std::string>(absl::StrSplit(typed, ',', absl::SkipWhitespace())))
    quoted.push_back(valueSource(trimmed(word)));
  return fmt::format("[{}]", joined(quoted, ", "));
}

/// A list without its brackets and quotes, if typing it that way would give the same.
std::string plainList(const std::string& toml) {
  const std::string plain(trimmed(toQt(toml).remove('"').remove('[').remove(']').toStdString()));
  return !plain.empty() && replaced(listSource(plain), " ", "") == replaced(toml, " ", "") ? plain : toml;
}

const Preset* findPreset(std::string_view name) {
  const auto found = std::ranges::find(allPresets(), name, &Preset::name);
  return found == allPresets().end() ? nullptr : &*found;
}

QString describePreset(const Preset& preset) {
  std::string text = say("Source: {}", preset.source);
  const auto add = [&](const std::string& heading, const std::vector<std::string>& notes) {
    if (!notes.empty()) text += fmt::format("\n\n{}: {}", heading, fmt::join(notes, " "));
  };
  add(say("Documented"), preset.documented);
  add(say("Observed"), preset.observed);
  add(say("Assumed"), preset.assumed);
  add(say("Left out"), preset.leftOut);
  return toQt(text);
}

}  // namespace

QString helpText(std::string_view help) { return toQt(help).remove('`'); }

QString titleOfKey(std::string_view key) {
  QString title = toQt(replaced(key, "_", " ")).replace("ttl", "TTL");
  return title.replace(0, 1, title.left(1).toUpper());
}

SettingField::SettingField(Session& session, ScenarioPart part, const Setting& setting, const QString& title,
                           int titleWidth)
    : session_(session),
      part_(std::move(part)),
      setting_(setting),
      explanation_(makeLabel("", Role::hint, "explanation")) {
  setObjectName(toQt(dottedKey(part_.path / setting.key)));
  setToolTip(toolTipOf(helpText(setting.help)));
  QWidget* editor = makeEditor();
  setFocusProxy(editor);
  editor->setAccessibleName(title);
  editor->setAccessibleDescription(helpText(setting.help));
  QLabel* label = makeLabel(title, titleWidth > 0 ? Role::body : Role::hint);
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setSpacing(3);
  // Without a width for the title, it stands above the editor.
  const int column = titleWidth > 0 ? 1 : 0;
  if (titleWidth > 0) label->setFixedWidth(titleWidth);
  grid->addWidget(label, 0, 0);
  grid->addWidget(editor, 1 - column, column);
  grid->addWidget(explanation_, 2, setting.key == "preset" ? 0 : column, 1, -1);
  grid->setColumnStretch(column, 1);
}

SettingField::~SettingField() {
  // ~QWidget takes the focus away, which would finish the editing of a field that is gone.
  if (line_) line_->disconnect(this);
}

QWidget* SettingField::makeEditor() {
  if (setting_.type == ValueType::flag) {
    flag_ = new QCheckBox;
    flag_->setMinimumHeight(24);
    connect(flag_, &QCheckBox::clicked, this, [this](bool checked) { commit(checked ? "true" : "false"); });
    return flag_;
  }
  if (!setting_.choices.empty() || setting_.type == ValueType::reference) {
    picker_ = new Picker;
    picker_->setEditable(setting_.type != ValueType::choice && setting_.key != "preset");
    picker_->setInsertPolicy(QComboBox::NoInsert);
    if (picker_->isEditable()) picker_->setCompleter(nullptr);
    connect(picker_, &Picker::activated, this, [this](int index) { commitText(options_.value(index)); });
  }
  line_ = picker_ ? picker_->lineEdit() : new QLineEdit;
  if (line_) {
    line_->setMaxLength(std::numeric_limits<int>::max());
    connect(line_, &QLineEdit::editingFinished, this, &SettingField::commitTyping);
    connect(&session_, &Session::textWanted, this, &SettingField::commitTyping);
  }
  return picker_ ? static_cast<QWidget*>(picker_) : line_;
}

QString SettingField::defaultText(const SourceMap& map) const {
  if (setting_.key == "steps") return toQt(joined(stepsOf(map, part_.path), ", "));
  if (const std::string field = expectedField(); !field.empty()) {
    const Run& run = session_.view().run();
    const std::vector<std::string> names = summaryNames(run.plan());
    const auto index = static_cast<std::size_t>(std::ranges::find(names, field) - names.begin());
    if (index < names.size()) return words("any (now {})", summaryValues(run.plan(), run.summary())[index]);
  }
  const std::string fallback = defaultOf(map, part_, setting_);
  return withoutQuotes(listsWords(setting_) ? plainList(fallback) : fallback);
}

std::string SettingField::expectedField() const {
  if (part_.path.empty() || part_.path.front() != "expect" || session_.view().concealed()) return {};
  const KeyPath path = part_.path / setting_.key;
  return joined(std::span(path).subspan(1), ".");
}

QString SettingField::complaintIn(const SourceMap& map) const {
  if (const std::optional<InputError>& problem = session_.problem()) {
    // Errors begin with their key, without the position of a list entry.
    const std::string_view cause =
        problem->line() == map.at(part_.path / setting_.key).line ? problem->what() : "";
    const std::size_t end = cause.find(": ");
    return end != std::string_view::npos && cause.substr(0, end).ends_with(setting_.key)
               ? toQt(cause.substr(end + 2))
               : "";
  }
  const Run& run = session_.view().run();
  const std::string field = expectedField();
  const auto wanted = std::ranges::find(run.plan().expectations, field, &Expectation::field);
  if (field.empty() || wanted == run.plan().expectations.end()) return {};
  const std::vector<Remark> unmet = unmetExpectations(run.plan(), run.summary(), {&*wanted, 1});
  return unmet.empty() ? "" : toQt(unmet.front().text);
}

void SettingField::listOptions(const SourceMap& map) {
  QStringList options;
  if (setting_.fallback.empty() && setting_.type != ValueType::pattern && setting_.key != "do")
    options.append("");
  for (const Choice& choice : setting_.choices) options.append(toQt(choice.name));
  if (setting_.type == ValueType::reference) {
    for (const std::string& name : namesFor(map, part_, setting_.key, session_.planIfValid()))
      options.append(toQt(name));
  }
  if (options == std::exchange(options_, options)) return;
  picker_->clear();
  for (const QString& option : options_) {
    const Preset* preset = setting_.key == "preset" ? findPreset(option.toStdString()) : nullptr;
    picker_->addChoice(option.isEmpty() ? words("(none)") : option,
                       preset ? toQt(preset->title) : explanationOf(option));
  }
}

QString SettingField::explanationOf(const QString& value) const {
  if (const Preset* preset = setting_.key == "preset" ? findPreset(value.toStdString()) : nullptr)
    return describePreset(*preset);
  const auto choice = std::ranges::find(setting_.choices, value.toStdString(), &Choice::name);
  return choice == setting_.choices.end() ? "" : helpText(choice->help);
}

void SettingField::refresh(const SourceMap& map) {
  const KeyPath path = part_.path / setting_.key;
  const QString given =
      toQt(map.string(path).value_or(listsWords(setting_) ? plainList(map.source(path)) : map.source(path)));
  const bool ownSteps = setting_.key == "guard" && map.has(part_.path / "steps");
  const QString fallback = defaultText(map);
  const QString value = map.has(path) || ownSteps ? given : fallback;
  const bool changed = std::exchange(shown_, given) != given;
  if (flag_) flag_->setChecked(value == "true");
  const bool typing = line_ && line_->isModified() && line_->hasFocus() && !changed;
  if (picker_ && !typing) {
    listOptions(map);
    picker_->setPlaceholderText(ownSteps ? words("your own steps") : given);
    picker_->setCurrentIndex(static_cast<int>(options_.indexOf(value)));
  }
  if (line_ && !typing) {
    line_->setText(given);
    line_->setCursorPosition(0);
    const QString unset = fallback.isEmpty() ? words("not set") : fallback;
    line_->setPlaceholderText(map.has(path) ? words("(none)") : unset);
  }
  const QString complaint = complaintIn(map);
  const bool blamed = !complaint.isEmpty();
  const QString usual = map.has(path) || setting_.type != ValueType::pattern ? explanationOf(value) : "";
  showText(explanation_, blamed ? "✗ " + complaint : usual);
  setTone(explanation_, blamed ? Tone::bad : Tone::plain);
}

void SettingField::commitTyping() {
  if (line_->isModified()) commitText(line_->text());
}

void SettingField::commitText(const QString& typed) {
  if (line_) line_->setModified(false);
  const std::string text =
      (setting_.type == ValueType::text || setting_.type == ValueType::pattern ? typed : typed.trimmed())
          .toStdString();
  // An empty key is a choice of its own: an outbox would otherwise supply one.
  if (text.empty() && setting_.key != "key") {
    commit(std::nullopt);
  } else if (listsWords(setting_) && !text.starts_with('[')) {
    commit(withBreaksEscaped(listSource(text)));
  } else {
    commit(withBreaksEscaped(isTextual(setting_.type) ? inQuotes(text) : valueSource(text)));
  }
}

void SettingField::commit(const std::optional<std::string>& value) {
  session_.edit([&](const std::string& text) { return withSetting(text, part_, setting_.key, value); });
}

}  // namespace idem
