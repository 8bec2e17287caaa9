import { DataLoader, padCollate, toTensors, type OnnxModel } from '@x/train';
import { formatCsv, readTable } from '@x/train/table';
import { loadTokenizer } from '@x/train/text';
import type { Task } from '../../task.ts';
import { likeliest } from '../classes.ts';
import type { TextsState } from './data.ts';

export const predictTexts: Task['predict'] = {
  description: "print each text's likeliest class, as CSV",

  addFlags(command) {
    command
      .argument('[texts...]', 'the texts to classify')
      .option('--file <file>', 'a table with the column that was --text');
  },

  async run({ tf, dir, model, settings, dataState }, command) {
    const [{ file }, column] = [command.opts<{ file?: string }>(), settings.text as string];
    const texts = [
      ...command.args,
      ...(file ? (await readTable(file, { types: { [column]: 'text' } })).texts(column) : []),
    ];
    if (texts.length === 0) throw new Error('Give some texts, or a table with --file.');
    const { classes, maxLength } = dataState as TextsState;
    const tokenizer = await loadTokenizer(dir, { maxLength });
    const loader = new DataLoader(
      texts.map((text) => tokenizer.encode(text)),
      { batchSize: 16, shard: false, collate: padCollate({ values: { input_ids: tokenizer.padId } }) },
    );

    const rows: (string | number)[][] = [];
    for (const x of loader) {
      const odds = tf.tidy(() => tf.softmax((model as OnnxModel).forward(toTensors(x))).arraySync());
      for (const probabilities of odds as number[][]) {
        rows.push([texts[rows.length]!, ...likeliest(classes, probabilities)]);
      }
    }
    process.stdout.write(formatCsv([['text', 'class', 'probability'], ...rows]));
  },
};
