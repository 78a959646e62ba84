#include <absl/strings/str_split.h>
#include <algorithm>
#include <array>
#include <set>

#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

Step parseStep(std::string_view text) {
  Step step;
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(std::string(text), '+'))) {
    const std::string name = lowered(trimmed(word));
    const std::optional<Part> part = calleeOf(word) ? Part::call : valueNamed<Part>(name);
    if (const std::size_t space = name.find(' '); !part && space != std::string::npos)
      refuse("unknown step \"{}\"; did you mean \"call {}\"?", shortened(name, 60),
             shortened(trimmed(trimmed(word).substr(space)), 60));
    if (!part) refuse("unknown step \"{}\"{}", shortened(name, 60), didYouMean(name, kNamesOf<Part>));
    if (name == nameOf(Part::call)) refuse("say what it calls, as in \"call psp\"");
    if (traitsOf(*part).standsAlone && contains(text, "+"))
      refuse("\"{}\" is a step of its own, and cannot be joined with +", nameOf(*part));
    step.parts.set(indexOf(*part));
  }
  return step;
}

void readSteps(const Fields& fields, ServicePlan& service) {
  if (fields.has("steps") && fields.has("guard"))
    fields.refuseKey("steps", "give either \"guard\" or \"steps\", not both");
  std::vector<std::string> steps;
  if (fields.has("steps")) {
    steps = fields.texts("steps");
  } else {
    const GuardRow& guard = traitsOf(service.guard.emplace(fields.choice<Guard>("guard")));
    steps = absl::StrSplit(std::string(guard.steps), ',');
    service.ledger = guard.ledger;
  }
  if (steps.empty() || steps.size() > limit::kSteps)
    fields.refuseKey("steps", "a handler has from 1 to {} steps", limit::kSteps);
  for (const std::string& step : steps)
    service.steps.push_back(fields.blame("steps", [&] { return parseStep(step); }));
  const auto replies =
      std::ranges::count_if(service.steps, [](const Step& step) { return step.has(Part::reply); });
  if (replies > 1) fields.refuseKey("steps", "a handler answers once, so it has at most one \"reply\"");
  if (replies > 0 && !service.has(Part::apply) && !service.has(Part::call))
    fields.refuseKey("steps", "this handler does nothing; add \"apply\" or a call");
}

void readEffect(const Fields& fields, ServicePlan& service) {
  service.effect = fields.choice<Effect>("effect");
  if (const GuardRow& guard = traitsOf(service.guard.value_or(Guard::none)); guard.effect) {
    if (fields.has("effect") && service.effect != *guard.effect)
      fields.refuseKey("effect", "the effect behind the {} guard is always \"{}\"", guard.name,
                       nameOf(*guard.effect));
    service.effect = *guard.effect;
  }
  if (service.effect != Effect::external) return;
  const auto joinsApply = [](const Step& step) { return step.has(Part::apply) && step.parts.count() > 1; };
  if (std::ranges::any_of(service.steps, joinsApply)) {
    fields.refuseKey(
        fields.has("steps") ? "steps" : "guard",
        "this joins \"apply\" to a database step, but an external effect happens outside the database, "
        "where no transaction can hold it; give it a step of its own, as in steps = [\"check+record\", "
        "\"apply\"]");
  }
  if (fields.has("to")) {
    fields.refuseKey("to",
                     "an outbox row commits together with the effect, but an external effect happens outside "
                     "the database, where no transaction can hold it");
  }
}

void readIdentity(const Fields& fields, ServicePlan& service) {
  constexpr std::string_view kPrefix = "payload.";
  const std::string identity = fields.text("identity");
  if (identity.starts_with(kPrefix) && identity.size() > kPrefix.size()) {
    service.identity = Identity::payloadField;
    service.identityField = identity.substr(kPrefix.size());
  } else if (lowered(identity) == "gid") {
    service.identity = Identity::gid;
  } else if (lowered(identity) != "key") {
    fields.refuseKey("identity", "\"{}\" is not known; use \"key\", \"gid\" or \"payload.FIELD\"",
                     shortened(identity, 60));
  }
}

}  // namespace

std::optional<std::string_view> calleeOf(std::string_view step) {
  step = trimmed(step);
  const std::size_t space = step.find_first_of(" \t");
  if (space == std::string_view::npos || lowered(step.substr(0, space)) != nameOf(Part::call))
    return std::nullopt;
  return trimmed(step.substr(space));
}

ServicePlan readService(const Fields& fields) {
  constexpr std::int64_t kLargestAmount = 1'000'000'000;
  constexpr std::int64_t kLargestBalance = kLargestAmount * 1'000'000;
  ServicePlan service;
  readSteps(fields, service);
  readEffect(fields, service);
  readIdentity(fields, service);
  service.stepTime = fields.duration("step_time");
  service.leaseTtl = fields.duration("lease_ttl");
  service.tokenTtl = fields.duration("token_ttl");
  service.swallowErrors = fields.flag("swallow_errors");
  service.workers = fields.limitOr("workers", 1);
  service.queue = fields.limitOr("queue", 0);
  service.dropLate = fields.flag("drop_late");
  service.fencing = fields.flag("fencing");
  service.reread = fields.flag("reread") && service.ledger == Ledger::versions;
  service.amount = fields.integer("amount", 0, kLargestAmount);
  service.balance = fields.integer("balance", -kLargestBalance, kLargestBalance);
  service.states = fields.texts("states");
  const std::set<std::string> distinct(service.states.begin(), service.states.end());
  if (service.states.size() < 2 || distinct.size() != service.states.size()) {
    fields.refuseKey("states", "list at least two states, each once");
  }
  return service;
}

}  // namespace idem
