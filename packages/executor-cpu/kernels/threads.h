// This is an executor's thread pool. Work is split into fixed shares beforehand, so results do not depend on which
// thread runs a share. The calling thread takes over any share that no worker has started, because on a busy machine
// waiting for a worker is slower than doing its work.
#pragma once
#include "instructions.h"
#include "system.h"
#include "target.h"

class Pool {
 public:
  int32_t fault;

  void open(Size threads) {
    memset(static_cast<void*>(this), 0, sizeof *this);
    alarm.open();
    for (Size index = 1; index < threads; index++) {
      Worker& worker = workers[index];
      worker.pool = this;
      worker.isStarted = worker.thread.start<serveAs>(&worker);
    }
  }

  void close() {
    __atomic_store_n(&isClosed, true, __ATOMIC_SEQ_CST);
    alarm.ring();
    for (Worker& worker : workers)
      if (worker.isStarted) worker.thread.join();
  }

  /** Calls `body(thread)` for each thread number below `threads`, and returns when all calls are done. */
  template <class Body>
  void run(Size threads, const Body& body) {
    if (threads == 1) return body(0);
    task = &body;
    call = [](const void* given, Size thread) { (*static_cast<const Body*>(given))(thread); };
    share(threads);
  }

  void serve(Size thread) {
    const FlushDenormals mode;
    for (int spins = 0; !__atomic_load_n(&isClosed, __ATOMIC_RELAXED);) {
      if (take(thread)) spins = 0;
      else if (spins < SPINS_BEFORE_SLEEP) relax(spins++);
      else sleep(thread), spins = 0;
    }
  }

 private:
  struct alignas(64) Worker {
    int32_t hasWork;
    bool isStarted;
    Pool* pool;
    Thread thread;
  };

  /** These spins take a millisecond or two, so that workers stay awake while JavaScript runs between two steps. */
  static constexpr int SPINS_BEFORE_SLEEP = 8000;

  static void relax(int spins) { spins < 200 ? pauseBriefly() : yieldThread(); }

  static void serveAs(void* given) {
    Worker* const worker = static_cast<Worker*>(given);
    worker->pool->serve(worker - worker->pool->workers);
  }

  void share(Size threads) {
    __atomic_store_n(&unfinished, int32_t(threads - 1), __ATOMIC_RELAXED);
    for (Size thread = 1; thread < threads; thread++) __atomic_store_n(&workers[thread].hasWork, 1, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&sleepers, __ATOMIC_SEQ_CST) > 0) alarm.ring();
    call(task, 0);
    for (Size thread = 1; thread < threads; thread++) take(thread);
    for (int spins = 0; __atomic_load_n(&unfinished, __ATOMIC_ACQUIRE) > 0; spins += spins < 200) relax(spins);
  }

  bool take(Size thread) {
    int32_t* const hasWork = &workers[thread].hasWork;
    if (!__atomic_load_n(hasWork, __ATOMIC_RELAXED) || !__atomic_exchange_n(hasWork, 0, __ATOMIC_ACQUIRE)) return false;
    call(task, thread);
    __atomic_sub_fetch(&unfinished, 1, __ATOMIC_RELEASE);
    return true;
  }

  void sleep(Size thread) {
    const int32_t heard = __atomic_load_n(&alarm.rings, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&sleepers, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&workers[thread].hasWork, __ATOMIC_SEQ_CST) && !__atomic_load_n(&isClosed, __ATOMIC_SEQ_CST))
      alarm.sleep(heard);
    __atomic_sub_fetch(&sleepers, 1, __ATOMIC_SEQ_CST);
  }

  const void* task;
  void (*call)(const void*, Size);
  alignas(64) int32_t unfinished;
  alignas(64) int32_t sleepers;
  bool isClosed;
  Alarm alarm;
  Worker workers[MAX_THREADS];
};

/** Returns the first item of part number `part`, when `count` items are split into `parts` nearly equal parts. */
inline Size partStart(Size count, Size part, Size parts) { return Size(int64_t(count) * part / parts); }

/** Calls `body(first, end, thread)` for each thread's share of `count` items. */
template <class Body>
inline void inParallel(const Context& context, Size threads, Size count, const Body& body) {
  context.pool->run(threads, [&](Size thread) {
    body(partStart(count, thread, threads), partStart(count, thread + 1, threads), thread);
  });
}
