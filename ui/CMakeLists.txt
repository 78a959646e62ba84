idem_library(theme idem_trace Qt6::Widgets Qt6::Svg)
idem_library(session idem_theme idem_lesson)
idem_library(diagram idem_session)
idem_library(export idem_diagram)
idem_library(tables idem_session)
idem_library(inspector idem_diagram)
idem_library(editor idem_session)
idem_library(lessons idem_editor)
idem_library(workbench idem_export Qt6::Charts)
idem_library(window idem_tables idem_inspector idem_lessons idem_workbench)

# Panels talk through the session, so only it has signals.
set_target_properties(idem_session PROPERTIES AUTOMOC ON)
