import type { Attrs, DType, Graph, Type } from './graph.ts';
import { range, sameShape, type Shape } from './shapes.ts';

/** A value as a builder hands it out. Each kind of builder keeps in it what it needs. */
export type Value = Type;

/** A number stands for a scalar of the type of the values beside it. */
export type Operand = Value | number;

/** What one turn of a scan gives: the carries for the next turn, and a row of each result. */
export interface Turn {
  carries: Value[];
  rows: Value[];
}

/** One turn of a scan. It takes the carries, and a row of each sequence. */
export type ScanBody = (carries: Value[], rows: Value[]) => Turn;

/**
 * Takes ops one at a time. Composites are defined against it, so one definition serves to work out shapes, to write a
 * graph, to translate for an executor and to compute eagerly. A subclass gives `apply`; the rest are shorthands.
 */
export abstract class Builder {
  /** The `origin` of the nodes that are now being made. */
  origin: string | undefined;

  /** Applies an op, and gives all its outputs. */
  abstract apply(op: string, inputs: readonly Value[], attrs?: Attrs): Value[];

  /** Runs `body` on each row of the `sequences`, and gives the last carries and the stacked rows. Here, unrolled. */
  scan(carries: Value[], sequences: Value[], reverse: boolean, body: ScanBody): Turn {
    const inputs = sequences.map((sequence) => this.apply('unstack', [sequence], { axis: 0 }));
    const times = range(sequences[0]!.shape[0]!);
    const rows: Value[][] = [];
    for (const time of reverse ? times.reverse() : times) {
      const given = inputs.map((input) => input[time]!);
      const all = this.scoped(() => {
        const turn = body(carries, given);
        return [...turn.carries, ...turn.rows];
      });
      [carries, rows[time]] = [all.slice(0, carries.length), all.slice(carries.length)];
    }
    const stack = (index: number): Value =>
      this.op(
        'stack',
        rows.map((row) => row[index]!),
        { axis: 0 },
      );
    return { carries, rows: rows[0]!.map((_, index) => stack(index)) };
  }

  /** A builder that computes frees here all that `run` makes and does not return. */
  scoped(run: () => Value[]): Value[] {
    return run();
  }

  /** Applies a graph's nodes to `sources`, its inputs and then its state, and gives every value by its number. */
  replay(graph: Graph, sources: readonly Value[], onValue?: (value: Value, number: number) => void): Value[] {
    const [values, outer] = [[...sources], this.origin];
    for (const { op, inputs, attrs, origin = outer } of graph.nodes) {
      this.origin = origin;
      for (const output of this.apply(
        op,
        inputs.map((input) => values[input]!),
        attrs,
      )) {
        onValue?.(output, values.length);
        values.push(output);
      }
    }
    this.origin = outer;
    return values;
  }

  /** An op's first output. */
  op(op: string, operands: readonly Operand[], attrs?: Attrs): Value {
    const dtype = operands.findLast((operand) => typeof operand !== 'number')?.dtype;
    const inputs = operands.map((operand) => (typeof operand === 'number' ? this.scalar(operand, dtype) : operand));
    return this.apply(op, inputs, attrs)[0]!;
  }

  constant(values: readonly number[], shape: Shape = [values.length], dtype: DType = 'float32'): Value {
    return this.apply('constant', [], { values, shape, dtype })[0]!;
  }

  scalar(value: number, dtype?: DType): Value {
    return this.constant([value], [], dtype);
  }

  fill(shape: Shape, value: number, dtype?: DType): Value {
    return this.broadcast(this.scalar(value, dtype), shape);
  }

  add(a: Operand, b: Operand): Value {
    return this.op('add', [a, b]);
  }

  sub(a: Operand, b: Operand): Value {
    return this.op('sub', [a, b]);
  }

  mul(a: Operand, b: Operand): Value {
    return this.op('mul', [a, b]);
  }

  div(a: Operand, b: Operand): Value {
    return this.op('div', [a, b]);
  }

  /** `a` where `condition` holds, and `b` elsewhere. One of the two must be a value. */
  select(condition: Value, a: Operand, b: Operand): Value {
    return this.op('select', [condition, a, b]);
  }

  cast(x: Value, dtype: DType = 'float32'): Value {
    return x.dtype === dtype ? x : this.op('cast', [x], { dtype });
  }

  reshape(x: Value, shape: Shape): Value {
    return sameShape(x.shape, shape) ? x : this.op('reshape', [x], { shape });
  }

  broadcast(x: Value, shape: Shape): Value {
    return sameShape(x.shape, shape) ? x : this.op('broadcast', [x], { shape });
  }

  transpose(x: Value, order: readonly number[] = [1, 0]): Value {
    return order.every((axis, place) => axis === place) ? x : this.op('transpose', [x], { order });
  }

  /** `size` places along one axis, from `start` on. */
  narrow(x: Value, axis: number, start: number, size: number): Value {
    if (size === x.shape[axis]) return x;
    const starts = x.shape.map(() => 0).with(axis, start);
    const strides = x.shape.map(() => 1);
    return this.op('slice', [x], { starts, strides, shape: x.shape.with(axis, size) });
  }

  concat(parts: Value[], axis = 0): Value {
    return parts.length === 1 ? parts[0]! : this.op('concat', parts, { axis });
  }

  split(x: Value, sizes: readonly number[], axis = 0): Value[] {
    return sizes.length === 1 ? [x] : this.apply('split', [x], { sizes, axis });
  }

  /** The axes stay, with a size of 1. */
  reduce(kind: 'sum' | 'prod' | 'max' | 'min', x: Value, axes: readonly number[]): Value {
    return this.op('reduce', [x], { kind, axes });
  }

  mean(x: Value, axes: readonly number[]): Value {
    return this.op('mean', [x], { axes });
  }

  matMul(a: Value, b: Value, transposeA = false, transposeB = false): Value {
    return this.op('matMul', [a, b], { transposeA, transposeB });
  }
}
