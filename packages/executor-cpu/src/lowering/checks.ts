import type { Attrs, Type } from '@x/graph';

/** The run fails unless all elements of an op's last input are in `[low, end)`. */
export interface Range {
  low: number;
  end: number;
  message(value: number): string;
}

const indices = (size: number, low = 0): Range => ({
  low,
  end: size,
  message: (index) => `The index ${index} is not in [0, ${size}).`,
});

/** Each op that can fail has a function here, which gives the range of its last input from the type of its first. */
export const ranges: Record<string, ((first: Type, attrs: Attrs) => Range) | undefined> = {
  check: (_, { message }) => ({ low: 1, end: 2, message: () => message as string }),
  gather: ({ shape }, { axis }) => indices(shape[axis as number]!),
  scatterAdd: (_, { size }) => indices(size as number, -(2 ** 31)),
  scatterSet: ({ shape }) => indices(shape[0]!),
};
