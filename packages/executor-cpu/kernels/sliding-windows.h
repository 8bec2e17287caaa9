// These helpers slide a window over pictures. A picture that needs padding is first copied into a frame, which is a
// padded buffer in scratch memory, so that windows at the edges need no special case.
#pragma once
#include "threads.h"
#include "vectors.h"

inline Size pictureSize(const Windows& w) { return w.z.input * w.y.input * w.x.input * w.channels; }
inline Size frameSize(const Windows& w) { return w.z.framed * w.y.framed * w.x.framed * w.channels; }
inline bool isPadded(const Windows& w) { return frameSize(w) != pictureSize(w); }

/** Calls `body(offset in the picture, offset in the frame, count)` for each run that is contiguous in both. */
template <class Body>
inline void byStretches(const Windows& w, Body body) {
  const Size length = w.x.spacing == 1 ? w.x.input * w.channels : w.channels;
  for (Size k = 0, at = 0; k < w.z.input; k++)
    for (Size j = 0; j < w.y.input; j++) {
      const Size line = (w.z.padding + k * w.z.spacing) * w.y.framed + w.y.padding + j * w.y.spacing;
      for (Size i = 0; i < w.x.input * w.channels; i += length, at += length)
        body(at, (line * w.x.framed + w.x.padding) * w.channels + i * w.x.spacing, length);
    }
}

/** Holds one thread's padded copy of its current picture. */
class Frame {
 public:
  Frame(const Windows& given, const float* pictures, Arena& arena, float filler = 0) : windows(given), input(pictures) {
    if (pictures && isPadded(windows)) fill(room = arena.take(frameSize(windows)), filler, frameSize(windows));
  }

  const float* of(Size picture) {
    const float* const source = input + picture * pictureSize(windows);
    if (!room) return source;
    if (picture != held) byStretches(windows, [=, frame = room](Size at, Size to, Size count) { copy(frame + to, source + at, count); });
    return held = picture, room;
  }

  /** Returns the corner of the first window in a row of outputs. `line` numbers those rows across the whole batch. */
  const float* corner(Size line) {
    const uint32_t lines = uint32_t(windows.corners.count);
    return of(uint32_t(line) / lines) + windows.corners[uint32_t(line) % lines];
  }

 private:
  const Windows& windows;
  const float* const input;
  float* room = nullptr;
  Size held = -1;
};
