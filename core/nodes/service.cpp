#include "core/nodes/service.h"

#include "core/kernel/network.h"

namespace idem {

bool Service::work(Kernel& kernel, Outboxes& outboxes, Exchange& handler) {
  if (std::exchange(handler.stage, Exchange::Stage::working) == Exchange::Stage::arrived) {
    handler.identity = ledgers_.identityOf(kernel, handler);
    if (injectFailures(kernel, handler)) {
      stop(kernel, handler, {false, handler.messages.front().error}, handler.identity);
      return true;
    }
  }
  while (!interruptedAfterStep(kernel, handler)) {
    if (handler.step == plan_->steps.size()) return true;
    if (spendStepTime(kernel, handler, plan_->stepTime)) break;
    const StepEnd end = act(kernel, outboxes, handler, plan_->steps[handler.step]);
    if (end != StepEnd::done) return end == StepEnd::stops;
    ++handler.step;
    handler.stepTimeSpent = false;
  }
  return false;
}

bool Service::interruptedAfterStep(Kernel& kernel, Exchange& handler) const {
  if (handler.step == 0 || kernel.faults.quiet()) return false;
  for (const Part part : {Part::lock, Part::lease, Part::check, Part::apply, Part::record}) {
    if (plan_->steps[handler.step - 1U].has(part) &&
        kernel.interrupted(handler, pointAfter(part), Task::Type::continueWork))
      return true;
  }
  return false;
}

Service::StepEnd Service::act(Kernel& kernel, Outboxes& outboxes, Exchange& handler, Step step) {
  if (step.has(Part::lock) && !locks_.lock(kernel, handler)) return StepEnd::waits;
  Ruling ruling = step.has(Part::lease) ? locks_.lease(kernel, handler) : Ruling{};
  if (ruling.passes() && (step.has(Part::check) || step.has(Part::apply)))
    ruling = locks_.checkFence(handler);
  if (!ruling.passes()) return stop(kernel, handler, ruling, handler.identity);

  const TextId subject = ledgers_.subjectOf(kernel, handler);
  if (step.has(Part::check)) {
    ruling = ledgers_.check(kernel, handler, subject);
    if (ruling.passes()) {
      recordStep(kernel, handler, Kind::checked, subject);
    } else {
      stop(kernel, handler, ruling, subject);
    }
    locks_.raiseFence(kernel, handler);
    if (!ruling.passes()) return StepEnd::stops;
  }
  if (step.has(Part::apply)) apply(kernel, outboxes, handler, subject);
  if (step.has(Part::record)) {
    recordStep(kernel, handler, Kind::recorded, subject);
    ledgers_.record(kernel, handler, subject);
  }
  return StepEnd::done;
}

Service::StepEnd Service::stop(Kernel& kernel, Exchange& handler, const Ruling& ruling, TextId subject) {
  Event& event = recordStep(kernel, handler, ruling.suppress ? Kind::suppressed : Kind::rejected, subject);
  event.reason = ruling.reason;
  event.value = ruling.obstacle;
  if (!ruling.suppress) handler.messages.front().error = ruling.reason;
  return StepEnd::stops;
}

void Service::apply(Kernel& kernel, Outboxes& outboxes, Exchange& handler, TextId subject) {
  const Message& request = handler.messages.front();
  const bool idle = ledgers_.changesNothing(kernel, handler);
  Event& event = recordStep(kernel, handler, Kind::applied, subject);
  event.value = request.replay;
  event.reason = idle ? Reason::noRows : Reason::none;
  if (!idle) ledgers_.apply(kernel, handler);
  locks_.raiseFence(kernel, handler);

  const EmitPlan& emit = plan_->emit;
  if (emit.channel == kNoStation) return;
  Outbox& outbox = outboxes.of(handler.node);
  const std::uint32_t row = outbox.takeRowId();
  Message emitted{
      .payload = request.payload, .replay = request.replay, .station = emit.channel, .item = request.item};
  kernel.compose(emitted, handler, emit.key, emit.payload ? &*emit.payload : nullptr, row);
  outbox.commit(kernel, handler, row, emitted);
}

void Service::serve(Kernel& kernel, Fetch& fetch) {
  fetch.ticket = ledgers_.issueTicket(kernel, fetch.message, fetch.client, fetch.last);
  fetch.last = kernel.journal.last();
}

void Service::appendState(std::vector<StateRow>& out) const {
  ledgers_.appendState(out);
  locks_.appendState(out);
}

}  // namespace idem
