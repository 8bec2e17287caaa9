import { sizeOf, type Shape, type Type } from '@x/graph';
import { inMemory, termOf, type Planned } from '../planning/schedule.ts';
import { broadcasted, narrowed, newView, reshaped, reversed, transposed, type View } from '../memory/views.ts';
import type { Lowering, One, Planner, Two } from './lowering.ts';

type Along = { axis: number };

const viewed = (p: Planner, x: Planned, change: (view: View) => View): Planned =>
  inMemory(x.dtype, change(p.schedule.view(x)));

/** These ops do no arithmetic. Only `concat`, `pad` and a `reshape` of some strided views copy elements. */
export const layout = {
  constant: (p, _: [], { values }: { values: Shape }, type: Type) => p.constants.add(type, values),
  iota: (p, _: [], { size }: { size: number }, type: Type) =>
    p.constants.add(
      type,
      new Int32Array(size).map((_, place) => place),
    ),
  reshape(p, [x]: One, { shape }: Type) {
    if (termOf(x)) return { ...x, shape };
    return viewed(p, x, (view) => reshaped(view, shape) ?? reshaped(p.schedule.dense(x), shape)!);
  },
  broadcast: (p, [x]: One, { shape }: Type) => viewed(p, x, (view) => broadcasted(view, shape)),
  transpose: (p, [x]: One, { order }: { order: Shape }) => viewed(p, x, (view) => transposed(view, order)),
  reverse: (p, [x]: One, { axes }: { axes: Shape }) => viewed(p, x, (view) => reversed(view, axes)),
  slice: (p, [x]: One, { starts, strides, shape }: Record<'starts' | 'strides' | 'shape', Shape>) =>
    viewed(p, x, (view) => shape.reduce((part, size, i) => narrowed(part, i, starts[i]!, size, strides[i]), view)),
  split: (p, [x]: One, { sizes, axis }: Along & { sizes: Shape }) => {
    let end = 0;
    return sizes.map((size) => viewed(p, x, (view) => narrowed(view, axis, (end += size) - size, size)));
  },

  concat({ schedule }, parts: Planned[], { axis }: Along, { dtype, shape }: Type) {
    const result = newView({ dtype, shape });
    let end = 0;
    for (const part of parts.filter(({ shape }) => shape[axis]! > 0))
      schedule.write(part, narrowed(result, axis, (end += part.shape[axis]!) - part.shape[axis]!, part.shape[axis]!));
    return inMemory(dtype, result);
  },
  pad(p, [x, filler]: Two, { paddings }: { paddings: Shape[] }, { dtype, shape }: Type) {
    const result = newView({ dtype, shape });
    const inside = paddings.reduce((rest, [before, after], axis) => {
      const size = x.shape[axis]!;
      for (const margin of [narrowed(rest, axis, 0, before!), narrowed(rest, axis, before! + size, after!)])
        if (sizeOf(margin.shape) > 0) p.schedule.write(p.broadcast(filler, margin.shape) as Planned, margin);
      return narrowed(rest, axis, before!, size);
    }, result);
    if (sizeOf(x.shape) > 0) p.schedule.write(x, inside);
    return inMemory(dtype, result);
  },
} satisfies Record<string, Lowering>;
