#include <algorithm>

#include "core/base/files.h"
#include "tests/bench/measure.h"
#include "tests/support/scenarios.h"

namespace idem {

namespace {

const std::string kExplore = "$idemlab explore --json $tests/cases/";

void reportShare(const std::string& what, const Cost& cost, const Cost& unit, double most) {
  const double share = cost.seconds / unit.seconds;
  report(what,
         fmt::format("{:.2f} s against {:.2f} s: {:.2f} of its time; {:.0f} MiB", cost.seconds, unit.seconds,
                     share, cost.mebibytes),
         fmt::format("{}", most), share <= most);
}

}  // namespace

void benchSearch() {
  std::vector<std::string> commands{"$bin/ns3_storm", kExplore + "search/pipeline.toml",
                                    kExplore + "search/checkout.toml", "$idemlab guards"};
  const std::size_t firstMend = commands.size();
  for (const std::filesystem::path& file : casesIn("mends"))
    commands.push_back(fmt::format("{}mends/{}", kExplore, file.filename().string()));
  const std::vector<Cost> costs = measure(commands);
  reportShare("Two faults against the pipeline, with the margin, beside the ns-3 storm", costs[1], costs[0],
              0.5);
  reportShare("The same against the checkout", costs[2], costs[0], 0.5);
  reportShare("Margin and mends for the slowest design in `tests/cases/mends`",
              std::ranges::max(std::span(costs).subspan(firstMend), {}, &Cost::seconds), costs[0], 1);
  reportShare("Three faults against the pipeline",
              measure({kExplore + "search/pipeline.toml --faults 3"}, 1)[0], costs[0], 30);
  report("The whole guard matrix", fmt::format("{:.0f} ms", costs[3].seconds * 1e3), "1 s",
         costs[3].seconds <= 1);

  std::string fanOut =
      "[client.shop]\nto = 'bus'\n[broker.bus]\n[send.pay]\nfrom = 'shop'\nkey = 'pay-{n}'\n";
  for (int index = 0; index < 10; ++index)
    fanOut += fmt::format("[service.s{}]\nsubscribes = 'bus/events'\nguard = 'unique-index'\n", index);
  writeFile(scratchPath("fan-out.toml").toStdString(), fanOut);
  reportShare("Two faults against ten subscribers of one channel, with the margin",
              measure({"$idemlab explore --json fan-out.toml"})[0], costs[0], 0.5);

  // SPIN is asked for no margin, so the limits leave little room for one.
  const std::string outbox =
      kExplore + "explore/app.toml --set send.order.count=8 --allow lose-request,lose-response,crash ";
  const std::vector<Cost> peers = measure({"spin -DR=8 -DF=6 -a $tests/bench/peers/outbox.pml && gcc -O2 "
                                           "-DSAFETY pan.c -o pan && ./pan -m1000000",
                                           outbox + "--faults 6 --max-delay 0 --max-schedules 1000000",
                                           outbox + "--faults 4 --max-delay 2s --max-schedules 4000000"},
                                          1);
  reportShare(
      "An outbox of eight rows, six lost packets or crashes, beside SPIN, whose restarts also take no time",
      peers[1], peers[0], 0.5);
  reportShare("The same with only four faults, but outages of any length up to 2 s", peers[2], peers[0], 0.5);
}

}  // namespace idem
