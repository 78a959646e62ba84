#include "ui/session/job.h"

#include <QCoreApplication>
#include <QThreadPool>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

namespace idem {
namespace {

/// More threads than cores, so that a short job never queues behind long ones.
QThreadPool& jobPool() {
  static QThreadPool& pool = []() -> QThreadPool& {
    QThreadPool::globalInstance()->setMaxThreadCount(16);
    return *QThreadPool::globalInstance();
  }();
  return pool;
}

/// Carries calls to another thread under a lock of the standard library, since ThreadSanitizer cannot see
/// Qt's.
/// It is never destroyed, as a thread of the pool may outlast the statics.
class Mailbox {
 public:
  /// `wake` must lead to one `takeOne` on the other side.
  void post(std::function<void()> call, void (*wake)()) {
    const std::lock_guard lock(mutex_);
    calls_.push_back(std::move(call));
    wake();
  }

  std::function<void()> takeOne() {
    const std::lock_guard lock(mutex_);
    std::function<void()> call = std::move(calls_.front());
    calls_.pop_front();
    return call;
  }

 private:
  std::mutex mutex_;
  std::deque<std::function<void()>> calls_;
};

void postToPool(std::function<void()> call) {
  static Mailbox& mailbox = *new Mailbox;
  mailbox.post(std::move(call), [] { jobPool().start([] { mailbox.takeOne()(); }); });
}

void postToUi(std::function<void()> call) {
  static Mailbox& mailbox = *new Mailbox;
  mailbox.post(std::move(call), [] {
    QMetaObject::invokeMethod(
        QCoreApplication::instance(), [] { mailbox.takeOne()(); }, Qt::QueuedConnection);
  });
}

/// Whatever `work` throws, as something to tell the user.
std::optional<InputError> failureOf(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const InputError& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return InputError("out of memory; lower a count, or set \"until\"");
  } catch (const std::exception& error) {
    return InputError(error.what());
  } catch (const Cancelled&) {
    return InputError("it was cancelled");
  } catch (const OutOfTime&) {
    return InputError("it ran out of time");
  } catch (...) {
    return InputError("internal error");
  }
}

}  // namespace

void Job::cancel() {
  if (progress_) std::exchange(progress_, nullptr)->cancelled = true;
}

void Job::launch(std::function<Delivery(Progress*)> work, Failed failed) {
  cancel();
  progress_ = std::make_shared<Progress>();
  postToPool([this, progress = progress_, work = std::move(work), failed = std::move(failed)] {
    Delivery delivery;
    const std::optional<InputError> failure = failureOf([&] { delivery = work(progress.get()); });
    // A job is cancelled on the UI thread before it goes, so `this` is alive if it was not.
    postToUi([this, progress, failure, failed, delivery = std::move(delivery)] {
      if (progress->cancelled) return;
      progress_ = nullptr;
      if (const std::optional<InputError> error = failure ? failure : failureOf(delivery)) failed(*error);
    });
  });
}

void waitForJobs() { jobPool().waitForDone(); }

void releaseInBackground(std::shared_ptr<const void> large) {
  postToPool([large = std::move(large)]() mutable { large.reset(); });
}

}  // namespace idem
