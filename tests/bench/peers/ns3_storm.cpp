// ../storm.toml on the core scheduler of ns-3: callbacks only, with no network stack and no logging.

#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <algorithm>
#include <iostream>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

using ns3::Simulator;

constexpr long kOperations = 1'000'000;
constexpr int kConcurrency = 100;
constexpr int kAttempts = 3;
constexpr std::int64_t kWindowNs = 7 * 86'400'000'000'000;

struct Storm {
  struct Key {
    long gid;
    std::int64_t storedNs;
  };

  bool loses() { return std::bernoulli_distribution(0.1)(random); }
  ns3::Time latency() {
    return ns3::MicroSeconds(std::uniform_int_distribution<std::int64_t>(5'000, 50'000)(random));
  }

  std::mt19937_64 random{1};
  std::unordered_map<std::string, Key> keys;
  long started = 0;
  long attempts = 0;
  long stored = 0;
};

class Publisher {
 public:
  explicit Publisher(Storm& storm) : storm_(storm) {}

  void startNext() {
    currentTry_ = 0;
    if (storm_.started == kOperations) return;
    key_ = "order-" + std::to_string(storm_.started++) + "-created";
    tries_ = 0;
    send();
  }

 private:
  void send() {
    ++tries_;
    currentTry_ = ++storm_.attempts;
    if (!storm_.loses()) Simulator::Schedule(storm_.latency(), &Publisher::atBroker, this, currentTry_, key_);
    timer_ = Simulator::Schedule(ns3::MilliSeconds(200), &Publisher::onTimeout, this);
  }

  void atBroker(long attempt, const std::string& key) {
    const std::int64_t now = Simulator::Now().GetNanoSeconds();
    const auto [entry, fresh] = storm_.keys.try_emplace(key);
    if (fresh || now - entry->second.storedNs >= kWindowNs) entry->second = {++storm_.stored, now};
    if (!storm_.loses()) Simulator::Schedule(storm_.latency(), &Publisher::onResponse, this, attempt);
  }

  void onResponse(long attempt) {
    if (attempt != currentTry_) return;
    timer_.Cancel();
    startNext();
  }

  void onTimeout() {
    if (tries_ == kAttempts) {
      startNext();
    } else {
      timer_ = Simulator::Schedule(ns3::MilliSeconds(std::min(1000 << (tries_ - 1), 10'000)),
                                   &Publisher::send, this);
    }
  }

  Storm& storm_;
  std::string key_;
  long currentTry_ = 0;
  int tries_ = 0;
  ns3::EventId timer_;
};

}  // namespace

int main() {
  Simulator::SetScheduler(ns3::ObjectFactory("ns3::PriorityQueueScheduler"));
  Storm storm;
  storm.keys.reserve(kOperations);
  std::vector<Publisher> publishers(kConcurrency, Publisher(storm));
  for (Publisher& publisher : publishers) Simulator::ScheduleNow(&Publisher::startNext, &publisher);
  Simulator::Run();
  std::cout << storm.attempts << " attempts, " << storm.stored << " stored\n";
  Simulator::Destroy();
}
