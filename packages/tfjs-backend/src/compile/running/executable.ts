import type * as tf from '@tensorflow/tfjs';
import { allocate, sizeOf, type Elements, type Graph, type Program, type Type } from '@x/graph';
import { PseudoOp, type TraceNode, type Traced } from '../recording/trace.ts';
import { noteNewer, storedTensor, storedVariable, type AnyExecutor } from './buffers.ts';
import { Lowering, withDependencies } from './lowering.ts';

/**
 * Feeds with up to this many elements, such as rates and random keys, are stacked into one graph input for each type.
 */
const MAX_PACKED_SIZE = 2;

/** One input of the graph. `places` has the indices, among a call's feeds, of the feeds that are stacked into it. */
interface Input {
  type: Type;
  places: number[];
}

/** Nodes of these kinds have side effects, so they are kept even though no other node reads them. */
const EFFECTS: string[] = [PseudoOp.end, PseudoOp.assign, 'check'];

/** Frees the graphs of a step that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry((program: Program<boolean>) => program.dispose());

/**
 * A trace that has been lowered to a graph and prepared by an executor, with all that is needed to run it on a call's
 * feeds.
 */
export class Executable {
  readonly graph: Graph;
  readonly #executor: AnyExecutor;
  readonly #program: Program<boolean>;
  readonly #inputs: Input[];
  /** The source of each entry of the graph's state: a variable, or an index into the call's large captured tensors. */
  readonly #state: (tf.Variable | number)[] = [];
  readonly #written = new Set<tf.Variable>();

  constructor(end: TraceNode, executor: AnyExecutor) {
    const nodes = end.trace();
    const needed = withDependencies(nodes.filter(({ op }) => EFFECTS.includes(op)));
    const b = new Lowering();
    const feeds = nodes.filter(({ op }) => op === PseudoOp.feed);
    this.#inputs = groupFeeds(feeds, needed);
    for (const { type, places } of this.#inputs) {
      const rows = places.length > 1 ? b.apply('unstack', [b.input(type)], { axis: 0 }) : [b.input(type)];
      places.forEach((place, row) => b.define(feeds[place]!, [rows[row]!]));
    }

    /** This maps the initial value of each entry of the state to its final value. */
    const updates = new Map<Traced, Traced>();
    let captured = 0;
    for (const node of nodes) {
      const { op, attrs, outputs, inputs } = node;
      const source = op === PseudoOp.captured ? captured++ : (attrs.variable as tf.Variable | undefined);
      if (!needed.has(node)) continue;
      if (source !== undefined) {
        this.#state.push(source);
        b.define(node, [b.state(outputs[0]!)]);
        updates.set(outputs[0]!, outputs[0]!);
      } else if (op === PseudoOp.assign) {
        updates.set(inputs[0]!, inputs[1]!);
        this.#written.add(inputs[0]!.node.attrs.variable as tf.Variable);
      } else if (op !== PseudoOp.feed && op !== PseudoOp.end) b.write(node);
    }
    this.graph = b.finish(b.valuesOf(end.inputs), b.valuesOf([...updates.values()]));
    this.#executor = executor;
    this.#program = executor.prepare(this.graph);
    abandoned.register(this, this.#program, this);
  }

  run(feeds: readonly Elements[], captured: readonly tf.Tensor[]): Elements[] | Promise<Elements[]> {
    const executor = this.#executor;
    const state = this.#state.map((source) => {
      return typeof source === 'number' ? storedTensor(captured[source]!, executor) : storedVariable(source, executor);
    });
    const inputs = this.#inputs.map(({ type, places }) => {
      if (places.length === 1) return feeds[places[0]!]!;
      const packed = allocate(type);
      let at = 0;
      for (const place of places)
        for (let index = 0; index < feeds[place]!.length; index++) packed[at++] = feeds[place]![index]!;
      return packed;
    });
    // tfjs's copies are marked as outdated before the run, because a run that fails half way may have updated some
    // buffers.
    for (const variable of this.#written) noteNewer(variable, 'executor');
    return this.#program.run(inputs, state);
  }

  dispose(): void {
    abandoned.unregister(this);
    this.#program.dispose();
  }
}

function groupFeeds(feeds: TraceNode[], needed: Set<TraceNode>): Input[] {
  const groups = new Map<string | number, Input>();
  feeds.forEach((node, place) => {
    const { dtype, shape } = node.outputs[0]!;
    const key = sizeOf(shape) <= MAX_PACKED_SIZE ? `${dtype} ${shape}` : place;
    if (!needed.has(node)) return;
    if (!groups.has(key)) groups.set(key, { type: { dtype, shape }, places: [] });
    groups.get(key)!.places.push(place);
  });
  return [...groups.values()].map(({ type, places }) => ({
    places,
    type: places.length > 1 ? { ...type, shape: [places.length, ...type.shape] } : type,
  }));
}
