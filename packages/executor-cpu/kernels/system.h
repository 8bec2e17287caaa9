// All that differs between operating systems: memory, threads and sleep.
#pragma once
#include <stdlib.h>
#include "base.h"

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#define NOGDI
#include <malloc.h>
#include <windows.h>
#define EXPORT extern "C" __declspec(dllexport)

inline void* allocateAligned(size_t bytes) { return _aligned_malloc(bytes, 64); }
inline void releaseAligned(void* memory) { _aligned_free(memory); }
inline void yieldThread() { SwitchToThread(); }

struct Thread {
  HANDLE handle;

  template <void (*body)(void*)>
  bool start(void* argument) {
    // The library must outlive its threads, even if the worker that loaded it is terminated.
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, LPCWSTR(body), &self);
    return (handle = CreateThread(nullptr, 0, [](void* given) -> DWORD { return body(given), 0; }, argument, 0, nullptr));
  }
  void join() { WaitForSingleObject(handle, INFINITE), CloseHandle(handle); }
};

/** An alarm lets threads sleep until `ring` increments its counter. */
struct Alarm {
  int32_t rings;
  SRWLOCK lock;
  CONDITION_VARIABLE condition;

  void open() { InitializeSRWLock(&lock), InitializeConditionVariable(&condition); }
  void sleep(int32_t heard) {
    AcquireSRWLockExclusive(&lock);
    if (rings == heard) SleepConditionVariableSRW(&condition, &lock, INFINITE, 0);
    ReleaseSRWLockExclusive(&lock);
  }
  void ring() {
    AcquireSRWLockExclusive(&lock), __atomic_add_fetch(&rings, 1, __ATOMIC_SEQ_CST), ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&condition);
  }
};

#elif defined(__wasm__)
#define EXPORT extern "C" [[gnu::visibility("default")]]

inline void* allocateAligned(size_t bytes) { return bytes > SIZE_MAX - 64 ? nullptr : aligned_alloc(64, (bytes + 63) & ~63); }
inline void releaseAligned(void* memory) { free(memory); }

/** A WebAssembly worker cannot yield to other threads, so it spins for about as long as a yield would take. */
inline void yieldThread() {
  for (volatile int spins = 0; spins < 200;) spins = spins + 1;
}

/** JavaScript starts and ends the workers. */
struct Thread {
  template <void (*body)(void*)>
  bool start(void*) { return false; }
  void join() {}
};

struct Alarm {
  int32_t rings;

  void open() {}
  void sleep(int32_t heard) { __builtin_wasm_memory_atomic_wait32(&rings, heard, -1); }
  void ring() { __atomic_add_fetch(&rings, 1, __ATOMIC_SEQ_CST), __builtin_wasm_memory_atomic_notify(&rings, UINT32_MAX); }
};

#else
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#define EXPORT extern "C" [[gnu::visibility("default")]]

/** This header lies just before a block, and says how to release it. `mapped` is 0 for a block from the heap. */
struct Allocation {
  void* start;
  size_t mapped;
};

/**
 * A large block is mapped by itself. In the heap, it would pin the space of the JavaScript arrays that were freed around
 * it, which adds a quarter to the memory of a model that is being opened. It asks for huge pages, for fewer TLB misses.
 */
inline void* allocateAligned(size_t bytes) {
  constexpr size_t LARGE_PAGE = 2 << 20;
  const size_t alignment = bytes < LARGE_PAGE ? 64 : LARGE_PAGE, mapped = bytes < LARGE_PAGE ? 0 : bytes + alignment;
  if (bytes > SIZE_MAX - alignment) return nullptr;
  void* start = mapped ? mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : nullptr;
  if (mapped ? start == MAP_FAILED : posix_memalign(&start, alignment, bytes + alignment) != 0) return nullptr;
  void* const memory = reinterpret_cast<void*>((uintptr_t(start) / alignment + 1) * alignment);
  static_cast<Allocation*>(memory)[-1] = {start, mapped};
#ifdef MADV_HUGEPAGE
  if (mapped) madvise(memory, bytes / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
  return memory;
}

inline void releaseAligned(void* memory) {
  if (!memory) return;
  const auto [start, mapped] = static_cast<Allocation*>(memory)[-1];
  if (mapped) munmap(start, mapped);
  else free(start);
}

inline void yieldThread() { sched_yield(); }

struct Thread {
  pthread_t handle;

  template <void (*body)(void*)>
  bool start(void* argument) {
    // The library must outlive its threads, even if the worker that loaded it is terminated.
    Dl_info self;
    if (dladdr(reinterpret_cast<void*>(body), &self)) dlopen(self.dli_fname, RTLD_NOW | RTLD_NODELETE);
    return pthread_create(&handle, nullptr, [](void* given) -> void* { return body(given), nullptr; }, argument) == 0;
  }
  void join() { pthread_join(handle, nullptr); }
};

struct Alarm {
  int32_t rings;
  pthread_mutex_t lock;
  pthread_cond_t condition;

  void open() { pthread_mutex_init(&lock, nullptr), pthread_cond_init(&condition, nullptr); }
  void sleep(int32_t heard) {
    pthread_mutex_lock(&lock);
    if (rings == heard) pthread_cond_wait(&condition, &lock);
    pthread_mutex_unlock(&lock);
  }
  void ring() {
    pthread_mutex_lock(&lock), __atomic_add_fetch(&rings, 1, __ATOMIC_SEQ_CST), pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&condition);
  }
};
#endif
