import type { Attrs } from '../../core/graph.ts';
import { inferTypes, type OpName } from '../../ops/table.ts';
import { floats, type Sample } from '../samples.ts';

/** One use of an op: its inputs and settings. */
export type Use = [inputs: Sample[], attrs?: Attrs];

/** How some ops are tried: with broadcasting, empty and odd shapes, NaN and Infinity. */
export type Uses = Partial<Record<OpName, () => Use[]>>;

/** A use for each of the settings. */
export const each = (inputs: () => Sample[], ...settings: Attrs[]): Use[] => settings.map((attrs) => [inputs(), attrs]);

/** The same uses for several ops. */
export function alike<Name extends OpName>(uses: () => Use[], ops: Name[]): Record<Name, () => Use[]> {
  return Object.fromEntries(ops.map((op) => [op, uses])) as Record<Name, () => Use[]>;
}

/** Samples in the shapes of an op's outputs. */
export const outputOf = (op: OpName, [inputs, attrs]: Use): Sample[] =>
  inferTypes(op, inputs, attrs).map(({ shape }) => floats(...shape));
