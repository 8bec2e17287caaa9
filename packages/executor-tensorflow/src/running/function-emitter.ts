import type { Attrs, Elements, ScanBody, Turn, Type, Value } from '@x/graph';
import type { FunctionNode } from '../library/encode-function.ts';
import { Code, resolve, type Settings } from '../library/signatures.ts';
import { Emitter } from '../lowering/emitter.ts';
import type { Tensor, Typed } from '../lowering/lowering.ts';

/** One loop of TensorFlow's, with the values from outside that it has let in. */
interface Loop {
  name: string;
  outer: Loop | undefined;
  entered: Map<string, Tensor>;
}

export interface Source {
  /** How a node names it as an input. */
  name: string;
  /** None for an argument. */
  node?: WrittenNode;
  loop?: Loop | undefined;
}

export interface WrittenNode extends FunctionNode {
  origin: string | undefined;
  /** The nodes that it needs. */
  after: (WrittenNode | undefined)[];
}

export const sourceOf = ({ source }: Tensor): Source => source as Source;

/** How many turns of a loop may overlap. */
const PARALLEL_TURNS = 4;

/**
 * Writes the nodes of a function. All constants, shapes too, are its arguments, so graphs that differ only in their
 * sizes come out as the same function.
 */
export class FunctionEmitter extends Emitter {
  readonly nodes: WrittenNode[] = [];
  readonly literals: { name: string; type: Type; elements: Elements }[] = [];
  readonly #unrolls: boolean;
  readonly #literalsByValue = new Map<string, Tensor>();
  readonly #known = new Map<string, Tensor[]>();
  /** The rows that each stack was made of. */
  readonly #stacked = new Map<unknown, Typed[]>();
  #loop: Loop | undefined;

  constructor(unrolls: boolean) {
    super();
    this.#unrolls = unrolls;
  }

  override apply(op: string, inputs: readonly Type[], attrs: Attrs = {}): Typed[] {
    const rows = op === 'unstack' && attrs.axis === 0 && this.#stacked.get((inputs[0] as Typed).source);
    if (rows) return rows;
    const outputs = super.apply(op, inputs, attrs);
    if (op === 'stack' && attrs.axis === 0) this.#stacked.set(outputs[0]!.source, inputs as Typed[]);
    return outputs;
  }

  /** An op without effects, which is written once however often it is asked for. */
  emit(op: string, inputs: (Tensor | Tensor[])[], settings: Settings = {}): Tensor[] {
    const key = `${op} ${this.#loop?.name} ${inputs.flat().map((input) => sourceOf(input).name)} ${Object.values(settings)}`;
    if (!this.#known.has(key)) this.#known.set(key, this.write(op, inputs, settings).outputs);
    return this.#known.get(key)!;
  }

  write(op: string, inputs: (Tensor | Tensor[])[], settings: Settings = {}): { node: WrittenNode; outputs: Tensor[] } {
    const { attributes, outputs } = resolve(op, inputs, settings);
    const sources = inputs.flat().map((input) => sourceOf(op === 'Enter' ? input : this.#inside(input, this.#loop)));
    const name = `n${this.nodes.length}`;
    const node = {
      name,
      op,
      attributes,
      origin: this.origin,
      inputs: sources.map((source) => source.name),
      after: sources.map((source) => source.node),
    };
    this.nodes.push(node);
    return {
      node,
      outputs: outputs.map((output) => ({
        code: output.code,
        source: { name: `${name}:${output.name}`, node, loop: this.#loop },
      })),
    };
  }

  literal(type: Type, elements: Elements): Tensor {
    const key = `${type.dtype} ${type.shape} ${new Uint8Array(elements.buffer)}`;
    if (!this.#literalsByValue.has(key)) {
      const name = `c${this.literals.length}`;
      this.literals.push({ name, type, elements });
      this.#literalsByValue.set(key, { code: Code[type.dtype], source: { name } });
    }
    return this.#literalsByValue.get(key)!;
  }

  when(condition: Tensor, inputs: Tensor[], change: (inputs: Tensor[]) => Tensor): Tensor {
    const ways = inputs.map((input) => this.emit('Switch', [input, condition]));
    return this.one('Merge', [[ways[0]![0]!, change(ways.map((way) => way[1]!))]]);
  }

  override scan(carries: Value[], sequences: Value[], reverse: boolean, body: ScanBody): Turn {
    if (this.#unrolls) return super.scan(carries, sequences, reverse, body);
    const length = sequences[0]!.shape[0]!;
    const outer = this.#loop;
    // Scalars that are never arguments by chance of the length, which would make another function of this one.
    const [first, end, stride] = this.emit('Unpack', [this.ints(reverse ? [length - 1, -1, -1] : [0, length, 1])], {
      num: 3,
    }) as [Tensor, Tensor, Tensor];
    const loop = (this.#loop = { name: `loop${this.nodes.length}`, outer, entered: new Map() });

    // The turn's number, a token that orders the writes of rows, and the carries.
    const merges = [first, this.scalar(0) as Typed, ...(carries as Typed[])].map((start) => {
      const entered = this.#enter(start, loop, false);
      return this.write('Merge', [[entered, entered]]);
    });
    const goesOn = this.one('LoopCond', [this.one('NotEqual', [merges[0]!.outputs[0]!, end])]);
    const ways = merges.map(({ outputs }) => this.emit('Switch', [outputs[0]!, goesOn]));
    const time = this.one('Identity', [ways[0]![1]!]);
    const turn = body(
      carries.map((carry, index) => this.typed(ways[index + 2]![1]!, carry)),
      (sequences as Typed[]).map((all) =>
        this.typed(this.one('GatherV2', [all, time, this.ints(0)]), { ...all, shape: all.shape.slice(1) }),
      ),
    );

    this.#loop = outer;
    const size = this.one('Maximum', [this.one('AddV2', [first, this.ints(1)]), end]);
    const arrays = (turn.rows as Typed[]).map(
      ({ code }) => this.write('TensorArrayV3', [size], { dtype: code }).outputs[0]!,
    );
    this.#loop = loop;
    const token = arrays.reduce(
      (flow, array, index) => this.one('TensorArrayWriteV3', [array, time, turn.rows[index] as Typed, flow]),
      ways[1]![1]!,
    );
    [this.one('AddV2', [time, stride]), token, ...(turn.carries as Typed[])].forEach((value, index) => {
      const { node, outputs } = this.write('NextIteration', [value]);
      // A carry that does not depend on the turn must still end with the loop.
      waitFor(node, [sourceOf(time).node!]);
      merges[index]!.node.inputs[1] = sourceOf(outputs[0]!).name;
      merges[index]!.node.after[1] = node;
    });
    const [, written, ...last] = ways.map(([leaving]) => {
      const exit = this.one('Exit', [leaving!]);
      sourceOf(exit).loop = outer;
      return exit;
    });

    this.#loop = outer;
    const times = this.one('Range', [this.ints(0), size, this.ints(1)]);
    return {
      carries: carries.map((carry, index) => this.typed(last[index]!, carry)),
      rows: (turn.rows as Typed[]).map(({ code, dtype, shape }, index) =>
        this.typed(this.one('TensorArrayGatherV3', [arrays[index]!, times, written!], { dtype: code }), {
          dtype,
          shape: [length, ...shape],
        }),
      ),
    };
  }

  #inside(tensor: Tensor, loop: Loop | undefined): Tensor {
    const { name, loop: home } = sourceOf(tensor);
    if (home === loop || !loop) return tensor;
    if (!loop.entered.has(name)) loop.entered.set(name, this.#enter(tensor, loop, true));
    return loop.entered.get(name)!;
  }

  #enter(tensor: Tensor, loop: Loop, isConstant: boolean): Tensor {
    const settings = { frame_name: loop.name, is_constant: isConstant, parallel_iterations: PARALLEL_TURNS };
    const entered = this.write('Enter', [this.#inside(tensor, loop.outer)], settings).outputs[0]!;
    sourceOf(entered).loop = loop;
    return entered;
  }
}

/** Makes `node` run after the `others`. */
export function waitFor(node: WrittenNode, others: readonly WrittenNode[]): void {
  node.inputs.push(...others.map(({ name }) => `^${name}`));
  node.after.push(...others);
}
