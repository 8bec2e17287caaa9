import type { Buffer, View } from '../memory/views.ts';

/** A term is a value inside a fused loop. It has the loop's size or, if `isPerRow`, one element for each row. */
export interface Term {
  readonly op: LoopOp;
  readonly isPerRow: boolean;
  /** A term gets a buffer only if something outside the loop reads it. */
  buffer?: Buffer;
}

export interface LoopOp {
  loop: Loop;
  /** The name is an elementwise function with its type, such as `add:float32`, another `LoopOpKind`, or `columnSum`. */
  name: string;
  inputs: Term[];
  readonly outputs: Term[];
  /** A load reads this view. A store or a `columnSum` writes it. */
  readonly view?: View;
}

/** With a longer unit, the few blocks that a loop works on would not fit the cache. */
const MAX_UNIT = 16384;

const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
export const commonMultiple = (a: number, b: number): number => (a / divisor(a, b)) * b;

/** A fused loop: ops over the same elements, which run together a block at a time. */
export class Loop {
  readonly size: number;
  readonly ops: LoopOp[] = [];
  /** This is the length of a row. It is undefined until the loop has an op that works on rows. */
  columns: number | undefined;
  /** A block's length is a multiple of this, so that no row is cut. */
  unit = 1;
  /** A closed loop has its position in the schedule, so it can take only ops that read nothing from outside. */
  isClosed = false;

  constructor(size: number) {
    this.size = size;
  }

  add(name: string, inputs: Term[], outputs: number, isPerRow: boolean, view?: View): LoopOp {
    const op: LoopOp = { loop: this, name, inputs, outputs: [], view };
    for (let count = 0; count < outputs; count++) op.outputs.push({ op, isPerRow });
    this.ops.push(op);
    return op;
  }

  /** Adopts a row length and a block unit. Returns false, and changes nothing, if they conflict with the loop's own. */
  adopt({ columns, unit }: Pick<Loop, 'columns' | 'unit'>): boolean {
    const common = commonMultiple(this.unit, unit);
    if (common > MAX_UNIT && this.unit > 1 && common !== this.unit) return false;
    if (columns !== undefined && (this.columns ?? columns) !== columns) return false;
    this.columns = this.columns ?? columns;
    this.unit = common;
    return true;
  }

  /** Merges another open loop into this one. Returns false if their sizes or rows conflict. */
  absorb(other: Loop): boolean {
    if (other === this) return true;
    if (other.size !== this.size || !this.adopt(other)) return false;
    for (const op of other.ops) this.ops.push(Object.assign(op, { loop: this }));
    return true;
  }
}
