#include "core/trace/commands.h"

#include "core/base/text.h"
#include "core/trace/anchor.h"
#include "core/trace/lineage.h"

namespace idem {
namespace {

std::string sqlText(std::string_view text) { return '\'' + replaced(text, "'", "''") + '\''; }

std::string rowCount(bool one) { return one ? "1 row" : "0 rows"; }

/// Words the commands of one event in a handler.
class StepCommands {
 public:
  StepCommands(const Narrator& narrator, EventId id)
      : run_(narrator.run()),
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
      case Kind::waiting: return {lock(), say("waits")};
      case Kind::locked: return {lock(), "1 row"};
      case Kind::lockFreed: return {"COMMIT", say("lock freed")};
      case Kind::leased: return {lease(fmt::to_string(event_.value)), "OK"};
      case Kind::leaseFreed: return {fmt::format("DEL lease:{}", name_), "1"};
      case Kind::checked: return check(true);
      case Kind::suppressed: return check(false);
      case Kind::rejected: return rejection();
      case Kind::applied: return apply();
      case Kind::recorded: return record();
      default: return {};
    }
  }

 private:
  Command fetch() const {
    if (service_.ledger != Ledger::tokens)
      return {fmt::format("SELECT version FROM records WHERE id = {}", subject_),
              fmt::to_string(event_.value)};
    return {fmt::format("SET {} 1 PX {}", name_, service_.tokenTtl / kMillisecond), "OK"};
  }

  std::string lock() const {
    return fmt::format("SELECT 1 FROM requests WHERE id = {} FOR UPDATE", subject_);
  }

  std::string lease(std::string_view owner) const {
    return fmt::format("SET lease:{} {} NX PX {}", name_, owner, service_.leaseTtl / kMillisecond);
  }

  Command rejection() const {
    if (event_.reason == Reason::leaseHeld) return {lease("me"), "nil"};
    if (event_.reason == Reason::fenced) {
      const std::int64_t number = run_[inSameHandler(run_, id_, Kind::leased)].value;
      return {
          fmt::format("UPDATE fences SET highest = {0} WHERE id = {1} AND highest <= {0}", number, subject_),
          "0 rows"};
    }
    return event_.reason == Reason::injected || event_.reason == Reason::injectedFinal ? Command{}
                                                                                       : check(false);
  }

  std::string insertIdentity() const {
    const bool bySource = service_.guard == Guard::sourceSeq;
    const std::string_view columns = bySource ? "source, seq" : "id";
    const std::string values =
        bySource ? sqlText(run_.plan().nodes[run_.plan().sendOf(event_.op).from].name) + ", " + subject_
                 : subject_;
    const bool checks = step_.has(Part::check);
    if (node_.window == kNever)
      return fmt::format("INSERT INTO processed ({}) VALUES ({}){}", columns, values,
                         checks ? " ON CONFLICT DO NOTHING" : "");
    return fmt::format(
        "INSERT INTO processed ({0}, expires_us) VALUES ({1}, {2}) ON CONFLICT ({0}) DO UPDATE SET "
        "expires_us = {2}{3}",
        columns, values, later(event_.time, node_.window),
        checks ? fmt::format(" WHERE processed.expires_us <= {}", event_.time) : "");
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

  Command check(bool passed) const {
    switch (service_.ledger) {
      case Ledger::tokens:
        return {fmt::format("{} {}", step_.has(Part::record) ? "DEL" : "EXISTS", name_), passed ? "1" : "0"};
      case Ledger::versions:
        return {fmt::format("UPDATE records SET version = version + 1 WHERE id = {} AND version = {}",
                            subject_, fetchedVersion()),
                rowCount(passed)};
      case Ledger::balance:
        return {fmt::format("UPDATE accounts SET balance = balance - {0} WHERE id = 1 AND balance >= {0}",
                            service_.amount),
                rowCount(passed)};
      case Ledger::states: {
        const std::uint32_t place = service_.placeOf(run_.plan().sendOf(event_.op).state);
        return {fmt::format("UPDATE orders SET status = {} WHERE id = {} AND status = {}",
                            sqlText(service_.states.at(place)), subject_,
                            place == 0 ? "NULL" : sqlText(service_.states.at(place - 1))),
                rowCount(passed)};
      }
      case Ledger::identities: break;
    }
    if (step_.has(Part::record)) return {insertIdentity(), rowCount(passed)};
    const std::string live = node_.window == kNever ? "" : fmt::format(" AND expires_us > {}", event_.time);
    return {fmt::format("SELECT 1 FROM processed WHERE id = {}{}", subject_, live), rowCount(!passed)};
  }

  Command apply() const {
    if (service_.ledger == Ledger::balance) return {"COMMIT", ""};
    const std::string fact = sqlText(run_.plan().messageName(run_.plan().factOf(event_.message())));
    const std::string row = sqlText(run_.trace().payloads.rowName(run_.plan(), event_.message()));
    const std::string changed = rowCount(event_.reason != Reason::noRows);
    switch (service_.effect) {
      case Effect::debit:
        return {fmt::format("UPDATE accounts SET balance = balance - {} WHERE id = 1", service_.amount),
                changed};
      case Effect::external: return {"POST /sms", "200 OK"};
      case Effect::read:
        return {fmt::format("SELECT * FROM items WHERE id = {}", row), say("nothing changed")};
      case Effect::set:
        return {fmt::format("UPDATE items SET value = {0} WHERE id = {1} AND value <> {0}", fact, row),
                changed};
      case Effect::remove: return {fmt::format("DELETE FROM items WHERE id = {}", row), changed};
      case Effect::insert: break;
    }
    return {fmt::format("INSERT INTO items (value) VALUES ({})", fact), changed};
  }

  Command record() const {
    if (service_.ledger != Ledger::tokens)
      return step_.has(Part::check) ? Command{"COMMIT", ""} : Command{insertIdentity(), "1 row"};
    if (step_.has(Part::check)) return {};
    const auto earlier = eventsOfFact(run_, run_.plan().factOf(event_.message()), [&](EventId id) {
      return id < id_ && run_[id].kind == Kind::recorded && run_[id].key == event_.key;
    });
    return {fmt::format("DEL {}", name_), earlier.empty() ? "1" : "0"};
  }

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

Command commandOf(const Narrator& narrator, EventId id) {
  if (narrator.run().nodeOf(id).kind != NodeKind::service || narrator.run()[id].op == kNoOp) return {};
  return StepCommands(narrator, id).command();
}

}  // namespace idem
