// A long curve comes as an overview of means. Inside a zoom, those are replaced by the logged values behind them.
import { bisectLeft, bisectRight, range as sequence } from 'd3-array';
import { inflateSync, strToU8 } from 'fflate';
import { single, toColumns, type Bucket } from '../../bucket.ts';
import type { PageCurve } from '../../page-data.ts';
import type { Range } from './zoom.ts';

const MOST_POINTS = 1024;
/** Values beyond each edge of the zoom, for the arrow keys to move on to. */
const MARGIN = 16;

interface Values {
  steps: Float64Array;
  values: Float64Array;
}

const decoded = new WeakMap<string[], Values>();

/** The curve with as much detail as a chart can draw between two steps. */
export function withDetail(curve: PageCurve, [start, end]: Range): PageCurve {
  if (!curve.spans || curve.chunks.length === 0) return curve;
  if (!decoded.has(curve.chunks)) decoded.set(curve.chunks, decode(curve.chunks));
  const all = decoded.get(curve.chunks)!;
  const from = Math.max(bisectLeft(all.steps, start) - MARGIN, 0);
  const to = Math.min(bisectRight(all.steps, end) + MARGIN, all.steps.length);
  const size = Math.ceil((to - from) / MOST_POINTS);
  const detail = sequence(from, to, size).map((i) => bucketOf(all, i, Math.min(i + size, to)));

  const { counts, firstSteps, lastSteps, mins, maxes } = curve.spans;
  const overview = curve.steps.map((step, i): Bucket => {
    return {
      step,
      count: counts[i]!,
      mean: curve.values[i]!,
      min: mins[i]!,
      max: maxes[i]!,
      firstStep: firstSteps[i]!,
      lastStep: lastSteps[i]!,
    };
  });
  const before = overview.filter(({ step }) => step < all.steps[from]!);
  const after = overview.filter(({ step }) => step > all.steps[to - 1]!);
  // The ends of the curve stay, since they bound the zoom.
  if (from > 0 && before.length === 0) before.push(single(all.steps[0]!, all.values[0]!));
  if (to < all.steps.length && after.length === 0) after.push(single(all.steps.at(-1)!, all.values.at(-1)!));
  return { ...curve, ...toColumns([...before, ...detail, ...after]) };
}

function bucketOf({ steps, values }: Values, from: number, to: number): Bucket {
  const count = to - from;
  let [mean, min, max] = [0, Infinity, -Infinity];
  for (let i = from; i < to; i++) {
    mean += values[i]! / count;
    min = Math.min(min, values[i]!);
    max = Math.max(max, values[i]!);
  }
  const [firstStep, lastStep] = [steps[from]!, steps[to - 1]!];
  return {
    count,
    step: (firstStep + lastStep) / 2,
    mean: Math.min(max, Math.max(min, mean)),
    min,
    max,
    firstStep,
    lastStep,
  };
}

/** In the order of their steps. */
function decode(chunks: string[]): Values {
  const parts = chunks.map((data) => new Float64Array(inflateSync(strToU8(atob(data), true)).slice().buffer));
  const length = parts.reduce((sum, part) => sum + part.length / 2, 0);
  const [steps, values] = [new Float64Array(length), new Float64Array(length)];
  let place = 0;
  for (const part of parts) {
    const count = part.length / 2;
    values.set(part.subarray(count), place);
    for (let i = 0, step = 0; i < count; i++) steps[place++] = step += part[i]!;
  }
  if (steps.every((step, i) => i === 0 || step >= steps[i - 1]!)) return { steps, values };
  const order = sequence(length).sort((a, b) => steps[a]! - steps[b]!);
  return { steps: Float64Array.from(order, (i) => steps[i]!), values: Float64Array.from(order, (i) => values[i]!) };
}
