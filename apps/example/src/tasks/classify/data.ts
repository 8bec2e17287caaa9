import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findPretrained, getRank, splitIndices, textLoader, type DataLoader } from '@x/train';
import { readTable } from '@x/train/table';
import { loadTokenizer, type EncodedText, type Tokenizer } from '@x/train/text';
import { isFile } from '../base.ts';
import { TableFile } from '../table/read-flags.ts';

type Sample = { x: EncodedText; y: number };

export type TextsState = { classes: readonly string[]; maxLength: number; digest: string };

/** A table's texts and their classes, tokenized once and split 80/10/10. */
export class Texts extends TableFile.withOptions({
  text: { type: 'string', required: true, help: 'the column of texts' },
  target: { type: 'string', required: true, help: 'the column of classes' },
  base: { type: 'string', required: true, help: 'a pretrained model: a Hugging Face folder or name, or an ONNX file' },
  tokenizer: { type: 'string', help: 'its tokenizer.json (default: the one in or beside --base, or a folder above)' },
  maxLength: { type: 'int', default: 128, min: 8, help: 'the most tokens of a text to read' },
  batchSize: { type: 'int', default: 16, min: 1, help: 'texts in a batch, over all ranks' },
  seed: { type: 'int', default: 0 },
}) {
  #tokenizer!: Tokenizer;
  #splits?: Record<'train' | 'val' | 'test', Sample[]>;
  #state!: TextsState;
  /** Where the base's own tokenizer may be. */
  #near!: string[];

  /** The tokenizer's files, by their usual names. */
  get tokenizerFiles(): Record<string, string> {
    const { tokenizer } = this.options;
    const places = tokenizer === undefined ? this.#near : [tokenizer];
    const file = places
      .map((place) => (place.endsWith('.json') ? place : join(place, 'tokenizer.json')))
      .find(existsSync);
    if (!file) throw new Error(`There is no tokenizer.json at ${places[0]}. Name the encoder's with --tokenizer.`);
    const config = join(dirname(file), 'tokenizer_config.json');
    return { 'tokenizer.json': file, ...(existsSync(config) && { 'tokenizer_config.json': config }) };
  }

  override async setup(): Promise<void> {
    if (this.#splits) return;
    const { file, base, text, target, maxLength, seed } = this.options;
    this.#near = isFile(base) ? [dirname(base), join(dirname(base), '..')] : [await findPretrained(base)];
    const table = await readTable(file, { ...this.readOptions, types: { [text]: 'text', [target]: 'category' } });
    const [texts, { labels: classes, codes }] = [table.texts(text), table.categories(target)];
    if (classes.length < 2) throw new Error(`"${target}" has fewer than two classes. Choose another --target.`);
    const tokenizer = (this.#tokenizer = await loadTokenizer(this.tokenizerFiles['tokenizer.json']!, { maxLength }));
    const samples = texts.flatMap((words, row) =>
      words && codes[row]! >= 0 ? { x: tokenizer.encode(words), y: codes[row]! } : [],
    );

    const places = splitIndices(samples.length, [0.8, 0.1, 0.1], { seed, stratify: samples.map(({ y }) => y) });
    const [train, val, test] = places.map((part) => Array.from(part, (place) => samples[place]!)) as [
      Sample[],
      Sample[],
      Sample[],
    ];
    if (!val.length || !test.length)
      throw new Error(`${samples.length} texts are too few to train, validate and test on.`);
    this.#splits = { train, val, test };
    const hash = samples.reduce((sum, { x, y }) => sum.update(x.input_ids).update(`,${y};`), createHash('sha256'));
    this.#state = { classes, maxLength, digest: hash.update(JSON.stringify(classes)).digest('hex') };
    if (getRank() > 0) return;
    const full = samples.filter(({ x }) => x.input_ids.length === maxLength).length;
    const lines = [
      ...table.notes,
      ...(samples.length < table.length
        ? [`Rows left out for having no text or no class: ${table.length - samples.length}.`]
        : []),
      ...(full > 0 ? [`Texts that fill --max-length ${maxLength}, and may be cut: ${full}.`] : []),
      `${classes.length} classes. Texts for training, validation and testing: ${train.length}, ${val.length}, ${test.length}.`,
    ];
    console.log(lines.join('\n'));
  }

  override trainDataloader(): DataLoader<readonly Sample[]> {
    return this.#loader('train');
  }

  override valDataloader(): DataLoader<readonly Sample[]> {
    return this.#loader('val');
  }

  override testDataloader(): DataLoader<readonly Sample[]> {
    return this.#loader('test');
  }

  override stateDict(): TextsState {
    return this.#state;
  }

  checkStateDict({ digest }: TextsState): void {
    if (digest === this.#state.digest) return;
    throw new Error(
      'The texts or the tokenizer are not those that the run began with. Use the same ones, or another --out.',
    );
  }

  override loadStateDict(saved: TextsState): void {
    this.checkStateDict(saved);
  }

  #loader(part: 'train' | 'val' | 'test'): DataLoader<readonly Sample[]> {
    const { batchSize, seed } = this.options;
    return textLoader(this.#splits![part], {
      batchSize,
      seed,
      padId: this.#tokenizer.padId,
      shuffle: part === 'train',
    });
  }
}
