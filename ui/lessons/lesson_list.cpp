#include "ui/lessons/lesson_list.h"

#include <QTreeWidgetItemIterator>

#include "ui/theme/widgets.h"

namespace idem {
namespace {

constexpr int kLessonNameRole = Qt::UserRole;
constexpr int kLessonTitleRole = Qt::UserRole + 1;

}  // namespace

LessonList::LessonList(Session& session, const Tutor& tutor, std::function<void(const QString&)> open)
    : session_(session) {
  named(this, "lessons", words("Lessons"));
  setHeaderHidden(true);
  setIndentation(0);
  setExpandsOnDoubleClick(false);
  setMinimumHeight(60);
  setVerticalScrollMode(ScrollPerPixel);
  const auto choose = [this, open = std::move(open)](QTreeWidgetItem* item) {
    if (item->parent()) {
      open(item->data(0, kLessonNameRole).toString());
      refresh();
    } else {
      item->setExpanded(!item->isExpanded());
    }
  };
  connect(this, &QTreeWidget::itemClicked, this, choose);
  auto* enter = new QAction(this);
  enter->setShortcuts({Qt::Key_Return, Qt::Key_Enter});
  enter->setShortcutContext(Qt::WidgetShortcut);
  addAction(enter);
  connect(enter, &QAction::triggered, this, [this, choose] {
    if (currentItem()) choose(currentItem());
  });
  connect(&session, &Session::originChanged, this, &LessonList::refresh);
  connect(&tutor, &Tutor::changed, this, &LessonList::refresh);
  showFolder({});
}

void LessonList::showFolder(const QString& path) {
  entries_ = path.isEmpty() ? std::vector<LessonEntry>{} : lessonsIn(path.toStdString());
  std::ranges::move(bundledLessons(), std::back_inserter(entries_));
  clear();
  QTreeWidgetItem* chapter = nullptr;
  for (const LessonEntry& entry : entries_) {
    if (const QString title = toQt(entry.chapter).toUpper(); !chapter || chapter->text(0) != title) {
      chapter = new QTreeWidgetItem(this, {title});
      chapter->setFlags(Qt::ItemIsEnabled);
      chapter->setFont(0, textFont(kTinySize, QFont::DemiBold));
      chapter->setTextAlignment(0, Qt::AlignBottom | Qt::AlignLeft);
      chapter->setSizeHint(0, {0, 32});
      chapter->setExpanded(true);
    }
    auto* item = new QTreeWidgetItem(chapter);
    item->setData(0, kLessonTitleRole, toQt(entry.problem.empty() ? entry.title : "✗ " + entry.title));
    item->setData(0, kLessonNameRole, toQt(entry.name));
    item->setToolTip(0, toolTipOf(toQt(entry.problem.empty() ? entry.title : entry.problem)));
  }
  refresh();
}

void LessonList::refresh() {
  clearSelection();
  for (QTreeWidgetItemIterator item(this, QTreeWidgetItemIterator::Selectable); *item; ++item) {
    const QString name = (*item)->data(0, kLessonNameRole).toString();
    (*item)->setText(0, (*item)->data(0, kLessonTitleRole).toString() + (Tutor::isDone(name) ? "  ✓" : ""));
    if (name != session_.origin().lesson) continue;
    setCurrentItem(*item);
  }
}

void LessonList::resizeEvent(QResizeEvent* event) {
  QTreeWidget::resizeEvent(event);
  // The card below takes room as it needs it.
  if (!selectedItems().isEmpty()) scrollToItem(currentItem());
}

QString LessonList::nextLesson() const {
  const auto open = std::ranges::find(entries_, session_.origin().lesson.toStdString(), &LessonEntry::name);
  return entries_.end() - open > 1 ? toQt((open + 1)->name) : "";
}

}  // namespace idem
