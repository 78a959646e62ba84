#include "ui/session/job.h"

#include <QCoreApplication>
#include <QThreadPool>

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

}  // namespace

void Job::cancel() {
  if (progress_) std::exchange(progress_, nullptr)->cancelled = true;
}

void Job::launch(std::function<Delivery(Progress*)> work, Failed failed) {
  cancel();
  progress_ = std::make_shared<Progress>();
  jobPool().start([this, progress = progress_, work = std::move(work), failed = std::move(failed)] {
    Delivery delivery;
    try {
      delivery = work(progress.get());
    } catch (const InputError& error) {
      delivery = [failed, error] { failed(error); };
    } catch (const std::bad_alloc&) {
      delivery = [failed] { failed(InputError(say("out of memory; lower a count, or set \"until\""))); };
    } catch (const Cancelled&) {
      return;
    }
    // A job is cancelled on the UI thread before it goes, so `this` is alive if it was not.
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [this, progress, delivery = std::move(delivery)] {
          if (progress->cancelled) return;
          progress_ = nullptr;
          delivery();
        },
        Qt::QueuedConnection);
  });
}

void waitForJobs() { jobPool().waitForDone(); }

void releaseInBackground(std::shared_ptr<const void> large) {
  jobPool().start([large = std::move(large)]() mutable { large.reset(); });
}

}  // namespace idem
