// The ops that make or move elements.
import { allocate, sizeOf, type Scan, type Shape, type Type, type Value } from '@x/graph';
import {
  i64,
  i64s,
  range,
  record,
  typeText,
  type Lowering,
  type One,
  type Three,
  type Two,
  type Writer,
} from './writer.ts';

/** Joins each row with the row of `x` that its index names. A row whose index is out of range is dropped. */
function scatter(w: Writer, x: Value, rows: Value, indices: Value, join: 'add' | 'max' | 'replace'): Value {
  const axes = { update_window_dims: range(1, x.shape.length), inserted_window_dims: [0] };
  const attributes = {
    scatter_dimension_numbers: record('scatter', { ...axes, scatter_dims_to_operand_dims: [0], index_vector_dim: 1 }),
    unique_indices: String(join === 'replace'),
  };
  const scalar = { dtype: x.dtype, shape: [] };
  const region = join === 'replace' ? w.region([scalar, scalar], (args) => [args[1]!]) : w.combiner(join, x);
  return w.write('scatter', [x, indices, rows], x, attributes, [region]);
}

export const layout = {
  constant(w, _: [], { values }: { values: Shape }, type: Type): Value {
    if (type.dtype === 'bool') return w.convert(w.constant(values, type.shape, 'int32'), 'bool');
    const elements = allocate(type);
    elements.set(values);
    // Hexadecimal keeps every bit, and NaN and Infinity too.
    const bytes = values.length > 0 ? `"0x${Buffer.from(elements.buffer).toString('hex')}"` : '';
    return w.write('constant', [], type, { value: `dense<${bytes}> : ${typeText(type)}` });
  },
  iota: (w, _: [], __, type: Type) => w.write('iota', [], type, { iota_dimension: i64(0) }),
  reshape: (w, inputs: One, _, type: Type) => w.write('reshape', inputs, type),
  broadcast(w, [x]: One, _, type: Type) {
    const rank = type.shape.length;
    return w.write('broadcast_in_dim', [x], type, { broadcast_dimensions: i64s(range(rank - x.shape.length, rank)) });
  },
  transpose: (w, inputs: One, { order }: { order: Shape }, type: Type) =>
    w.write('transpose', inputs, type, { permutation: i64s(order) }),
  slice(w, inputs: One, { starts, strides }: Record<'starts' | 'strides', Shape>, type: Type) {
    const limits = type.shape.map((size, axis) => starts[axis]! + (size - 1) * strides[axis]! + 1);
    return w.write('slice', inputs, type, {
      start_indices: i64s(starts),
      limit_indices: i64s(limits),
      strides: i64s(strides),
    });
  },
  pad: (w, [x, filler]: Two, { paddings }: { paddings: Shape[] }) => w.pad(x, w.reshape(filler, []), paddings),
  concat: (w, parts: Value[], { axis }: { axis: number }, type: Type) =>
    w.write('concatenate', parts, type, { dimension: i64(axis) }),
  reverse: (w, [x]: One, { axes }: { axes: Shape }) => w.write('reverse', [x], x, { dimensions: i64s(axes) }),

  gather(w, [x, indices]: Two, { axis, batchDims }: { axis: number; batchDims: number }, type: Type) {
    // Every index is out of range then, which the guard reports.
    if (x.shape[axis] === 0) return w.fill(type.shape, 0, type.dtype);
    const batch = range(0, batchDims);
    const offsets = [...range(batchDims, axis), ...range(axis + indices.shape.length - batchDims, type.shape.length)];
    return w.write('gather', [x, indices], type, {
      dimension_numbers: record('gather', {
        ...{ offset_dims: offsets, collapsed_slice_dims: [axis] },
        ...{ operand_batching_dims: batch, start_indices_batching_dims: batch },
        ...{ start_index_map: [axis], index_vector_dim: indices.shape.length },
      }),
      slice_sizes: i64s(x.shape.map((size, at) => (at < batchDims || at === axis ? 1 : size))),
    });
  },
  scatterAdd: (w, [rows, indices]: Two, _, { shape, dtype }: Type) =>
    scatter(w, w.fill(shape, 0, dtype), rows, indices, 'add'),
  /** On a GPU, rows for one place would race. So all but the last are sent out of range, each to a place of its own. */
  scatterSet(w, [x, rows, given]: Three) {
    const [count, size] = [sizeOf(given.shape), x.shape[0]!];
    const [indices, turns] = [w.reshape(given, [count]), w.op('iota', [], { size: count })];
    const lastTurns = scatter(w, w.fill([size], -1, 'int32'), turns, indices, 'max');
    const isLast = w.op('equal', [w.op('gather', [lastTurns, indices], { axis: 0, batchDims: 0 }), turns]);
    return scatter(
      w,
      x,
      w.reshape(rows, x.shape.with(0, count)),
      w.select(isLast, indices, w.add(turns, size)),
      'replace',
    );
  },

  /** One loop, which carries a counter, the carries, and the results that it fills in row by row. */
  scan(w, inputs: Value[], { body, carries, sequences, reverse }: Scan, ...types: Type[]) {
    const length = inputs[carries]!.shape[0]!;
    const zero = w.scalar(0, 'int32');
    const start = [
      zero,
      ...inputs.slice(0, carries),
      ...types.slice(carries).map(({ shape, dtype }) => w.fill(shape, 0, dtype)),
    ];
    const goesOn = w.region(start, ([turn]) => [w.op('less', [turn!, length])]);
    const advance = w.region(start, ([turn, ...held]) => {
      const time = reverse ? w.sub(length - 1, turn!) : turn!;
      const corner = ({ shape }: Value): Value[] => shape.map((_, axis) => (axis === 0 ? time : zero));
      const rows = inputs.slice(carries, carries + sequences).map((all) => {
        const shape = all.shape.with(0, 1);
        const row = w.write('dynamic_slice', [all, ...corner(all)], { ...all, shape }, { slice_sizes: i64s(shape) });
        return w.reshape(row, shape.slice(1));
      });
      const values = w.replay(body, [...held.slice(0, carries), ...rows, ...inputs.slice(carries + sequences)]);
      const next = held.map((old, at) => {
        const value = values[body.outputs[at]!]!;
        if (at < carries) return value;
        return w.write('dynamic_update_slice', [old, w.reshape(value, old.shape.with(0, 1)), ...corner(old)], old);
      });
      return [w.add(turn!, 1), ...next];
    });
    return w.writeAll('while', start, start, {}, [goesOn, advance]).slice(1);
  },
} satisfies Record<string, Lowering>;
