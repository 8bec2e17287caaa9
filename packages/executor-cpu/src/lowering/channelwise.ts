// Depthwise convolution and pooling are lowered here. Both slide a window over each channel separately.
import { sizeOf, type Pooling, type Shape, type Type } from '@x/graph';
import type { Fields } from '../instructions/types.ts';
import { newFloats } from '../memory/views.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { scratchFor, type Needs } from '../planning/steps.ts';
import type { Lowering, One, Planner, Two } from './lowering.ts';
import { sumOfSlices } from './reduce.ts';
import { reachOf, slideOf, type Slide } from './slide.ts';

const FLAT: Fields<'Side'> = { input: 1, framed: 1, padding: 0, spacing: 1 };

/** Describes the windows for a kernel. `spacings` spreads the input's cells apart, with zeros between them. */
function windowsOf(p: Planner, slide: Slide, spacings?: Shape): [Fields<'Windows'>, Needs] {
  const { input, output, window, strides } = slide;
  const channels = output.at(-1)!;
  const sides = slide.padding.map((padding, i) => {
    const [size, spacing] = [input[i + 1]!, spacings?.[i] ?? 1];
    return { input: size, padding, spacing, framed: Math.max(padding + (size - 1) * spacing + 1, reachOf(slide, i)) };
  });
  const frame = newFloats([...sides.map(({ framed }) => framed), channels]);
  const offsets = (counts: Shape, steps?: Shape): number[] =>
    counts.reduce<number[]>(
      (outer, count, axis) => {
        const step = frame.strides[axis]! * (steps?.[axis] ?? 1);
        return outer.flatMap((start) => Array.from({ length: count }, (_, place) => start + place * step));
      },
      [0],
    );
  const windows = {
    threads: p.schedule.threadsFor((sizeOf(output) * sizeOf(window)) / 4),
    batch: input[0]!,
    channels,
    z: sides.at(-3) ?? FLAT,
    y: sides.at(-2)!,
    x: sides.at(-1)!,
    lineLength: output.at(-2)!,
    step: strides.at(-1)! * channels,
    cells: offsets(window),
    corners: offsets(output.slice(1, -2), strides),
  };
  return [windows, { scratch: scratchFor(frame.buffer.size, frame.buffer.size, sizeOf(window) * channels) }];
}

/** Repeats each input channel once for each output channel that it feeds (the depth multiplier). */
function repeated(p: Planner, x: Planned, { output }: Slide): Planned {
  const copies = p.broadcast(p.reshape(x, [...x.shape, 1]), [...x.shape, output.at(-1)! / x.shape.at(-1)!]);
  return p.reshape(copies, x.shape.with(-1, output.at(-1)!)) as Planned;
}

function convolve(p: Planner, x: Planned, filter: Planned, slide: Slide, spacings?: Shape): Planned {
  const [[windows, needs], y] = [windowsOf(p, slide, spacings), newFloats(slide.output)];
  p.schedule.add('Depthwise', { windows, x: p.schedule.dense(x), filter: p.schedule.dense(filter), y }, needs);
  return inMemory('float32', y);
}

export const depthwise = (p: Planner, x: Planned, filter: Planned, slide: Slide): Planned =>
  convolve(p, repeated(p, x, slide), filter, slide);

/** The input's gradient is itself a convolution: of dy, dilated by the strides, with the flipped filter. */
export function depthwiseInputGrad(p: Planner, dy: Planned, filter: Planned, slide: Slide): Planned {
  const { input, window, strides } = slide;
  const padding = window.map((size, i) => size - 1 - slide.padding[i]!);
  const back = {
    input: dy.shape,
    output: input.with(-1, dy.shape.at(-1)!),
    window,
    padding,
    strides: window.map(() => 1),
  };
  const turned = p.op('reverse', [filter], { axes: [...window.keys()] }) as Planned;
  const each = p.reshape(convolve(p, dy, turned, back, strides), [...input, filter.shape.at(-1)!]);
  return p.reshape(p.reduce('sum', each, [input.length]), input) as Planned;
}

export function depthwiseFilterGrad(p: Planner, x: Planned, dy: Planned, slide: Slide): Planned {
  const [windows, needs] = windowsOf(p, slide);
  const parts = newFloats([windows.threads, windows.cells.length * windows.channels]);
  const inputs = { x: p.schedule.dense(repeated(p, x, slide)), dy: p.schedule.dense(dy) };
  p.schedule.add('DepthwiseFilterGrad', { windows, ...inputs, parts }, needs);
  return sumOfSlices(p, inMemory('float32', parts), 0);
}

/** Divides each window's sum by the number of its cells that are not padding. */
function averaged(p: Planner, sums: Planned, { input, output, window, strides, padding }: Slide): Planned {
  const inside = (axis: number, place: number): number => {
    const corner = place * strides[axis]! - padding[axis]!;
    return Math.min(corner + window[axis]!, input[axis + 1]!) - Math.max(corner, 0);
  };
  const counts = window.reduce(
    (outer, _, axis) =>
      outer.flatMap((count) => Array.from({ length: output[axis + 1]! }, (_, i) => count * inside(axis, i))),
    [1],
  );
  const isEven = counts.every((count) => count === counts[0]);
  return p.div(sums, isEven ? counts[0]! : p.constant(counts, [...output.slice(1, -1), 1])) as Planned;
}

export const pooling = {
  pool(p, [x]: One, attrs: Pooling, { shape }: Type) {
    const slide = slideOf(x.shape, shape, attrs.window, attrs);
    const [[windows, needs], y] = [windowsOf(p, slide), newFloats(shape)];
    p.schedule.add(attrs.kind === 'max' ? 'MaxPool' : 'SumPool', { windows, x: p.schedule.dense(x), y }, needs);
    return attrs.kind === 'max' ? inMemory('float32', y) : averaged(p, inMemory('float32', y), slide);
  },
  poolGrad(p, [x, dy]: Two, attrs: Pooling) {
    const slide = slideOf(x.shape, dy.shape, attrs.window, attrs);
    const [[windows, needs], dx] = [windowsOf(p, slide), newFloats(x.shape)];
    const { schedule } = p;
    if (attrs.kind === 'max')
      schedule.add('MaxPoolGrad', { windows, x: schedule.dense(x), dy: schedule.dense(dy), dx }, needs);
    else schedule.add('SumPoolGrad', { windows, dy: schedule.dense(averaged(p, dy, slide)), dx }, needs);
    return inMemory('float32', dx);
  },
} satisfies Record<string, Lowering>;
