// The planner turns a graph into a plan: a list of instructions for the kernels, with an address for every value. A
// `Step` here is one instruction, not a training step. An address is an offset from a base, which is a pointer that
// each run supplies: to the workspace, the constants, or one input, state tensor or output. There are four stages:
//
// 1. Lowering (`lowering/`) visits each node. A transpose, slice or broadcast becomes a view, which is a buffer read
//    with other strides. An elementwise op or a reduction joins a fused loop. Any other op becomes an instruction.
// 2. Scheduling (`planning/schedule.ts`) keeps a loop open for more ops until an op outside the loop needs a result.
// 3. `#updateState` lets new state overwrite old state, if no later step reads the old state or can fail.
// 4. Placement (`planning/place-buffers.ts`) lets buffers whose lifetimes do not overlap share memory in the workspace.
//
// Take the update `w = w - rate * (xᵀ · dy)`. The transpose becomes a view of x, and the product becomes a `MatMul`
// into a new buffer. The multiplication opens a loop, and the subtraction joins that loop. No later step reads the old
// w, so the loop writes straight into w. The plan is `MatMul`, `Loop`, and only the product needs workspace.
import { Builder, expand, inferTypes, isComposite, NodeError, sizeOf, valueTypes } from '@x/graph';
import type { Attrs, Graph, Type, Value } from '@x/graph';
import { ranges } from './lowering/checks.ts';
import { complex, isComplex, lowerComplex } from './lowering/complex.ts';
import { isEmpty, type Machine, type Plan, type Planner } from './lowering/lowering.ts';
import { lowerings } from './lowering/table.ts';
import {
  Buffer,
  denseView,
  elementTypeOf,
  isWholeBuffer,
  newView,
  shapeInMemory,
  sizeInMemory,
} from './memory/views.ts';
import type { ElementType } from './memory/views.ts';
import { earlyNodes } from './passes/early-checks.ts';
import type { Constants } from './planning/constants.ts';
import { FUNCTIONS } from './planning/loop-step.ts';
import { CONSTANTS, lifetimes, placeBuffers } from './planning/place-buffers.ts';
import { inMemory, Schedule, type Planned } from './planning/schedule.ts';
import type { Step } from './planning/steps.ts';

/** A graph and the bodies of its scans share one target while they are planned. */
export interface Target {
  machine: Machine;
  constants: Constants;
  /** Entry n - 1 makes the error for an instruction that fails with the number n, from the offending value. */
  failures: ((value: number) => Error)[];
}

const CASTS: Record<string, string> = { float32: 'toFloat32', int32: 'toInt32', bool: 'toBool' };

export const hasKernel = (op: string): boolean => Object.hasOwn(lowerings, op) || FUNCTIONS.has(`${op}:float32`);

/** Plans a graph. Each input, state tensor and output gets its own base, so its address may change between runs. */
export function planGraph(graph: Graph, target: Target, stateTypes = graph.state.map(elementTypeOf)): Plan {
  return new GraphPlanner(target).plan(graph, stateTypes);
}

class GraphPlanner extends Builder implements Planner {
  readonly schedule: Schedule;
  readonly constants: Constants;
  readonly machine: Machine;
  readonly #target: Target;
  /** These buffers are already reserved for an output or for new state. */
  readonly #claimed = new Set<Buffer>();
  /** These ranges are already checked for each value, so that no check is planned twice. */
  readonly #checked = new Map<Value, string[]>();

  constructor(target: Target) {
    super();
    this.#target = target;
    this.constants = target.constants;
    this.schedule = new Schedule(target.machine.threads);
    this.machine = target.machine;
  }

  plan(graph: Graph, stateTypes: ElementType[]): Plan {
    let base = CONSTANTS + 1;
    const inputs = graph.inputs.map((type) => new Buffer(elementTypeOf(type), sizeInMemory(type), base++));
    const state = graph.state.map((type, index) => new Buffer(stateTypes[index]!, sizeInMemory(type), base++));
    const buffers = [...inputs, ...state];
    const sources = [...graph.inputs, ...graph.state].map((type, index) => this.#valueIn(buffers[index]!, type));
    const values = this.#lowerAll(graph, sources);

    for (const output of graph.outputs) this.#claim(values[output]!).base = base++;
    const changes = state.flatMap((old, index): [Buffer, Buffer][] => {
      const value = values[graph.updates[index]!]!;
      return value === sources[inputs.length + index] || isEmpty(value) ? [] : [[old, this.#claim(value)]];
    });
    for (const buffer of this.#claimed) this.schedule.complete(buffer);
    const steps = this.schedule.takeSteps();
    this.#updateState(steps, changes);
    steps.push(...this.schedule.takeSteps());
    const scratch = steps.reduce((most, step) => Math.max(most, step.scratch ?? 0), 0);
    return { steps, scratch, workspaceBytes: placeBuffers(steps) };
  }

  planBody(body: Graph): Plan {
    return planGraph(body, { ...this.#target, machine: { ...this.machine, threads: 1 } });
  }

  apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    const types = inferTypes(op, inputs, attrs);
    this.#check(op, inputs[0]!, inputs.at(-1)!, attrs);
    if (types.every(isEmpty)) return types.map((type) => this.#valueIn(newView(type).buffer, type));
    if (inputs.some(isComplex) || op === 'complex')
      return isComposite(op) ? expand(this, op, inputs, attrs) : [lowerComplex(this, op, inputs, attrs, types[0]!)];
    const lowered = this.#lower(op, inputs as Planned[], attrs, types);
    return lowered ? [lowered].flat() : expand(this, op, inputs, attrs);
  }

  /**
   * Lowers all nodes, and returns the values by number. Range checks of the batch go first, as `earlyNodes` explains.
   */
  #lowerAll(graph: Graph, sources: Value[]): Value[] {
    const { firstOutputs, computed, checked } = earlyNodes(graph);
    const [values, types] = [[...sources], valueTypes(graph)];
    for (const isEarly of [true, false]) {
      graph.nodes.forEach(({ op, inputs, attrs, origin }, node) => {
        this.origin = origin;
        if (isEarly && checked.has(node)) this.#check(op, types[inputs[0]!]!, values[inputs.at(-1)!]!, attrs);
        if (computed.has(node) !== isEarly) return;
        const outputs = this.apply(
          op,
          inputs.map((input) => values[input]!),
          attrs,
        );
        outputs.forEach((output, place) => (values[firstOutputs[node]! + place] = output));
      });
    }
    return values;
  }

  #check(op: string, first: Type, last: Value, attrs: Attrs): void {
    const range = ranges[op]?.(first, attrs);
    if (!range || isEmpty(last)) return;
    const [{ low, end, message }, { origin }, known] = [range, this, this.#checked.get(last) ?? []];
    if (known.includes(`${low} ${end}`)) return;
    this.#checked.set(last, [...known, `${low} ${end}`]);
    const failure = this.#target.failures.push((value) => new NodeError(message(value), origin));
    const values = this.schedule.dense(last as Planned);
    this.schedule.add('CheckRange', { failure, count: sizeOf(last.shape), values, low, end }, { canFail: true });
  }

  #lower(op: string, inputs: Planned[], attrs: Attrs, types: Type[]): Planned | Planned[] | undefined {
    const lowering = lowerings[op as keyof typeof lowerings];
    if (lowering) return lowering(this, inputs as never, attrs as never, ...types);
    if (op === 'cast' && inputs[0]!.dtype === attrs.dtype) return inputs;
    const name = `${op === 'cast' ? CASTS[attrs.dtype as string] : op}:${elementTypeOf(inputs.at(-1)!)}`;
    const isAlike = types.every(({ shape }) => sizeOf(shape) === sizeOf(types[0]!.shape));
    return isAlike && FUNCTIONS.has(name) ? this.schedule.map(name, inputs, types) : undefined;
  }

  #valueIn(buffer: Buffer, type: Type): Value {
    const view = denseView(shapeInMemory(type), buffer);
    if (!isComplex(type)) return inMemory(type.dtype, view);
    const [real, imag] = this.apply('unstack', [inMemory('float32', view)], { axis: view.shape.length - 1 });
    return complex(real!, imag!);
  }

  /**
   * Reserves a buffer for an output or new state. The value is copied unless it fills an unplaced, unclaimed buffer.
   */
  #claim(given: Value): Buffer {
    if (isEmpty(given)) return newView(given).buffer;
    const axis = given.shape.length;
    const value = (isComplex(given) ? this.op('stack', [given.real, given.imag], { axis }) : given) as Planned;
    let view = this.schedule.view(value);
    if (!isWholeBuffer(view) || view.buffer.base !== undefined || this.#claimed.has(view.buffer))
      this.schedule.write(value, (view = newView(value)));
    this.#claimed.add(view.buffer);
    return view.buffer;
  }

  /**
   * Lets new state overwrite old state, if no later step reads the old state or can fail. Otherwise a copy is added at
   * the end, so that a failed run leaves the state unchanged.
   */
  #updateState(steps: Step[], changes: [old: Buffer, next: Buffer][]): void {
    const lives = lifetimes(steps);
    const lastToFail = steps.findLastIndex(({ canFail }) => canFail);
    for (const [old, next] of changes) {
      const [written, read] = [lives.get(next)!.first, lives.get(old)?.last ?? -1];
      if (written > lastToFail && (read < written || (read === written && steps[written]!.mayOverwrite?.(next, old)))) {
        next.base = old.base;
        continue;
      }
      const dtype = next.type === 'int32' ? 'int32' : 'float32';
      this.schedule.write(inMemory(dtype, denseView([next.size], next)), denseView([old.size], old));
      this.schedule.complete(old);
    }
  }
}
