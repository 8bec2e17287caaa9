import type { Buffer, View } from '../memory/views.ts';

/** A term is a value inside a loop. It has one element for each of the loop's, or for each of its rows. */
export interface Term {
  readonly op: LoopOp;
  readonly isPerRow: boolean;
  /** Where it is written, if something outside the loop reads it. */
  buffer?: Buffer;
}

export interface LoopOp {
  loop: Loop;
  /** An elementwise function with its type, such as `add:float32`, another `LoopOpKind`, or `columnSum`. */
  name: string;
  inputs: Term[];
  readonly outputs: Term[];
  /** What is loaded or stored, or where a sum of columns goes. */
  readonly view?: View;
}

/** Longer blocks would not leave the cache room for a few of them. */
const MAX_UNIT = 16384;

const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
export const commonMultiple = (a: number, b: number): number => (a / divisor(a, b)) * b;

/** A fused loop: ops over the same elements, which run together a block at a time. */
export class Loop {
  readonly size: number;
  readonly ops: LoopOp[] = [];
  /** The length of a row, once an op has worked on rows. */
  columns: number | undefined;
  /** A block's length is a multiple of this, so that no row is cut. */
  unit = 1;
  /** Whether it has its place among the steps. It can then take only ops that read nothing from outside. */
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

  /** Takes on a length of rows and a unit of blocks, unless they do not fit its own. */
  adopt({ columns, unit }: Pick<Loop, 'columns' | 'unit'>): boolean {
    const common = commonMultiple(this.unit, unit);
    if (common > MAX_UNIT && this.unit > 1 && common !== this.unit) return false;
    if (columns !== undefined && (this.columns ?? columns) !== columns) return false;
    this.columns = this.columns ?? columns;
    this.unit = common;
    return true;
  }

  /** Takes over the ops of another open loop, if it can. */
  absorb(other: Loop): boolean {
    if (other === this) return true;
    if (other.size !== this.size || !this.adopt(other)) return false;
    for (const op of other.ops) this.ops.push(Object.assign(op, { loop: this }));
    return true;
  }
}
