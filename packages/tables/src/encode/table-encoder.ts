import type { NdArray } from '@x/collections';
import { checkOptionNames } from '@x/options';
import { show } from '@x/options/values';
import type { ReadTableOptions } from '../options.ts';
import { loadTable } from '../read-table.ts';
import type { Table } from '../table.ts';
import { fitFeatures } from './fit-features.ts';
import { describeUnknowns, rowEncoder } from './row-encoder.ts';
import { checkState, inputNames, widthOf, type Scaling, type TableEncoderState, type TableTask } from './state.ts';
import { fitTarget, inferTask, targetReader } from './target.ts';

export interface TableEncoderOptions {
  /** The column to predict. */
  target: string;
  /** By default, categories and up to 10 distinct whole numbers are classes, and other numbers a regression. */
  task?: TableTask;
  /** The training rows, which alone decide the scaling and the categories. The default is all. */
  rows?: ArrayLike<number>;
}

/** Encoded inputs, with a class's index (int32) or a scaled number (float32, in an axis of 1) as the target. */
export type TableSample = { x: NdArray<Float32Array>; y: NdArray<Int32Array | Float32Array> };

/** A table's rows with their targets, in the form that a `DataLoader` reads. */
export interface TableDataset {
  readonly length: number;
  get(index: number): TableSample;
  getBatch(indices: readonly number[], spare?: TableSample): TableSample;
}

/** A state, with the functions that apply it to one table. */
interface BoundState {
  state: TableEncoderState;
  inputsOf: ReturnType<typeof rowEncoder>;
  targetOf: ReturnType<typeof targetReader>;
}

function toRows(rows: ArrayLike<number> | undefined, length: number): Uint32Array {
  if (!rows) return new Uint32Array(length).map((_, row) => row);
  const checked = new Uint32Array(rows);
  const stray = checked.findIndex((row, i) => row !== rows[i] || row >= length);
  if (stray >= 0) throw new RangeError(`There is no row ${rows[stray]} in ${length} rows.`);
  return checked;
}

/** Turns a table's rows into numbers for a model, the same way in training and in prediction. */
export class TableEncoder {
  #state: TableEncoderState;

  /** An encoder from what `stateDict` gave. `fit` makes a new one. */
  constructor(state: TableEncoderState) {
    checkState(state);
    this.#state = structuredClone(state);
  }

  /** Fits the scaling and the categories of every column that is not left out. */
  static fit(table: Table, options: TableEncoderOptions): TableEncoder {
    checkOptionNames('TableEncoder.fit', options, ['target', 'task', 'rows']);
    const { name } = table.column(options.target);
    const { task = inferTask(table, name) } = options;
    if (task !== 'classification' && task !== 'regression') {
      throw new TypeError(`task must be "classification" or "regression", not ${show(task)}.`);
    }
    const rows = toRows(options.rows, table.length);
    if (rows.length === 0) throw new RangeError(`There are no training rows of ${table.file} to fit on.`);
    const target = fitTarget(table, name, task, rows);
    const { exactCategories = false, missing } = table.options;
    return new TableEncoder({
      features: fitFeatures(table, name, rows),
      target,
      exactCategories,
      missing: missing ? [...missing] : null,
    });
  }

  /** The name of the column that is predicted. */
  get target(): string {
    return this.#state.target.name;
  }

  /** Whether the target is a class or a number. */
  get task(): TableTask {
    return this.#state.target.task;
  }

  /** The label of each class, by index. Empty for a regression. */
  get classes(): readonly string[] {
    return this.#state.target.task === 'classification' ? this.#state.target.classes : [];
  }

  /** What a regression's target was divided by. An error times this is in the target's own units. */
  get targetStd(): number {
    return this.#scaling.std;
  }

  /** How many numbers a row encodes to. */
  get numFeatures(): number {
    return this.#state.features.reduce((sum, feature) => sum + widthOf(feature), 0);
  }

  /** A name for each of those numbers: `age`, `age missing`, `city=Oslo` or `sold week sin`. */
  get featureNames(): string[] {
    return this.#state.features.flatMap(inputNames);
  }

  /** Reads new rows with the fitted types. Other columns are left out, the target too unless `types` names it. */
  read(file: string | URL, options: Omit<ReadTableOptions, 'exactCategories'> = {}): Promise<Table> {
    const { features, exactCategories } = this.#state;
    const types = { ...options.types, ...Object.fromEntries(features.map(({ name, type }) => [name, type])) };
    const categories = features.filter((feature) => feature.type === 'category');
    const dates = features.filter((feature) => feature.type === 'date');
    const missing = options.missing ?? this.#state.missing ?? undefined;
    return loadTable(file, { ...options, types, missing, exactCategories }, { otherType: 'ignore', categories, dates });
  }

  /** The model's input for these rows, or for all: `[rows, numFeatures]`. */
  encode(table: Table, rows?: ArrayLike<number>): NdArray<Float32Array> {
    return rowEncoder(table, this.#state)(toRows(rows, table.length));
  }

  /** For people: a sentence on each input column of `table` with missing values, or categories that were not fitted. */
  unknowns(table: Table): string[] {
    return describeUnknowns(table, this.#state);
  }

  /** A regression's output or `y`, back in the target's own units. */
  unscale(value: number): number {
    return value * this.#scaling.std + this.#scaling.mean;
  }

  get #scaling(): Scaling {
    const { target } = this.#state;
    if (target.task === 'regression') return target;
    throw new TypeError("Only a regression's target is scaled. The label of class i is classes[i].");
  }

  /** These rows, or all, with their targets. Batches are encoded on demand, so they follow `loadStateDict`. */
  dataset(table: Table, rows?: ArrayLike<number>): TableDataset {
    const kept = toRows(rows, table.length);
    const bind = (state: TableEncoderState): BoundState => ({
      state,
      inputsOf: rowEncoder(table, state),
      targetOf: targetReader(table, state.target, state.exactCategories),
    });
    let bound = bind(this.#state);
    kept.forEach(bound.targetOf);
    const getBatch = (indices: readonly number[]): TableSample => {
      if (bound.state !== this.#state) bound = bind(this.#state);
      const batch = toRows(indices, kept.length).map((index) => kept[index]!);
      const isClass = this.task === 'classification';
      const data = isClass ? new Int32Array(batch.length) : new Float32Array(batch.length);
      batch.forEach((row, i) => (data[i] = bound.targetOf(row)));
      return { x: bound.inputsOf(batch), y: { data, shape: isClass ? [batch.length] : [batch.length, 1] } };
    };
    const get = (index: number): TableSample => {
      const { x, y } = getBatch([index]);
      return { x: { data: x.data, shape: x.shape.slice(1) }, y: { data: y.data, shape: y.shape.slice(1) } };
    };
    return { length: kept.length, get, getBatch };
  }

  /** What was fitted, for a checkpoint or a JSON file. */
  stateDict(): TableEncoderState {
    return structuredClone(this.#state);
  }

  /** Throws if `loadStateDict` would. */
  checkStateDict(dict: TableEncoderState): void {
    checkState(dict);
    const [saved, own] = [dict, this.#state].map(({ target }) => `${target.task} of ${show(target.name)}`);
    if (saved === own) return;
    throw new Error(`The saved encoder is for the ${saved}, not the ${own}. Use the same target, or start a new run.`);
  }

  /** Takes back what `stateDict` gave, in place of what was fitted. */
  loadStateDict(dict: TableEncoderState): void {
    this.checkStateDict(dict);
    this.#state = structuredClone(dict);
  }
}
