import { Builder, type ScanBody, type Turn, type Value } from '../core/builder.ts';
import type { Attrs, Type } from '../core/graph.ts';
import { describeType, sameShape } from '../core/shapes.ts';
import { elementwise } from './composites/elementwise.ts';
import { network } from './composites/network.ts';
import { normalization } from './composites/normalization.ts';
import { random } from './composites/random.ts';
import { recurrent } from './composites/recurrent.ts';
import { resize } from './composites/resize.ts';
import { structure } from './composites/structure.ts';
import { updates } from './composites/updates.ts';
import { need, type Composite, type Primitive } from './definition.ts';
import { primitives } from './primitives.ts';

const composites = {
  ...elementwise,
  ...structure,
  ...network,
  ...normalization,
  ...recurrent,
  ...random,
  ...resize,
  ...updates,
};

/** An op that every executor must have. */
export type PrimitiveName = keyof typeof primitives;
/** An op that has a definition in other ops. */
export type CompositeName = keyof typeof composites;
/** Any op of a graph. */
export type OpName = PrimitiveName | CompositeName;

const primitiveByName = new Map<string, Primitive>(Object.entries(primitives));
const compositeByName = new Map<string, Composite>(Object.entries(composites));

/** Whether an op has a definition in other ops. */
export const isComposite = (op: string): boolean => compositeByName.has(op);

const asList = <Item>(items: Item | Item[]): Item[] => (Array.isArray(items) ? items : [items]);

/** Applies a composite's definition in its place. */
export function expand(b: Builder, op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
  const composite = compositeByName.get(op);
  if (!composite)
    throw new RangeError(`There is no ${primitiveByName.has(op) ? 'kernel for the primitive' : 'op'} ${op}.`);
  return b.scoped(() => asList(composite(b, inputs as never, attrs as never)));
}

/** Computes nothing but types. */
class Typer extends Builder {
  apply(op: string, inputs: readonly Type[], attrs: Attrs = {}): Type[] {
    const primitive = primitiveByName.get(op);
    return primitive ? asList(primitive(inputs as never, attrs as never)) : expand(this, op, inputs, attrs);
  }

  override scan(carries: Type[], sequences: Type[], _reverse: boolean, body: ScanBody): Turn {
    const length = sequences[0]?.shape[0] ?? 0;
    need(length > 0 && sequences.every(({ shape }) => shape[0] === length), 'the sequences need one length, above 0');
    const turn = body(
      carries,
      sequences.map(({ dtype, shape }) => ({ dtype, shape: shape.slice(1) })),
    );
    need(
      carries.every(({ shape }, i) => sameShape(shape, turn.carries[i]!.shape)),
      'a carry must keep its shape',
    );
    return { carries, rows: turn.rows.map(({ dtype, shape }) => ({ dtype, shape: [length, ...shape] })) };
  }
}

const typer = new Typer();

/** The types of an op's outputs, by rule. It throws, and says why, if the inputs do not fit. */
export function inferTypes(op: string, inputs: readonly Type[], attrs?: Attrs): Type[] {
  try {
    return typer.apply(op, inputs, attrs).map(({ dtype, shape }) => ({ dtype, shape }));
  } catch (error) {
    const cause = (error as Error).message.replace(/\.$/, '');
    throw new RangeError(`${op} cannot take ${inputs.map(describeType).join(', ')}: ${cause}.`, { cause: error });
  }
}
