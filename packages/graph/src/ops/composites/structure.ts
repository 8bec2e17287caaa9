import type { Value } from '../../core/builder.ts';
import type { Graph } from '../../core/graph.ts';
import { range, sizeOf, type Shape } from '../../core/shapes.ts';
import { need, type Composite, type One, type Three } from '../definition.ts';

/** The settings of the op `scan`. It and its body take the carries, the sequences, and then what the body only reads. */
export interface Scan {
  body: Graph;
  carries: number;
  sequences: number;
  reverse: boolean;
}

export const structure = {
  split(b, [x]: One, { sizes, axis }: { sizes: Shape; axis: number }) {
    let end = 0;
    const parts = sizes.map((size) => b.narrow(x, axis, (end += size) - size, size));
    need(end === x.shape[axis], 'the sizes must add up to the axis');
    return parts;
  },
  unstack: (b, [x]: One, { axis }: { axis: number }) =>
    range(x.shape[axis]!).map((place) => b.reshape(b.narrow(x, axis, place, 1), x.shape.toSpliced(axis, 1))),
  stack: (b, parts: Value[], { axis }: { axis: number }) =>
    b.concat(
      parts.map((part) => b.reshape(part, part.shape.toSpliced(axis, 0, 1))),
      axis,
    ),
  tile(b, [x]: One, { copies }: { copies: Shape }) {
    const spaced = b.reshape(
      x,
      x.shape.flatMap((size) => [1, size]),
    );
    const repeated = b.broadcast(
      spaced,
      x.shape.flatMap((size, axis) => [copies[axis]!, size]),
    );
    return b.reshape(
      repeated,
      x.shape.map((size, axis) => size * copies[axis]!),
    );
  },
  oneHot: (b, [indices, on, off]: Three, { depth }: { depth: number }) =>
    b.select(b.op('equal', [b.reshape(indices, [...indices.shape, 1]), b.op('iota', [], { size: depth })]), on, off),
  /** The axes stay, with a size of 1. */
  mean: (b, [x]: One, { axes }: { axes: Shape }) =>
    b.div(b.reduce('sum', x, axes), sizeOf(axes.map((axis) => x.shape[axis]!))),

  /** A loop over the first axis of the sequences. It gives the last carries, and then the body's other outputs, stacked. */
  scan(b, inputs: Value[], { body, carries, sequences, reverse }: Scan) {
    const shared = inputs.slice(carries + sequences);
    const end = b.scan(inputs.slice(0, carries), inputs.slice(carries, carries + sequences), reverse, (...given) => {
      const values = b.replay(body, [...given.flat(), ...shared]);
      const outputs = body.outputs.map((output) => values[output]!);
      return { carries: outputs.slice(0, carries), rows: outputs.slice(carries) };
    });
    return [...end.carries, ...end.rows];
  },
} satisfies Record<string, Composite>;
