// What src/kernels/library.ts calls.
#include <sched.h>
#include <sys/mman.h>
#include <cstdlib>
#include "program.h"

#define EXPORT extern "C" [[gnu::visibility("default")]]

/** LIBXSMM was built against a glibc that still had this. */
extern "C" int yieldThread() __asm__("pthread_yield");
extern "C" int yieldThread() { return sched_yield(); }

/** Starts LIBXSMM, and gives the names of the elementwise ops. */
EXPORT const char* x_start() {
  static std::string names;
  libxsmm_init();
  libxsmm_set_target_archid(WIDTH == 16 ? LIBXSMM_X86_AVX512_CORE : LIBXSMM_X86_AVX2);
  for (const auto& [name, _] : elementwise::table) names += name + ' ';
  return names.c_str();
}

/** Gives null if there is no memory. Large blocks get large pages, which saves the processor much looking up. */
EXPORT void* x_allocate(size_t bytes) {
  constexpr size_t LARGE_PAGE = 2 << 20;
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes < LARGE_PAGE ? 64 : LARGE_PAGE, bytes + (bytes == 0)) != 0) return nullptr;
  if (bytes >= LARGE_PAGE) madvise(memory, bytes / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
  return memory;
}

EXPORT void x_release(void* memory) { std::free(memory); }

EXPORT void x_copy(void* to, const void* from, size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

/** Gives null if the program cannot be made. */
EXPORT std::vector<Step>* x_load(const char* text) {
  try {
    Words words(text);
    return new std::vector<Step>(readSteps(words));
  } catch (const std::exception&) {
    return nullptr;
  }
}

EXPORT void x_unload(std::vector<Step>* steps) { delete steps; }

/** Runs the steps from `first` up to `end`. Gives `end`, or the step that failed, with the value at fault. */
EXPORT int x_run(const std::vector<Step>* steps, int first, int end, Bases bases, int32_t* fault) {
  const FlushDenormals mode;
  try {
    for (; first < end; first++) (*steps)[first](bases);
  } catch (const Fault& failure) {
    *fault = failure.value;
  }
  return first;
}
