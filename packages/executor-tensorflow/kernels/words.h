// A program comes as text, written by src/kernels: each step is a name and then its settings.
#pragma once
#include <charconv>
#include <string_view>
#include <type_traits>
#include <vector>
#include "vectors.h"

/** Where a run's memory is: its workspace, its constants, and each input, output and entry of state. */
using Bases = float* const*;

class Words {
 public:
  explicit Words(std::string_view text) : rest(text) {}

  std::string_view name() {
    const auto word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    return word;
  }

  Size number() {
    const auto word = name();
    Size value = 0;
    std::from_chars(word.begin(), word.end(), value);
    return value;
  }

  /** A count, and then so many items. */
  template <class Item>
  std::vector<Item> list() {
    std::vector<Item> items;
    for (Size count = number(); count > 0; count--) {
      if constexpr (std::is_arithmetic_v<Item>) items.push_back(number());
      else items.push_back(Item{{*this}});
    }
    return items;
  }

 private:
  std::string_view rest;
};

/** The base of all that reads its fields from `in`, in the order in which they are declared. It serves only then. */
struct Read {
  Words& in;
};

struct Address : Read {
  const Size base = in.number(), offset = in.number();
  float* operator()(Bases bases) const { return bases[base] + offset; }
};

struct Axis : Read {
  const Size size = in.number(), stride = in.number();
};

/** Where the element with this row-major index lies. Sizes fit 32 bits, whose division is much the quicker. */
inline Size offsetOf(const std::vector<Axis>& axes, uint32_t index) {
  Size offset = 0;
  for (Size i = axes.size(); i-- > 0 && index > 0; index /= uint32_t(axes[i].size))
    offset += index % uint32_t(axes[i].size) * axes[i].stride;
  return offset;
}

/** What a step throws for an index out of range or a failed check. */
struct Fault {
  int32_t value;
};
