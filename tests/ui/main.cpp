#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

#include "tests/support/suite.h"
#include "ui/session/job.h"
#include "ui/theme/theme.h"

int main(int count, char** arguments) {
  const QTemporaryDir home;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(variable, home.path().toUtf8());
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(count, arguments);
  QApplication::setOrganizationName("idemlab");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  idem::applyTheme(idem::ThemeChoice::light);
  const int status = idem::runSuite(count, arguments);
  idem::waitForJobs();
  return status;
}
