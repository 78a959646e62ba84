#pragma once

#include <QObject>
#include <QTest>
#include <string>
#include <string_view>

/// Defines a test. The file that it stands in is its suite.
#define TEST(name)                                                     \
  void name();                                                         \
  const bool name##IsListed = ::idem::listTest(__FILE__, #name, name); \
  void name()

/// Like QVERIFY, and says which case or seed it was.
#define VERIFY_FOR(context, condition) QVERIFY2(condition, std::string(context).c_str())

/// Checks that `text` holds `part`, and shows it if not.
#define VERIFY_HAS(text, part) \
  QVERIFY2(::idem::holdsText(text, part), ::idem::toQString(text).toUtf8().constData())

namespace idem {

bool listTest(const char* file, const char* name, void (*body)());
/// The first argument names the suite; the rest are Qt Test's.
int runSuite(int count, char** arguments);

inline QString toQString(const QString& text) { return text; }
inline QString toQString(const std::string& text) { return QString::fromStdString(text); }
inline QString toQString(const char* text) { return text; }

template <class Text, class Part>
bool holdsText(const Text& text, const Part& part) {
  return toQString(text).contains(toQString(part));
}

/// Runs the listed tests as the rows of one Qt test, so that a test is a plain function.
class Suite : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void test_data();  // NOLINT(readability-identifier-naming): Qt Test finds it by this name.
  void test();
};

}  // namespace idem

template <>
inline char* QTest::toString(const std::string& t) {
  return qstrdup(t.c_str());
}
