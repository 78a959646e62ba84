#include "core/explain/commands.h"

#include "core/base/text.h"
#include "core/trace/anchor.h"
#include "core/trace/lineage.h"

namespace idem {

namespace {

using Statement = Command::Statement;

std::string sqlText(std::string_view text) { return '\'' + replaced(text, "'", "''") + '\''; }
std::string rowCount(bool one) { return one ? "1 row" : "0 rows"; }

std::string redisWord(const std::string& text) {
  return std::ranges::all_of(text, [](char byte) { return byte > ' ' && !contains("\"'\\", {&byte, 1}); })
             ? text
             : inQuotes(text);
}

/// Redis takes whole milliseconds, and no fewer than one.
Micros redisLife(Micros life) { return std::max<Micros>(later(life, kMillisecond - 1) / kMillisecond, 1); }

Command inCache(std::string text, std::string result) {
  return {Command::Target::cache, {std::move(text), std::move(result)}};
}
Command inDatabase(std::string text, std::string result = {}) {
  return {Command::Target::database, {std::move(text), std::move(result)}};
}

/// Words the commands of one event in a handler.
class StepCommands {
 public:
  StepCommands(const Narrator& narrator, EventId id)
      : narrator_(narrator),
        run_(narrator.run()),
        id_(id),
        event_(run_[id]),
        node_(run_.nodeOf(id)),
        service_(node_.service),
        name_(narrator.key(event_.key)),
        subject_(name_.empty() ? "NULL" : sqlText(name_)),
        step_(service_.steps[std::min<std::size_t>(event_.step, service_.steps.size() - 1)]) {}

  Command command() const {
    switch (event_.kind) {
      case Kind::fetchServed: return fetch();
      // Unlike FOR UPDATE, an advisory lock needs no row, and the first request for an identity has none.
      case Kind::waiting: return inDatabase(advisory("lock"), "waits");
      case Kind::locked: return inDatabase(advisory("lock"), "granted");
      case Kind::lockFreed: return inDatabase(advisory("unlock"), "true");
      case Kind::leased: return lease(service_.fencing ? fmt::to_string(event_.value) : "OK");
      case Kind::leaseFreed: return freeLease();
      case Kind::checked: return inItsStep(check(true), Part::check);
      case Kind::suppressed: return inItsStep(check(false), Part::check);
      case Kind::rejected: return rejection();
      case Kind::applied: return inItsStep(apply(), Part::apply);
      case Kind::recorded: return inItsStep(record(), Part::record);
      default: return {};
    }
  }

 private:
  Command fetch() const {
    if (service_.ledger == Ledger::tokens)
      return inCache(fmt::format("SET {} 1 PX {}", name_, redisLife(service_.tokenTtl)), "OK");
    return inDatabase(fmt::format("SELECT version FROM records WHERE id = {}", subject_),
                      fmt::to_string(event_.value));
  }

  std::string advisory(std::string_view verb) const {
    return fmt::format("SELECT pg_advisory_{}(hashtext({}))", verb, subject_);
  }

  /// A handler goes by the number of its request's arrival.
  std::string holder() const { return fmt::format("h{}", arrivalOf(run_, id_) + 1); }

  Command lease(const std::string& result) const {
    const std::string key = redisWord("lease:" + name_);
    const Micros life = redisLife(service_.leaseTtl);
    if (!service_.fencing) return inCache(fmt::format("SET {} {} NX PX {}", key, holder(), life), result);
    return inCache(fmt::format("EVAL \"return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) and "
                               "redis.call('INCR', KEYS[2])\" 2 {} {} {} {}",
                               key, redisWord("fence:" + name_), holder(), life),
                   result);
  }

  /// A bare DEL would free the lease of whoever holds it by now.
  Command freeLease() const {
    return inCache(
        fmt::format(
            "EVAL \"return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1])\" 1 {} {}",
            redisWord("lease:" + name_), holder()),
        "1");
  }

  /// Empty for a handler that is not fenced.
  Statement fence(bool passed) const {
    const EventId leased = service_.fencing ? inSameHandler(run_, id_, Kind::leased) : kNoEvent;
    if (leased > id_) return {};
    return {fmt::format("INSERT INTO fences VALUES ({0}, {1}) ON CONFLICT (id) DO UPDATE SET highest = {1} "
                        "WHERE fences.highest <= {1}",
                        subject_, run_[leased].value),
            rowCount(passed)};
  }

  /// Joined parts are one transaction, and so is a write with its fence or its outbox row.
  Command inItsStep(Command command, Part part) const {
    const bool stops = event_.kind == Kind::suppressed || event_.kind == Kind::rejected;
    const bool first =
        part == Part::check || (!step_.has(Part::check) && (part == Part::apply || !step_.has(Part::apply)));
    const bool last = stops || part == Part::record ||
                      (!step_.has(Part::record) && (part == Part::apply || !step_.has(Part::apply)));
    if (service_.ledger == Ledger::tokens && command.target == Command::Target::cache) return command;
    const Statement fenced = first && part != Part::record ? fence(true) : Statement{};
    if (part == Part::apply && node_.outbox.relays > 0)
      command.after.push_back({fmt::format("INSERT INTO outbox (message) VALUES ({})",
                                           sqlText(run_.plan().messageName(event_.message()))),
                               "1 row"});
    const int joinedParts = (step_.has(Part::check) ? 1 : 0) + (step_.has(Part::apply) ? 1 : 0) +
                            (step_.has(Part::record) ? 1 : 0);
    const bool alone = joinedParts == 1 && fenced.text.empty() && command.after.empty();
    if (command.target == Command::Target::outside || alone) {
      if (!fenced.text.empty()) command.before.push_back(fenced);
      return command;
    }
    if (first) command.before.push_back({"BEGIN"});
    if (!fenced.text.empty()) command.before.push_back(fenced);
    if (last) command.after.push_back({"COMMIT"});
    // A part that an earlier statement has seen to shows what follows it.
    if (command.main.text.empty() && !command.after.empty()) {
      command.main = command.after.front();
      command.after.erase(command.after.begin());
    }
    return command;
  }

  Command rejection() const {
    switch (event_.reason) {
      case Reason::leaseHeld: return lease("nil");
      case Reason::fenced: return {Command::Target::database, fence(false)};
      case Reason::injected:
      case Reason::injectedFinal:
      case Reason::callFailed:
      case Reason::callFailedFinal: return {};
      default: return inItsStep(check(false), Part::check);
    }
  }

  std::string insertIdentity() const {
    const bool bySource = service_.guard == Guard::sourceSeq;
    const std::string_view columns = bySource ? "source, seq" : "id";
    const std::string values =
        bySource ? sqlText(run_.plan().nodes[run_.plan().counterOwnerOf(event_.op, event_.peer)].name) +
                       ", " + subject_
                 : subject_;
    const bool checks = step_.has(Part::check);
    if (node_.window == kNever)
      return fmt::format("INSERT INTO processed ({}) VALUES ({}){}", columns, values,
                         checks ? " ON CONFLICT DO NOTHING" : "");
    const Micros expiry = later(event_.time, node_.window);
    const std::string insert =
        fmt::format("INSERT INTO processed ({}, expires_us) VALUES ({}, {})", columns, values, expiry);
    return checks ? fmt::format(
                        "{} ON CONFLICT ({}) DO UPDATE SET expires_us = {} WHERE processed.expires_us <= {}",
                        insert, columns, expiry, event_.time)
                  : insert;
  }

  /// The version that the request carried: with `reread` its own last fetch, and otherwise its fact's only
  /// one.
  std::int64_t fetchedVersion() const {
    const EventId request = requestOf(run_, id_);
    const auto served = eventsOfFact(run_, run_.plan().factOf(event_.message()), [&](EventId id) {
      return id < request && run_[id].kind == Kind::fetchServed && run_[id].node == event_.node &&
             (!service_.reread || run_[id].op == event_.op);
    });
    return served.empty() ? 0 : run_[served.back()].value;
  }

  std::string fact() const { return sqlText(run_.plan().messageName(run_.plan().factOf(event_.message()))); }

  /// The time at which the fact first fell due, and its number for those that fell due together.
  std::string setIfNewer() const {
    const OpId op = run_.plan().factOf(event_.message()).op;
    return fmt::format(
        "INSERT INTO items (id, value, made_us, serial) VALUES ({}, {}, {}, {}) ON CONFLICT (id) DO UPDATE "
        "SET value = excluded.value, "
        "made_us = excluded.made_us, serial = excluded.serial WHERE (items.made_us, items.serial) < "
        "(excluded.made_us, excluded.serial)",
        subject_, fact(), run_.plan().sendOf(op).dueAt(op), run_.plan().factIdOf(event_.message()) + 1);
  }

  Command check(bool passed) const {
    switch (service_.ledger) {
      case Ledger::tokens:
        return inCache(fmt::format("{} {}", step_.has(Part::record) ? "DEL" : "EXISTS", name_),
                       passed ? "1" : "0");
      case Ledger::versions:
        return inDatabase(
            fmt::format("UPDATE records SET version = version + 1 WHERE id = {} AND version = {}", subject_,
                        fetchedVersion()),
            rowCount(passed));
      case Ledger::balance:
        return inDatabase(
            fmt::format("UPDATE accounts SET balance = balance - {0} WHERE id = 1 AND balance >= {0}",
                        service_.amount),
            rowCount(passed));
      case Ledger::states: {
        const std::uint32_t place = service_.placeOf(run_.plan().sendOf(event_.op).state);
        return inDatabase(fmt::format("UPDATE orders SET status = {} WHERE id = {} AND status = {}",
                                      sqlText(service_.states.at(place)), subject_,
                                      place == 0 ? "NULL" : sqlText(service_.states.at(place - 1))),
                          rowCount(passed));
      }
      case Ledger::ranks: return inDatabase(setIfNewer(), rowCount(passed));
      case Ledger::identities: break;
    }
    if (step_.has(Part::record)) return inDatabase(insertIdentity(), rowCount(passed));
    const std::string live = node_.window == kNever ? "" : fmt::format(" AND expires_us > {}", event_.time);
    return inDatabase(fmt::format("SELECT 1 FROM processed WHERE id = {}{} LIMIT 1", subject_, live),
                      rowCount(!passed));
  }

  /// A row that a send names is hidden with the keys. Only one that is set has a label.
  std::string rowName() const {
    const Plan& plan = run_.plan();
    if (narrator_.privacy().maskKeys && !plan.sendOf(event_.op).row.parts.empty())
      return service_.effect == Effect::set ? narrator_.key(event_.rowSet()) : "(left out)";
    return run_.trace().payloads.rowName({plan, run_.trace().texts}, event_.message(),
                                         plan.factIdOf(event_.message()));
  }

  Command apply() const {
    if (service_.ledger == Ledger::balance || service_.ledger == Ledger::ranks) return {};
    const std::string row = sqlText(rowName());
    const std::string changed = rowCount(event_.reason != Reason::noRows);
    switch (service_.effect) {
      case Effect::debit:
        return inDatabase(
            fmt::format("UPDATE accounts SET balance = balance - {} WHERE id = 1", service_.amount), changed);
      case Effect::external:
        return {
            Command::Target::outside,
            {"POST /" + replaced(lowered(node_.does.empty() ? node_.name : node_.does), " ", "-"), "200 OK"}};
      case Effect::read:
        return inDatabase(fmt::format("SELECT * FROM items WHERE id = {}", row), "nothing changed");
      case Effect::set:
        return inDatabase(fmt::format("INSERT INTO items (id, value) VALUES ({0}, {1}) ON CONFLICT (id) DO "
                                      "UPDATE SET value = {1} WHERE items.value <> {1}",
                                      row, fact()),
                          changed);
      case Effect::remove: return inDatabase(fmt::format("DELETE FROM items WHERE id = {}", row), changed);
      case Effect::insert: break;
    }
    return inDatabase(fmt::format("INSERT INTO items (value) VALUES ({})", fact()), changed);
  }

  Command record() const {
    if (service_.ledger != Ledger::tokens)
      return step_.has(Part::check) ? Command{} : inDatabase(insertIdentity(), "1 row");
    if (step_.has(Part::check)) return inCache("", "");
    const auto earlier = eventsOfFact(run_, run_.plan().factOf(event_.message()), [&](EventId id) {
      return id < id_ && run_[id].kind == Kind::recorded && run_[id].key == event_.key;
    });
    return inCache(fmt::format("DEL {}", name_), earlier.empty() ? "1" : "0");
  }

  const Narrator& narrator_;
  const Run& run_;
  EventId id_;
  const Event& event_;
  const NodePlan& node_;
  const ServicePlan& service_;
  std::string name_;
  std::string subject_;
  Step step_;
};

}  // namespace

std::vector<Statement> Command::all() const {
  std::vector<Statement> statements = before;
  if (!main.text.empty()) statements.push_back(main);
  statements.insert(statements.end(), after.begin(), after.end());
  return statements;
}

bool mayHaveCommand(const Plan& plan, const Event& event) {
  const bool frees = event.kind == Kind::lockFreed || event.kind == Kind::leaseFreed;
  return plan.nodes[event.node].kind == NodeKind::service &&
         (is(event.kind, KindRow::command) || frees || event.kind == Kind::fetchServed);
}

Command commandOf(const Narrator& narrator, EventId id) {
  const Run& run = narrator.run();
  return id < run.size() && mayHaveCommand(run.plan(), run[id]) ? StepCommands(narrator, id).command()
                                                                : Command{};
}

}  // namespace idem
