import type { NdArray } from '@x/collections';
import { categoryKey } from '../columns/to-categories.ts';
import type { Table } from '../table.ts';
import { counted, lineError, quote, quoteAll } from '../wording.ts';
import { CYCLES } from './date-cycles.ts';
import {
  widthOf,
  type CategoryFeature,
  type DateFeature,
  type NumberFeature,
  type TableEncoderState,
} from './state.ts';

/** Writes one column of one row into zeroed `data`, from `at` on. */
type Writer = (row: number, data: Float32Array, at: number) => void;

function numberWriter(table: Table, { name, unit, mean, std, flagsMissing }: NumberFeature): Writer {
  const values = table.numbers(name);
  const own = table.column(name).unit;
  // A bare number is taken to be in the fitted unit, except that 0.45 may or may not mean 45%.
  if (own !== unit && (own !== '' || (unit === '%' && !values.every(Number.isNaN)))) {
    const [found, fitted] = [own, unit].map((text) => (text ? `in ${text}` : 'without a unit'));
    throw new Error(`Column ${quote(name)} of ${table.file} is ${found}, but was fitted ${fitted}. Write it that way.`);
  }
  return (row, data, at) => {
    const value = values[row]!;
    if (Number.isNaN(value)) {
      if (flagsMissing) data[at + 1] = 1;
      return;
    }
    data[at] = (value - mean) / std;
    if (Number.isFinite(data[at])) return;
    throw lineError(table.file, table.lines[row]!, `${value} in column ${quote(name)} is too large. Correct it.`);
  };
}

function dateWriter(table: Table, { name, mean, std, cycles, flagsMissing }: DateFeature): Writer {
  const { times } = table.dates(name);
  return (row, data, at) => {
    const time = times[row]!;
    if (Number.isNaN(time)) {
      if (flagsMissing) data[at + 1 + 2 * cycles.length] = 1;
      return;
    }
    data[at++] = (time - mean) / std;
    for (const cycle of cycles) {
      const angle = 2 * Math.PI * CYCLES[cycle](time);
      data[at++] = Math.sin(angle);
      data[at++] = Math.cos(angle);
    }
  };
}

/** For each of the table's labels, its place among the fitted ones, or -1. */
function placesOf(table: Table, { name, labels }: CategoryFeature, isExact: boolean): number[] {
  const places = new Map(labels.map((label, place) => [categoryKey(label, isExact), place]));
  return table.categories(name).labels.map((label) => places.get(categoryKey(label, isExact)) ?? -1);
}

function categoryWriter(table: Table, feature: CategoryFeature, isExact: boolean): Writer {
  const { codes } = table.categories(feature.name);
  const places = placesOf(table, feature, isExact);
  const missingPlace = feature.flagsMissing ? feature.labels.length : -1;
  return (row, data, at) => {
    const place = codes[row]! < 0 ? missingPlace : places[codes[row]!]!;
    if (place >= 0) data[at + place] = 1;
  };
}

/** A function that encodes rows of `table`. Only a batch is ever one-hot, never the whole table. */
export function rowEncoder(table: Table, state: TableEncoderState): (rows: Uint32Array) => NdArray<Float32Array> {
  let width = 0;
  const parts = state.features.map((feature) => {
    const offset = width;
    width += widthOf(feature);
    if (feature.type === 'category') return { offset, write: categoryWriter(table, feature, state.exactCategories) };
    return { offset, write: feature.type === 'date' ? dateWriter(table, feature) : numberWriter(table, feature) };
  });
  return (rows) => {
    const data = new Float32Array(rows.length * width);
    for (const { offset, write } of parts) {
      for (let i = 0; i < rows.length; i++) write(rows[i]!, data, i * width + offset);
    }
    return { data, shape: [rows.length, width] };
  };
}

/** A sentence on each column that has categories which were not fitted, or missing values. */
export function describeUnknowns(table: Table, state: TableEncoderState): string[] {
  return state.features.flatMap((feature) => {
    const report = (isAffected: (row: number) => boolean, what: string): string[] => {
      const lines = table.lines.filter((_, row) => isAffected(row));
      if (lines.length === 0) return [];
      return [
        `Column ${quote(feature.name)} has ${what} in ${counted(lines.length, 'row')}, first on line ${lines[0]}.`,
      ];
    };
    if (feature.type !== 'category') {
      const values = feature.type === 'date' ? table.dates(feature.name).times : table.numbers(feature.name);
      return report((row) => Number.isNaN(values[row]), 'no value');
    }
    const { labels, codes } = table.categories(feature.name);
    const places = placesOf(table, feature, state.exactCategories);
    const unseen = labels.filter((_, code) => places[code] === -1);
    return [
      ...report((row) => codes[row]! < 0, 'no value'),
      ...report((row) => places[codes[row]!] === -1, `a category not seen in training (${quoteAll(unseen, 4)})`),
    ];
  });
}
