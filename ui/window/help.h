#pragma once

class QDialog;
class QMenuBar;
class QWidget;

namespace idem {

/// From the menus themselves, so that it cannot go out of date.
QDialog* makeShortcutList(QWidget* parent, const QMenuBar& menus, const QWidget& map);
QDialog* makeReference(QWidget* parent);
void showAbout(QWidget* parent);

}  // namespace idem
