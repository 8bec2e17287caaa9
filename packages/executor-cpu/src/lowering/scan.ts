import { GraphBuilder, sizeOf, valueTypes, type Graph, type Scan, type Type } from '@x/graph';
import type { Fields } from '../instructions/types.ts';
import { Buffer, denseView, newFloats, newView, type View } from '../memory/views.ts';
import { FUNCTIONS } from '../planning/loop-step.ts';
import { CONSTANTS } from '../planning/place-buffers.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { scratchFor } from '../planning/steps.ts';
import { isComplex } from './complex.ts';
import { isEmpty, type Planner } from './lowering.ts';

const PRODUCTS = ['matMul', 'linear'];

/** Marks the body's inputs that have a row for each sample. Returns undefined if samples may depend on each other. */
function batchedInputs({ body, carries, sequences }: Scan): boolean[] | undefined {
  const batch = body.inputs[0]!.shape[0];
  const weights = new Set(body.nodes.flatMap(({ op, inputs }) => (PRODUCTS.includes(op) ? inputs.slice(1) : [])));
  const isBatched = body.inputs.map(({ shape }, i) => i < carries + sequences || (shape.length > 1 && !weights.has(i)));
  const types = valueTypes(body);
  const hasRows = (value: number): boolean => types[value]!.shape.length === 2 && types[value]!.shape[0] === batch;
  const keepsApart = body.nodes.every(({ op, inputs, attrs, outputs }) => {
    if (op === 'constant') return outputs[0]!.shape.length < 2;
    if (PRODUCTS.includes(op)) return !attrs.transposeA && !weights.has(inputs[0]!);
    const isRowwise =
      op === 'cast' || FUNCTIONS.has(`${op}:float32`) || (['split', 'concat'].includes(op) && attrs.axis === 1);
    return isRowwise && !inputs.some((input) => weights.has(input));
  });
  const isSound =
    isBatched.every((batched, i) => !batched || hasRows(i)) && [...weights].every((i) => isBatched[i] === false);
  return keepsApart && isSound && body.outputs.every(hasRows) ? isBatched : undefined;
}

/** Lists the body's weights that products read transposed. They are transposed once, and not in every turn. */
function transposedWeights({ body, carries, sequences }: Scan): number[] {
  const read = body.nodes.flatMap(({ op, inputs, attrs }) =>
    PRODUCTS.includes(op) && attrs.transposeB ? inputs[1]! : [],
  );
  return read.filter((value) => value >= carries + sequences && body.inputs[value]?.shape.length === 2);
}

/**
 * Rebuilds the body for one thread's share of the batch. The carried values become state, which is updated in place.
 */
function bodyOfThread({ body, carries }: Scan, divisors: number[], turned: Set<number>): Graph {
  const b = new GraphBuilder();
  const sources = body.inputs.map(({ dtype, shape }, i) => {
    const type = { dtype, shape: shape.map((size, axis) => (axis === 0 ? size / divisors[i]! : size)) };
    if (turned.has(i)) return b.transpose(b.input({ dtype, shape: shape.toReversed() }));
    return i < carries ? b.state(type) : b.input(type);
  });
  const values = b.replay(body, sources);
  const outputs = body.outputs.map((output) => values[output]!);
  return b.finish(outputs.slice(carries), outputs.slice(0, carries));
}

/** Plans a scan's body once. The body's base pointers are cursors, which advance along the sequences each iteration. */
export function scan(p: Planner, inputs: Planned[], attrs: Scan, ...types: Type[]): Planned[] | undefined {
  if ([...inputs, ...types].some((type) => isEmpty(type) || isComplex(type))) return undefined;
  const { schedule } = p;
  const { body, carries, sequences, reverse } = attrs;
  const [turns, isBatched] = [inputs[carries]!.shape[0]!, batchedInputs(attrs)];
  const work = body.nodes.reduce((sum, { outputs }) => sum + sizeOf(outputs[0]!.shape), 0);
  let threads = isBatched ? schedule.threadsFor(turns * work) : 1;
  while (threads > 1 && body.inputs[0]!.shape[0]! % threads !== 0) threads--;
  const divisors = inputs.map((_, i) => (isBatched?.[i] ? threads : 1));
  const turned = transposedWeights(attrs).filter((i) => !isBatched?.[i]);
  const plan = p.planBody(bodyOfThread(attrs, divisors, new Set(turned)));

  const results = types.map(newView);
  inputs.slice(0, carries).forEach((first, i) => schedule.write(first, results[i]!));
  const fixed = (start: View, isShared: boolean): Fields<'Cursor'> => ({
    start,
    perTurn: 0,
    perThread: isShared ? 0 : sizeOf(start.shape) / threads,
  });
  const moving = (view: View): Fields<'Cursor'> => {
    const size = sizeOf(view.shape) / turns;
    const start = { ...view, offset: view.offset + (reverse ? (turns - 1) * size : 0) };
    return { start, perTurn: reverse ? -size : size, perThread: size / threads };
  };
  const cursors = [
    fixed(newFloats([threads, plan.workspaceBytes / 4]), false),
    fixed(denseView([], new Buffer('float32', 1, CONSTANTS)), true),
    ...inputs
      .map((x, i) => (turned.includes(i) ? (p.transpose(x) as Planned) : x))
      .slice(carries)
      .map((x, i) => (i < sequences ? moving(schedule.dense(x)) : fixed(schedule.dense(x), !isBatched?.[carries + i]))),
    ...results.map((view, i) => (i < carries ? fixed(view, false) : moving(view))),
  ];
  const needs = {
    scratch: scratchFor(2 * cursors.length, plan.scratch),
    canFail: plan.steps.some((step) => step.canFail),
  };
  schedule.add('Scan', { threads, turns, cursors, body: plan.steps }, needs);
  return results.map((view, i) => inMemory(types[i]!.dtype, view));
}
