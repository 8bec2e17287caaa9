/** Lists, records and bytes, which have no place in a table. */
export const isNested = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !(value instanceof Date);

/** A value of a format with types, as a CSV file of the same table has it. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value instanceof Date) return value.toJSON()?.replace('T00:00:00.000Z', '') ?? '';
  if (ArrayBuffer.isView(value)) return `(${value.byteLength} bytes)`;
  if (isNested(value)) return JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? textOf(part) : part));
  return value === null || value === undefined || Number.isNaN(value) ? '' : String(value);
}

/** The shortest decimal number that is this float32, so that a stored 0.1 is 0.1 and not 0.10000000149. */
export function shortestDecimal(single: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const decimal = Number(single.toPrecision(digits));
    if (Math.fround(decimal) === single) return decimal;
  }
  return Number(single.toPrecision(9));
}
