#include "core/scenario/settings.h"

#include <algorithm>

#include "core/base/text.h"

namespace idem {
namespace {

using Type = ValueType;
using Settings = std::vector<Setting>;

Settings joined(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Setting retrySetting(std::string_view help) { return {"retry", Type::table, "", help, {}, Section::retry}; }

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
      {"expect", Type::structure, "",
       "Summary fields that the run should give, each a value or `{ min = 1, max = 3 }`."},
      {"lesson", Type::table, "", "Makes the scenario a lesson.", {}, Section::lesson},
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
      {"cap", Type::duration, R"("10s")", "The longest wait."},
      {"jitter",
       Type::choice,
       R"("none")",
       "How chance spreads the waits.",
       {{"none", "Wait exactly the backoff."},
        {"full", "Wait between zero and the backoff."},
        {"equal", "Wait between half the backoff and all of it."},
        {"decorrelated", "Wait between the base and three times the last wait."}}},
      {"delays", Type::structure, "",
       R"(The waits, listed outright: `["1s", "30s"]`. There is then one more try than there are waits, and no jitter or cap.)"},
      {"on",
       Type::choice,
       R"("retryable")",
       "Which errors are tried again.",
       {{"retryable", "Timeouts and retryable errors."},
        {"any-error", "Final errors too, as a bare catch does."}}},
  };
}

Settings clientSettings() {
  return {
      {"to", Type::reference, "", "The broker, service or gateway that it calls."},
      {"on_restart",
       Type::choice,
       R"("resume")",
       "What becomes of operations that a crash cut short.",
       {{"resume", "They begin again, with a fresh retry budget."}, {"forget", "They have failed."}}},
      retrySetting("How it retries."),
  };
}

Settings outboxSettings() {
  return {
      {"poll", Type::duration, R"("500ms")", "Idle relays read the outbox at every multiple of this."},
      {"rows_per_poll", Type::integer, "100", "The most rows that a relay reads at once."},
      {"relays", Type::integer, "1", "How many relays publish the outbox."},
      {"claim", Type::flag, "false", "Hide rows that one relay has read from the others (SKIP LOCKED)."},
      {"cursor", Type::flag, "false", "Read only rows above the highest ID marked so far."},
      {"park_after", Type::integer, "100", "Set a row aside once its publish has failed this often."},
      retrySetting("How publishes are retried."),
  };
}

Settings appSettings() {
  return joined(
      {{"to", Type::reference, "", "The broker that it publishes to."},
       {"pattern",
        Type::choice,
        R"("outbox")",
        "How the commit and the publish are tied together.",
        {{"outbox", "Commit the message with the data; a relay publishes it later."},
         {"commit-then-publish", "A dual write: a crash in between loses the message."},
         {"publish-then-commit", "A dual write: a crash in between announces what never happened."}}}},
      outboxSettings());
}

Settings brokerSettings() {
  return {
      {"preset", Type::reference, "", "Take the defaults from a real system. Keys given beside it win."},
      {"window", Type::duration, R"("7d")",
       "How long a key stays live after its message is stored. Duplicates do not extend it."},
      {"scope",
       Type::choice,
       R"("channel")",
       "Where a key must be unique.",
       {{"channel", "Each channel has its own keys."}, {"broker", "All channels share one set of keys."}}},
      {"on_mismatch",
       Type::choice,
       R"("suppress")",
       "The answer to a live key with another payload.",
       {{"suppress", "Success, with the first message's GID."}, {"reject", "A final error."}}},
      {"step_time", Type::duration, "0", "The time from claiming a request's keys to storing its messages."},
      {"in_flight",
       Type::choice,
       R"("wait")",
       "What a request does when it meets a claimed key.",
       {{"wait", "It waits for the first request to end."}, {"reject", "It gets a retryable error."}}},
      {"cache_errors", Type::flag, "false",
       "Keep a failure under its key for the window, and repeat it to retries."},
      {"key_store",
       Type::choice,
       R"("durable")",
       "Where keys are kept.",
       {{"durable", "Keys survive a crash."}, {"memory", "A crash forgets keys, but not messages."}}},
      {"max_batch", Type::integer, "100", "The most messages in one request."},
      {"max_key_length", Type::integer, "255", "The most characters in a key."},
      retrySetting("How deliveries to subscribers are retried. Giving up makes a dead letter."),
      {"channel", Type::namedTables, "", "Settings for single channels.", {}, Section::channel},
  };
}

std::vector<Choice> guardChoices() {
  return {
      {"none", "Apply every request."},
      {"select-insert", "Look for the identity, then apply and record in a later step."},
      {"unique-index", "Record the identity under a unique index, in the effect's transaction."},
      {"source-seq", "A unique index on the sender and its identity together."},
      {"pessimistic-lock", "Lock the identity's row, then check, apply and record."},
      {"distributed-lock", "Take a lease that expires, then check, apply and record."},
      {"token", "Spend a one-use token by deleting it, then apply."},
      {"token-select-delete", "Look for the token, delete it, then apply: three steps."},
      {"optimistic-lock", "Write only if the row still has the version that the client read."},
      {"conditional-update", "Debit only if the balance covers it."},
      {"state-machine", "Move the row only from the state just before."},
  };
}

Settings serviceSettings() {
  return joined(
      {{"subscribes", Type::reference, "", R"(The channel whose messages it gets, as `"bus/payments"`.)"},
       {"guard", Type::choice, R"("none")", "The technique that stops repeats.", guardChoices()},
       {"steps", Type::structure, "",
        R"(Your own handler in place of a guard, from `lock`, `lease`, `check`, `apply` and `record`: `["check", "apply+record"]`.)"},
       {"effect",
        Type::choice,
        R"("insert")",
        "What the work does.",
        {{"insert", "Adds a row."},
         {"debit", "Takes an amount from a balance."},
         {"external", "Acts outside the database, like an SMS: no transaction can hold it."},
         {"read", "Changes nothing."},
         {"set", "Overwrites a row. A repeat is harmless unless it undoes a newer change."},
         {"delete", "Removes a row. A repeat finds nothing to remove."}}},
       {"identity", Type::text, R"("key")",
        R"(What a repeat is recognised by: `"key"`, `"gid"` or `"payload.FIELD"`.)"},
       {"step_time", Type::duration, R"("5ms")",
        "How long each step takes. It acts at the end of that time."},
       {"window", Type::duration, "", "How long a recorded identity is remembered. Without it, for ever."},
       {"lease_ttl", Type::duration, R"("10s")", "How long a lease lasts."},
       {"fencing", Type::flag, "false", "Stop a handler whose lease number is lower than one already seen."},
       {"token_ttl", Type::duration, R"("5m")", "How long a token lives. An expired one looks used."},
       {"reread", Type::flag, "false", "Read the version anew for every try, and retry a stale one."},
       {"states", Type::structure, R"(["new", "done"])", "The states of a row, in order."},
       {"amount", Type::integer, "10", "What each debit takes."},
       {"balance", Type::integer, "100", "The balance at the start."},
       {"to", Type::reference, "", "A broker. With it, every apply also commits an outbox row."},
       {"emit", Type::table, "", "The message in that outbox row.", {}, Section::emit}},
      outboxSettings());
}

Settings emitSettings() {
  return {
      {"channel", Type::text, R"("events")", "The channel to publish on."},
      {"key",
       Type::pattern,
       R"("outbox-{row}")",
       "The idempotency key.",
       {{"", "No key: every publish counts as new."},
        {"outbox-{row}", "The row's ID: it stops a relay's repeats, but not a second row."},
        {"{hash}", "A hash of the payload: it stops a second row with the same payload too."}}},
      {"payload", Type::structure, "", "The payload. Without it, the request's own."},
  };
}

Settings gatewaySettings() {
  return {
      {"window", Type::duration, R"("24h")", "How long an event ID suppresses repeats at its endpoint."},
      {"retention", Type::duration, R"("30d")", "How long an event can be replayed."},
      retrySetting("How handoffs are retried."),
      {"endpoint", Type::namedTables, "", "Its endpoints.", {}, Section::endpoint},
  };
}

Settings endpointSettings() {
  return {
      {"workflow", Type::reference, "", "The service that events are handed to."},
      {"workflow_from", Type::duration, "0", "When the workflow is switched on."},
  };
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
  const std::vector<Choice> actions{{"replay", "Hand the retained event off again."},
                                    {"dismiss", "Drop the retained event."}};
  return joined(
      joined({{"from", Type::reference, "", "The client or app that sends. Required."}}, messageSettings()),
      {{"at", Type::duration, "0", "When the first operation falls due."},
       {"every", Type::duration, "0", "The time between operations."},
       {"count", Type::integer, "1", "How many operations."},
       {"concurrency", Type::integer, "", "The most that are unfinished at once. Without it, no limit."},
       {"mode",
        Type::choice,
        R"("single")",
        "How an operation's messages travel.",
        {{"single", "One message."},
         {"batch", "Several on one channel; each succeeds or fails alone."},
         {"transaction", "Several on any channels; all are stored or none."}}},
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

Settings faultSettings() {
  return {
      {"do",
       Type::choice,
       "",
       "What goes wrong. Required.",
       {{"lose-request", "The request never arrives."},
        {"lose-response", "The work is done, but the answer never arrives."},
        {"delay-request", "The request arrives late."},
        {"delay-response", "The response arrives late."},
        {"duplicate", "The network delivers a copy too."},
        {"fail", "The receiver answers with an error and does nothing."},
        {"crash", "A node goes down and loses its memory."},
        {"pause", "One piece of work stalls while timers run on."},
        {"partition", "Packets between two nodes are lost for a time."}}},
      {"op", Type::reference, "", R"(The operation that it strikes, as `"pay#1"`.)"},
      {"to", Type::reference, "", "The receiver of the request. Without it, the operation's first."},
      {"attempt", Type::structure, "1", R"(Which request to that receiver: a number, a list, or `"all"`.)"},
      {"by", Type::duration, "0", "The added delay, or how far a copy trails its original."},
      {"item", Type::integer, "", "Fail only this message of the operation."},
      {"final", Type::flag, "false", "Fail with an error that is not worth retrying."},
      {"point",
       Type::choice,
       "",
       "Where a crash or pause strikes.",
       {{"before-commit", "The app is about to commit."},
        {"after-commit", "The app has just committed."},
        {"after-send", "The sender has just sent the request. Crashes only."},
        {"after-response", "Success has reached the sender, which has not yet acted on it."},
        {"on-arrival", "The request has just reached the receiver."},
        {"after-lock", "The handler has its lock."},
        {"after-lease", "The handler has its lease."},
        {"after-check", "The handler has passed its check."},
        {"after-apply", "The handler has applied the effect."},
        {"after-record", "The handler has recorded the request."},
        {"before-reply", "The receiver has done the work and not yet answered."}}},
      {"for", Type::duration, R"("2s")", "How long a crash, pause or partition lasts."},
      {"at", Type::duration, "", "When a timed crash or a partition begins."},
      {"node", Type::reference, "", "The node of a timed crash."},
      {"between", Type::structure, "", R"(The two nodes of a partition: `["shop", "bus"]`.)"},
      {"one_way", Type::flag, "false", "Lose only packets from the first of them to the second."},
  };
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
      {"solution", Type::structure, "",
       R"(Changes that pass, as for `--set`: `["send.pay.key=pay-{n}"]`. Required.)"},
  };
}

std::string referenceRow(const Setting& setting) {
  std::string help(setting.help);
  for (const Choice& choice : setting.choices)
    help += fmt::format("<br>`{}`: {}", choice.name.empty() ? "\"\"" : choice.name, choice.help);
  if (setting.type >= Type::table) help += fmt::format(" See `{}`.", sectionInfo(setting.nested).heading);
  const std::string fallback = setting.fallback.empty() ? "" : fmt::format("`{}`", setting.fallback);
  return fmt::format("| `{}` | {} | {} |\n", setting.key, fallback, help);
}

}  // namespace

std::span<const SectionInfo> allSections() {
  static const std::vector<SectionInfo> sections{
      {"Top level", "Keys before the first table.", topSettings()},
      {"[network]", "Every link, unless its receiver has settings of its own.",
       joined(linkSettings(),
              {{"to", Type::namedTables, "", "Settings for single receivers.", {}, Section::link}})},
      {"[network.to.NODE]", "Requests to one node, and its responses. Defaults come from `[network]`.",
       linkSettings()},
      {"retry", "The retry policy of a node that sends.", retrySettings()},
      {"[client.NAME]", "Calls a broker, a service or a gateway, and retries.", clientSettings()},
      {"[app.NAME]", "Commits to its database and publishes what it committed.", appSettings()},
      {"[broker.NAME]", "Stores messages, and suppresses those whose key is live.", brokerSettings()},
      {"[broker.NAME.channel.NAME]",
       "One channel of a broker.",
       {{"window", Type::duration, "", "This channel's own window."}}},
      {"[service.NAME]", "Does the work, behind a guard.", serviceSettings()},
      {"emit", "What a service's outbox publishes.", emitSettings()},
      {"[gateway.NAME]", "Takes webhooks, keeps a receipt for each, and hands them to workflows.",
       gatewaySettings()},
      {"[gateway.NAME.endpoint.NAME]", "One address that webhooks arrive at.", endpointSettings()},
      {"[send.NAME]", "A series of operations from one sender.", sendSettings()},
      {"[[send.NAME.message]]", "One message of a batch or transaction. Defaults come from its send.",
       messageSettings()},
      {"[[fault]]", "Aimed at one request with `op`, or set for a time with `at`.", faultSettings()},
      {"[lesson]",
       "Narration, a prediction and a challenge. [Teaching](teaching.md) shows how to write one.",
       {{"chapter", Type::text, R"("Lessons")", "The heading that it is listed under."},
        {"step", Type::tableList, "", "Its steps, in order.", {}, Section::step},
        {"challenge", Type::table, "", "A design to mend, after the last step.", {}, Section::challenge}}},
      {"[[lesson.step]]", "One card of a lesson.", stepSettings()},
      {"[lesson.challenge]", "Judged by the fault search, with delivery required.", challengeSettings()},
  };
  return sections;
}

const SectionInfo& sectionInfo(Section section) { return allSections()[static_cast<std::size_t>(section)]; }

const Setting* findSetting(Section section, std::string_view key) {
  const Settings& settings = sectionInfo(section).settings;
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

std::string settingsReference() {
  std::string page =
      "# Settings\n\nEvery key of a scenario, as `idemlab settings` prints it. "
      "[Scenarios](scenarios.md) gives the rules.\n";
  for (const SectionInfo& section : allSections()) {
    page += fmt::format("\n## {}\n\n{}\n\n| Key | Default | Meaning |\n|---|---|---|\n",
                        section.heading.starts_with('[') ? fmt::format("`{}`", section.heading)
                                                         : std::string(section.heading),
                        section.help);
    for (const Setting& setting : section.settings) page += referenceRow(setting);
  }
  return page;
}

}  // namespace idem
