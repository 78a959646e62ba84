#include <malloc.h>

#include "core/base/files.h"
#include "core/explain/explain.h"
#include "tests/bench/measure.h"
#include "tests/support/scenarios.h"

namespace idem {
namespace {

const std::string kStorm = "$idemlab run $tests/bench/storm.toml --json";
const std::string kLossy = "[network]\nlatency = '5ms..50ms'\nlose_request = 0.1\nlose_response = 0.1\n";

std::string runCommandFor(const std::string& name, const std::string& scenario) {
  writeFile(scratchPath(QString::fromStdString(name)).toStdString(), scenario);
  return "$idemlab run --json " + name;
}

std::string publishes(const std::string& broker, int count, const std::string& send) {
  return kLossy + fmt::format(
                      "[client.shop]\nto = 'bus'\n[broker.bus]\n{}\n[send.order]\nfrom = 'shop'\ncount = "
                      "{}\nconcurrency = 100\n{}\n",
                      broker, count, send);
}

std::string throughService(int count) {
  return publishes("[service.billing]\nsubscribes = 'bus/events'\nguard = 'unique-index'", count,
                   "key = 'order-{n}-created'");
}

std::string onOneLock(int handlers) {
  return fmt::format(
      "[client.shop]\nto = 'billing'\nretry.timeout = '1d'\n[service.billing]\nguard = "
      "'pessimistic-lock'\n[send.pay]\nfrom = 'shop'\nkey = 'one'\ncount = {}",
      handlers);
}

std::string webhooks(int count) {
  return kLossy + fmt::format(
                      "[client.store]\nto = 'hooks'\n[gateway.hooks.endpoint.events]\nworkflow = "
                      "'flow'\n[service.flow]\nguard = 'unique-index'\n"
                      "[send.order]\nfrom = 'store'\nconcurrency = 100\nkey = 'evt-{{n}}'\ncount = {}",
                      count);
}

std::string chainOfCalls(int count) {
  return kLossy + fmt::format(
                      "[client.shop]\nto = 'edge'\nretry.timeout = '1m'\n"
                      "[service.edge]\nsteps = ['call orders']\ncall.orders = {{ key = '{{key}}', "
                      "retry.timeout = '20s' }}\n"
                      "[service.orders]\nsteps = ['check', 'call billing', 'apply+record']\ncall.billing = "
                      "{{ key = '{{key}}', retry.timeout = '5s' }}\n"
                      "[service.billing]\nsteps = ['call cards']\ncall.cards.key = 'charge-{{key}}'\n"
                      "[service.cards]\nguard = 'unique-index'\n"
                      "[send.order]\nfrom = 'shop'\nconcurrency = 100\nkey = 'order-{{n}}'\ncount = {}",
                      count);
}

std::string batchedDeliveries(int count) {
  return publishes(
      "dedupe = 'none'\n[service.worker]\nsubscribes = 'bus/events'\nguard = 'unique-index'\nstep_time = "
      "'100us'\n"
      "delivery = { batch = 100, linger = '100ms', prefetch = 4, retry.attempts = 10 }",
      count, "key = 'order-{n}'");
}

/// Twice the load that it can bear, so the queue grows to half of all requests.
std::string saturatedQueue(int count) {
  return fmt::format(
      "[client.users]\nto = 'api'\nretry = {{ attempts = 1, timeout = '1s' }}\n[service.api]\nworkers = "
      "5\nstep_time = '10ms'\n"
      "[send.call]\nfrom = 'users'\nevery = '1ms'\nkey = 'call-{{n}}'\ncount = {}",
      count);
}

std::string manyNodes(int count) {
  std::string text = kLossy;
  for (int pair = 0; pair < 100; ++pair) {
    text += fmt::format(
        "[client.c{0}]\nto = 'b{0}'\n[broker.b{0}]\n[send.s{0}]\nfrom = 'c{0}'\nconcurrency = 5\nkey = "
        "'{{from}}-{{n}}'\ncount = {1}\n",
        pair, count / 100);
  }
  return text;
}

std::string scriptedFaults(int count) {
  constexpr std::array kFaults{"do = 'lose-response'", "do = 'duplicate'", "do = 'delay-request'\nby = '1s'",
                               "do = 'crash'\npoint = 'before-reply'\nfor = '1ms'"};
  std::string text = publishes("", 10 * count, "key = 'k{n}'");
  for (int fault = 0; fault < count; ++fault)
    text +=
        fmt::format("[[fault]]\nop = 'order#{}'\n{}\n", 10 * fault + 1, kFaults.at(fault % kFaults.size()));
  return text;
}

std::string crashesOverBacklog(int count) {
  std::string text =
      publishes("[service.slow]\nsubscribes = 'bus/events'\nguard = 'unique-index'\ndelivery.prefetch = 1",
                count, "key = 'k{n}'");
  for (int crash = 1; crash <= count / 25; ++crash)
    text += fmt::format("[[fault]]\ndo = 'crash'\nnode = '{}'\nat = '{}s'\nfor = '10ms'\n",
                        crash % 2 == 0 ? "bus" : "slow", crash);
  return text;
}

std::string fanOut(int subscribers) {
  std::string services;
  for (int index = 0; index < subscribers; ++index)
    services += fmt::format(
        "[service.s{}]\nsubscribes = 'bus/events'\nguard = 'unique-index'\ndelivery.prefetch = 2\n", index);
  return publishes(services, 2000, "key = 'k{n}'");
}

/// In this process, so that a short run is not mostly start-up.
double medianSecondsOf(const std::function<void()>& work) {
  std::array<double, 5> costs{};
  for (double& cost : costs) cost = secondsOf(work);
  std::ranges::sort(costs);
  return costs[costs.size() / 2];
}

double secondsPerEvent(const std::string& scenario) {
  const SharedPlan plan = loadScenario(scenario);
  std::int64_t events = 0;
  const double seconds = medianSecondsOf([&] { events = summarise(*plan).events; });
  return seconds / static_cast<double>(events);
}

double residentBytes() {
  malloc_trim(0);
  const std::string pages = readText("/proc/self/statm");
  return std::stod(pages.substr(pages.find(' '))) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace

void benchStorm() {
  const std::vector<Cost> costs = measure({"$bin/ns3_storm", kStorm}, 9);
  const double speedUp = costs[0].seconds / costs[1].seconds;
  report("The storm, `run --json`, beside ns-3",
         fmt::format("{:.2f} s against {:.2f} s: {:.1f} times as fast", costs[1].seconds, costs[0].seconds,
                     speedUp),
         "3 times", speedUp >= 3);
  report("Its peak memory",
         fmt::format("{:.0f} MiB against {:.0f} MiB", costs[1].mebibytes, costs[0].mebibytes), "60 MiB",
         costs[1].mebibytes <= 60);

  const SharedPlan plan = loadScenario(readText(sourcePath("tests/bench/storm.toml")));
  std::array<double, 5> traced{};
  std::array<double, 5> indexed{};
  double bytes = 0;
  for (std::size_t round = 0; round < traced.size(); ++round) {
    const double before = residentBytes();
    Trace trace;
    std::optional<Run> run;
    traced.at(round) = secondsOf([&] { trace = traceOf(plan); });
    indexed.at(round) = secondsOf([&] { run.emplace(std::move(trace)); });
    bytes = (residentBytes() - before) / costs[1].field("events");
  }
  std::ranges::sort(traced);
  std::ranges::sort(indexed);
  report("The storm with its full trace",
         fmt::format("{:.2f} s: {:.1f} times as fast as ns-3 without one; indexes take {:.2f} s more",
                     traced[2], costs[0].seconds / traced[2], indexed[2]),
         "2 times", costs[0].seconds / traced[2] >= 2);
  report("Trace and indexes",
         fmt::format("{:.1f} bytes for each of {} events", bytes,
                     grouped(static_cast<std::int64_t>(costs[1].field("events")))),
         "64 bytes", bytes <= 64);
}

void benchServices() {
  const double storm = secondsPerEvent(readText(sourcePath("tests/bench/storm.toml")));
  report("The storm, for each event", fmt::format("{:.0f} ns", storm * 1e9));
  const auto compare = [&](const std::string& what, std::string (*scenario)(int), int size, int otherSize) {
    const double cost = secondsPerEvent(scenario(size));
    report(what,
           fmt::format("{:.0f} ns an event, {:.1f} times the storm's; {:.0f} ns at {}", cost * 1e9,
                       cost / storm, secondsPerEvent(scenario(otherSize)) * 1e9, grouped(otherSize)),
           "2 times, and flat", cost <= 2 * storm);
  };
  compare("1,000,000 operations through broker and guarded service", throughService, 1'000'000, 100'000);
  compare("10,000 handlers queued on one lock", onOneLock, 10'000, 100'000);
  compare("1,000,000 webhooks", webhooks, 1'000'000, 100'000);
  compare("1,000,000 operations through a chain of three calls", chainOfCalls, 1'000'000, 100'000);
  compare("1,000,000 messages in batched deliveries", batchedDeliveries, 1'000'000, 100'000);
  compare("1,000,000 requests to a saturated queue", saturatedQueue, 1'000'000, 100'000);
}

void benchExplanations() {
  for (const auto& [name, subscriber] : {std::pair{"stored twice", ""},
                                         {"stored twice and delivered in pairs",
                                          "[service.w]\nsubscribes = 'b/events'\ndelivery.batch = 2"}}) {
    const auto secondsFor = [&, more = subscriber](int size) {
      const SharedPlan plan =
          loadScenario(fmt::format("[client.c]\nto = 'b'\n[broker.b]\nmax_batch = {0}\n{1}\n[send.s]\nfrom = "
                                   "'c'\nmode = 'batch'\nsize = {0}\n"
                                   "[[fault]]\nop = 's#1'\ndo = 'lose-response'",
                                   size, more));
      return medianSecondsOf([&] {
        const Run run(traceOf(plan));
        groupFindings(Narrator(run));
      });
    };
    const double small = secondsFor(1000);
    const double large = secondsFor(10'000);
    report(fmt::format("Running and explaining a batch of 10,000 that is {}", name),
           fmt::format("{:.0f} ms, {:.1f} times as long as 1,000", large * 1e3, large / small), "20 times",
           large <= 20 * small);
  }
}

void benchShapes() {
  const std::vector<std::tuple<const char*, int, std::function<std::string(int)>>> shapes{
      {"200 nodes", 200'000, manyNodes},
      {"Batches of 100", 2000,
       [](int count) { return publishes("", count, "mode = 'batch'\nsize = 100\nkey = 'k{n}-{i}'"); }},
      {"Keys of 240 characters, payloads of 10 kB", 100'000,
       [](int count) {
         return publishes("on_mismatch = 'reject'", count,
                          fmt::format("key = '{}{{n}}'\npayload.a = '{}{{n}}'", std::string(232, 'k'),
                                      std::string(10'000, 'p')));
       }},
      {"Keys that keep expiring", 200'000,
       [](int count) { return publishes("window = '1s'", count, "key = 'k{n}'"); }},
      {"Outbox rows, all pending at once", 100'000,
       [](int count) {
         return fmt::format(
             "[app.a]\nto = 'b'\nrelays = 2\nclaim = true\n[broker.b]\n[send.s]\nfrom = 'a'\ncount = {}",
             count);
       }},
      {"Scripted faults", 10'000, scriptedFaults},
      {"A chain of three calls", 1'000'000, chainOfCalls},
      {"Batched deliveries", 1'000'000, batchedDeliveries},
      {"A saturated queue", 1'000'000, saturatedQueue},
      {"A backlog, with a crash for every 25 messages", 10'000, crashesOverBacklog},
      {"Subscribers of one channel", 90, fanOut},
      {"One hot key", 200'000,
       [](int count) { return publishes("step_time = '5ms'\nwindow = '1s'", count, "key = 'hot'"); }}};
  for (const auto& [name, size, scenario] : shapes) {
    const std::vector<Cost> costs = measure(
        {runCommandFor("usual.toml", scenario(size)), runCommandFor("tenfold.toml", scenario(10 * size))}, 3);
    const double time = costs[1].seconds / costs[0].seconds;
    const double memory = costs[1].mebibytes / costs[0].mebibytes;
    report(fmt::format("{}: {}, then ten times as many", name, grouped(size)),
           fmt::format("{:.2f} s and {:.0f} MiB, then {:.1f} times the time and {:.1f} times the memory",
                       costs[0].seconds, costs[0].mebibytes, time, memory),
           "12 times", std::max(time, memory) <= 12);
  }
}

}  // namespace idem
