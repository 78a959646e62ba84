#include "core/nodes/service.h"

#include "core/kernel/network.h"

namespace idem {

namespace {

/// In place of a step, once something has stopped the message in hand.
constexpr std::uint8_t kStopped = 0xFF;

constexpr std::uint16_t kStepPoints = [] {
  unsigned bits = 0;
  for (const Point point : kAll<Point>) bits |= isStepPoint(point) ? 1U << indexOf(point) : 0;
  return static_cast<std::uint16_t>(bits);
}();

void nextStep(Exchange& handler) {
  ++handler.step;
  handler.stepTimeSpent = false;
}

}  // namespace

bool Service::work(const Tools& tools, Exchange& handler) {
  Kernel& kernel = tools.kernel;
  if (handler.stage != Exchange::Stage::working) {
    switch (workers_.admit(kernel, handler)) {
      case Workers::Admission::waits: handler.stage = Exchange::Stage::queued; return false;
      case Workers::Admission::refused:
        for (Message& message : handler.messages) message.error = Reason::queueFull;
        return true;
      case Workers::Admission::dropped:
        workers_.release(kernel, handler);
        kernel.exchanges.release(handler);
        return false;
      case Workers::Admission::begins: break;
    }
    handler.stage = Exchange::Stage::working;
    injectFailures(kernel, handler, &Message::doom);
    beginMessage(kernel, handler);
  }
  while (runSteps(tools, handler)) {
    if (!endMessage(kernel, handler)) return true;
  }
  return false;
}

void Service::beginMessage(Kernel& kernel, Exchange& handler) const {
  handler.step = 0;
  handler.stepTimeSpent = false;
  handler.lease = 0;
  handler.passedPoints &= static_cast<std::uint16_t>(~kStepPoints);
  handler.identity = ledgers_.identityOf(kernel, handler);
  if (handler.inHand().doom != Reason::none)
    stop(kernel, handler, {false, handler.inHand().doom}, handler.identity);
}

bool Service::runSteps(const Tools& tools, Exchange& handler) {
  while (handler.step != kStopped) {
    if (interruptedAfterStep(tools.kernel, handler)) return false;
    if (handler.step == plan_->steps.size()) break;
    const StepEnd end = act(tools, handler, plan_->steps[handler.step]);
    if (end == StepEnd::waits) return false;
    if (end == StepEnd::done) nextStep(handler);
  }
  return true;
}

bool Service::endMessage(Kernel& kernel, Exchange& handler) {
  const Reason error = handler.inHand().error;
  if (error != Reason::none && plan_->swallowErrors) {
    const EventId stopping = handler.last;
    Event& event = kernel.advance(handler, Kind::swallowed, handler.inHand());
    event.value = stopping;
    event.reason = error;
    handler.inHand().error = Reason::none;
  }
  if (error != Reason::none && plan_->delivery.resendAll) {
    for (Message& message : handler.messages) message.error = handler.inHand().error;
    return false;
  }
  if (handler.turn + 1U == handler.messages.size()) return false;
  locks_.release(kernel, handler);
  ++handler.turn;
  // What happens to a message is not caused by the one before.
  handler.last = handler.arrival;
  beginMessage(kernel, handler);
  return true;
}

bool Service::interruptedAfterStep(Kernel& kernel, Exchange& handler) const {
  if (handler.step == 0 || kernel.faults.quiet()) return false;
  return std::ranges::any_of(kAll<Part>, [&](Part part) {
    const Point point = traitsOf(part).after;
    return plan_->steps[handler.step - 1U].has(part) && point != Point::none &&
           kernel.interrupted(handler, point, Task::Type::continueWork, &handler.inHand());
  });
}

Service::StepEnd Service::act(const Tools& tools, Exchange& handler, const Step& step) {
  Kernel& kernel = tools.kernel;
  if (step.has(Part::call)) {
    startCall(tools, handler, step.callee);
    return StepEnd::waits;
  }
  if (step.has(Part::reply)) {
    if (kernel.interrupted(handler, Point::beforeReply, Task::Type::continueWork)) return StepEnd::waits;
    sendEarlyResponse(kernel, handler);
    return StepEnd::done;
  }
  if (spendStepTime(kernel, handler, plan_->stepTime)) return StepEnd::waits;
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
  if (step.has(Part::apply)) apply(tools, handler, subject);
  if (step.has(Part::record)) {
    recordStep(kernel, handler, Kind::recorded, subject);
    ledgers_.record(kernel, handler, subject);
  }
  return StepEnd::done;
}

void Service::startCall(const Tools& tools, Exchange& handler, NodeId callee) const {
  const Message& request = handler.inHand();
  recordStep(tools.kernel, handler, Kind::called, request.key);
  Call& call = tools.caller.open(handler.node, callee, request.op, handler.last, handler.slot);
  call.requestKey = request.key;
  Message& message = call.messages.emplace_back(request.passedOn());
  message.key = kNoText;
  message.gid = 0;
  message.station = plan_->callTo(callee).message.channel;
  tools.caller.start(tools.kernel, call);
}

void Service::onCallEnded(const Tools& tools, Call& call) {
  Exchange& handler = tools.kernel.exchanges[call.purpose];
  ensure(handler.serial != 0 && handler.node == call.node, "a call's handler waits for it");
  // After a timeout, the last try has no error of its own.
  const Reason error = isFinal(call.messages.front().error) ? Reason::callFailedFinal : Reason::callFailed;
  if (call.succeeded || plan_->callTo(call.peer).swallowErrors) {
    Event& event = recordStep(tools.kernel, handler, call.succeeded ? Kind::returned : Kind::swallowed,
                              handler.inHand().key);
    event.value = call.last;
    event.reason = call.succeeded ? Reason::none : error;
    nextStep(handler);
  } else {
    stop(tools.kernel, handler, {false, error, call.last}, handler.identity);
  }
  tools.caller.release(call);
  tools.kernel.agenda.atOnce({Task::Type::continueWork, handler.node, handler.slot, handler.serial});
}

Service::StepEnd Service::stop(Kernel& kernel, Exchange& handler, const Ruling& ruling,
                               TextId subject) const {
  ensure(handler.step < plan_->steps.size(), "a handler is stopped at one of its steps");
  Event& event = recordStep(kernel, handler, ruling.suppress ? Kind::suppressed : Kind::rejected, subject);
  event.reason = ruling.reason;
  event.value = ruling.obstacle;
  if (!ruling.suppress) handler.inHand().error = ruling.reason;
  handler.step = kStopped;
  return StepEnd::stops;
}

void Service::apply(const Tools& tools, Exchange& handler, TextId subject) {
  Kernel& kernel = tools.kernel;
  const Message& request = handler.inHand();
  const bool idle = ledgers_.changesNothing(kernel, handler);
  const TextId sharedRow = ledgers_.sharedRowOf(kernel, handler);
  Event& event = recordStep(kernel, handler, Kind::applied, subject);
  event.value = packed(request.replay, sharedRow);
  event.reason = idle ? Reason::noRows : Reason::none;
  if (!idle) ledgers_.apply(kernel, handler);
  locks_.raiseFence(kernel, handler);

  const EmitPlan& emit = plan_->emit;
  if (emit.channel == kNoStation) return;
  Outbox& outbox = tools.outboxes.of(handler.node);
  const std::uint32_t row = outbox.takeRowId();
  Message emitted = request.passedOn();
  emitted.key = kNoText;
  emitted.gid = 0;
  emitted.station = emit.channel;
  Stamp stamp{.author = handler.node, .turn = row, .origin = row, .requestKey = request.key};
  kernel.compose(emitted, emit.key, emit.payload ? &*emit.payload : nullptr, stamp);
  outbox.commit(kernel, handler, row, emitted);
}

void Service::finish(Kernel& kernel, const Exchange& handler) {
  locks_.release(kernel, handler);
  workers_.release(kernel, handler);
}

void Service::serve(Kernel& kernel, Fetch& fetch) {
  fetch.ticket = ledgers_.issueTicket(kernel, fetch);
  fetch.last = kernel.journal.last();
}

void Service::onCrash(const Tools& tools, NodeId node) {
  for (Call* call : tools.caller.interrupt(tools.kernel, node)) tools.caller.release(*call);
  locks_.onCrash(tools.kernel);
  workers_.onCrash(tools.kernel);
}

void Service::appendState(std::vector<StateRow>& out) const {
  ledgers_.appendState(out);
  locks_.appendState(out);
  workers_.appendState(out);
}

}  // namespace idem
