import { quote } from '../wording.ts';
import { Kind } from './parse-cell.ts';
import type { RawColumn } from './raw-column.ts';

type Mark = '.' | ',';

/** What the rest of the file says about a column's numbers. */
export interface NumberContext {
  /** The option `decimal`. */
  given: Mark | undefined;
  /** The one decimal mark that the file's number columns show. */
  shown: Mark | undefined;
  delimiter: string;
  firstLine: number;
  notes: string[];
}

/** The decimal marks that some number in these columns can only be read with. */
export function marksShown(columns: readonly RawColumn[]): Mark[] {
  const shows = (kind: number): boolean => columns.some(({ counts }) => counts[kind]! > 0);
  return [...(shows(Kind.point) ? ['.' as const] : []), ...(shows(Kind.comma) ? [',' as const] : [])];
}

function checkAllNumbers(column: RawColumn, firstLine: number): void {
  const otherType = 'give the column the type "category" or "ignore" in the option types';
  const [stray] = [Kind.text, Kind.date].flatMap((kind) => column.examples[kind] ?? []).sort((a, b) => a.line - b.line);
  if (stray) {
    const asHeader =
      ' If the line holds units, add it to the option skipLines; if it holds the names, set the option header to it.';
    const cure = `Correct it, list it in the option missing, or ${otherType}.`;
    throw column.error(stray, `is not a finite number. ${cure}${stray.line <= firstLine + 5 ? asHeader : ''}`);
  }
  const [first, second] = column.units.values();
  if (first && second) {
    const problem = `has another unit than ${quote(first.text)} on line ${first.line}.`;
    throw column.error(second, `${problem} Write all in one unit, or ${otherType}.`);
  }
}

function findDecimalMark(column: RawColumn, { given, shown, delimiter, notes }: NumberContext): Mark {
  const { [Kind.point]: point, [Kind.comma]: comma } = column.examples;
  const { [Kind.maybePoint]: maybePoint, [Kind.maybeComma]: maybeComma } = column.examples;
  if (given) {
    const misfit = given === '.' ? comma : point;
    if (!misfit) return given;
    throw column.error(misfit, `is not a number with the decimal mark "${given}". Correct it, or the option decimal.`);
  }
  if (point && comma) {
    const [first, second] = point.line < comma.line ? [point, comma] : [comma, point];
    const problem = `has another decimal mark than ${quote(first.text)} on line ${first.line}.`;
    throw column.error(second, `${problem} Write all numbers with one.`);
  }
  const unclear = maybeComma ?? maybePoint;
  // A comma between cells all but rules out a decimal comma.
  const mark = point ? '.' : comma ? ',' : (shown ?? (delimiter[0] === ',' && !maybeComma ? '.' : undefined));
  if (!unclear) return mark ?? '.';
  if (!mark) throw column.error(unclear, 'may be a fraction or thousands. Set the option decimal to "." or ",".');
  if (!point && !comma && (!shown || (mark === '.' ? maybeComma : maybePoint))) {
    const where = `${quote(unclear.text)} in column ${quote(column.name)}, line ${unclear.line}`;
    notes.push(`Read ${where}, with "${mark}" as the decimal mark. The option decimal changes that.`);
  }
  return mark;
}

/** The column's numbers, with NaN for the missing. Throws at a cell that is not one, or could be two. */
export function toNumbers(column: RawColumn, context: NumberContext): Float64Array {
  checkAllNumbers(column, context.firstLine);
  const thousands = findDecimalMark(column, context) === '.' ? Kind.maybeComma : Kind.maybePoint;
  const values = column.values.slice(0, column.length);
  if (column.counts[thousands] === 0) return values;
  for (let row = 0; row < values.length; row++) {
    if (column.kinds[row] === thousands) values[row] = Math.round(values[row]! * 1000);
  }
  return values;
}
