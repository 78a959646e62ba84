#include "tests/bench/measure.h"

#include <fmt/format.h>

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>

#include "tests/support/scenarios.h"

namespace idem {
namespace {

Cost measureOnce(const std::string& command) {
  QProcess process;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("idemlab", PROGRAM);
  environment.insert("bin", QFileInfo(PROGRAM).path());
  environment.insert("tests", SOURCE_DIR "/tests");
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(scratchPath(""));
  const double seconds = secondsOf([&] {
    process.start("time", {"-q", "-f", "%M", "-o", "peak", "sh", "-c", QString::fromStdString(command)});
    process.waitForFinished(-1);
  });
  if (process.exitCode() > 1)
    throw std::runtime_error(command + ": " + process.readAllStandardError().toStdString());
  return {seconds, std::stod(readText(scratchPath("peak").toStdString())) / 1024,
          process.readAllStandardOutput().toStdString()};
}

}  // namespace

double Cost::field(const char* name) const {
  return QJsonDocument::fromJson(QByteArray::fromStdString(output))[name].toDouble();
}

std::vector<Cost> measure(const std::vector<std::string>& commands, int rounds) {
  std::vector<std::vector<Cost>> costs(commands.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < commands.size(); ++index)
      costs[index].push_back(measureOnce(commands[index]));
  }
  std::vector<Cost> medians;
  for (std::vector<Cost>& each : costs) {
    std::ranges::sort(each, {}, &Cost::seconds);
    medians.push_back(each[each.size() / 2]);
  }
  return medians;
}

double secondsOf(const std::function<void()>& work) {
  QElapsedTimer clock;
  clock.start();
  work();
  return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

QString scratchPath(const QString& name) {
  static const QTemporaryDir folder;
  return folder.filePath(name);
}

void report(const std::string& what, const std::string& result, const std::string& target, bool met) {
  fmt::print("| {} | {} | {}{} |\n", what, result, target, met ? "" : ": **missed**");
  static_cast<void>(std::fflush(stdout));
}

}  // namespace idem
