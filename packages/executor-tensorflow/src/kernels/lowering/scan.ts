import { GraphBuilder, sizeOf, valueTypes, type Graph, type Scan, type Type } from '@x/graph';
import { CONSTANTS } from '../planning/place-buffers.ts';
import { inMemory, type Planned } from '../planning/schedule.ts';
import { list, textOf, type Word } from '../planning/steps.ts';
import { Buffer, denseView, type View } from '../planning/views.ts';
import type { Planner } from './lowering.ts';

const PRODUCTS = ['matMul', 'linear'];

/** If no sample of the batch meets another in the body: which of its inputs have a row for each sample. */
function batchedInputs(p: Planner, { body, carries, sequences }: Scan): boolean[] | undefined {
  const batch = body.inputs[0]!.shape[0];
  const weights = new Set(body.nodes.flatMap(({ op, inputs }) => (PRODUCTS.includes(op) ? inputs.slice(1) : [])));
  const isBatched = body.inputs.map(({ shape }, i) => i < carries + sequences || (shape.length > 1 && !weights.has(i)));
  const types = valueTypes(body);
  const hasRows = (value: number): boolean => types[value]!.shape.length === 2 && types[value]!.shape[0] === batch;
  const keepsApart = body.nodes.every(({ op, inputs, attrs, outputs }) => {
    if (op === 'constant') return outputs[0]!.shape.length < 2;
    if (PRODUCTS.includes(op)) return !attrs.transposeA && !weights.has(inputs[0]!);
    const isRowwise = p.isElementwise(op) || (['split', 'concat'].includes(op) && attrs.axis === 1);
    return isRowwise && !inputs.some((input) => weights.has(input));
  });
  const isSound =
    isBatched.every((batched, i) => !batched || hasRows(i)) && [...weights].every((i) => isBatched[i] === false);
  return keepsApart && isSound && body.outputs.every(hasRows) ? isBatched : undefined;
}

/** The body for one lane's samples, with the carries as its state. */
function bodyOfLane({ body, carries }: Scan, divisors: number[]): Graph {
  const b = new GraphBuilder();
  const sources = body.inputs.map(({ dtype, shape }, i) => {
    const type = { dtype, shape: shape.map((size, axis) => (axis === 0 ? size / divisors[i]! : size)) };
    return i < carries ? b.state(type) : b.input(type);
  });
  const values = b.replay(body, sources);
  const outputs = body.outputs.map((output) => values[output]!);
  return b.finish(outputs.slice(carries), outputs.slice(0, carries));
}

export function scan(p: Planner, inputs: Planned[], attrs: Scan, ...types: Type[]): Planned[] | undefined {
  const { schedule } = p;
  const { body, carries, sequences, reverse } = attrs;
  const [turns, isBatched] = [inputs[carries]!.shape[0]!, batchedInputs(p, attrs)];
  const work = body.nodes.reduce((sum, { outputs }) => sum + sizeOf(outputs[0]!.shape), 0);
  let lanes = isBatched ? schedule.lanesFor(turns * work) : 1;
  while (lanes > 1 && body.inputs[0]!.shape[0]! % lanes !== 0) lanes--;
  const plan = p.planBody(
    bodyOfLane(
      attrs,
      inputs.map((_, i) => (isBatched?.[i] ? lanes : 1)),
    ),
  );
  if (plan.steps.some(({ foreign, failure }) => foreign ?? failure)) return undefined;

  const results = types.map(({ shape }) => denseView(shape));
  inputs.slice(0, carries).forEach((first, i) => schedule.write(first, results[i]!));
  const fixed = (view: View, isShared: boolean): Word[] => [view, 0, isShared ? 0 : sizeOf(view.shape) / lanes];
  const moving = (view: View): Word[] => {
    const size = sizeOf(view.shape) / turns;
    return [
      { ...view, offset: view.offset + (reverse ? (turns - 1) * size : 0) },
      reverse ? -size : size,
      size / lanes,
    ];
  };
  const cursors = [
    fixed(denseView([lanes, plan.workspace]), false),
    fixed(denseView([], new Buffer(1, CONSTANTS)), true),
    ...inputs
      .slice(carries)
      .map((x, i) => (i < sequences ? moving(schedule.dense(x)) : fixed(schedule.dense(x), !isBatched?.[carries + i]))),
    ...results.map((view, i) => (i < carries ? fixed(view, false) : moving(view))),
  ];
  schedule.add({ words: ['scan', lanes, turns, ...list(cursors), textOf(plan.steps)] });
  return results.map((view, i) => inMemory(types[i]!.dtype, view));
}
