#pragma once

#include <atomic>

namespace idem {

/// Shared between long work and whoever waits for it on another thread.
struct Progress {
  std::atomic<float> fraction = 0;
  std::atomic<bool> cancelled = false;
};

/// Unwinds work whose result nobody wants any more.
struct Cancelled {};

/// Publishes how far the work is, and throws Cancelled if it should stop.
inline void reportProgress(Progress* progress, double done, double total) {
  if (!progress) return;
  if (progress->cancelled) throw Cancelled{};
  progress->fraction = total > 0 ? static_cast<float>(done / total) : 0.0F;
}

}  // namespace idem
