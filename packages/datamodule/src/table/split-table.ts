import { checkOptionNames, checkOptionsObject } from '@x/options';
import { show } from '@x/options/values';
import { TableEncoder, type Table, type TableEncoderOptions, type TableSample } from '@x/tables';
import { inspectTarget } from '@x/tables/internal';
import type { InMemoryDataset } from '../datasets/in-memory.ts';
import { splitIndices } from '../datasets/split.ts';

type Part = 'train' | 'val' | 'test';

export interface SplitTableOptions extends Omit<TableEncoderOptions, 'rows'> {
  /** Fractions that add up to 1, or counts of the rows that have a target. The default is 0.8, 0.1 and 0.1. */
  sizes?: Readonly<Record<Part, number>>;
  /** Decides which row goes where. The default is 0. */
  seed?: number;
  /** A stored encoder to use in place of fitting one, so that the inputs stay those that a model was trained on. */
  encoder?: TableEncoder;
}

/** A dataset for each part, and the encoder that they share. */
export interface TableSplit extends Readonly<Record<Part, InMemoryDataset<TableSample>>> {
  /** Fitted on the training rows. */
  readonly encoder: TableEncoder;
  /** The table's rows in each part, and those that are in none because their target is missing. */
  readonly rows: Readonly<Record<Part | 'unlabelled', Uint32Array>>;
}

const parts = ['train', 'val', 'test'] as const;

/** Splits the rows that have a target at random, each class in proportion, and fits an encoder on the training part. */
export function splitTable(table: Table, options: SplitTableOptions): TableSplit {
  if (typeof table?.column !== 'function') {
    const given = Array.isArray(table) ? 'an array' : table instanceof Promise ? 'a promise' : show(table);
    throw new TypeError(
      `splitTable needs the table that \`await readTable(file)\` gives, not ${given}. ` +
        'Save an array of records as JSON and read that file, or split an array of samples with randomSplit.',
    );
  }
  checkOptionsObject('splitTable', options, ['target', 'task', 'sizes', 'seed', 'encoder']);
  const { task: suggested, values } = inspectTarget(table, options.target);
  const {
    target,
    task = options.encoder?.task ?? suggested,
    sizes = { train: 0.8, val: 0.1, test: 0.1 },
    seed,
  } = options;
  checkOptionNames('sizes', sizes, parts);
  const all = table.lines.map((_, row) => row);
  const labelled = all.filter((row) => !Number.isNaN(values[row]));
  const stratify = task === 'classification' ? values.filter((value) => !Number.isNaN(value)) : undefined;
  const places = splitIndices(
    labelled.length,
    parts.map((part) => sizes[part]),
    { seed, stratify },
  );
  const empty = parts.find((part, i) => sizes[part] > 0 && places[i]!.length === 0);
  if (empty) {
    const count = labelled.length === 1 ? '1 row' : `${labelled.length} rows`;
    throw new RangeError(
      `${table.file} has ${count} with a ${JSON.stringify(target)}, which leaves none for "${empty}". Add rows.`,
    );
  }
  const [train, val, test] = places.map((part) => part.map((place) => labelled[place]!)) as [
    Uint32Array,
    Uint32Array,
    Uint32Array,
  ];
  const encoder = options.encoder ?? TableEncoder.fit(table, { target, task, rows: train });
  if (table.column(encoder.target) !== table.column(target)) {
    throw new Error(
      `The encoder predicts ${show(encoder.target)}, not ${show(target)}. Use its target, or leave it out.`,
    );
  }
  return {
    encoder,
    rows: { train, val, test, unlabelled: all.filter((row) => Number.isNaN(values[row])) },
    train: encoder.dataset(table, train),
    val: encoder.dataset(table, val),
    test: encoder.dataset(table, test),
  };
}
