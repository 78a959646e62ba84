#include "core/runfile/plan_json.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/base/error.h"
#include "core/plan/request_log.h"
#include "core/plan/routes.h"
#include "core/runfile/check_plan.h"

// NOLINTBEGIN(readability-identifier-naming): the library calls these by name.
namespace nlohmann {

template <idem::Tabled Enum>
struct adl_serializer<Enum> {
  static void to_json(json& out, Enum value) { out = nameOf(value); }
  static void from_json(const json& in, Enum& value) {
    const auto& name = in.get_ref<const std::string&>();
    const std::optional<Enum> known = idem::valueNamed<Enum>(name);
    if (!known) idem::refuseUnknownName(name);
    value = *known;
  }
};

template <class Value>
struct adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<Value>());
  }
};

}  // namespace nlohmann

namespace idem {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them through their argument's namespace.
void to_json(nlohmann::json& out, const Step& step) {
  out = {{"parts", nlohmann::json::array()}, {"callee", step.callee}};
  for (const Part part : kAll<Part>) {
    if (step.has(part)) out["parts"].push_back(part);
  }
}

void from_json(const nlohmann::json& in, Step& step) {
  for (const nlohmann::json& part : in.at("parts")) step.parts.set(indexOf(part.get<Part>()));
  in.at("callee").get_to(step.callee);
}

void to_json(nlohmann::json& out, const Template& text) {
  out = nlohmann::json::array();
  for (const Template::Part& part : text.parts)
    out.push_back(nlohmann::json::array({part.placeholder, part.text}));
}

void from_json(const nlohmann::json& in, Template& text) {
  for (const nlohmann::json& part : in)
    text.append(part.at(0).get<Placeholder>(), part.at(1).get<std::string>());
}

void to_json(nlohmann::json& out, const SharedLog& log);
void from_json(const nlohmann::json& in, SharedLog& log);

// NOLINTEND(misc-use-internal-linkage)

// NOLINTBEGIN(misc-const-correctness): inside the library's macro.
#define IDEM_STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

IDEM_STORED(LogSpec, file, time, fact, unit)

IDEM_STORED(PayloadTemplate, json, fields)
IDEM_STORED(Latency, normal, base, spread)
IDEM_STORED(Link, latency, loseRequest, loseResponse, duplicate)
IDEM_STORED(RetryPolicy, attempts, timeout, base, cap, jitter, delays, anyError, ack, budget, refill)
IDEM_STORED(OutboxPlan, poll, rowsPerPoll, parkAfter, relays, claim, cursor)
IDEM_STORED(BrokerPlan, stepTime, maxBatch, maxTransaction, maxKeyLength, dedupe, requireKey, atomicBatches,
            oneKeySpace, rejectMismatch, rejectInFlight, cacheErrors, keysInMemory)
IDEM_STORED(EmitPlan, channel, key, payload)
IDEM_STORED(CallPlan, to, message, retry, swallowErrors)
IDEM_STORED(DeliveryPlan, channel, batch, prefetch, linger, resendAll, retry)
IDEM_STORED(ServicePlan, station, guard, ledger, steps, effect, identity, identityField, stepTime, leaseTtl,
            tokenTtl, fencing, reread, states, amount, balance, emit, calls, delivery, swallowErrors, workers,
            queue, dropLate)
IDEM_STORED(NodePlan, name, kind, line, nameHash, to, owner, link, retry, window, retention, forgets, does,
            thirdParty, onlyWith, promise, pattern, outbox, broker, service)
IDEM_STORED(Station, node, name, window, consumers, workflowFrom)
IDEM_STORED(MessageRef, send, item)
IDEM_STORED(MessagePlan, station, key, payload)
IDEM_STORED(OperatorPlan, action, executes, confirmed, targetSend, targetNumber)
IDEM_STORED(SendPlan, name, line, nameHash, from, at, every, count, concurrency, mode, size, resendAll,
            messages, facts, row, state, operatorCall, log)
IDEM_STORED(Aim, op, to, attempt)
IDEM_STORED(Fault, kind, aim, point, duration, item, final, at, node, other, oneWay, entry)
IDEM_STORED(Expectation, field, line, verdict, least, most)
IDEM_STORED(Remark, line, text)
IDEM_STORED(Plan, title, description, seed, until, nodes, stations, sends, faults, faultLines, expectations,
            warnings)
IDEM_STORED(Summary, cut, unreached, operations, failedButApplied, replayed)

// NOLINTEND(misc-const-correctness)
#undef IDEM_STORED

void to_json(nlohmann::json& out, const SharedLog& log) {
  out = log ? nlohmann::json(log->spec) : nlohmann::json();
}

void from_json(const nlohmann::json& in, SharedLog& log) {
  if (!in.is_null()) log = std::make_shared<const RequestLog>(RequestLog{in.get<LogSpec>(), {}, {}});
}
// NOLINTEND(readability-identifier-naming)

namespace {

template <class Enum>
nlohmann::json countsByName(const std::array<std::int64_t, kCountOf<Enum>>& counts) {
  nlohmann::json json;
  for (const Enum value : kAll<Enum>) json[std::string(nameOf(value))] = counts.at(indexOf(value));
  return json;
}

template <class Enum>
void readCountsByName(const nlohmann::json& json, std::array<std::int64_t, kCountOf<Enum>>& counts) {
  for (const auto& [name, count] : json.items()) {
    if (count != 0) counts.at(indexOf(nlohmann::json(name).get<Enum>())) = count.template get<std::int64_t>();
  }
}

/// The library would cast any number to an integer member, however large.
nlohmann::json parseWithWholeNumbers(std::string_view text, std::string_view part) {
  constexpr auto kFractional =
      std::to_array<std::string_view>({"loseRequest", "loseResponse", "duplicate", "least", "most"});
  nlohmann::json whole = nlohmann::json::parse(text);
  for (std::vector<const nlohmann::json*> open{&whole}; !open.empty();) {
    const nlohmann::json& parent = *open.back();
    open.pop_back();
    for (auto child = parent.begin(); child != parent.end(); ++child) {
      if (child->is_structured()) open.push_back(&*child);
      if (child->is_number_float())
        requireIntact(parent.is_object() && std::ranges::count(kFractional, child.key()) > 0, part);
    }
  }
  return whole;
}

std::string compactText(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string planJson(const Plan& plan) { return compactText(plan); }

Plan planFromJson(std::string_view text) try {
  Plan plan = parseWithWholeNumbers(text, "its plan").get<Plan>();
  requireIntact(hasSoundSends(plan), "its plan");
  numberSends(plan);
  requireIntact(isSound(plan), "its plan");
  traceRoutes(plan);
  indexFaults(plan);
  return plan;
} catch (const nlohmann::json::exception&) {
  refuseAsDamaged("its plan");
}

std::string countsJson(const Trace& trace) {
  nlohmann::json json = trace.summary;
  json["outcomes"] = countsByName<Outcome>(trace.summary.outcomes);
  json["judgements"] = countsByName<Judgement>(trace.summary.judgements);
  json["drewLots"] = trace.drewLots;
  return compactText(json);
}

void readCountsJson(std::string_view text, Trace& trace) try {
  const nlohmann::json json = parseWithWholeNumbers(text, "its summary");
  json.get_to(trace.summary);
  readCountsByName<Outcome>(json.at("outcomes"), trace.summary.outcomes);
  readCountsByName<Judgement>(json.at("judgements"), trace.summary.judgements);
  json.at("drewLots").get_to(trace.drewLots);
} catch (const nlohmann::json::exception&) {
  refuseAsDamaged("its summary");
}

}  // namespace idem
