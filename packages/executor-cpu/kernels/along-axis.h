// These kernels walk along one axis, an element at a time. ArgMax and TopK treat NaN as larger than any number.
#pragma once
#include "functions.h"
#include "threads.h"

/** Calls `body(elements, line, start)` for each line, which is one 1-D slice along the axis, of floats or integers. */
template <class Body>
inline void byLines(const Along& along, const Address<float>& x, const Context& context, Body body) {
  const auto visit = [&](auto* elements) {
    inParallel(context, along.threads, along.outer * along.inner, [&](Size line, Size end, Size) {
      for (; line < end; line++) body(elements, line, line / along.inner * along.length * along.inner + line % along.inner);
    });
  };
  x.type == ElementType::int32 ? visit(reinterpret_cast<int32_t*>(x(context))) : visit(x(context));
}

template <class Number>
inline bool isAbove(Number a, Number b) { return a > b || (a != a && b == b); }

inline void run(const ArgMax& op, Context& context) {
  const Size length = op.along.length, inner = op.along.inner;
  byLines(op.along, op.x, context, [&](auto* x, Size line, Size start) {
    Size best = 0;
    auto most = x[start];
    for (Size i = 1; i < length; i++)
      if (isAbove(x[start + i * inner], most)) best = i, most = x[start + i * inner];
    op.places(context)[line] = int32_t(best);
  });
}

/** TopK keeps the best k indices in a heap with the worst at the root, and then sorts them. Lower indices win ties. */
inline void run(const TopK& op, Context& context) {
  const Size k = op.k;
  byLines(op.along, op.x, context, [&]<class Number>(Number* x, Size line, Size start) {
    const Number* const row = x + start;
    int32_t* const heap = op.places(context) + line * k;
    const auto isBetter = [=](int32_t a, int32_t b) { return isAbove(row[a], row[b]) || (a < b && !isAbove(row[b], row[a])); };
    const auto sink = [=](int32_t place, Size at, Size size) {
      for (Size child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && isBetter(heap[child], heap[child + 1]);
        if (!isBetter(place, heap[child])) break;
        heap[at] = heap[child];
      }
      heap[at] = place;
    };
    for (Size i = k; i-- > 0;) sink(int32_t(i), i, k);
    for (Size i = k; i < op.along.length; i++)
      if (isBetter(int32_t(i), heap[0])) sink(int32_t(i), 0, k);
    for (Size size = k; size-- > 0;) {
      const int32_t worst = heap[0];
      sink(heap[size], 0, size);
      heap[size] = worst, reinterpret_cast<Number*>(op.values(context))[line * k + size] = row[worst];
    }
  });
}

/** Floats accumulate as doubles, which keeps long sums accurate. Integers accumulate unsigned, so overflow wraps. */
inline double widened(float x) { return x; }
inline uint32_t widened(int32_t x) { return x; }

inline void run(const Cumulate& op, Context& context) {
  const Size length = op.along.length, step = op.reverse ? -op.along.inner : op.along.inner;
  byLines(op.along, op.x, context, [&]<class Number>(Number* x, Size, Size start) {
    Number* const y = reinterpret_cast<Number*>(op.y(context));
    Size at = op.reverse ? start - (length - 1) * step : start;
    auto total = widened(op.kind == Accumulation::sum ? Number(0) : op.kind == Accumulation::prod ? Number(1) : x[at]);
    for (Size i = 0; i < length; i++, at += step) {
      const Number before = Number(total), next = x[at];
      if (op.kind == Accumulation::sum) total += widened(next);
      else if (op.kind == Accumulation::prod) total *= widened(next);
      else if (op.kind == Accumulation::max ? next > before : next < before) total = widened(next);
      y[at] = op.exclusive ? before : Number(total);
    }
  });
}

/** The FFT is Cooley and Tukey's radix-2 method, computed in doubles. */
inline void run(const Fft& op, Context& context) {
  const Size length = op.along.length;
  inParallel(context, op.along.threads, op.along.outer, [&](Size line, Size end, Size thread) {
    Arena arena{context.scratch(thread)};
    double *const re = arena.take<double>(length), *const im = arena.take<double>(length);
    double *const cosines = arena.take<double>(length / 2), *const sines = arena.take<double>(length / 2);
    for (Size i = 0; i < length / 2; i++) cosines[i] = cos(2 * PI * i / length), sines[i] = -sin(2 * PI * i / length);
    for (Size start = line * length; start < end * length; start += length) {
      // `mirrored` is i with its bits reversed, which is the order that the butterflies below need.
      for (Size i = 0, mirrored = 0; i < length; i++) {
        re[mirrored] = op.real(context)[start + i], im[mirrored] = op.imag(context)[start + i];
        for (Size bit = length / 2; bit > 0 && !((mirrored ^= bit) & bit);) bit /= 2;
      }
      for (Size half = 1; half < length; half *= 2)
        for (Size first = 0; first < length; first += 2 * half)
          for (Size a = first, b = first + half, turn = 0; a < first + half; a++, b++, turn += length / (2 * half)) {
            const double x = re[b] * cosines[turn] - im[b] * sines[turn], y = re[b] * sines[turn] + im[b] * cosines[turn];
            re[b] = re[a] - x, im[b] = im[a] - y, re[a] += x, im[a] += y;
          }
      for (Size i = 0; i < length; i++) op.realResult(context)[start + i] = float(re[i]), op.imagResult(context)[start + i] = float(im[i]);
    }
  });
}
