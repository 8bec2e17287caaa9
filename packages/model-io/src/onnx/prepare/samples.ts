import { LIMITS } from '../core/limits.ts';
import type { Network, Node } from '../core/network.ts';
import { families } from '../operators/table.ts';

/** Their first input has the samples, and the others are weights or settings. */
const PER_SAMPLE =
  /^(Identity|Dropout|Conv|ConvTranspose|.*Pool|(Batch|Instance|Group)Normalization|LRN|DepthToSpace|SpaceToDepth)$/;
const ALONG_AN_AXIS = /^(Softmax|LogSoftmax|Split|(Layer|RMS)Normalization)$/;

/** Follows the samples through a network whose inputs have `batch` of them along their first axis. */
class SampleTracker {
  /** Of each value so far that has the samples, and nothing else, along its first axis. */
  readonly ranks = new Map<string, number>();
  readonly #network: Network;
  readonly #batch: number;
  /** Of constants that are computed, where that is plain. */
  readonly #shapes = new Map<string, readonly unknown[] | undefined>();

  constructor(network: Network, batch: number) {
    this.#network = network;
    this.#batch = batch;
    for (const name of network.body.inputs) this.ranks.set(name, network.ports.get(name)!.shape!.length);
  }

  /** Takes the next node, and says whether it keeps the samples apart. */
  follow(node: Node): boolean {
    const { op, inputs, outputs } = node;
    const readsSamples = inputs.some((name) => this.ranks.has(name));
    if (!readsSamples) {
      if (op === 'Identity' || op === 'Cast') this.#shapes.set(outputs[0]!, this.#shapeOf(inputs[0]));
      if (op === 'Transpose')
        this.#shapes.set(
          outputs[0]!,
          this.#shapeOf(inputs[0])?.map(() => null),
        );
      // A branch or a loop may read them without an input.
      return !Object.hasOwn(families['Control and sequences']!, op);
    }
    const rank = this.#rankAfter(node);
    if (rank) for (const name of outputs.filter(Boolean)) this.ranks.set(name, rank);
    return Boolean(rank);
  }

  /** The rank of a node's results, or nothing if they might not have the samples along their first axis. */
  #rankAfter({ op, inputs, attrs }: Node): number | false {
    const ranks = inputs.map((name) => this.ranks.get(name));
    const rank = ranks.find(Boolean)!;
    const spares = (axes: unknown[], of = rank): boolean =>
      axes.length > 0 && axes.every((axis) => axis !== 0 && axis !== -of);
    const broadcasts = (name: string): boolean => {
      const shape = this.#shapeOf(name);
      if (this.ranks.has(name)) return this.ranks.get(name) === rank;
      return !name || (shape !== undefined && (shape.length < rank || (shape.length === rank && shape[0] === 1)));
    };
    const secondRank = this.#shapeOf(inputs[1])?.length ?? NaN;

    if (Object.hasOwn(families['Single elements']!, op)) return inputs.every(broadcasts) && rank;
    if (op === 'Concat') return ranks.every((each) => each === rank) && spares([attrs.axis]) && rank;
    if (op === 'MatMul' && ranks[0] === ranks[1]) return rank > 2 && rank;
    if (op === 'Gather' && !ranks[0]) return attrs.axis === 0 && rank + (this.#shapeOf(inputs[0])?.length ?? NaN) - 1;
    if (ranks.slice(1).some(Boolean)) return false;

    if (PER_SAMPLE.test(op)) return rank;
    if (ALONG_AN_AXIS.test(op)) return spares([attrs.axis ?? -1]) && rank;
    if (op === 'MatMul') return rank > 1 && secondRank <= 2 && rank + secondRank - 2;
    if (op === 'Gemm') return !attrs.transA && inputs.slice(2).every(broadcasts) && 2;
    if (op === 'Gather') return spares([attrs.axis]) && rank + secondRank - 1;
    if (op === 'Flatten') return attrs.axis === 1 && 2;
    if (op === 'Transpose') return (attrs.perm as number[] | undefined)?.[0] === 0 && rank;
    if (op === 'Resize') return !inputs[3] && !attrs.axes && this.#numbers(inputs[2])[0] === 1 && rank;
    if (op === 'Slice') return spares(this.#numbers(inputs[3])) && rank;
    const given = this.#numbers(inputs[1]);
    if (op === 'Reshape') return given[0] === this.#batch && !given.includes(0) && given.length;

    const axes = /^Arg/.test(op) ? [attrs.axis] : ((attrs.axes as number[] | undefined) ?? given);
    if (op === 'Unsqueeze') return spares(axes, rank + axes.length) && rank + axes.length;
    return /^(Reduce|Arg|Squeeze)/.test(op) && spares(axes) && (attrs.keepdims ? rank : rank - axes.length);
  }

  #shapeOf(name = ''): readonly unknown[] | undefined {
    const { literals, ports } = this.#network;
    return literals.get(name)?.shape ?? ports.get(name)?.shape ?? this.#shapes.get(name);
  }

  #numbers(name = ''): number[] {
    const { elements = [] } = this.#network.literals.get(name) ?? {};
    // A longer list is a weight, and no setting.
    return elements.length > LIMITS.rank ? [] : Array.from(elements);
  }
}

/** The values that have the samples along their first axis, if every node plainly keeps them there and apart. */
export function valuesWithSamples(network: Network, batch: number): Set<string> | undefined {
  const tracker = new SampleTracker(network, batch);
  return network.body.nodes.every((node) => tracker.follow(node)) ? new Set(tracker.ranks.keys()) : undefined;
}
