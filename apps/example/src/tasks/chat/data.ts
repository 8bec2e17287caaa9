import { createHash } from 'node:crypto';
import { DataModule, findPretrained, getRank, readChats, splitIndices, textLoader, type DataLoader } from '@x/train';
import { loadTokenizer, type ChatSample, type Tokenizer } from '@x/train/text';

type Loader = DataLoader<readonly ChatSample[]>;

const HELD_OUT_SHARE = 0.05;
/** Fewer chats than this say nothing of the model, so then all are trained on. */
const LEAST_HELD_OUT = 5;
const MOST_HELD_OUT = 200;
const SHOWN_PROMPTS = 3;

/** A file's chats, tokenized once. A few are held out, to validate and test on. */
export class ChatFile extends DataModule.withOptions({
  base: { type: 'string', required: true, help: "a language model's Hugging Face folder, or its name on the hub" },
  file: { type: 'string', required: true, help: 'JSON Lines with messages, with prompt and completion, or with text' },
  maxLength: { type: 'int', default: 1024, min: 8, help: 'the most tokens of a chat to learn from' },
  batchSize: { type: 'int', default: 4, min: 1, help: 'chats in a batch, over all ranks' },
  seed: { type: 'int', default: 0 },
}) {
  tokenizer!: Tokenizer;
  /** A few short prompts whose answers show how the training goes. */
  prompts!: Int32Array[];
  greatestId = 0;
  #splits?: Record<'train' | 'heldOut', ChatSample[]>;
  #digest!: string;

  override async prepareData(): Promise<void> {
    await findPretrained(this.options.base);
  }

  override async setup(): Promise<void> {
    if (this.#splits) return;
    const { base, file, maxLength, seed } = this.options;
    this.tokenizer = await loadTokenizer(await findPretrained(base));
    const { samples, prompts, notes } = await readChats(file, this.tokenizer, {
      maxLength: Math.min(maxLength, this.tokenizer.maxLength),
    });
    const share = Math.min(MOST_HELD_OUT, Math.floor(samples.length * HELD_OUT_SHARE));
    const [train, heldOut = []] = (
      share < LEAST_HELD_OUT
        ? [samples.keys()]
        : splitIndices(samples.length, [samples.length - share, share], { seed })
    ).map((places) => [...places]) as [number[], number[]?];
    this.#splits = { train: train.map((place) => samples[place]!), heldOut: heldOut.map((place) => samples[place]!) };
    const candidates = heldOut.length > 0 ? heldOut : train;
    this.prompts = candidates
      .map((place) => prompts[place]!)
      .sort((a, b) => a.length - b.length)
      .slice(0, SHOWN_PROMPTS);
    for (const { x } of samples) for (const id of x.input_ids) this.greatestId = Math.max(this.greatestId, id);
    this.#digest = samples
      .reduce((hash, { x, y }) => hash.update(x.input_ids).update(y), createHash('sha256'))
      .digest('hex');
    if (getRank() === 0)
      console.log([...notes, `Chats for training: ${train.length}. Held out: ${heldOut.length}.`].join('\n'));
  }

  override trainDataloader(): Loader {
    const { batchSize, seed } = this.options;
    return textLoader(this.#splits!.train, { batchSize, seed });
  }

  override valDataloader(): Loader | undefined {
    const { heldOut } = this.#splits!;
    return heldOut.length > 0 ? textLoader(heldOut, { batchSize: this.options.batchSize, shuffle: false }) : undefined;
  }

  override testDataloader(): Loader | undefined {
    return this.valDataloader();
  }

  override stateDict(): { digest: string } {
    return { digest: this.#digest };
  }

  checkStateDict({ digest }: { digest: string }): void {
    if (digest === this.#digest) return;
    throw new Error(
      'The chats or the tokenizer are not those that the run began with. Use the same ones, or another --out.',
    );
  }

  override loadStateDict(saved: { digest: string }): void {
    this.checkStateDict(saved);
  }
}
