import * as tf from '@tensorflow/tfjs';
import { range, reshape, Value } from '../core/value.ts';
import {
  body,
  elementType,
  int,
  integer,
  integers,
  need,
  operator,
  required,
  type Held,
  type Operator,
} from './operator.ts';
import { chunks, concat, split, unsqueeze } from './shapes.ts';

type Sequence = { items: Value[] };

const stack = (items: Value[], axis: number): Value =>
  concat(
    items.map((item) => new Value(unsqueeze(item, [axis]))),
    axis,
  );

function unstack(x: Value, axis: number): Value[] {
  const shape = x.shape.toSpliced(x.axis(axis), 1);
  return split(x, chunks(x.shape.at(axis)!, 1), axis).map((part) => new Value(reshape(part.tensor, shape)));
}

function placeIn({ items }: Sequence, position: Value, extra = 0): number {
  const place = position.numbers[0]!;
  need(place >= -items.length && place < items.length + extra, `a sequence of ${items.length} has no place ${place}`);
  return place < 0 ? place + items.length : place;
}

const Loop = operator(
  [0, Infinity],
  { body },
  ([limit, goes, ...first]: [Value?, Value?, ...Held[]], attrs, { runBody }) => {
    const turns = limit?.numbers[0] ?? Infinity;
    const rows: Value[][] = [];
    let [condition, carries] = [goes ?? new Value(tf.scalar(true)), first];
    while (rows.length < turns && (!goes || condition.numbers[0])) {
      const [next, ...outputs] = runBody(attrs.body, [new Value(int(rows.length)), condition, ...carries]);
      [condition, carries] = [next as Value, outputs.splice(0, first.length)];
      rows.push(outputs as Value[]);
    }
    const stacked = attrs.body.outputs.slice(1 + first.length).map((_, i) =>
      rows.length > 0
        ? stack(
            rows.map((row) => row[i]!),
            0,
          )
        : tf.zeros([0]),
    );
    return [...carries, ...stacked];
  },
  { outputs: Infinity },
);

const Scan = operator(
  [1, Infinity],
  {
    body,
    num_scan_inputs: required(integer),
    scan_input_axes: integers,
    scan_input_directions: integers,
    scan_output_axes: integers,
    scan_output_directions: integers,
  },
  (inputs: Value[], attrs, { runBody }) => {
    const directed = (items: Value[], isReversed: number | undefined): Value[] =>
      isReversed ? items.toReversed() : items;
    const sequences = inputs
      .slice(-attrs.num_scan_inputs)
      .map((x, i) => directed(unstack(x, attrs.scan_input_axes?.[i] ?? 0), attrs.scan_input_directions?.[i]));
    need(
      sequences.every(({ length }) => length > 0 && length === sequences[0]!.length),
      'the sequences need one length, above 0',
    );
    let carries: Held[] = inputs.slice(0, -attrs.num_scan_inputs);
    const rows = range(sequences[0]!.length).map((time) => {
      const outputs = runBody(attrs.body, [...carries, ...sequences.map((sequence) => sequence[time]!)]);
      carries = outputs.splice(0, carries.length);
      return outputs as Value[];
    });
    const stacked = rows[0]!.map((_, i) =>
      stack(
        directed(
          rows.map((row) => row[i]!),
          attrs.scan_output_directions?.[i],
        ),
        attrs.scan_output_axes?.[i] ?? 0,
      ),
    );
    return [...carries, ...stacked];
  },
  { outputs: Infinity, since: 9 },
);

/** A recorded step has only the branch that was taken, and each turn of a loop. */
export const control: Record<string, Operator> = {
  If: operator(
    1,
    { then_branch: body, else_branch: body },
    ([condition], attrs, { runBody }) => runBody(condition.numbers[0] ? attrs.then_branch : attrs.else_branch, []),
    { outputs: Infinity },
  ),
  Loop,
  Scan,
  SequenceEmpty: operator(0, { dtype: elementType }, () => ({ items: [] })),
  SequenceConstruct: operator([1, Infinity], {}, (items: Value[]) => ({ items })),
  SequenceLength: operator(1, {}, ([{ items }]: [Sequence]) => int(items.length)),
  SequenceAt: operator(
    2,
    {},
    ([sequence, position]: [Sequence, Value]) => sequence.items[placeIn(sequence, position)]!,
  ),
  SequenceInsert: operator([2, 3], {}, ([sequence, item, position]: [Sequence, Value, Value?]) => ({
    items: sequence.items.toSpliced(position ? placeIn(sequence, position, 1) : sequence.items.length, 0, item),
  })),
  ConcatFromSequence: operator(
    1,
    { axis: required(integer), new_axis: 0 },
    ([{ items }]: [Sequence], { axis, new_axis }) => (new_axis ? stack : concat)(items, axis),
  ),
  SplitToSequence: operator([1, 2], { axis: 0, keepdims: 1 }, ([x, sizes]: [Value, Value?], { axis, keepdims }) => {
    if (!sizes && !keepdims) return { items: unstack(x, axis) };
    const size = sizes?.numbers[0] ?? 1;
    need(sizes?.rank || size > 0, 'the size must be above 0');
    return { items: split(x, sizes?.rank ? sizes.numbers : chunks(x.shape[x.axis(axis)]!, size), axis) };
  }),
};
