import type * as tf from '@tensorflow/tfjs';
import {
  allocate,
  GraphBuilder,
  sizeOf,
  type Elements,
  type Graph,
  type Program,
  type Type,
  type Value,
} from '@x/graph';
import { Source, type Mark, type Traced } from '../recording/trail.ts';
import { noteNewer, storedTensor, storedVariable, type AnyExecutor } from './residence.ts';

/** Feeds of up to this size, such as rates and random keys, travel together with the others of their type. */
const MAX_PACKED_SIZE = 2;

/** One input of the graph: the places among a call's feeds of those that it is made of. */
interface Input {
  type: Type;
  places: number[];
}

/** The graph of one way through a step, ready to run. */
export class Plan {
  readonly graph: Graph;
  readonly #executor: AnyExecutor;
  readonly #program: Program<boolean>;
  readonly #inputs: Input[];
  /** For each entry of the state: its variable, or its place among a call's large captured tensors. */
  readonly #state: (tf.Variable | number)[] = [];
  readonly #written = new Set<tf.Variable>();

  constructor(end: Mark, executor: AnyExecutor) {
    const marks = end.way();
    const needed = neededMarks(marks);
    const b = new GraphBuilder();
    const values = new Map<Traced, Value>();
    const feeds = marks.filter(({ op }) => op === Source.feed);
    this.#inputs = groupFeeds(feeds, needed);
    for (const { type, places } of this.#inputs) {
      const rows = places.length > 1 ? b.apply('unstack', [b.input(type)], { axis: 0 }) : [b.input(type)];
      places.forEach((place, row) => values.set(feeds[place]!.outputs[0]!, rows[row]!));
    }

    const updates = new Map<Traced, Value>();
    let captured = 0;
    for (const mark of marks) {
      const { op, attrs, outputs, inputs } = mark;
      const source = op === Source.captured ? captured++ : (attrs.variable as tf.Variable | undefined);
      if (!needed.has(mark)) continue;
      if (source !== undefined) {
        this.#state.push(source);
        values.set(outputs[0]!, b.state(outputs[0]!));
        updates.set(outputs[0]!, values.get(outputs[0]!)!);
      } else if (op === Source.assign) {
        updates.set(inputs[0]!, values.get(inputs[1]!)!);
        this.#written.add(inputs[0]!.mark.attrs.variable as tf.Variable);
      } else if (op[0] !== '#') {
        b.origin = mark.origin;
        b.apply(
          op,
          inputs.map((input) => values.get(input)!),
          attrs,
        ).forEach((value, index) => values.set(outputs[index]!, value));
      }
    }
    this.graph = b.finish(
      end.inputs.map((input) => values.get(input)!),
      [...updates.values()],
    );
    [this.#executor, this.#program] = [executor, executor.prepare(this.graph)];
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
    // Before the run, as one that fails half way may have updated some.
    for (const variable of this.#written) noteNewer(variable, 'executor');
    return this.#program.run(inputs, state);
  }

  dispose(): void {
    this.#program.dispose();
  }
}

function neededMarks(marks: Mark[]): Set<Mark> {
  const needed = new Set<Mark>();
  for (const mark of marks.toReversed()) {
    if (mark.op === Source.end || mark.op === Source.assign || mark.op === 'check') needed.add(mark);
    if (needed.has(mark)) for (const input of mark.inputs) needed.add(input.mark);
  }
  return needed;
}

function groupFeeds(feeds: Mark[], needed: Set<Mark>): Input[] {
  const groups = new Map<string | number, Input>();
  feeds.forEach((mark, place) => {
    const { dtype, shape } = mark.outputs[0]!;
    const key = sizeOf(shape) <= MAX_PACKED_SIZE ? `${dtype} ${shape}` : place;
    if (!needed.has(mark)) return;
    if (!groups.has(key)) groups.set(key, { type: { dtype, shape }, places: [] });
    groups.get(key)!.places.push(place);
  });
  return [...groups.values()].map(({ type, places }) => ({
    places,
    type: places.length > 1 ? { ...type, shape: [places.length, ...type.shape] } : type,
  }));
}
