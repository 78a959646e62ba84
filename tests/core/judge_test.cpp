#include "core/lesson/judge.h"

#include <map>

#include "core/base/files.h"
#include "core/lesson/library.h"
#include "tests/support/scenarios.h"
#include "tests/support/suite.h"
#include "tests/support/terminal.h"

namespace idem {

namespace {

/// Each answer is changes to the lesson, parted by semicolons.
struct Answers {
  std::vector<std::string> right;
  std::vector<std::string> wrong;
};

std::map<std::string, Answers> answersToEveryChallenge() {
  const auto each = [](const std::string& pattern, const std::vector<std::string>& values) {
    std::vector<std::string> answers;
    answers.reserve(values.size());
    for (const std::string& value : values) answers.push_back(replaced(pattern, "@", value));
    return answers;
  };
  const auto values = [&](const std::string& pattern, const Answers& answers) {
    return Answers{each(pattern, answers.right), each(pattern, answers.wrong)};
  };
  return {
      {"lost-response", values("send.pay.key=@", {{"{uuid}", "{hash}", "{payload.paymentId}", "{created}"},
                                                  {"k", "{from}", "{payload.amount}", "{uuid-per-try}",
                                                   ";client.shop.retry.attempts=1"}})},
      {"choosing-keys",
       values("send.click.key=@", {{"click-{n}", "{uuid-stored}"}, {"user42-checkout", "{now}"}})},
      {"random-keys",
       values("send.per-try.key=a@;send.in-memory.key=b@", {{"{n}", "{created}"}, {"", "{uuid}", "{seq}"}})},
      {"colliding-keys", values("send.reserve.key=@", {{"{n}", "{hash}"}, {"", "{payload.sku}"}})},
      {"window-closes", values("broker.bus.window=@", {{"9d", "365d"}, {"8d"}})},
      {"other-payload",
       {each("send.correction.key=@", {"{hash}", "7-{payload.revision}"}),
        {"broker.bus.on_mismatch=reject", "send.correction.key="}}},
      {"jitter", values("client.shop.retry.@", {{"jitter=full;client.shop.retry.base=2s"}, {"base=2s"}})},
      {"partial-batch",
       values("send.load.@", {{"key={uuid-stored}"}, {"resend=failed", "key=load-{n}", "key=item-{i}"}})},
      {"transaction",
       values("send.order.message.1.key=@;send.order.message.2.key=@", {{"{n}", "{uuid}"}, {"order"}})},
      {"dual-write-loss", values("app.orders.pattern=@", {{}, {"publish-then-commit"}})},
      {"two-relays",
       {{"send.order.key={payload.orderId}"}, {"app.orders.claim=true", "send.order.key=order"}}},
      {"cursor", values("app.orders.poll=@", {{"7d;app.orders.cursor=false"}, {"1h", "7d", "3650d"}})},
      {"natural-idempotence", values("service.profile.guard=@", {{"newer-wins"}, {"unique-index"}})},
      {"form-token", values("service.orders.guard=@", {{"optimistic-lock"}, {"none", "unique-index"}})},
      {"select-then-insert",
       values("service.billing.guard=@",
              {{"pessimistic-lock", "source-seq"}, {"distributed-lock", "token-select-delete"}})},
      {"optimistic-lock", {{}, {"service.billing.reread=true"}}},
      {"conditional-update",
       values("service.billing.guard=@", {{"pessimistic-lock"}, {"select-insert", "distributed-lock"}})},
      {"expiring-lock", values("service.billing.lease_ttl=@",
                               {{"30s;service.billing.fencing=true"}, {"10s", "365d", "99999d"}})},
      {"source-and-sequence", values("service.payments.guard=@", {{}, {"none", "pessimistic-lock"}})},
      {"call-key", values("service.checkout.call.psp.key=@",
                          {{"{payload.cart}", "{uuid-stored}"}, {"", "charge", "{seq}"}})},
      {"retry-layers",
       values("service.orders.call.db.retry.attempts=1;@",
              {{"client.browser.retry.attempts=1", "service.api.call.orders.retry.attempts=1"},
               {"", "client.browser.retry.attempts=1;service.api.call.orders.retry.attempts=1"}})},
      {"retry-storm",
       {{"client.users.retry.attempts=1", "service.api.queue=0"},
        {"service.api.queue=10", "service.api.drop_late=true", "client.users.retry.attempts=5"}}},
      {"batch-commit",
       values("service.early.steps=@;service.late.steps=@",
              {{"['check', 'lock', 'check+apply+record']"},
               {"['apply']", "['check+record', 'apply']", "['reply', 'check+apply+record']"}})},
      {"poison-message",
       values("service.mailer.@", {{"delivery.batch=1"}, {"swallow_errors=true", "delivery.batch=2"}})},
      {"idempotent-producer",
       values("send.pay.key=@",
              {{"{uuid-stored};service.billing.guard=pessimistic-lock"},
               {"{n}", ";service.billing.guard=unique-index", "k;service.billing.guard=unique-index"}})},
      {"event-ids", values("send.order.key=@", {{"{uuid};service.flow.guard=pessimistic-lock"},
                                                {"evt-{n}", "evt;service.flow.guard=unique-index"}})},
      {"early-answer",
       values("service.hooks.steps=@",
              {{"['check+apply+record']"}, {"['apply', 'reply']", "['check+record', 'reply', 'apply']"}})},
      {"out-of-order",
       values("service.accounts.guard=@", {{}, {"none", "pessimistic-lock", "optimistic-lock"}})},
      {"pipeline",
       values("service.intake.guard=unique-index;service.billing.guard=unique-index;send.order.key=@",
              {{"{uuid-stored};service.intake.emit.key=outbox-{row}",
                "{payload.id};service.intake.emit.key={key}"},
               {"evt;service.intake.emit.key=outbox-{row}", "evt-{n};service.intake.emit.key=order",
                "evt-{n}"}})},
  };
}

std::string withAnswer(std::string text, const std::string& answer) {
  for (const QString& change : QString::fromStdString(answer).split(';', Qt::SkipEmptyParts))
    text = withOverride(text, change.toStdString());
  return text;
}

Judge judgeOf(const std::string& source) { return Judge(readLesson(source).value_or(Lesson{})); }

Grade gradeOf(const Judge& judge, const std::string& attempt) { return judge.grade(judge.answerIn(attempt)); }

bool showsFailure(const Grade& grade) {
  const auto run = runOf(grade.scenario);
  if (!readLesson(grade.scenario)) return false;
  return run->summary().violations() + run->summary().count(Judgement::open) > 0 ||
         !unmetExpectations(run->plan(), run->summary(), run->plan().expectations).empty();
}

}  // namespace

class JudgeTest : public Suite {
  Q_OBJECT

 private Q_SLOTS:
  static void everyChallengeTellsRightAnswersFromWrong() {
    const std::map<std::string, Answers> answers = answersToEveryChallenge();
    std::vector<std::string> misjudged;
    for (const LessonEntry& entry : bundledLessons()) {
      const std::string source = scenarioNamed(entry.name);
      VERIFY_FOR(entry.name, answers.contains(entry.name) == contains(source, "[lesson.challenge]"));
      if (!answers.contains(entry.name)) continue;
      // A student's copy has no solution, and must be judged the same.
      const std::string handout = judgeOf(source).handout();
      VERIFY_LACKS(handout, "solution");
      const Judge judge = judgeOf(handout);
      const auto expect = [&](const std::string& answer, SearchVerdict verdict) {
        const Grade grade = gradeOf(judge, withAnswer(without(handout, {"fault"}), answer));
        if (grade.verdict != verdict || (!grade.passed() && !showsFailure(grade)))
          misjudged.push_back(fmt::format("{} with {}: {}", entry.name, answer, grade.reason));
      };
      expect("", SearchVerdict::violated);
      for (const std::string& answer : answers.at(entry.name).right)
        expect(answer, SearchVerdict::noViolationFound);
      for (const std::string& answer : answers.at(entry.name).wrong) expect(answer, SearchVerdict::violated);
    }
    VERIFY_FOR(joined(misjudged, "\n"), misjudged.empty());
  }

  static void aChallengeWithoutASolutionStillRefusesAConstantKey() {
    const std::string source = without(scenarioNamed("lost-response"), {"lesson", "challenge", "solution"});
    const std::string constant = withOverride(source, "send.pay.key=k");
    VERIFY_HAS(gradeOf(judgeOf(source), constant).reason, "Send one more operation. Then: 1 lost.");
    QVERIFY(
        gradeOf(judgeOf(withOverride(source, "lesson.challenge.next_operation=false")), constant).passed());
  }

  static void theRunThatIsShownHasNoMoreChanceInItThanTheOneThatWasJudged() {
    const std::string source = withOverride(scenarioNamed("lost-response"), "network.lose_request=1");
    QCOMPARE(runOf(gradeOf(judgeOf(source), source).scenario)->summary().count(Outcome::duplicated), 1);
  }

  static void aDurationThatNoFaultCanOutlastIsRefused() {
    const std::string source = scenarioNamed("expiring-lock");
    VERIFY_HAS(refusalOf([&] {
                 judgeOf(source).answerIn(withOverride(source, "service.billing.lease_ttl=100000000d"));
               }),
               "f:9: service.billing.lease_ttl: ");
  }

  static void aTimeThatNoSearchTakesIsRefusedAtItsLine() {
    const std::string source = scenarioNamed("cursor");
    VERIFY_HAS(refusalOf([&] { judgeOf(source).answerIn(withOverride(source, "app.orders.poll=99999d")); }),
               "f:7: app.orders.poll: give at most 36500d");
  }

  static void markingGoesOnPastBadFilesAndTakesOnlyTheAllowedSettings() {
    if (!Terminal::canRun()) QSKIP("no program can be started");
    Terminal terminal;
    const std::string lesson = scenarioNamed("lost-response");
    const std::string right = withOverride(lesson, "send.pay.key={uuid}");
    const std::vector<std::array<std::string, 3>> files{
        {"right", right, "pass,"},
        {"windows", "\xEF\xBB\xBF" + replaced(right, "\n", "\r\n"), "pass,"},
        {"huge", withOverride(right, "send.pay.count=40000000"), "pass,"},
        {"constant", withOverride(lesson, "send.pay.key=k"), "fail,"},
        {"easier", withAnswer(without(lesson, {"fault"}), "lesson.challenge.faults=0"), "fail,"},
        {"astray", replaced(right, "channel =", "chanel ="), "pass,"},
        {"misspelt", replaced(right, "key =", "kye ="), "fail,"},
        {"broken", "[send.pay]\nkey = payment", "unreadable,\"line 2: "},
        {"invalid", "[client.shop]\n[send.pay]\n\nkey = '{x}'", "unreadable,\"line 4: send.pay.key"},
        {"empty", "", "unreadable,\"it has no [send.pay]"}};
    QStringList arguments{"mark", "lost-response", "missing", "/dev/zero"};
    for (const auto& [name, text, result] : files) {
      writeFile(terminal.path(arguments.emplace_back(QString::fromStdString(name))), text);
    }
    QCOMPARE(terminal.run(arguments), 0);
    QVERIFY(terminal.out.startsWith("file,result,reason\r\nmissing,unreadable,"));
    VERIFY_HAS(terminal.out, "\n/dev/zero,unreadable,");
    QCOMPARE(terminal.out.count("also has a mistake (line 12: unknown key"), 1);
    for (const auto& [name, text, result] : files)
      VERIFY_HAS(terminal.out, fmt::format("\n{},{}", name, result));

    QCOMPARE(terminal.run({"mark", "lost-response", "right", "--time-limit", "0"}), 0);
    VERIFY_HAS(terminal.out, "right,fail,The search was cut short");
    QCOMPARE(terminal.run({"mark", "safe-retry", "right"}), 2);
    VERIFY_HAS(terminal.err, "no challenge");
  }
};

const Listed<JudgeTest> kJudgeTest;

}  // namespace idem

#include "judge_test.moc"
