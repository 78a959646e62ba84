#include "tests/support/suite.h"

#include <QRegularExpression>
#include <vector>

namespace idem {
namespace {

struct ListedTest {
  std::string file;
  const char* name;
  void (*body)();
};

std::vector<ListedTest>& listedTests() {
  static std::vector<ListedTest> tests;
  return tests;
}

}  // namespace

bool listTest(const char* file, const char* name, void (*body)()) {
  listedTests().push_back({file, name, body});
  return true;
}

int runSuite(int count, char** arguments) {
  const int named = count > 1 ? 1 : 0;
  if (named != 0) {
    std::erase_if(listedTests(), [&](const ListedTest& test) {
      return !test.file.ends_with('/' + std::string(arguments[1]) + "_test.cpp");
    });
  }
  Suite suite;
  return listedTests().empty() ? 1 : QTest::qExec(&suite, count - named, arguments + named);
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): Qt Test calls slots.
void Suite::test_data() {
  QTest::addColumn<int>("index");
  for (int index = 0; const ListedTest& test : listedTests()) QTest::newRow(test.name) << index++;
}

void Suite::test() {
  QFETCH(const int, index);
  // The offscreen platform lists what it cannot do.
  QTest::failOnWarning(QRegularExpression("^(?!This plugin does not support)"));
  try {
    listedTests()[index].body();
  } catch (const std::exception& error) {
    QFAIL(error.what());
  }
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace idem
