import {
  Builder,
  expand,
  inferTypes,
  isComposite,
  sizeOf,
  type Attrs,
  type Graph,
  type Type,
  type Value,
} from '@x/graph';
import { shapeInMemory } from '../library/sizes.ts';
import type { Plan, Planner } from './lowering/lowering.ts';
import { lowerings } from './lowering/table.ts';
import type { Constants } from './planning/constants.ts';
import { CONSTANTS, lifetimes, placeBuffers } from './planning/place-buffers.ts';
import { inMemory, Schedule, type Planned } from './planning/schedule.ts';
import type { Step } from './planning/steps.ts';
import { Buffer, denseView, isWholeBuffer, type View } from './planning/views.ts';

export interface Target {
  threads: number;
  /** The names in kernels/elementwise.h. */
  elementwise: ReadonlySet<string>;
  constants: Constants;
}

export const hasKernel = (op: string, elementwise: Target['elementwise']): boolean =>
  Object.hasOwn(lowerings, op) || elementwise.has(`${op}:float`);

/** Plans a graph whose inputs, state and outputs each lie at a base of their own. */
export function planGraph(graph: Graph, target: Target): Plan {
  return new GraphPlanner(target).plan(graph);
}

class GraphPlanner extends Builder implements Planner {
  readonly schedule: Schedule;
  readonly constants: Constants;
  readonly #target: Target;
  /** The buffers that are to be an output or new state. */
  readonly #claimed = new Set<Buffer>();
  #bases = CONSTANTS + 1;

  constructor(target: Target) {
    super();
    this.#target = target;
    this.constants = target.constants;
    this.schedule = new Schedule(target.threads);
  }

  plan(graph: Graph): Plan {
    const sources = [...graph.inputs, ...graph.state].map((type) => fresh(type, this.#bases++));
    const values = this.replay(graph, sources) as Planned[];
    for (const output of graph.outputs) this.#own(values[output]!).base = this.#bases++;
    const changes = sources.slice(graph.inputs.length).flatMap((old, index): [Buffer, Buffer][] => {
      const value = values[graph.updates[index]!]!;
      return value === old || sizeOf(value.shape) === 0 ? [] : [[(old.source as View).buffer, this.#own(value)]];
    });
    for (const buffer of this.#claimed) this.schedule.complete(buffer);
    const steps = this.schedule.takeSteps();
    this.#update(steps, changes);
    steps.push(...this.schedule.takeSteps());
    return { steps, workspace: placeBuffers(steps) };
  }

  planBody(body: Graph): Plan {
    return planGraph(body, { ...this.#target, threads: 1 });
  }

  isElementwise(op: string): boolean {
    return op === 'cast' || this.#target.elementwise.has(`${op}:float`);
  }

  apply(op: string, given: readonly Value[], attrs: Attrs = {}): Planned[] {
    const [inputs, types] = [given as Planned[], inferTypes(op, given, attrs)];
    const isEmpty = ({ shape }: Type): boolean => sizeOf(shape) === 0;
    if (op !== 'check' && types.every(isEmpty)) return types.map((type) => fresh(type));
    const isPlain = [...inputs, ...types].every((type) => !isEmpty(type) && type.dtype !== 'complex64');
    const planned = isPlain && this.#lower(op, inputs, attrs, types);
    if (planned) return [planned].flat();
    return isComposite(op) && op !== 'scan'
      ? (expand(this, op, inputs, attrs) as Planned[])
      : this.#leave(op, inputs, attrs, types);
  }

  #lower(op: string, inputs: Planned[], attrs: Attrs, types: Type[]): Planned | Planned[] | undefined {
    const lowering = lowerings[op as keyof typeof lowerings];
    if (lowering) return lowering(this, inputs as never, attrs as never, ...types);
    if (op === 'cast' && inputs[0]!.dtype === attrs.dtype) return inputs;
    const name = `${op === 'cast' ? attrs.dtype : op}:${inputs.at(-1)!.dtype === 'float32' ? 'float' : 'int'}`;
    const isAlike = types.every(({ shape }) => shape.join() === types[0]!.shape.join());
    return isAlike && this.#target.elementwise.has(name) ? this.schedule.map(name, inputs, types) : undefined;
  }

  /** Leaves a node to TensorFlow. */
  #leave(op: string, inputs: Planned[], attrs: Attrs, outputs: Type[]): Planned[] {
    const results = outputs.map((type) => fresh(type));
    const words = [...inputs, ...results].map((x) => (sizeOf(x.shape) > 0 ? this.schedule.dense(x) : denseView([0])));
    const types = inputs.map(({ dtype, shape }) => ({ dtype, shape }));
    const node = { op, attrs, outputs, inputs: [...inputs.keys()], origin: this.origin };
    const foreign = {
      inputs: types,
      state: [],
      nodes: [node],
      outputs: outputs.map((_, i) => inputs.length + i),
      updates: [],
    };
    this.schedule.add({ words, foreign });
    return results;
  }

  /** A buffer that holds the value and nothing else, and has no place yet. */
  #own(value: Planned): Buffer {
    if (sizeOf(value.shape) === 0) return new Buffer(0);
    let view = this.schedule.view(value);
    if (!isWholeBuffer(view) || view.buffer.base !== undefined || this.#claimed.has(view.buffer))
      this.schedule.write(value, (view = denseView(view.shape)));
    this.#claimed.add(view.buffer);
    return view.buffer;
  }

  /** New state is written in the old one's place if nothing reads that later or can still fail, and else copied there. */
  #update(steps: Step[], changes: [old: Buffer, next: Buffer][]): void {
    const lives = lifetimes(steps);
    const lastToFail = steps.findLastIndex(({ failure, foreign }) => failure ?? foreign);
    for (const [old, next] of changes) {
      const [written, read] = [lives.get(next)!.first, lives.get(old)?.last ?? -1];
      if (written > lastToFail && (read < written || (read === written && steps[written]!.mayOverwrite?.(next, old)))) {
        next.base = old.base;
        continue;
      }
      this.schedule.write(inMemory('float32', denseView([next.size], next)), denseView([old.size], old));
      this.schedule.complete(old);
    }
  }
}

function fresh(type: Type, base?: number): Planned {
  const shape = shapeInMemory(type);
  return { dtype: type.dtype, shape: type.shape, source: denseView(shape, new Buffer(sizeOf(shape), base)) };
}
