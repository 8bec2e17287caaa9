import { createHash } from 'node:crypto';
import { DataLoader, DataModule, type IndexedDataset } from '@x/train';
import { readText } from './read-text.ts';
import { Vocabulary } from './vocabulary.ts';

/** The share of the text for validation, and again for testing. */
const HELD_OUT = 0.05;

/** Characters, and for each the one that follows it. */
type Windows = IndexedDataset<{ x: Int32Array; y: Int32Array }>;

/** What a checkpoint keeps of the text. */
export interface TextState {
  /** The character of each token. */
  vocabulary: readonly string[];
  sha256: string;
}

/** Cuts `tokens` into windows of `size`. With `shift`, the cuts fall elsewhere in each epoch. */
function windows(tokens: Uint16Array, size: number, shift: boolean): Windows {
  const lastStart = tokens.length - size - 1;
  return {
    length: Math.floor(lastStart / size) + 1,
    get(index, { random }) {
      const start = Math.min(index * size + (shift ? random.int(size) : 0), lastStart);
      const window = Int32Array.from(tokens.subarray(start, start + size + 1));
      return { x: window.subarray(0, size), y: window.subarray(1) };
    },
  };
}

/** A text file as windows of characters. Its end is held out, so that no window is in two splits. */
export class Characters extends DataModule.withOptions({
  file: { type: 'string', required: true, help: 'a UTF-8 text file' },
  context: { type: 'int', default: 64, min: 1, max: 1024, help: 'characters that the model sees at once' },
  batchSize: { type: 'int', default: 16, min: 1, help: 'windows in a batch, over all ranks' },
  seed: { type: 'int', default: 0 },
}) {
  vocabulary = new Vocabulary([]);
  #sha256 = '';
  #splits?: Record<'train' | 'val' | 'test', Windows>;

  override async setup(): Promise<void> {
    if (this.#splits) return;
    const { file, context } = this.options;
    const text = await readText(file);
    this.vocabulary = Vocabulary.of(text);
    const tokens = this.vocabulary.encode(text);
    const least = 3 * (context + 1);
    if (tokens.length < least) {
      throw new Error(
        `${file} is too short: it has ${tokens.length} characters, and --context ${context} needs ${least}. ` +
          'Use a longer text or a smaller --context.',
      );
    }
    if (this.vocabulary.characters.length < 2) {
      throw new Error(`${file} only repeats one character, so there is nothing to learn. Use another text.`);
    }
    const held = Math.max(context + 1, Math.floor(tokens.length * HELD_OUT));
    this.#sha256 = createHash('sha256').update(text).digest('hex');
    this.#splits = {
      train: windows(tokens.subarray(0, -2 * held), context, true),
      val: windows(tokens.subarray(-2 * held, -held), context, false),
      test: windows(tokens.subarray(-held), context, false),
    };
  }

  override trainDataloader(): DataLoader<Windows> {
    const { batchSize, seed } = this.options;
    return new DataLoader(this.#splits!.train, { batchSize, seed, shuffle: true });
  }

  override valDataloader(): DataLoader<Windows> {
    return new DataLoader(this.#splits!.val, { batchSize: this.options.batchSize });
  }

  override testDataloader(): DataLoader<Windows> {
    return new DataLoader(this.#splits!.test, { batchSize: this.options.batchSize });
  }

  override stateDict(): TextState {
    return { vocabulary: [...this.vocabulary.characters], sha256: this.#sha256 };
  }

  checkStateDict({ sha256 }: TextState): void {
    if (sha256 === this.#sha256) return;
    throw new Error(`That run was trained on another text than ${this.options.file}. Use that text, or another --out.`);
  }
}
