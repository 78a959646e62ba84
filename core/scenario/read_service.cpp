#include <algorithm>
#include <array>
#include <set>

#include "core/base/limits.h"
#include "core/scenario/readers.h"

namespace idem {
namespace {

struct GuardRecipe {
  Ledger ledger;
  std::vector<std::string> steps;
};

GuardRecipe recipeOf(Guard guard) {
  switch (guard) {
    case Guard::selectInsert: return {Ledger::identities, {"check", "apply+record"}};
    case Guard::uniqueIndex:
    case Guard::sourceSeq: return {Ledger::identities, {"check+apply+record"}};
    case Guard::pessimisticLock: return {Ledger::identities, {"lock", "check", "apply+record"}};
    case Guard::distributedLock: return {Ledger::identities, {"lease", "check", "apply+record"}};
    case Guard::token: return {Ledger::tokens, {"check+record", "apply"}};
    case Guard::tokenSelectDelete: return {Ledger::tokens, {"check", "record", "apply"}};
    case Guard::optimisticLock: return {Ledger::versions, {"check+apply+record"}};
    case Guard::conditionalUpdate: return {Ledger::balance, {"check+apply"}};
    case Guard::stateMachine: return {Ledger::states, {"check+apply+record"}};
    case Guard::none:
    case Guard::ownSteps: break;
  }
  return {Ledger::identities, {"apply"}};
}

Step parseStep(std::string_view text) {
  constexpr std::array<std::string_view, kPartCount> kParts{"lock", "lease", "check", "apply", "record"};
  Step step;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('+', start), text.size());
    const std::string word = lowered(trimmed(text.substr(start, end - start)));
    const auto* part = std::ranges::find(kParts, word);
    if (part == kParts.end())
      refuse("unknown step \"{}\"; did you mean \"{}\"?", shortened(word, 60), nearest(word, kParts));
    step.parts |= 1U << static_cast<unsigned>(part - kParts.begin());
    start = end + 1;
  }
  return step;
}

void readSteps(const Fields& fields, ServicePlan& service) {
  if (fields.has("steps") && fields.has("guard"))
    fields.refuseKey("steps", "give either \"guard\" or \"steps\", not both");
  service.guard = fields.has("steps") ? Guard::ownSteps : fields.choice<Guard>("guard");
  GuardRecipe recipe = recipeOf(service.guard);
  if (fields.has("steps")) recipe.steps = fields.texts("steps");
  if (recipe.steps.empty() || recipe.steps.size() > limit::kSteps) {
    fields.refuseKey("steps", "a handler has from 1 to {} steps", limit::kSteps);
  }
  service.ledger = recipe.ledger;
  for (const std::string& step : recipe.steps)
    service.steps.push_back(fields.blame("steps", [&] { return parseStep(step); }));
}

void readEffect(const Fields& fields, ServicePlan& service) {
  service.effect = fields.choice<Effect>("effect");
  if (service.guard == Guard::conditionalUpdate) {
    if (fields.has("effect") && service.effect != Effect::debit) {
      fields.refuseKey("effect", "the conditional-update guard checks a balance, so its effect is \"debit\"");
    }
    service.effect = Effect::debit;
  }
  if (service.effect != Effect::external) return;
  const auto joinsApply = [](Step step) {
    return step.has(Part::apply) && step.parts != parseStep("apply").parts;
  };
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
