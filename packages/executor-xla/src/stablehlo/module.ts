// Turns a stage of a graph into the text of a StableHLO module.
import { expand, inferTypes, sizeOf, type Attrs, type PrimitiveName, type Type, type Value } from '@x/graph';
import type { Stage } from '../passes/split.ts';
import { elementwise } from './elementwise.ts';
import { layout } from './layout.ts';
import { products } from './products.ts';
import { reductions } from './reductions.ts';
import { nameOf, typeText, Writer, type Lowering, type Precision } from './writer.ts';

/** The type asks for every primitive but `check`, which the guard has turned into arithmetic. */
const lowerings: Record<Exclude<PrimitiveName, 'check'>, Lowering> & Record<string, Lowering | undefined> = {
  ...elementwise,
  ...layout,
  ...reductions,
  ...products,
};

export const hasLowering = (op: string): boolean => op in lowerings;

class ModuleWriter extends Writer {
  apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    const lowering = lowerings[op];
    if (!lowering) return expand(this, op, inputs, attrs);
    const types = inferTypes(op, inputs, attrs);
    if (op !== 'constant' && types.every(({ shape }) => sizeOf(shape) === 0))
      return types.map((type) => this.#empty(type));
    return [lowering(this, inputs as never, attrs as never, ...(types as never[]))].flat();
  }

  /** Many ops of StableHLO refuse to give no elements. */
  #empty({ dtype, shape }: Type): Value {
    return this.convert(this.constant([], shape), dtype);
  }
}

/** `types` are those of all the graph's values. */
export function writeModule(
  { args, nodes, results, donated }: Stage,
  types: readonly Type[],
  precision: Precision,
): string {
  const w = new ModuleWriter(precision);
  const values: Value[] = [];
  const heirs = new Map(donated.map((number, at) => [number, ` {tf.aliasing_output = ${at} : i32}`]));
  const parameters = args.map((number) => {
    values[number] = w.declare(types[number]!);
    return `${nameOf(values[number])}: ${typeText(values[number])}${heirs.get(number) ?? ''}`;
  });
  const body = w.block(() => {
    for (const { node, first } of nodes) {
      const outputs = w.apply(
        node.op,
        node.inputs.map((input) => values[input]!),
        node.attrs,
      );
      outputs.forEach((output, at) => (values[first + at] = output));
    }
    return results.map((number) => values[number]!);
  }, 'func.return');
  const returned = results.map((number) => typeText(types[number]!));
  return `module @step {\nfunc.func public @main(${parameters}) -> (${returned}) {\n${body}\n}\n}\n`;
}
