import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { formatCsv, TableEncoder, type Table, type TableEncoderState } from '@x/train/table';
import { outputOf } from '../../run-folder.ts';
import type { FinishedRun, Task } from '../../task.ts';
import { TableFile } from './read-flags.ts';
import { readNewRows } from './read-new-rows.ts';

const BATCH_ROWS = 1024;
/** Without it, Excel does not take a file for UTF-8. */
const BYTE_ORDER_MARK = '\uFEFF';

/** The likeliest class and its probability, or the number, to a hundred-thousandth of the target's spread. */
function readOutput(encoder: TableEncoder, output: number[]): (string | number)[] {
  if (encoder.task === 'regression') {
    const decimals = Math.min(100, Math.max(0, Math.ceil(5 - Math.log10(encoder.targetStd))));
    return [Number(encoder.unscale(output[0]!).toFixed(decimals))];
  }
  const best = Math.max(...output);
  const total = output.reduce((sum, logit) => sum + Math.exp(logit - best), 0);
  return [encoder.classes[output.indexOf(best)] ?? '', Number((1 / total).toFixed(4))];
}

/** The file's own columns, and then the prediction, as pieces of CSV text. */
function predictions({ tf, model }: FinishedRun, encoder: TableEncoder, table: Table): string[] {
  const names = table.columns.map(({ name }) => name);
  for (let name of [`predicted ${encoder.target}`, ...(encoder.task === 'classification' ? ['probability'] : [])]) {
    while (names.includes(name)) name += ' (new)';
    names.push(name);
  }
  const pieces = [formatCsv([names])];
  for (let start = 0; start < table.length; start += BATCH_ROWS) {
    const rows = Array.from({ length: Math.min(BATCH_ROWS, table.length - start) }, (_, i) => start + i);
    const { data, shape } = encoder.encode(table, rows);
    const outputs = tf.tidy(() => outputOf(model, tf.tensor(data, [...shape])).arraySync()) as number[][];
    pieces.push(formatCsv(rows.map((row, i) => [...table.cells(row), ...readOutput(encoder, outputs[i]!)])));
  }
  return pieces;
}

export const predictRows: Task['predict'] = {
  description: 'add a prediction to each row of a file',

  addFlags(command) {
    // addArgs(command) would skip these flags, as the parent command has them too.
    for (const option of TableFile.addArgs().options) command.addOption(option);
    command.option('--output <file>', 'a new CSV file to write (default: standard output)');
  },

  async run(run, command) {
    const { output, ...flags } = command.opts<{ output?: string }>();
    if (output !== undefined && existsSync(output)) throw new Error(`${output} exists. Choose another --output.`);
    const source = TableFile.fromArgs(flags);
    const encoder = new TableEncoder(run.dataState as TableEncoderState);
    const table = await readNewRows(run, encoder, source);
    for (const note of [...table.notes, ...encoder.unknowns(table)]) console.error(note);

    const pieces = predictions(run, encoder, table);
    if (output === undefined) return pipeline(Readable.from(pieces), process.stdout, { end: false });
    await writeFile(output, [BYTE_ORDER_MARK, ...pieces], { flag: 'wx' });
    console.error(`Wrote ${output}.`);
  },
};
