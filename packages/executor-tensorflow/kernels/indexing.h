// The steps that can fail. Each looks at all its indices before it writes anything.
#pragma once
#include "threads.h"
#include "words.h"

inline const int32_t* within(const float* memory, Size count, Size low, Size end) {
  const auto* values = reinterpret_cast<const int32_t*>(memory);
  for (Size i = 0; i < count; i++)
    if (values[i] < low || values[i] >= end) throw Fault{values[i]};
  return values;
}

struct Check : Read {
  const Size count = in.number();
  const Address valid{in};

  void run(Bases bases) const { within(valid(bases), count, 1, 2); }
};

/** From `[batch, outer, size, inner]`, by indices `[batch, count]`. */
struct Gather : Read {
  const Size lanes = in.number(), batch = in.number(), outer = in.number(), size = in.number(), inner = in.number();
  const Size count = in.number();
  const Address x{in}, indices{in}, y{in};

  void run(Bases bases) const {
    const int32_t* const chosen = within(indices(bases), batch * count, 0, size);
    inLanes(lanes, batch * outer * count, [&](Size row, Size end, int) {
      for (Size table = row / count, i = row % count; row < end; table++, i = 0) {
        const int32_t* const own = chosen + table / outer * count;
        for (; i < count && row < end; i++, row++)
          copy(y(bases) + row * inner, x(bases) + (table * size + own[i]) * inner, inner);
      }
    });
  }
};

/** Each lane owns some rows of the result, so the order of the sums is fixed. */
struct ScatterAdd : Read {
  const Size lanes = in.number(), size = in.number(), inner = in.number(), count = in.number();
  const Address rows{in}, indices{in}, y{in};

  void run(Bases bases) const {
    const int32_t* const chosen = within(indices(bases), count, INT32_MIN, size);
    inLanes(lanes, size, [&](Size first, Size end, int) {
      fill(y(bases) + first * inner, 0, (end - first) * inner);
      for (Size i = 0; i < count; i++)
        if (chosen[i] >= first && chosen[i] < end) addTo(y(bases) + chosen[i] * inner, rows(bases) + i * inner, inner);
    });
  }
};

/**
 * The same sums where most rows get nothing, as in an embedding's gradient: for each row, where its sum is or 0, and
 * then the sums. A loop spells the rows out as it goes, so their zeros never pass through memory.
 */
struct SparseSums : Read {
  const Size size = in.number(), inner = in.number(), count = in.number();
  const Address rows{in}, indices{in}, y{in};

  void run(Bases bases) const {
    const int32_t* const chosen = within(indices(bases), count, INT32_MIN, size);
    int32_t* const places = reinterpret_cast<int32_t*>(y(bases));
    std::fill_n(places, size, 0);
    for (Size i = 0, end = size; i < count; i++) {
      if (chosen[i] < 0) continue;
      if (places[chosen[i]] == 0) places[chosen[i]] = end, fill(y(bases) + end, 0, inner), end += inner;
      addTo(y(bases) + places[chosen[i]], rows(bases) + i * inner, inner);
    }
  }
};
