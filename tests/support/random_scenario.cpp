#include <absl/strings/str_split.h>
#include <deque>
#include <set>
#include "core/plan/fault_text.h"
#include "core/whatif/what_if.h"
#include "tests/support/scenarios.h"

namespace idem {
namespace {

class ScenarioWriter {
 public:
  ScenarioWriter(std::uint64_t seed, bool calm) : chance_(seed), calm_(calm) {
    line(fmt::format("seed = {}", seed));
  }

  const std::string& text() const { return text_; }

  void write() {
    if (!calm_) maybe("until", {"'1s'", "'2500ms'"}, 6);
    line("[network]");
    maybe("latency", {"0", "'5ms..150ms'", "{ mean = '20ms', sd = '10ms' }"});
    for (const char* rate : {"lose_request", "lose_response", "duplicate"})
      maybe(rate, {calm_ ? "0" : "0.25"});
    const int shape = chance_.below(7);
    if (shape < 2) {
      service("direct", true);
      client("direct");
    } else if (shape == 2) {
      gatewayPipeline();
    } else {
      broker();
      shape == 3 ? app() : client("bus");
    }
    callees();
    sends(shape > 3);
  }

  void addFaults() {
    for (int count = chance_.below(5); count > 0; --count) {
      const SharedPlan plan = loadScenario(text_);
      Fault timed{.kind = chance_.oneIn(2) ? FaultKind::crash : FaultKind::partition,
                  .duration = 700 * kMillisecond};
      timed.at = 10 * kMillisecond * chance_.below(60);
      timed.node = static_cast<NodeId>(chance_.below(plan->nodes.size()));
      timed.other = static_cast<NodeId>((timed.node + 1U) % plan->nodes.size());
      std::optional<Fault> aimed =
          chance_.oneIn(4) ? std::nullopt : randomFault(faultsOpenTo(plan), chance_, 4 * kSecond);
      if (aimed && aimed->kind == FaultKind::fail) aimed->final = chance_.oneIn(2);
      text_ += "[[fault]]\n" + faultSource(*plan, aimed.value_or(timed));
    }
  }

 private:
  struct Callee {
    std::string name;
    int depth = 0;
    /// The service that calls it, if that has an effect of its own.
    std::string partner;
  };
  void line(const std::string& text) { text_ += text + '\n'; }

  void maybe(const std::string& key, const std::vector<std::string>& values, std::size_t odds = 2) {
    if (chance_.oneIn(odds)) line(fmt::format("{} = {}", key, chance_.pick(values)));
  }

  void retry(const std::string& key = "retry") {
    maybe(key,
          {"{ attempts = 1 }", "{ base = 0 }", "{ jitter = 'full', on = 'any-error' }",
           "{ delays = ['3s'], timeout = '50ms' }", "{ ack = false }",
           "{ budget = { tokens = 1, refill = 0.5 } }"},
          3);
  }

  void promise() {
    maybe("promise", {"'exactly-once'", "'at-least-once'", "'at-most-once'"}, 4);
    maybe("does", {"'do <the> \"work\"'"}, 4);
  }

  void client(const std::string& to) {
    line(fmt::format("[client.from]\nto = '{}'", to));
    maybe("on_restart", {"'forget'"}, 4);
    retry();
  }

  void outbox() {
    line("park_after = 3");
    maybe("relays", {"2"});
    maybe("claim", {"true"});
    maybe("cursor", {"true"}, 3);
    maybe("rows_per_poll", {"1"}, 3);
  }

  void app() {
    line("[app.from]\nto = 'bus'");
    maybe("pattern", {"'commit-then-publish'", "'publish-then-commit'"});
    outbox();
    retry();
  }

  void broker() {
    brokerSettings("bus");
    if (chance_.oneIn(3)) return;
    subscriber("consumer");
    if (chance_.oneIn(4)) subscriber("second");
  }

  void subscriber(const std::string& name) {
    service(name, false);
    line("subscribes = 'bus/events'");
    if (chance_.oneIn(3)) return;
    maybe("delivery.batch", {"2", "5"});
    maybe("delivery.linger", {"'15ms'", "'1s'"}, 3);
    maybe("delivery.prefetch", {"1", "2"});
    maybe("delivery.resend", {"'failed'"});
    retry("delivery.retry");
  }

  void brokerSettings(const std::string& name) {
    line(fmt::format("[broker.{}]", name));
    promise();
    maybe("dedupe", {"'producer'", "'none'"}, 4);
    maybe("atomic_batches", {"true"}, 8);
    maybe("require_key", {"true"}, 12);
    maybe("window", {"'1s'", "'3s'"}, 3);
    maybe("step_time", {"'30ms'", "'300ms'"});
    for (const auto& [key, value] : {std::pair{"scope", "'broker'"},
                                     {"on_mismatch", "'reject'"},
                                     {"in_flight", "'reject'"},
                                     {"cache_errors", "true"},
                                     {"key_store", "'memory'"}}) {
      maybe(key, {value}, 4);
    }
  }

  /// A handler of its own steps, with calls to nodes that are written later.
  void handler(const std::string& name, int depth) {
    std::vector<std::string> steps;
    const bool applies = !chance_.oneIn(4);
    if (applies) {
      steps = absl::StrSplit(
          chance_.pick({"apply", "check,apply+record", "check+apply+record", "check+record,apply",
                        "lease,check,apply+record", "lock,check,apply,record"}),
          ',');
    }
    const auto insert = [&](const std::string& step) {
      steps.insert(steps.begin() + chance_.below(steps.size() + 1), step);
    };
    const int calls = std::max(chance_.below(calm_ || depth > 0 ? 2 : 3), applies ? 0 : 1);
    for (int call = 0; call < calls; ++call) {
      const Callee& callee =
          callees_.emplace_back(Callee{fmt::format("{}-{}", name, call), depth + 1, applies ? name : ""});
      insert("call " + callee.name);
      const std::string table = "call." + callee.name;
      maybe(table + ".key",
            {"'c-{key}'", "'c{n}-{i}'", "'{uuid}'", "'{uuid-stored}'", "'{uuid-per-try}'", "'{seq}'",
             "'{payload.id}'"},
            1 + chance_.below(2));
      maybe(table + ".swallow_errors", {"true"}, 5);
      retry(table + ".retry");
    }
    if (chance_.oneIn(3)) insert("reply");
    line(fmt::format("steps = ['{}']", joined(steps, "', '")));
  }

  void callees() {
    for (; !callees_.empty(); callees_.pop_front()) {
      const Callee& callee = callees_.front();
      chance_.oneIn(2) ? brokerSettings(callee.name) : service(callee.name, false, callee.depth);
      if (!callee.partner.empty()) maybe("only_with", {inQuotes(callee.partner)}, 3);
    }
  }

  void service(const std::string& name, bool direct, int depth = 0) {
    std::vector<std::string> guards{"guard = 'none'",
                                    "guard = 'select-insert'",
                                    "guard = 'unique-index'",
                                    "guard = 'source-seq'",
                                    "guard = 'pessimistic-lock'",
                                    "guard = 'distributed-lock'",
                                    "guard = 'state-machine'",
                                    "steps = ['check', 'apply', 'record']",
                                    "steps = ['lock+lease', 'check+record', 'apply']"};
    if (direct)
      guards.insert(guards.end(),
                    {"guard = 'token'", "guard = 'token-select-delete'", "guard = 'optimistic-lock'"});
    line(fmt::format("[service.{}]\nlease_ttl = '1s'\ntoken_ttl = '3s'\nbalance = 35", name));
    if (chance_.oneIn(8)) {
      line(chance_.pick({"guard = 'conditional-update'", "guard = 'newer-wins'"}));
    } else {
      if (depth < (calm_ ? 1 : 2) && chance_.oneIn(3)) {
        handler(name, depth);
      } else {
        line(chance_.pick(guards));
      }
      maybe("effect", {"'debit'", "'set'", "'set'", "'read'", "'delete'"});
    }
    promise();
    maybe("swallow_errors", {"true"}, 8);
    if (chance_.oneIn(4)) {
      maybe("workers", {"1", "2"}, 1);
      maybe("queue", {"0", "1"});
      maybe("drop_late", {"true"});
    }
    maybe("identity", {"'gid'", "'payload.id'"}, 3);
    maybe("step_time", {"0", "'90ms'"});
    maybe("window", {"'1s'"}, 4);
    maybe("fencing", {"true"});
    maybe("reread", {"true"});
  }

  void gatewayPipeline() {
    client("hooks");
    line("[client.operator]\nto = 'hooks'\n[gateway.hooks]");
    maybe("window", {"'1s'"}, 4);
    line("[gateway.hooks.endpoint.events]\nworkflow = 'flow'");
    maybe("workflow_from", {"'1s'"}, 4);
    const std::size_t start = text_.size();
    service("flow", false);
    const std::string_view written = std::string_view(text_).substr(start);
    if ((contains(written, "apply") || contains(written, "guard =")) && chance_.oneIn(2)) {
      line("to = 'bus'");
      outbox();
      broker();
    }
    for (int call = 0; call < (calm_ ? 0 : 5); ++call) {
      line(fmt::format("[send.act{}]\nfrom = 'operator'\ntarget = 'one#1'\nat = '{}s'", call, call));
      line("key = " + chance_.pick({"'a'", "'a'", "'b'"}));
      line(fmt::format("{} = '{}'", call < 2 ? "preview" : "execute",
                       chance_.oneIn(8) ? "dismiss" : "replay"));
      maybe("confirm", {"true"});
    }
  }

  void sends(bool toBroker) {
    const int count = calm_ ? 1 : 1 + chance_.below(5);
    for (const char* name : {"one", "two"}) {
      line(fmt::format("[send.{}]\nfrom = 'from'\ncount = {}", name, count));
      line("key = " + chance_.pick({"''", "'k'", "'k{n}'", "'k{n}-{i}'", "'{uuid}'", "'{uuid-stored}'",
                                    "'{uuid-per-try}'", "'{seq}'", "'{hash}'", "'{payload.id}'"}));
      line("payload = " + chance_.pick({"{ id = 'p{n}' }", "{ id = 'p{n}-{i}', at = '{now}' }"}));
      maybe("at", {"'10ms'", "'2s'"});
      maybe("every", {"'20ms'", "'700ms'"});
      maybe("concurrency", {"1", "2"}, 3);
      maybe("row", {"'r'"}, 3);
      if (toBroker && chance_.oneIn(2)) {
        line("size = 3\nmode = " + chance_.pick({"'batch'", "'batch'\nresend = 'failed'", "'transaction'"}));
      } else if (name == std::string("two")) {
        maybe("same_as", {"'one'"});
      }
      if (chance_.oneIn(2)) break;
    }
  }

  Chance chance_;
  bool calm_;
  std::deque<Callee> callees_;
  std::string text_;
};

}  // namespace

std::string randomScenario(std::uint64_t seed, bool calm) {
  ScenarioWriter writer(seed, calm);
  writer.write();
  if (!calm) writer.addFaults();
  return writer.text();
}

std::vector<Fault> faultsOpenTo(const SharedPlan& plan, std::span<const Fault> added) {
  Trace trace = simulate(*plan, {.traced = true, .addedFaults = added});
  trace.plan = plan;
  const Run run(std::move(trace));
  std::set<Fault> faults;
  for (EventId id = 0; id < run.size(); ++id) {
    for (const Offer& offer : offersAt(run, id)) {
      if (!offer.fault.final) faults.insert(offer.fault);
    }
  }
  return {faults.begin(), faults.end()};
}

std::optional<Fault> randomFault(std::span<const Fault> open, Chance& chance, Micros longest) {
  if (open.empty()) return std::nullopt;
  Fault fault = open[chance.below(open.size())];
  // Short lengths as often as long ones, since races are a few milliseconds wide, and ties need round ones.
  const Micros length =
      chance.below(static_cast<std::size_t>((longest >> (chance.oneIn(2) ? 0 : chance.below(10))) + 1));
  if (hasDuration(fault.kind))
    fault.duration = chance.oneIn(8) ? longest : length - (chance.oneIn(3) ? length % (5 * kMillisecond) : 0);
  return fault;
}

}  // namespace idem
