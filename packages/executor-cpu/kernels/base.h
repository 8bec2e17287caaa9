// A plan is made of these types, which src/instructions/encode.ts writes.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ALWAYS_INLINE [[gnu::always_inline]] inline
#define UNROLL _Pragma("GCC unroll 16")

using Size = ptrdiff_t;

constexpr Size least(Size a, Size b) { return a < b ? a : b; }
constexpr Size greatest(Size a, Size b) { return a > b ? a : b; }
constexpr Size roundUp(Size size, Size unit) { return (size + unit - 1) / unit * unit; }

/** Carries a number into a generic lambda as a constant. */
template <int value>
struct Constant {
  constexpr operator int() const { return value; }
};

/** A list's items start `distance` bytes after the list's own address, so a list must not be copied. */
template <class Item>
struct List {
  alignas(8) Size distance;
  alignas(8) Size count;

  /** An item takes a whole word of the plan, even where a Size has 32 bits. */
  static constexpr Size STRIDE = roundUp(sizeof(Item), 8);

  struct Iterator {
    const char* at;
    const Item& operator*() const { return *reinterpret_cast<const Item*>(at); }
    void operator++() { at += STRIDE; }
    bool operator!=(const Iterator& other) const { return at != other.at; }
  };

  List(const List&) = delete;
  Iterator at(Size index) const { return {reinterpret_cast<const char*>(this) + distance + index * STRIDE}; }
  Iterator begin() const { return at(0); }
  Iterator end() const { return at(count); }
  const Item& operator[](Size index) const { return *at(index); }
};

template <class Item>
struct Optional : List<Item> {
  explicit operator bool() const { return this->count > 0; }
  const Item& operator*() const { return (*this)[0]; }
  const Item* operator->() const { return &**this; }
};

enum class Opcode;

struct Instruction {
  alignas(8) Opcode opcode;
  alignas(8) Size distance;

  template <class Kind>
  const Kind& as() const {
    return *reinterpret_cast<const Kind*>(reinterpret_cast<const char*>(this) + distance);
  }
};

/**
 * A base points at one region of a run's memory: the workspace, the constants, or one input, output or state tensor.
 */
struct Base {
  alignas(8) char* start;
};

class Pool;

/** What the instructions of one run share. */
struct Context {
  const Base* bases;
  Pool* pool;
  float* scratchStart;
  Size scratchSize;
  /** A failing instruction sets `failure` to its number, and `fault` to the offending value. */
  Size failure = 0;
  int32_t fault = 0;

  /** Returns a thread's private scratch memory, which keeps nothing from one instruction to the next. */
  float* scratch(Size thread) const { return scratchStart + thread * scratchSize; }
};

enum class ElementType;

template <class Element>
struct Address {
  alignas(8) Size base;
  alignas(8) Size bytes;
  alignas(8) ElementType type;

  Element* operator()(const Context& context) const {
    return reinterpret_cast<Element*>(context.bases[base].start + bytes);
  }
};

/** Hands out pieces of a thread's scratch memory, each of which starts on a cache line. */
struct Arena {
  float* next;

  template <class Item = float>
  Item* take(Size count) {
    float* const start = next;
    next += roundUp(count * Size(sizeof(Item)), 64) / 4;
    return reinterpret_cast<Item*>(start);
  }
};
