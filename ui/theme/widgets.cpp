#include "ui/theme/widgets.h"

#include <QAbstractItemView>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QInputDialog>
#include <QPainter>
#include <QRegularExpression>
#include <QSettings>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QWheelEvent>

#include "core/base/error.h"

namespace idem {
namespace {

constexpr int kHelpRole = Qt::UserRole + 1;
constexpr QChar kBreak(0x200B);

class ChoiceDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QString help = index.data(kHelpRole).toString();
    const int width = std::max(option.fontMetrics.horizontalAdvance(index.data().toString()),
                               QFontMetrics(textFont(kTinySize)).horizontalAdvance(help));
    return {width + 24, help.isEmpty() ? 26 : 42};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    painter->fillRect(option.rect,
                      option.state.testFlag(QStyle::State_Selected) ? theme().selection() : theme().surface);
    const QRect inner = option.rect.adjusted(10, 5, -6, -5);
    painter->setFont(textFont());
    painter->setPen(theme().text);
    painter->drawText(inner, Qt::AlignTop, index.data().toString());
    painter->setFont(textFont(kTinySize));
    painter->setPen(theme().muted);
    painter->drawText(inner, Qt::AlignBottom, index.data(kHelpRole).toString());
  }
};

}  // namespace

QLabel* makeLabel(const QString& text, Role role, const char* name) {
  constexpr std::array kRoleNames{"body", "heading", "overline", "muted", "hint", "code"};
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setProperty("role", kRoleNames.at(static_cast<std::size_t>(role)));
  label->setText(role == Role::overline ? text.toUpper() : breakable(text));
  if (role == Role::heading) label->setFont(textFont(kHeadingSize, QFont::DemiBold));
  if (role == Role::overline) label->setFont(textFont(kTinySize, QFont::DemiBold));
  if (role == Role::hint) label->setFont(textFont(kSmallSize));
  if (role == Role::code) label->setFont(codeFont());
  return label;
}

void setTone(QLabel* label, Tone tone) {
  if (label->property("tone").toInt() == static_cast<int>(tone)) return;
  label->setProperty("tone", static_cast<int>(tone));
  label->style()->unpolish(label);
  label->style()->polish(label);
}

void showText(QLabel* label, const QString& text) {
  label->setText(breakable(text));
  label->setVisible(!text.isEmpty());
}

QString breakable(const QString& text) {
  constexpr int kLongestWord = 24;

  QString out;
  int run = 0;
  for (const QChar letter : text) {
    // Qt breaks after a hyphen or a slash, but not before a digit, as in a UUID.
    const bool joint = out.endsWith('-') || out.endsWith('/');
    run = letter.isSpace() || letter == kBreak || (joint && !letter.isDigit()) ? 0 : run + 1;
    if (run > (joint ? kLongestWord / 2 : kLongestWord) && !letter.isLowSurrogate()) {
      out += kBreak;
      run = 0;
    }
    out += letter;
  }
  return out;
}

void makeCopyable(QLabel* label) {
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QClipboard* clipboard = QGuiApplication::clipboard();
  QObject::connect(clipboard, &QClipboard::changed, label, [=](QClipboard::Mode mode) {
    if (label->selectedText().contains(kBreak) && clipboard->text(mode).contains(kBreak))
      clipboard->setText(clipboard->text(mode).remove(kBreak), mode);
  });
}

QPushButton* makeButton(const QString& text, const char* name, std::function<void()> clicked, bool primary) {
  auto* button = new QPushButton(withoutMnemonics(text));
  button->setObjectName(name);
  button->setAutoDefault(false);
  if (primary) button->setProperty("role", "primary");
  QObject::connect(button, &QPushButton::clicked, button, std::move(clicked));
  return button;
}

QToolButton* makeCloseButton(const QString& accessibleName, std::function<void()> clicked) {
  auto* button = named(new QToolButton, "close", accessibleName);
  button->setIcon(themedIcon("close", &Theme::muted));
  button->setIconSize({14, 14});
  button->setToolTip(toolTipOf(accessibleName));
  QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
  return button;
}

QWidget* makeRule() {
  auto* rule = new QFrame;
  rule->setProperty("role", "rule");
  return rule;
}

QScrollArea* makeScroller(QWidget* page) {
  auto* scroller = new QScrollArea;
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setWidgetResizable(true);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroller->setWidget(page);
  // In place of the width that its longest word would ask for.
  page->setMinimumWidth(1);
  return scroller;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(spacing);
  for (QWidget* widget : widgets) widget ? row->addWidget(widget) : row->addStretch(1);
  return row;
}

QVBoxLayout* columnIn(QWidget* parent, int margin, int spacing) {
  auto* column = new QVBoxLayout(parent);
  column->setContentsMargins(margin, margin, margin, margin);
  column->setSpacing(spacing);
  return column;
}

void clearLayout(QLayout* layout) {
  while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
    if (item->layout()) clearLayout(item->layout());
    if (QWidget* widget = item->widget()) {
      widget->hide();
      widget->deleteLater();
    }
  }
}

Picker::Picker() {
  setItemDelegate(new ChoiceDelegate(this));
  setFocusPolicy(Qt::StrongFocus);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(6);
  setMaxVisibleItems(12);
}

void Picker::addChoice(const QString& text, const QString& help) {
  addItem(text);
  setItemData(count() - 1, help, kHelpRole);
  view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 14, 640));
}

void Picker::paintEvent(QPaintEvent* event) {
  QComboBox::paintEvent(event);
  QPainter painter(this);
  themedIcon("chevron", &Theme::muted).paint(&painter, QRect(width() - 20, height() / 2 - 7, 14, 14));
}

void Picker::wheelEvent(QWheelEvent* event) { event->ignore(); }

void showProblem(QWidget* parent, const QString& message) { ask(parent, message, {words("OK")}); }

int ask(QWidget* parent, const QString& question, const QStringList& answers) {
  QMessageBox box(QMessageBox::NoIcon, "IdemLab", "", QMessageBox::NoButton, parent);
  box.setTextFormat(Qt::PlainText);
  box.setText(question);
  QList<QAbstractButton*> buttons;
  for (const QString& answer : answers) buttons.append(box.addButton(answer, QMessageBox::ActionRole));
  buttons.front()->setProperty("role", "primary");
  box.setDefaultButton(qobject_cast<QPushButton*>(buttons.front()));
  box.setEscapeButton(buttons.back());
  box.exec();
  return static_cast<int>(buttons.contains(box.clickedButton()) ? buttons.indexOf(box.clickedButton())
                                                                : buttons.size() - 1);
}

std::optional<Micros> askDuration(QWidget* parent, const QString& question) {
  QString typed = "5s";
  while (true) {
    bool accepted = false;
    typed = QInputDialog::getText(parent, "IdemLab", question, QLineEdit::Normal, typed, &accepted);
    if (!accepted) return std::nullopt;
    try {
      return parseDuration(typed.toStdString());
    } catch (const InputError& error) {
      showProblem(parent, error.what());
    }
  }
}

QString stemOf(QString fileName) {
  static const QRegularExpression extension(R"((\.idem)?\.toml$|\.idemrun$)",
                                            QRegularExpression::CaseInsensitiveOption);
  return fileName.remove(extension);
}

QString askSavePath(QWidget* parent, const QString& title, const QString& suggestion,
                    const QString& extension) {
  QFileDialog dialog(parent, title, QSettings().value("folder").toString(),
                     "*." + extension.section('.', -1));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(extension);
  dialog.selectFile(stemOf(suggestion) + '.' + extension);
  if (dialog.exec() != QDialog::Accepted) return {};
  QSettings().setValue("folder", dialog.directory().path());
  return dialog.selectedFiles().value(0);
}

}  // namespace idem
