import { attention, fusedAttention } from './attention.ts';
import { control } from './control.ts';
import { convolutions } from './convolutions.ts';
import { elementwise } from './elementwise.ts';
import { indexing } from './indexing.ts';
import { normalization } from './normalization.ts';
import type { Operator } from './operator.ts';
import { poolings } from './poolings.ts';
import { products } from './products.ts';
import { recurrent } from './recurrent.ts';
import { reductions } from './reductions.ts';
import { resize } from './resize.ts';
import { shapes } from './shapes.ts';

/** The operators that a file may have, under the manual's headings. `Constant` is read with the file. */
export const families: Record<string, Record<string, Operator>> = {
  'Single elements': elementwise,
  Shapes: shapes,
  Indexing: indexing,
  Reductions: reductions,
  Products: products,
  Pictures: { ...convolutions, ...poolings, ...resize },
  Normalization: normalization,
  'Attention and recurrence': { ...attention, ...recurrent },
  'Control and sequences': control,
};

export const operators: ReadonlyMap<string, Operator> = new Map(
  Object.values(families).flatMap(Object.entries<Operator>),
);

/** Those, and what `fuse` adds. */
export const operatorOf = (op: string): Operator => (op === '#Attention' ? fusedAttention : operators.get(op)!);
