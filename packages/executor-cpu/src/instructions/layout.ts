import { ADDRESSES, ELEMENTWISE, ENUMS, INSTRUCTIONS, LIMITS, RECORDS } from './description.ts';

/** A field takes a whole number of 8-byte words in an encoded plan. */
export interface FieldLayout {
  name: string;
  /** The type of the field, or of its items. */
  kind: string;
  /** A list or an optional field takes two words: the distance in bytes to its items, and their count. */
  form: 'plain' | 'list' | 'optional';
  words: number;
}

/**
 * An address takes three words: base, byte offset and element type. An instruction takes two: the opcode, and the
 * distance in bytes to its fields.
 */
export function wordsOf(kind: string): number {
  if (kind in ADDRESSES) return 3;
  if (kind === 'Instruction') return 2;
  return layouts.get(kind)?.words ?? 1;
}

/**
 * Every record and instruction has its layout here. A struct comes after the structs that it contains, as C++ needs.
 */
export const layouts = new Map<string, { fields: FieldLayout[]; words: number }>();

for (const [struct, description] of Object.entries({ ...RECORDS, ...INSTRUCTIONS })) {
  const fields = Object.entries<string>(description).map(([name, type]): FieldLayout => {
    const kind = type.replace(/(\[]|\?)$/, '');
    const form = kind === type ? 'plain' : type.endsWith('?') ? 'optional' : 'list';
    return { name, kind, form, words: form === 'plain' ? wordsOf(kind) : 2 };
  });
  layouts.set(struct, { fields, words: fields.reduce((sum, { words }) => sum + words, 0) });
}

export const LAYOUT_HASH = [...JSON.stringify([ELEMENTWISE, ENUMS, RECORDS, INSTRUCTIONS, LIMITS])].reduce(
  (hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) & 0x7fffffff,
  0,
);

/** Kernels that were built for other instructions would misread a plan. */
export function checkLayout(hash: number): void {
  if (hash !== LAYOUT_HASH) throw new Error('the kernels were built from other sources, and must be built again');
}
