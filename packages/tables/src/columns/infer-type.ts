import { MAX_INFERRED_CATEGORIES } from '../limits.ts';
import type { ColumnType } from '../options.ts';
import { counted, quote } from '../wording.ts';
import { Kind } from './parse-cell.ts';
import { areMidnights, numberForm } from './parse-date.ts';
import type { RawColumn } from './raw-column.ts';

export interface Verdict {
  type: ColumnType;
  reason: string;
}

/** This many distinct values can be categories in a table of any length. */
const FEW = 20;
const ID_NAME = /(?:^| )(?:id|uuid|guid|zip|zipcode|postcode|(?:zip|postal) code)$|^id |^(?:index|unnamed 0)$/;
const DATE_NAME = /\b(?:date|datetime|timestamp|datum|fecha|dob)\b|ed (?:at|on)$|^(?:day|week|month|year|time)$/;

const ignore = (reason: string): Verdict => ({ type: 'ignore', reason });

function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase();
}

function judgeNumbers(column: RawColumn, present: number): Verdict {
  const values = column.values.subarray(0, column.length);
  const words = wordsOf(column.name);
  if (areMidnights(values) || (DATE_NAME.test(words) && numberForm(values))) {
    return { type: 'date', reason: 'dates written as numbers' };
  }
  if (!column.hasFractions) {
    const start = values[0]!;
    const isCounter = values.length > FEW && (start === 0 || start === 1) && values.every((v, i) => v === start + i);
    if (isCounter) return ignore('identifiers: it counts the rows');
    if (column.firstCode) return judgeTexts(column, present, `codes such as ${quote(column.firstCode.text)}`);
    if (ID_NAME.test(words)) return judgeTexts(column, present, 'codes, by its name');
  }
  return { type: 'number', reason: 'every value is a number' };
}

function judgeTexts(column: RawColumn, present: number, what: string): Verdict {
  const distinct =
    column.spellings && [...column.spellings.values()].filter(({ cell }) => cell.kind >= Kind.date).length;
  const isNamedId = ID_NAME.test(wordsOf(column.name));
  if (distinct !== undefined && (distinct <= present / 2 || (distinct <= FEW && !isNamedId))) {
    return { type: 'category', reason: what };
  }
  const kind = column.textsWithSpaces > present / 2 ? 'free text' : 'identifiers';
  const finding =
    distinct === undefined
      ? `${kind}, or too many categories: over ${counted(MAX_INFERRED_CATEGORIES, 'different value')}`
      : `${kind}: ${counted(distinct, 'different value')} in ${counted(present, 'cell')}`;
  return ignore(what === 'text' ? finding : `${finding}; ${what}`);
}

/** Strings are labels, even of digits. But many different ones are likelier to be numbers that were saved as text. */
function judgeStrings(column: RawColumn, present: number): Verdict {
  const verdict = judgeTexts(column, present, 'strings in the file');
  const areCodes = column.firstCode !== undefined || ID_NAME.test(wordsOf(column.name));
  const areFew = verdict.type === 'category' && column.spellings!.size <= FEW;
  if (!column.hasFractions && (areCodes || areFew)) return verdict;
  throw column.error(
    column.examples.slice(Kind.plain).find(Boolean)!,
    'is a number that was saved as text. Give the column the type "number", "category" or "ignore" in the option types.',
  );
}

/** A column of numbers with a few stray words counts as numbers, so that converting it points those out. */
export function inferType(column: RawColumn): Verdict {
  const { counts, length, units, words } = column;
  const present = length - counts[Kind.missing]! - counts[Kind.nothing]!;
  const texts = counts[Kind.text]! + counts[Kind.date]!;
  const numbers = present - texts;
  if (column.firstNested) return ignore('lists, records or bytes, which readRecords gives');
  if (present === 0) return ignore('it has no values');
  if (counts[Kind.date]! > present / 2) {
    const example = quote(column.examples[Kind.date]!.text);
    if (column.dates!.count > counts[Kind.date]! / 2) return { type: 'date', reason: `dates such as ${example}` };
    return ignore(`dates or times that name no single day, such as ${example}`);
  }
  if (numbers > present / 2 && column.numbersAsStrings === numbers) return judgeStrings(column, present);

  const isVaried = (column.spellings?.size ?? Infinity) > FEW + words.size;
  const areMostlyBare = column.bareNumbers >= 0.9 * present;
  // Such as 1st, 2nd, 3rd.
  const areLabels = units.size > 1 && !isVaried && !areMostlyBare && !column.hasFractions;
  if (texts === 0 && !areLabels) return judgeNumbers(column, present);
  const areCodes = column.firstCode && !column.hasFractions;
  const hasStrays = areMostlyBare || (words.size <= 5 && (numbers > texts || isVaried));
  if (numbers > 0 && hasStrays && !areLabels && !areCodes && !ID_NAME.test(wordsOf(column.name))) {
    return { type: 'number', reason: 'most values are numbers' };
  }
  return judgeTexts(column, present, numbers > 0 ? 'a mix of text and numbers' : 'text');
}
