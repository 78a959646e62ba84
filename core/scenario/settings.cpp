#include "core/scenario/settings.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/plan/plan.h"
#include "core/scenario/setting_lists.h"

namespace idem {
namespace {

std::vector<NodeKind> anyNode() { return {kAll<NodeKind>.begin(), kAll<NodeKind>.end()}; }

Settings topSettings() {
  return {
      {"title", Type::text, "", "A name for the scenario."},
      {"description", Type::text, "", "What it shows."},
      {"seed", Type::integer, "1", "Fixes every random draw."},
      {"until", Type::duration, "",
       "Stops the run at this time. Without it, the run ends when nothing is left to do."},
      {"format", Type::integer, "1", "The version of the scenario format."},
      {"network", Type::table, "", "The network between the nodes.", {}, Section::network},
      {"client", Type::namedTables, "", "Clients.", {}, Section::client},
      {"app", Type::namedTables, "", "Apps.", {}, Section::app},
      {"broker", Type::namedTables, "", "Brokers.", {}, Section::broker},
      {"service", Type::namedTables, "", "Services.", {}, Section::service},
      {"gateway", Type::namedTables, "", "Webhook gateways.", {}, Section::gateway},
      {"send", Type::namedTables, "", "What is sent.", {}, Section::send},
      {"fault", Type::tableList, "", "What goes wrong.", {}, Section::fault},
      {"expect", Type::table, "", "What the run should give.", {}, Section::expect},
      {"check", Type::table, "", "The bounds of its search.", {}, Section::check},
      {"lesson", Type::table, "", "Makes the scenario a lesson.", {}, Section::lesson},
      {"map", Type::structure, "",
       "The column and row of each card that was placed on the map: `orders = [1, 0]`. It changes no run."},
  };
}

Settings linkSettings() {
  return {
      {"latency", Type::latency, R"("20ms")",
       R"(One way: fixed, a uniform range such as `"5ms..50ms"`, or normal, as `{ mean = "10ms", sd = "2ms" }`.)"},
      {"lose_request", Type::probability, "0", R"(The chance that a request is lost: `0.1` or `"10%"`.)"},
      {"lose_response", Type::probability, "0", "The chance that a response is lost."},
      {"duplicate", Type::probability, "0", "The chance that a copy arrives right behind a request."},
  };
}

Settings retrySettings() {
  return {
      {"attempts", Type::integer, "3", "Tries before the sender gives up."},
      {"timeout", Type::duration, R"("200ms")", "How long a try waits for its response."},
      {"base", Type::duration, R"("1s")",
       "The wait after the first failure. It doubles with each further one."},
      {"cap", Type::duration, R"("10s")", "The longest wait. Unless it is given, it is never below `base`."},
      {"jitter", Type::choice, R"("none")", "How chance spreads the waits.", choicesOf<Jitter>()},
      {"delays", Type::structure, "",
       R"(The waits, listed outright: `["1s", "30s"]`. There is then one more try than there are waits, and no jitter or cap.)"},
      {"on",
       Type::choice,
       R"("retryable")",
       "Which errors are tried again.",
       {{"retryable", "Timeouts and retryable errors."},
        {"any-error", "Final errors too, as a bare catch does."}}},
      {"ack", Type::flag, "true",
       "Wait for an answer. Without, a try is a success once sent: no confirms, or automatic "
       "acknowledgement."},
      {"budget", Type::table, "", "Limits retries. Without it, there is no such limit.", {}, Section::budget},
  };
}

Settings budgetSettings() {
  return {{"tokens", Type::number, "10", "What the bucket holds at most, at the start and after a crash."},
          {"refill", Type::number, "0.1", "What each call that succeeds puts back."}};
}

std::vector<Choice> keyStrategies() {
  return {
      {"", "No key: every arrival counts as new."},
      {"order-{n}-created", "Entity and event: the same for every try and every restart."},
      {"order-{n}-item-{i}", "The same, for each message of a batch or transaction."},
      {"{uuid-stored}", "A random ID, saved with the work before the first try."},
      {"{from}-{n}-{created}", "Sender, action and a timestamp that is taken once."},
      {"{hash}", "A hash of the payload: two equal payloads count as one."},
      {"{uuid}", "A random ID in memory: it survives a retry, but not a crash."},
      {"{seq}", "A counter in memory, which starts again after a crash."},
      {"{uuid-per-try}", "A random ID for every try, which protects nothing."},
  };
}

Settings messageSettings() {
  return {
      {"channel", Type::text, R"("events")", "A broker's channel or a gateway's endpoint."},
      {"key", Type::pattern, "",
       "The idempotency key, or the event ID at a gateway. Empty is none. An outbox uses `outbox-{row}` "
       "unless told otherwise.",
       keyStrategies()},
      {"payload", Type::structure, "{}", "Any table. Its strings may hold placeholders."},
      {"same_as", Type::reference, "",
       R"(Repeat the facts of another send, as a double click does: `"pay"`, or `"pay.2"` for its second message.)"},
  };
}

Settings sendSettings() {
  const std::vector<Choice> actions = choicesOf<Action>();
  return together(
      together(
          {nodeSetting("from", "The client or app that sends. Required.", {NodeKind::client, NodeKind::app})},
          messageSettings()),
      {{"at", Type::duration, "0", "When the first operation falls due."},
       {"every", Type::duration, "0", "The time between operations."},
       {"count", Type::integer, "1", "How many operations."},
       {"log",
        Type::table,
        "",
        "Replays a request log, in place of `count`, `every` and `payload`.",
        {},
        Section::log},
       {"concurrency", Type::integer, "", "The most that are unfinished at once. Without it, no limit."},
       {"mode", Type::choice, R"("single")", "How an operation's messages travel.", choicesOf<Mode>()},
       {"size", Type::integer, "1", "Messages in each batch or transaction."},
       {"resend",
        Type::choice,
        R"("all")",
        "What is sent again after a batch partly fails.",
        {{"all", "The whole batch."}, {"failed", "Only the messages that failed."}}},
       {"row", Type::pattern, "",
        "The row that versions, states, `set` and `delete` act on. Without it, one row for each fact."},
       {"state", Type::text, "", "The state to move the row to. Without it, the second."},
       {"preview", Type::choice, "", "As an operator: bind the key to this action and target.", actions},
       {"execute", Type::choice, "", "As an operator: carry out the action that the key was bound to.",
        actions},
       {"target", Type::reference, "",
        R"(The operation whose first receipt is acted on: `"order#1"`, or `"order#{n}"`.)"},
       {"confirm", Type::flag, "false", "Replay even where the workflow may run a second time."},
       {"message",
        Type::tableList,
        "",
        "The messages one by one, in place of `size`.",
        {},
        Section::message}});
}

Settings logSettings() {
  return {
      {"file", Type::text, "", "CSV with a header, or JSON Lines, on a path from the scenario. Required."},
      {"time", Type::text, "", "The field with each row's time. A nested one is `request.time`. Required."},
      {"unit",
       Type::choice,
       "",
       "The unit of times that are numbers. Without it, they are ISO 8601.",
       {{"s", "Seconds."}, {"ms", "Milliseconds."}, {"us", "Microseconds."}}},
      {"fact", Type::structure, "",
       R"(Rows that agree in these fields announce one fact: `["order_id", "action"]`. Required.)"}};
}

Settings faultSettings() {
  return {
      {"do", Type::choice, "", "What goes wrong. Required.", choicesOf<FaultKind>()},
      {"op", Type::reference, "", R"(The operation that it strikes, as `"pay#1"`.)"},
      nodeSetting("to", "The receiver of the request. Without it, the operation's first.", receivers()),
      {"attempt", Type::structure, "1", R"(Which request to that receiver: a number, a list, or `"all"`.)"},
      {"by", Type::duration, "0", "The added delay, or how far a copy trails its original."},
      {"item", Type::integer, "", "For `fail` and the points of steps: only this message of the operation."},
      {"final", Type::flag, "false", "Fail with an error that is not worth retrying."},
      {"point", Type::choice, "", "Where a crash or pause strikes.", choicesOf<Point>()},
      {"for", Type::duration, R"("2s")", "How long a crash, pause or partition lasts."},
      {"at", Type::duration, "", "When a timed crash or a partition begins."},
      nodeSetting("node", "The node of a timed crash.", anyNode()),
      {"between", Type::structure, "", R"(The two nodes of a partition: `["shop", "bus"]`.)"},
      {"one_way", Type::flag, "false", "Lose only packets from the first of them to the second."},
  };
}

Settings countsNamed(std::initializer_list<Choice> counts) {
  Settings settings;
  for (const Choice& count : counts) settings.push_back({count.name, Type::structure, "", count.help});
  return settings;
}

Settings expectSettings() {
  Settings settings = together(
      {{"verdict", Type::choice, "", "The verdict.", choicesOf<Verdict>()}},
      countsNamed({{"once", "Facts that took effect once, counted at each place where they are judged."},
                   {"duplicated", "Those that took effect more than once."},
                   {"lost", "Those that had no effect, with nothing to show it."},
                   {"phantom", "Those that took effect and should not have."},
                   {"undelivered", "Those that had no effect, visibly."},
                   {"stale", "Those that a row ends with, after a newer one."},
                   {"violations", "Those of the above that the promise of their place does not tolerate."},
                   {"unreached", "Services that no send can reach."},
                   {"operations", "Operations that fell due, an operator's included."},
                   {"succeeded", "Those that their client or app counted a success."},
                   {"failed", "Those that it counted a failure."},
                   {"failed_but_applied", "Failed operations that took effect all the same."},
                   {"replayed", "Effects beyond a fact's first that replays caused."},
                   {"attempts", "All requests."},
                   {"events", "The length of the log."},
                   {"end_ms", "The time of its last event."}}));
  settings.push_back(
      {"node", Type::namedTables, "", "The counts of single nodes.", {}, Section::counts, anyNode()});
  return settings;
}

Settings countSettings() {
  return countsNamed({{"stored", "Broker: messages stored."},
                      {"applied", "Service: effects."},
                      {"handed_off", "Gateway: receipts handed to a workflow."},
                      {"suppressed", "Broker, service or gateway: repeats stopped."},
                      {"dead_letters", "Broker: messages given up."},
                      {"balance", "Service that debits: what is left."},
                      {"shed", "Service with `workers` or `drop_late`: requests refused or dropped."},
                      {"committed", "App or outbox: commits."},
                      {"published", "Outbox: rows marked."},
                      {"pending", "Outbox: rows not marked."},
                      {"failed", "Gateway: handoffs given up."},
                      {"no_workflow", "Gateway: receipts without a workflow."},
                      {"replays", "Gateway: an operator's replays."},
                      {"conflicts", "Gateway: action keys that were bound to something else."},
                      {"refused", "Gateway: actions refused."}});
}

Settings stepSettings() {
  return {
      {"text", Type::text, "", "What the step says. Required."},
      {"op", Type::reference, "", "The operation whose event the playhead moves to."},
      {"kind", Type::text, "",
       R"(The kind of that event, as exports name it: `"response-lost"`. `"end"` is the end of the run. Without it, the playhead stays.)"},
      {"node", Type::reference, "", "The node at which it happens, where that is in doubt."},
      {"nth", Type::integer, "1", "Which of the events that fit."},
      {"ask", Type::text, "",
       "A question. The verdict, the counts and the future are hidden until it is answered."},
      {"answer", Type::text, "", R"(The summary field that answers it: `"node.bus.stored"`, `"verdict"`.)"},
      {"choices", Type::structure, "",
       R"(Each choice and the value that makes it right: `{ One = 1, Two = 2 }`. A range is `[10, 99]`.)"},
      {"because", Type::text, "", "Shown once the question is answered."},
  };
}

Settings challengeSettings() {
  return {
      {"text", Type::text, "", "The task. Required."},
      {"settings", Type::structure, "", R"(What the student may change: `["send.pay.key"]`. Required.)"},
      {"faults", Type::integer, "1", "How many faults the search adds."},
      {"allow", Type::structure, "", "The kinds that it adds. Without it, all."},
      {"max_delay", Type::duration, R"("1s")", "How long an added fault may last."},
      {"solution", Type::structure, "", R"(Changes that pass, as for `--set`: `["send.pay.key=pay-{n}"]`.)"},
      {"goal", Type::structure, "",
       "What the run must give, written like `[expect]`: `{ succeeded = { min = 50 } }`. Without it, "
       "everything must be delivered."},
      {"next_operation", Type::flag, "",
       "Also try one more operation of each send whose key is chosen. Without it, unless the solution fails "
       "that."},
      {"any_length", Type::flag, "",
       "Also try its stalls and delays at any length, which may then leave things undelivered. Without it, "
       "if the solution "
       "passes that."},
  };
}

Settings checkSettings() {
  return {
      {"faults", Type::integer, "2", "The most faults that the search adds."},
      {"allow", Type::structure, "",
       R"(The kinds that it adds: `["crash", "lose-response"]`. Without it, all.)"},
      {"max_delay", Type::duration, R"("1m")", "How long an added fault may last."},
      {"require",
       Type::choice,
       R"("promised")",
       "What a run must do to pass.",
       {{"promised", "Keep every promise."}, {"delivered", "Also leave nothing undelivered."}}},
  };
}

Settings describe(Section section) {
  switch (section) {
    case Section::top: return topSettings();
    case Section::network:
      return together(
          linkSettings(),
          {{"to", Type::namedTables, "", "Settings for single receivers.", {}, Section::link, anyNode()}});
    case Section::link: return linkSettings();
    case Section::retry: return retrySettings();
    case Section::budget: return budgetSettings();
    case Section::client: return clientSettings();
    case Section::app: return appSettings();
    case Section::broker: return brokerSettings();
    case Section::channel: return {{"window", Type::duration, "", "This channel's own window."}};
    case Section::service: return serviceSettings();
    case Section::call: return callSettings();
    case Section::delivery: return deliverySettings();
    case Section::emit: return emitSettings();
    case Section::gateway: return gatewaySettings();
    case Section::endpoint: return endpointSettings();
    case Section::send: return sendSettings();
    case Section::log: return logSettings();
    case Section::message: return messageSettings();
    case Section::fault: return faultSettings();
    case Section::expect: return expectSettings();
    case Section::counts: return countSettings();
    case Section::check: return checkSettings();
    case Section::lesson:
      return {
          {"chapter", Type::text, R"("Lessons")", "The heading that it is listed under."},
          {"step", Type::tableList, "", "Its steps, in order.", {}, Section::step},
          {"challenge", Type::table, "", "A design to mend, after the last step.", {}, Section::challenge}};
    case Section::step: return stepSettings();
    case Section::challenge: return challengeSettings();
  }
  return {};
}

std::string referenceRow(const Setting& setting) {
  std::string help(setting.help);
  for (const Choice& choice : setting.choices)
    help += fmt::format("<br>`{}`: {}", choice.name.empty() ? "\"\"" : choice.name, choice.help);
  if (setting.nests()) help += fmt::format(" See `{}`.", traitsOf(setting.nested).heading);
  const std::string fallback = setting.fallback.empty() ? "" : fmt::format("`{}`", setting.fallback);
  return fmt::format("| `{}` | {} | {} |\n", setting.key, fallback, help);
}

}  // namespace

const Settings& settingsOf(Section section) {
  static const auto all = [] {
    std::array<Settings, kCountOf<Section>> described;
    std::ranges::transform(kAll<Section>, described.begin(), describe);
    return described;
  }();
  return all.at(indexOf(section));
}

const Setting* findSetting(Section section, std::string_view key) {
  const Settings& settings = settingsOf(section);
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

std::string settingsReference() {
  std::string page =
      "# Settings\n\nEvery key of a scenario, as `idemlab settings` prints it. "
      "[Scenarios](scenarios.md) gives the rules.\n";
  for (const Section each : kAll<Section>) {
    const SectionRow& section = traitsOf(each);
    page += fmt::format("\n## {}\n\n{}\n\n| Key | Default | Meaning |\n|---|---|---|\n",
                        section.heading.starts_with('[') ? fmt::format("`{}`", section.heading)
                                                         : std::string(section.heading),
                        section.help);
    for (const Setting& setting : settingsOf(each)) page += referenceRow(setting);
  }
  return page;
}

}  // namespace idem
