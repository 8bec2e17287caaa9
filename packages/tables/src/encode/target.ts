import { categoryKey } from '../columns/to-categories.ts';
import { MAX_CATEGORIES } from '../limits.ts';
import type { Table } from '../table.ts';
import { counted, lineError, quote, quoteAll } from '../wording.ts';
import { fitScaling } from './fit-features.ts';
import type { TableTask, Target } from './state.ts';

/** Whole numbers with up to this many distinct values are classes. */
const MAX_INFERRED_CLASSES = 10;

/** Each row's target: a number, or a category's code. NaN where it is missing. */
function targetValues(table: Table, name: string): Float64Array {
  const { type, reason } = table.column(name);
  if (type === 'number') return table.numbers(name);
  if (type === 'category') return new Float64Array(table.categories(name).codes).map((code) => (code < 0 ? NaN : code));
  throw new Error(
    `The target ${quote(name)} of ${table.file} ${type === 'ignore' ? 'was left out' : `is ${type === 'date' ? 'a date' : 'text'}`} (${reason}). ` +
      'Choose another, or give it the type "number" or "category" in the option types.',
  );
}

/** The distinct values in order, or undefined if there are more than `most`. */
function distinctValues(values: Float64Array, most: number): number[] | undefined {
  const distinct = new Set<number>();
  for (const value of values) {
    if (!Number.isNaN(value) && distinct.add(value).size > most) return undefined;
  }
  return [...distinct].sort((a, b) => a - b);
}

export function inferTask(table: Table, name: string): TableTask {
  if (table.column(name).type === 'category') return 'classification';
  const values = targetValues(table, name);
  const distinct = distinctValues(values, Math.min(MAX_INFERRED_CLASSES, values.length / 2));
  return distinct?.every(Number.isInteger) ? 'classification' : 'regression';
}

/**
 * What a split needs to know of the column `name`: the task that it suggests, and each row's value, which is a number
 * or a category's code, and NaN where it is missing.
 */
export function inspectTarget(table: Table, name: string): { task: TableTask; values: Float64Array } {
  return { task: inferTask(table, name), values: targetValues(table, name) };
}

/** The classes come from all rows, so that a rare one outside the training rows can still be scored. */
export function fitTarget(table: Table, name: string, task: TableTask, rows: Uint32Array): Target {
  const values = targetValues(table, name);
  if (task === 'regression') {
    const { mean, std } = fitScaling(table, name, rows);
    return { name, task, type: 'number', mean, std };
  }
  const type = table.column(name).type === 'number' ? 'number' : 'category';
  const classes =
    type === 'number' ? distinctValues(values, MAX_CATEGORIES)?.map(String) : table.categories(name).labels;
  const subject = `The target ${quote(name)} of ${table.file}`;
  if (!classes) {
    throw new RangeError(
      `${subject} is over the limit of ${counted(MAX_CATEGORIES, 'class', 'classes')}. Use regression.`,
    );
  }
  if (classes.length < 2) {
    throw new RangeError(`${subject} has only the class ${quoteAll(classes)}. Classification needs two or more.`);
  }
  return { name, task, type, classes: [...classes] };
}

/** A function that gives a row's target as the model sees it: a class's index, or a scaled number. */
export function targetReader(table: Table, target: Target, isExact: boolean): (row: number) => number {
  const refuse = (row: number, problem: string): never => {
    throw lineError(table.file, table.lines[row]!, `the target ${quote(target.name)} ${problem}`);
  };
  const labels = target.type === 'category' ? table.categories(target.name).labels : undefined;
  const values = labels ? targetValues(table, target.name) : table.numbers(target.name);
  const valueAt = (row: number): number =>
    Number.isNaN(values[row]) ? refuse(row, 'is missing. Leave the row out, as splitTable does.') : values[row]!;
  if (target.task === 'regression') return (row) => (valueAt(row) - target.mean) / target.std;

  const places = new Map<string | number, number>(
    target.classes.map((label, place) => [labels ? categoryKey(label, isExact) : Number(label), place]),
  );
  const keys = labels?.map((label) => categoryKey(label, isExact));
  return (row) => {
    const value = valueAt(row);
    const place = places.get(keys?.[value] ?? value);
    if (place !== undefined) return place;
    const label = quote(labels?.[value] ?? String(value));
    return refuse(row, `is ${label}, but the classes are ${quoteAll(target.classes, 10)}. Correct it, or fit again.`);
  };
}
