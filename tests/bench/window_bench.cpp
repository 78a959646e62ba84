#include <QApplication>
#include <QElapsedTimer>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollBar>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QTextCursor>
#include <QThreadPool>

#include "core/engine/simulate.h"
#include "core/scenario/load.h"
#include "tests/bench/measure.h"
#include "tests/support/scenarios.h"
#include "ui/diagram/diagram_view.h"
#include "ui/scene/chart.h"
#include "ui/theme/theme.h"
#include "ui/window/main_window.h"

namespace idem {
namespace {

std::string sheddingService(int operations) {
  return fmt::format(
      "[client.users]\nto = 'api'\nretry = {{ attempts = 2, timeout = '1s' }}\n[service.api]\nworkers = "
      "3\nqueue = 500\n"
      "step_time = '10ms'\n[send.call]\nfrom = 'users'\nevery = '3ms'\ncount = {}",
      operations);
}

std::string manyNodesAndFaults() {
  std::string text;
  for (int group = 0; group < 50; ++group) {
    text += fmt::format(
        "[client.c{0}]\nto = 'b{0}'\n[broker.b{0}]\n[service.s{0}]\nsubscribes = 'b{0}/events'\n"
        "steps = ['check', 'call p{0}', 'apply+record']\n[broker.p{0}]\n"
        "[send.s{0}]\nfrom = 'c{0}'\nkey = 'k{{n}}'\ncount = 200\nevery = '1s'\n",
        group);
  }
  for (int fault = 0; fault < 10'000; ++fault)
    text += fmt::format("\n[[fault]]\nop = 's{}#{}'\ndo = '{}'\n", fault % 50, fault / 50 + 1,
                        fault % 3 == 0 ? "duplicate" : "lose-response");
  return text;
}

/// The whole window, painted in software at 1440 by 900.
class WindowBench : public QObject {
 public:
  WindowBench() {
    window_.resize(1440, 900);
    window_.start("outbox", {});
    window_.show();
    diagram().viewport()->installEventFilter(this);
    window_.tutor().stop();
    until([&] { return window_.session().upToDate(); });
  }

  void whatIf() {
    std::vector<double> times;
    for (std::uint32_t attempt = 1; attempt <= 21; ++attempt) {
      times.push_back(secondsOf([&] {
        window_.session().addFault({.kind = FaultKind::duplicate, .aim = {0, 2, attempt}});
        until([&] { return window_.session().upToDate(); });
      }));
    }
    report("A what-if on a lesson, until repainted (median)", milliseconds(percentile(times, 50)), "50 ms",
           percentile(times, 50) <= 0.05);
  }

  /// The 95th percentile of a frame while scrolling, zooming and scrubbing.
  std::array<double, 3> frames(int operations) {
    window_.session().open({withOverride(readText(sourcePath("tests/bench/storm.toml")),
                                         fmt::format("send.order.count={}", operations))},
                           {});
    until([&] { return window_.session().upToDate(); });
    waitForJobs();
    Viewpoint& view = window_.session().view();
    QScrollBar* scroll = diagram().verticalScrollBar();
    Chance chance(1);
    const auto anywhere = [&] { return 0.1 + 0.6 * chance.below(100'000) / 100'000; };
    return {
        frameTime([&](int /*frame*/) { scroll->setValue(static_cast<int>(scroll->maximum() * anywhere())); }),
        frameTime([&](int frame) {
          diagram().setZoom(
              std::pow(700 / view.snapshot().axis().length(), std::abs(frame % 50 - 24.5) / 24.5));
        }),
        frameTime([&](int frame) {
          if (frame == 0) diagram().setZoom(1);
          view.moveTo(view.lastPosition() * anywhere());
        })};
  }

  /// The 95th percentile of a frame of the chart alone, laid out anew each time, as while it is zoomed or
  /// resized, and the events of its run.
  static std::pair<double, EventId> chartFrame(int operations) {
    const Snapshot snapshot(traceOf(loadScenario(sheddingService(operations))));
    QImage image(860, 240, QImage::Format_RGB32);
    Chance chance(1);
    std::vector<double> times(300);
    for (double& time : times) {
      const Micros end = snapshot.run().summary().end;
      const Micros from = end / 1000 * chance.below(500);
      time = secondsOf([&] {
        image.fill(theme().surface);
        QPainter painter(&image);
        const Chart chart(snapshot.timeline(), from, end, image.size());
        chart.paintPlots(painter, theme());
        chart.paintLegends(painter, theme(), snapshot.run().at(from));
      });
    }
    return {percentile(times, 95), snapshot.run().size()};
  }

  /// How long each action holds up the window, and how long it takes until all that follows from it is shown.
  void largeDesign() {
    Session& session = window_.session();
    auto* parts = window_.findChild<QListWidget*>("parts");
    const auto trigger = [&](const char* name) {
      return [=, this] { window_.findChild<QAction*>(name)->trigger(); };
    };
    const std::vector<std::pair<const char*, std::function<void()>>> actions{
        {"open", [&, text = manyNodesAndFaults()] { session.open({text}, {}); }},
        {"step", trigger("stepBack")},
        {"next fault", trigger("nextFault")},
        {"zoom to fit", trigger("zoomToFit")},
        {"add a fault", [&] { session.addFault({.kind = FaultKind::duplicate, .aim = {1, 1, 1}}); }},
        {"remove a fault", [&] { session.removeFault(0); }},
        {"undo", trigger("undo")},
        {"show the form", trigger("showScenario")},
        {"choose a service", [&] { parts->setCurrentRow(4); }},
        {"change a setting",
         [&] {
           session.edit([](const std::string& text) { return withOverride(text, "service.s0.workers=2"); });
         }},
        {"choose a fault", [&] { parts->setCurrentRow(5000); }},
        {"show the source", trigger("showSource")},
        {"type a letter", [&] { QTextCursor(session.document().editable()).insertText(" "); }},
        {"compare", trigger("compare")},
        {"stop comparing", trigger("compare")}};
    for (const auto& [name, act] : actions) {
      double stall = 0;
      const double whole = secondsOf([&, &action = act] {
        stall = secondsOf(action);
        do {
          waitForJobs();
          stall = std::max(stall, secondsOf(paint));
        } while (session.busy() || QThreadPool::globalInstance()->activeThreadCount() > 0);
      });
      report(fmt::format("200 nodes, 10,000 faults: {}", name),
             fmt::format("holds the window {}; done after {}", milliseconds(stall), milliseconds(whole)),
             "100 ms", stall <= 0.1);
    }
  }

  void queries() {
    auto* tabs = window_.findChild<QTabBar*>("tableTabs");
    auto* table = window_.findChild<QTableView*>("table");
    auto* filter = window_.findChild<QLineEdit*>("filter");
    Slowest sort;
    Slowest filtering;
    Slowest search;
    for (int tab = 0; tab < tabs->count() - 1; ++tab) {
      const std::string title = tabs->tabText(tab).section(' ', 0, 0).toStdString();
      answer(sort, title, [&] { tabs->setCurrentIndex(tab); });
      for (int column = 0; column < table->model()->columnCount(); ++column) {
        answer(sort,
               title + " by " + table->model()->headerData(column, Qt::Horizontal).toString().toStdString(),
               [&] { Q_EMIT table->horizontalHeader()->sectionClicked(column); });
      }
      tabs->setCurrentIndex(tabs->count() - 1);
      tabs->setCurrentIndex(tab);
      for (const char* words : {"order-77", "msg_7Q", ""})
        answer(filtering, title + ", " + words, [&] { filter->setText(words); });
    }
    for (const char* words : {"order-123456-created", "msg_7QK", "order#5"})
      answer(search, words, [&] { window_.findChild<QLineEdit*>("find")->setText(words); });
    for (const auto& [what, slowest, target] :
         {std::tuple{"sort", sort, 0.38}, {"filter", filtering, 1.0}, {"search", search, 1.0}}) {
      report(fmt::format("Ten million events: the slowest {}", what),
             fmt::format("{} ({})", milliseconds(slowest.seconds), slowest.what), milliseconds(target),
             slowest.seconds <= target);
    }
    report("The longest that the window did not answer meanwhile", milliseconds(longestStall_));
  }

  static std::string milliseconds(double seconds) {
    return fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 0.1 ? 1 : 0);
  }

 protected:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    paints_ += event->type() == QEvent::Paint ? 1 : 0;
    return false;
  }

 private:
  struct Slowest {
    double seconds = 0;
    std::string what;
  };

  DiagramView& diagram() { return *dynamic_cast<DiagramView*>(window_.findChild<QWidget*>("diagram")); }

  static double percentile(std::vector<double> values, std::size_t percent) {
    std::ranges::sort(values);
    return values[values.size() * percent / 100];
  }

  static void paint() {
    // Once for the change, and once for the layouts and repaints that it posted.
    for (int pass = 0; pass < 2; ++pass) QCoreApplication::processEvents();
  }

  static void until(const std::function<bool()>& done) {
    while (!done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    paint();
  }

  double frameTime(const std::function<void(int)>& change) {
    std::vector<double> times(300);
    paints_ = 0;
    for (int frame = 0; double& time : times) {
      time = secondsOf([&] {
        change(frame++);
        paint();
      });
    }
    if (paints_ < times.size() * 9 / 10) throw std::runtime_error("the diagram was not painted");
    return percentile(times, 95);
  }

  void answer(Slowest& slowest, const std::string& what, const std::function<void()>& ask) {
    const double seconds = secondsOf([&] {
      longestStall_ = std::max(longestStall_, secondsOf(ask));
      waitForJobs();
      longestStall_ = std::max(longestStall_, secondsOf(paint));
    });
    if (seconds > slowest.seconds) slowest = {seconds, what};
  }

  std::size_t paints_ = 0;
  MainWindow window_;
  double longestStall_ = 0;
};

}  // namespace

void benchWindow() {
  // A second copy of this program starts the window cold, with the same libraries to load as idemlab.
  if (qEnvironmentVariableIsSet("IDEMLAB_START_ONLY")) {
    applyTheme(ThemeChoice::light);
    const WindowBench started;
    std::_Exit(0);
  }
  const double start = measure({"IDEMLAB_START_ONLY=1 $bin/bench window"})[0].seconds;
  report("Start to first painted lesson", WindowBench::milliseconds(start), "300 ms", start <= 0.3);

  applyTheme(ThemeChoice::light);
  WindowBench bench;
  bench.whatIf();
  const std::array<double, 3> small = bench.frames(1216);
  const std::array<double, 3> large = bench.frames(1'216'000);
  for (std::size_t index = 0; const char* what : {"scrolling", "zooming", "scrubbing"}) {
    report(fmt::format("Ten million events: a frame while {} (95th percentile)", what),
           fmt::format("{}, against {} on ten thousand", WindowBench::milliseconds(large.at(index)),
                       WindowBench::milliseconds(small.at(index))),
           "16 ms, and 2 times", large.at(index) <= std::min(0.016, 2 * small.at(index)));
    ++index;
  }
  bench.queries();

  waitForJobs();
}

void benchChart() {
  const auto [small, few] = WindowBench::chartFrame(1000);
  const auto [large, many] = WindowBench::chartFrame(600'000);
  report(fmt::format("{} events: a frame of the chart over time, laid out anew (95th percentile)",
                     grouped(many)),
         fmt::format("{}, against {} on {}", WindowBench::milliseconds(large),
                     WindowBench::milliseconds(small), grouped(few)),
         "16 ms, and 2 times", large <= std::min(0.016, 2 * small));
}

void benchLargeDesign() {
  applyTheme(ThemeChoice::light);
  WindowBench().largeDesign();
  waitForJobs();
}

}  // namespace idem
