#include "core/plan/plan.h"
#include "core/scenario/setting_lists.h"

namespace idem {
namespace {

Setting retrySetting(std::string_view help) { return {"retry", Type::table, "", help, {}, Section::retry}; }

Settings promiseSettings() {
  return {
      {"does", Type::text, "", R"(Its effect in your words: `"charge the card"`.)"},
      {"promise", Type::choice, R"("none")", "What the facts that are judged here are owed.",
       choicesOf<Promise>()},
      nodeSetting("only_with", "A fact that takes effect here and not at this service is a phantom.",
                  {NodeKind::service}),
      {"third_party", Type::flag, "false", "You cannot change it, so no advice or mend does."},
  };
}

Settings outboxSettings() {
  return {
      {"poll", Type::duration, R"("500ms")", "Idle relays read the outbox at every multiple of this."},
      {"rows_per_poll", Type::integer, "100", "The most rows that a relay reads at once."},
      {"relays", Type::integer, "1", "How many relays publish the outbox."},
      {"claim", Type::flag, "false",
       "Hide rows that one relay has read from the others, until each is marked or that relay crashes."},
      {"cursor", Type::flag, "false", "Read only rows above the highest ID marked so far."},
      {"park_after", Type::integer, "100", "Set a row aside once its publish has failed this often."},
      retrySetting("How publishes are retried."),
  };
}

Settings handlerSettings() {
  return {
      {"subscribes", Type::reference, "", R"(The channel whose messages it gets, as `"bus/payments"`.)"},
      {"guard", Type::choice, R"("none")", "The technique that stops repeats.", choicesOf<Guard>()},
      {"steps", Type::structure, "",
       R"(Your own handler in place of a guard, from `lock`, `lease`, `check`, `apply`, `record`, `call NODE` and `reply`: `["check", "call psp", "apply+record"]`.)"},
      {"effect", Type::choice, R"("insert")", "What the work does.", choicesOf<Effect>()},
      {"identity", Type::text, R"("key")",
       R"(What a repeat is recognised by: `"key"`, `"gid"` or `"payload.FIELD"`.)"},
      {"step_time", Type::duration, R"("5ms")", "How long each step takes. It acts at the end of that time."},
      {"window", Type::duration, "", "How long a recorded identity is remembered. Without it, for ever."},
      {"lease_ttl", Type::duration, R"("10s")", "How long a lease lasts."},
      {"fencing", Type::flag, "false", "Stop a handler whose lease number is lower than one already seen."},
      {"token_ttl", Type::duration, R"("5m")", "How long a token lives. An expired one looks used."},
      {"reread", Type::flag, "false", "Read the version anew for every try, and retry a stale one."},
      {"states", Type::structure, R"(["new", "done"])", "The states of a row, in order."},
      {"amount", Type::integer, "10", "What each debit takes."},
      {"balance", Type::integer, "100", "The balance at the start."},
      {"swallow_errors", Type::flag, "false", "Answer success whatever stopped the handler."},
      {"workers", Type::integer, "", "The most handlers at once. Other requests wait in order of arrival."},
      {"queue", Type::integer, "",
       "The most requests that wait for a worker. One more gets a retryable error."},
      {"drop_late", Type::flag, "false", "Drop a request that gets its worker at or after its timeout."},
      nodeSetting("to", "A broker. With it, every apply also commits an outbox row.", {NodeKind::broker}),
      {"call", Type::namedTables, "", "Its calls, by the node called.", {}, Section::call, receivers()},
      {"delivery", Type::table, "", "How it gets the messages of its channel.", {}, Section::delivery},
      {"emit", Type::table, "", "The message in its outbox rows.", {}, Section::emit}};
}

}  // namespace

Settings clientSettings() {
  return {
      nodeSetting("to", "The broker, service or gateway that it calls.", receivers()),
      {"on_restart",
       Type::choice,
       R"("resume")",
       "What becomes of operations that a crash cut short.",
       {{"resume", "They begin again, with all their attempts."}, {"forget", "They have failed."}}},
      retrySetting("How it retries."),
  };
}

Settings appSettings() {
  return together({nodeSetting("to", "The broker that it publishes to.", {NodeKind::broker}),
                   {"pattern", Type::choice, R"("outbox")",
                    "How the commit and the publish are tied together.", choicesOf<Pattern>()}},
                  outboxSettings());
}

Settings brokerSettings() {
  return together(
      promiseSettings(),
      {
          {"preset", Type::reference, "", "Take the defaults from a real system. Keys given beside it win."},
          {"dedupe", Type::choice, R"("key")", "What it suppresses.", choicesOf<Dedupe>()},
          {"window", Type::duration, R"("7d")",
           "How long a key stays live after its message is stored. Duplicates do not extend it."},
          {"scope",
           Type::choice,
           R"("channel")",
           "Where a key must be unique.",
           {{"channel", "Each channel has its own keys."},
            {"broker", "All channels share one set of keys."}}},
          {"on_mismatch",
           Type::choice,
           R"("suppress")",
           "The answer to a live key with another payload.",
           {{"suppress", "Success, with the first message's GID."}, {"reject", "A final error."}}},
          {"step_time", Type::duration, "0",
           "The time from claiming a request's keys to storing its messages."},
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
          {"atomic_batches", Type::flag, "false", "Store a batch whole or not at all, as a transaction."},
          {"max_transaction", Type::integer, "",
           "The most messages in a transaction, or 0 if there are none. Without it, `max_batch`."},
          {"require_key", Type::flag, "false", "A message without a key gets a final error."},
          {"max_key_length", Type::integer, "255", "The most characters in a key."},
          retrySetting("How deliveries to subscribers are retried. Giving up makes a dead letter."),
          {"channel", Type::namedTables, "", "Settings for single channels.", {}, Section::channel},
      });
}

Settings callSettings() {
  return {
      {"key",
       Type::pattern,
       "",
       "The idempotency key.",
       {{"", "No key: every try counts as new."},
        {"{key}", "The key of the request: the same for every handler."},
        {"{uuid-stored}", "A random ID that is saved with the request."},
        {"{uuid}", "A random ID for each call: it survives a retry, but not a second handler."}}},
      {"channel", Type::text, R"("events")", "A broker's channel or a gateway's endpoint."},
      {"payload", Type::structure, "", "The payload. Without it, the request's own."},
      {"swallow_errors", Type::flag, "false", "Go on with the next step if the call fails."},
      retrySetting("How the call is retried."),
  };
}

Settings deliverySettings() {
  return {
      {"batch", Type::integer, "1", "The most messages in one delivery."},
      {"linger", Type::duration, "0", "How long after its storing a message may wait for others."},
      {"prefetch", Type::integer, "",
       "The most deliveries that are unfinished at once. With 1, it is an ordered log."},
      {"resend",
       Type::choice,
       R"("all")",
       "What is delivered again after an error.",
       {{"all", "The first error stops the handler, and fails the whole delivery."},
        {"failed", "Each message has its own answer."}}},
      retrySetting("Each key given here wins over the broker's."),
  };
}

Settings serviceSettings() {
  return together(together(promiseSettings(), handlerSettings()), outboxSettings());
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
        {"{key}", "The key of the request: it stops a second row for the same request too."},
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
      nodeSetting("workflow", "The service that events are handed to.", {NodeKind::service}),
      {"workflow_from", Type::duration, "0", "When the workflow is switched on."},
  };
}

}  // namespace idem
