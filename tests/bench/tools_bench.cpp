#include "core/base/text.h"
#include "tests/bench/measure.h"

namespace idem {

void benchSweep() {
  const std::string sweep =
      "$idemlab sweep lost-response --seeds 1..200000 --vary network.lose_response=0.1,0.3 --threads ";
  const std::vector<Cost> costs = measure({sweep + '1', sweep + '2'});
  report("A sweep of a lesson", fmt::format("{} runs a second; {:.2f} times as fast on two cores",
                                            grouped(static_cast<std::int64_t>(400'000 / costs[1].seconds)),
                                            costs[0].seconds / costs[1].seconds));
}

void benchFiles() {
  const Cost first = measure({"$idemlab run $tests/bench/storm.toml --json"}, 1)[0];
  const auto events = static_cast<std::int64_t>(first.field("events"));
  const std::vector<Cost> saving =
      measure({fmt::format("rm -f floor.db; $bin/sqlite_floor floor.db {}", events),
               "$idemlab run $tests/bench/storm.toml --json --save storm.idemrun",
               "$idemlab run storm.idemrun --json"},
              3);
  const double share = saving[0].seconds / saving[1].seconds;
  report("Simulating and saving the storm, beside bare inserts of as many rows",
         fmt::format("{:.2f} s against {:.2f} s: {:.2f} of the rate", saving[1].seconds, saving[0].seconds,
                     share),
         "a third", share >= 1.0 / 3);
  // Without the simulation, which reopening does not repeat.
  const double saveAlone = saving[1].seconds - 2 * first.seconds;
  report("Reopening it",
         fmt::format("{:.2f} s, against {:.2f} s for the saving alone", saving[2].seconds, saveAlone), "1 s",
         saving[2].seconds <= 1);

  // The shell gets the events as a plain table, so that it pays for no view.
  measure({"$idemlab run $tests/bench/storm.toml --json --set send.order.count=250000 --save part.idemrun && "
           "sqlite3 part.idemrun \"ATTACH 'plain.db' AS plain; CREATE TABLE plain.events AS SELECT * FROM "
           "events\""},
          1);
  for (const auto& [format, mode] : {std::pair{"jsonl", "-json"}, {"csv", "-csv"}}) {
    const std::vector<Cost> costs =
        measure({fmt::format("sqlite3 {} plain.db 'SELECT * FROM events' >/dev/null", mode),
                 fmt::format("$idemlab export part.idemrun --with-payloads --format {} >/dev/null", format)},
                3);
    const double speedUp = costs[0].seconds / costs[1].seconds;
    report(
        fmt::format("A quarter of the storm as `{}`, from its run file, beside the `sqlite3` shell", format),
        fmt::format("{:.2f} s against {:.2f} s: {:.1f} times as fast", costs[1].seconds, costs[0].seconds,
                    speedUp),
        "2 times", speedUp >= 2);
  }
}

}  // namespace idem
