import {
  Builder,
  expand,
  inferTypes,
  sizeOf,
  type Attrs,
  type Graph,
  type Shape,
  type Type,
  type Value,
} from '@x/graph';
import { DataType } from '../format/index.ts';
import { onComplex } from './complex.ts';
import {
  typed,
  type ElementType,
  type Emit,
  type Guard,
  type Lowering,
  type Settings,
  type Target,
  type Tensor,
  type Typed,
} from './lowering.ts';
import { lowerings } from './table.ts';
import { Writer } from './writer.ts';

/** The ops that only move elements. Providers lack most of them for booleans, which go through them as floats. */
const MOVES = new Set('broadcast transpose slice pad concat split reverse gather scatterSet select'.split(' '));
/** The ops that may fail, which the body of a loop has no way to tell. */
const GUARDED = new Set(['check', 'gather', 'scatterAdd', 'scatterSet']);

const mayFail = ({ nodes }: Graph): boolean =>
  nodes.some(({ op, attrs }) => GUARDED.has(op) || (op === 'scan' && mayFail(attrs.body as Graph)));

/** Turns the ops of a graph into ONNX's. */
export class Emitter extends Builder implements Emit {
  readonly target: Target;
  readonly writer = new Writer();
  readonly guards: Guard[] = [];
  /** For each guard, the least and the greatest value. */
  readonly extremes: Value[] = [];
  /** The values whose types are known. */
  readonly values: Typed[] = [];

  constructor(target: Target) {
    super();
    this.target = target;
  }

  apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Typed[] {
    const types = inferTypes(op, inputs, attrs);
    const lowering = (lowerings as Record<string, Lowering | undefined>)[op];
    if ([...inputs, ...types].some(({ dtype }) => dtype === 'complex64'))
      return (onComplex(this, op, inputs, attrs, types) ?? expand(this, op, inputs, attrs)) as Typed[];
    if (op !== 'check' && types.every(({ shape }) => sizeOf(shape) === 0))
      return types.map(({ dtype, shape }) => typed(this.literal(dtype, shape, []), shape, dtype));
    if (MOVES.has(op) && types[0]!.dtype === 'bool') {
      const widened = inputs.map((x, place) =>
        x.dtype !== 'bool' || (op === 'select' && place === 0) ? x : this.cast(x),
      );
      return this.apply(op, widened, attrs).map((output) => this.cast(output, 'bool') as Typed);
    }
    const tensors =
      op === 'scan'
        ? this.#loop(inputs as Typed[], attrs)
        : lowering?.(this, inputs as never, attrs as never, types[0]!);
    if (!tensors) return expand(this, op, inputs, attrs) as Typed[];
    const outputs = [tensors].flat().map((tensor, index) => typed(tensor, types[index]!.shape, types[index]!.dtype));
    this.values.push(...outputs);
    return outputs;
  }

  emit(op: string, inputs: Tensor[], settings: Settings, count: number): Tensor[] {
    return this.writer.node(op, inputs, settings, count);
  }

  one(op: string, inputs: Tensor[], settings: Settings = {}): Tensor {
    return this.emit(op, inputs, settings, 1)[0]!;
  }

  literal(type: ElementType, shape: Shape, values: ArrayLike<number>): Tensor {
    return this.writer.literal(type, shape, values);
  }

  longs(values: Shape): Tensor {
    return this.literal('int64', [values.length], values);
  }

  convert(x: Tensor, to: ElementType): Tensor {
    return this.one('Cast', [x], { to: DataType[to] });
  }

  guard(x: Type, guard: Omit<Guard, 'origin'>): void {
    if (this.target === 'portable' || sizeOf(x.shape) === 0) return;
    const flat = this.reshape(x.dtype === 'bool' ? this.cast(x, 'int32') : x, [sizeOf(x.shape)]);
    this.guards.push({ ...guard, origin: this.origin });
    // Directly, so that they stay on a GPU, which is exact up to 2 ** 24.
    for (const op of ['ReduceMin', 'ReduceMax'])
      this.extremes.push(typed(this.one(op, [flat as Typed, this.longs([0])]), [1], 'int32'));
  }

  /** Gives nothing for a scan that must be unrolled. */
  #loop(inputs: Typed[], attrs: Attrs): Tensor[] | undefined {
    const { body, carries, sequences, reverse } = attrs as {
      body: Graph;
      carries: number;
      sequences: number;
      reverse: boolean;
    };
    const isOdd = [...inputs, ...body.nodes.flatMap(({ outputs }) => outputs)].some(
      ({ shape, dtype }) => sizeOf(shape) === 0 || dtype === 'complex64',
    );
    if (isOdd || (this.target !== 'portable' && mayFail(body))) return undefined;
    const directions = (count: number): number[] => Array<number>(count).fill(Number(reverse));
    const settings = (outputs: number): Settings => ({
      num_scan_inputs: sequences,
      scan_input_directions: directions(sequences),
      ...(outputs > carries && { scan_output_directions: directions(outputs - carries) }),
    });
    return this.writer.loop('Scan', inputs.slice(0, carries + sequences), settings, () => {
      const own = body.inputs.slice(0, carries + sequences).map((type) => this.writer.input(type));
      const values = this.replay(body, [...own, ...inputs.slice(own.length)]);
      for (const output of body.outputs) this.writer.output(values[output] as Typed);
    });
  }
}
