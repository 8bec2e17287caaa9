// Work is cut into lanes beforehand, so its bits do not depend on which thread runs which. The caller takes over any
// lane whose thread has not started on it. With OpenMP it would wait, which on a busy machine is slower than one
// thread.
#pragma once
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>
#include "vectors.h"

/** Denormal numbers are slow, and TensorFlow flushes them to zero too. JavaScript must not see that mode. */
struct FlushDenormals {
  const unsigned before = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(before); }
};

class Threads {
 public:
  template <class Body>
  void run(int lanes, const Body& body) {
    if (lanes == 1) return body(0);
    while (int(offers.size()) < lanes - 1) start();
    task = &body;
    call = [](const void* task, int lane) { (*static_cast<const Body*>(task))(lane); };
    unfinished.store(lanes - 1, std::memory_order_relaxed);
    for (int lane = 1; lane < lanes; lane++) offers[lane - 1].isOpen = true;
    if (sleepers > 0) wake.notify_all();
    body(0);
    for (int lane = 1; lane < lanes; lane++) take(offers[lane - 1], lane);
    for (int spins = 0; unfinished.load(std::memory_order_acquire) > 0; spins++) relax(spins);
  }

 private:
  struct alignas(64) Offer {
    std::atomic<bool> isOpen{false};
  };

  /** Long enough to bridge the JavaScript between two steps. */
  static constexpr std::chrono::milliseconds PATIENCE{2};

  static void relax(int spins) { spins < 200 ? _mm_pause() : std::this_thread::yield(); }

  void take(Offer& offer, int lane) {
    if (!offer.isOpen || !offer.isOpen.exchange(false)) return;
    call(task, lane);
    unfinished.fetch_sub(1, std::memory_order_release);
  }

  void start() {
    Offer& offer = offers.emplace_back();
    std::thread([this, &offer, lane = int(offers.size())] {
      const FlushDenormals mode;
      for (;; take(offer, lane)) await(offer);
    }).detach();
  }

  /** A call to wake that comes too early is lost, at no more cost than that the caller runs the lane. */
  void await(Offer& offer) {
    const auto end = std::chrono::steady_clock::now() + PATIENCE;
    for (int spins = 0; !offer.isOpen; spins++) {
      relax(spins);
      if (spins < 200 || std::chrono::steady_clock::now() < end) continue;
      std::unique_lock lock(mutex);
      sleepers++, wake.wait(lock), sleepers--;
      return;
    }
  }

  const void* task;
  void (*call)(const void*, int);
  alignas(64) std::atomic<int> unfinished;
  alignas(64) std::atomic<int> sleepers{0};
  std::deque<Offer> offers;
  std::mutex mutex;
  std::condition_variable wake;
};

/** Never destroyed, as its threads outlive `exit`'s destructors. */
inline Threads& threads = *new Threads;

/** Calls `body(first, end, lane)` for each lane's share of `count` items. */
template <class Body>
inline void inLanes(int lanes, Size count, const Body& body) {
  threads.run(lanes, [&](int lane) { body(count * lane / lanes, count * (lane + 1) / lanes, lane); });
}

/** This thread's own room for at least `count` floats, aligned as a vector. Each `Owner` has another. */
template <class Owner>
inline float* scratch(Size count) {
  thread_local std::vector<Floats> room;
  if (Size(room.size()) * WIDTH < count) room.resize(count / WIDTH + 1);
  return reinterpret_cast<float*>(room.data());
}
