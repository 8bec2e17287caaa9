import { DataLoader, getRank } from '@x/train';
import { readTable, splitTable } from '@x/train/table';
import type { Table, TableEncoder, TableEncoderState, TableSplit } from '@x/train/table';
import { parseTypes, TableFile } from './read-flags.ts';

type Loader = DataLoader<TableSplit['train']>;

/** `width` counts the file's columns. Older checkpoints lack it. */
export type TableState = TableEncoderState & { width?: number };

/** A user's table, split 80/10/10, with its scaling and categories in the checkpoint. */
export class TableData extends TableFile.withOptions({
  target: { type: 'string', required: true, help: 'the column to predict' },
  as: { type: 'string', choices: ['classification', 'regression'], help: 'the task (default: by the column)' },
  types: { type: 'string', help: 'in place of the inferred types, such as zip=category,age=number,notes=ignore' },
  exactCategories: { type: 'boolean', default: false, help: 'keep apart categories such as "Aa" and "AA"' },
  batchSize: { type: 'int', default: 32, min: 1, help: 'rows in a batch, over all ranks' },
  seed: { type: 'int', default: 0 },
}) {
  #table?: Table;
  #split?: TableSplit;

  get encoder(): TableEncoder {
    return this.split().encoder;
  }

  override async setup(): Promise<void> {
    if (this.#table) return;
    const { file, target, types, exactCategories } = this.options;
    const table = await readTable(file, {
      ...this.readOptions,
      exactCategories,
      types: types ? parseTypes(types) : {},
    });
    table.column(target);
    this.#table = table;
  }

  /** The first call splits the rows, and fits an encoder unless there is a stored one for this target. */
  split(stored?: TableEncoder): TableSplit {
    if (this.#split) return this.#split;
    const [table, { target, as: task, seed }] = [this.#table!, this.options];
    const encoder = stored?.target === table.column(target).name ? stored : undefined;
    this.#split = splitTable(table, { target, task, seed, encoder });
    if (getRank() === 0) console.log(`${table.describe()}\n${describeSplit(table, this.#split)}`);
    return this.#split;
  }

  override trainDataloader(): Loader {
    const { batchSize, seed } = this.options;
    return new DataLoader(this.split().train, { batchSize, seed, shuffle: true });
  }

  override valDataloader(): Loader {
    return new DataLoader(this.split().val, { batchSize: this.options.batchSize });
  }

  override testDataloader(): Loader {
    return new DataLoader(this.split().test, { batchSize: this.options.batchSize });
  }

  override stateDict(): TableState {
    return { ...this.encoder.stateDict(), width: this.#table!.columns.length };
  }

  checkStateDict(dict: TableEncoderState): void {
    this.encoder.checkStateDict(dict);
  }

  override loadStateDict(dict: TableEncoderState): void {
    this.encoder.loadStateDict(dict);
  }
}

function describeSplit(table: Table, { encoder, rows }: TableSplit): string {
  const { target, task, classes, numFeatures } = encoder;
  const { train, val, test, unlabelled } = rows;
  const lines = Array.from(unlabelled.subarray(0, 10), (row) => table.lines[row]).join(', ');
  const more = unlabelled.length > 10 ? ', ...' : '';
  return [
    `Predicting "${target}" from ${numFeatures} inputs: ${task}${classes.length > 0 ? `, ${classes.length} classes` : ''}.`,
    ...(lines ? [`Rows left out for having no "${target}": ${unlabelled.length} (line ${lines}${more}).`] : []),
    `Rows for training, validation and testing: ${train.length}, ${val.length}, ${test.length}.`,
  ].join('\n');
}
