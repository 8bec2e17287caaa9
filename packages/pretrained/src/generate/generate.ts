import * as tf from '@tensorflow/tfjs';
import { checkOptionsObject } from '@x/options';
import { checkInteger, show } from '@x/options/values';
import { partsOf, unwrap, type Pretrained, type PretrainedModel } from '../model/pretrained-model.ts';
import type { Decoder } from '../parts/architecture.ts';
import { sample, type Sampling } from './sample.ts';
import type { Session } from './session.ts';
import { rowsFor, withSession } from './sessions.ts';

/** Prompts are read this many tokens at a time, so that one graph serves every length. */
const CHUNK = 32;
const MAX_LENGTH = 2 ** 17;
/** How long the event loop may have to wait, in milliseconds, besides one token's time. */
const PATIENCE = 25;

/** The options of `generate`. */
export interface GenerateOptions {
  /** Default 256, or what the model has positions for. */
  maxNewTokens?: number;
  /** 0, the default, always takes the likeliest token. 1 draws tokens by their probabilities. */
  temperature?: number;
  /** Draws only among this many of the likeliest tokens. */
  topK?: number;
  /** Draws only among the fewest of those that together have this share of their probability. */
  topP?: number;
  /** The same seed gives the same draws. Default: the next of the runtime's. */
  seed?: number;
  /** An answer ends with one of these ids. Default: the model's `stopTokens`. */
  stopTokens?: readonly number[];
  /** Is called with each new id, and the place of its prompt. */
  onToken?: (id: number, prompt: number) => void;
  /** Makes the call fail with the signal's reason. */
  signal?: AbortSignal;
}

interface Job extends Sampling, Pick<GenerateOptions, 'onToken' | 'signal'> {
  maxNewTokens: number;
  stopTokens: readonly number[];
  /** For each prompt, a random number for each new token. */
  draws: Float32Array | undefined;
}

/** Continues each prompt, and gives the new ids of each. If an answer has ended, its last id is the stop token. */
export async function generate(
  model: Pretrained,
  prompts: readonly Int32Array[],
  options: GenerateOptions = {},
): Promise<Int32Array[]> {
  const { model: plain } = unwrap('generate', model);
  const longest = checkPrompts(plain, prompts);
  const job = jobOf(plain, options, prompts.length, longest);
  const answers: Int32Array[] = [];
  const rows = rowsFor(plain, longest + job.maxNewTokens);
  for (let first = 0; first < prompts.length; first += rows) {
    const batch = prompts.slice(first, first + rows);
    const length = Math.max(...batch.map((prompt) => prompt.length)) + job.maxNewTokens;
    answers.push(...(await withSession(model, batch.length, length, (session) => answer(session, batch, first, job))));
  }
  return answers;
}

/** Gives the length of the longest. */
function checkPrompts(model: PretrainedModel, prompts: readonly Int32Array[]): number {
  const { headKind, config } = partsOf(model);
  if (headKind !== 'causal-lm' || config.use_bidirectional_attention)
    throw new TypeError(`generate takes a decoder with the head 'causal-lm', not ${config.architectures}.`);
  const isIds = (prompt: unknown): boolean => prompt instanceof Int32Array || Array.isArray(prompt);
  if (!Array.isArray(prompts) || !prompts.every(isIds))
    throw new TypeError('generate takes a list of prompts, each an Int32Array: [tokenizer.encodePrompt(messages)].');
  const tokens = Number(config.vocab_size ?? Infinity);
  prompts.forEach((prompt: Int32Array, place) => {
    const stray = prompt.find((id) => !(Number.isInteger(id) && id >= 0 && id < tokens));
    if (prompt.length === 0)
      throw new RangeError(`Prompt ${place} is empty. Give it at least the token that starts a text.`);
    if (stray !== undefined)
      throw new RangeError(`Prompt ${place} has the id ${show(stray)}, but the model has ${tokens} tokens.`);
  });
  return prompts.reduce((longest, { length }) => Math.max(longest, length), 0);
}

function jobOf(model: PretrainedModel, options: GenerateOptions, prompts: number, longest: number): Job {
  checkOptionsObject('generate', options, [
    'maxNewTokens',
    'temperature',
    'topK',
    'topP',
    'seed',
    'stopTokens',
    'onToken',
    'signal',
  ]);
  const limit = Math.min((partsOf(model).body as Decoder).maxLength, MAX_LENGTH);
  const {
    maxNewTokens = Math.max(1, Math.min(256, limit - longest)),
    temperature = 0,
    topK = Infinity,
    topP = 1,
    seed,
  } = options;
  const { stopTokens = model.stopTokens, onToken, signal } = options;
  checkInteger('maxNewTokens', maxNewTokens, 0);
  if (topK !== Infinity) checkInteger('topK', topK, 1);
  if (seed !== undefined) checkInteger('seed', seed);
  if (!(Number.isFinite(temperature) && temperature >= 0))
    throw new RangeError(`temperature must be 0 or more, not ${show(temperature)}.`);
  if (!(topP > 0 && topP <= 1)) throw new RangeError(`topP must be above 0 and at most 1, not ${show(topP)}.`);
  if (options.temperature === undefined && (options.topK !== undefined || options.topP !== undefined))
    throw new TypeError('topK and topP are for drawing tokens. Pass a temperature too, such as 0.7.');
  if (!Array.isArray(stopTokens) || !stopTokens.every(Number.isInteger))
    throw new TypeError(`stopTokens must be a list of ids, not ${show(stopTokens)}.`);
  if (longest + maxNewTokens > limit)
    throw new RangeError(
      `A prompt of ${longest} tokens and ${maxNewTokens} new ones are more than the limit of ${limit}.`,
    );
  const draw = (): Float32Array =>
    tf.initializers
      .randomUniform({ minval: 0, maxval: 1, seed })
      .apply([prompts, maxNewTokens])
      .dataSync() as Float32Array;
  return {
    maxNewTokens,
    temperature,
    topK,
    topP,
    stopTokens,
    onToken,
    signal,
    draws: temperature > 0 ? tf.tidy(draw) : undefined,
  };
}

/** Lets timers, signals and requests have their turn now and then. */
function pausing(signal: AbortSignal | undefined): () => Promise<void> {
  let lastPause = performance.now();
  return async () => {
    if (performance.now() - lastPause > PATIENCE) {
      await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
      lastPause = performance.now();
    }
    signal?.throwIfAborted();
  };
}

const rowOf = (logits: Float32Array, row: number, rows: number): Float32Array =>
  logits.subarray((row * logits.length) / rows, ((row + 1) * logits.length) / rows);

/** Fills the cache, and gives the logits that follow each prompt. A row's padding is overwritten before any token sees it. */
async function readPrompts(
  session: Session,
  prompts: readonly Int32Array[],
  pause: () => Promise<void>,
): Promise<Float32Array[]> {
  const next: Float32Array[] = [];
  for (let start = 0; prompts.some(({ length }) => length > start); start += CHUNK) {
    await pause();
    const ids = new Int32Array(prompts.length * CHUNK);
    prompts.forEach((prompt, row) => ids.set(prompt.slice(start, start + CHUNK), row * CHUNK));
    const last = Int32Array.from(prompts, ({ length }) => (length - 1) % CHUNK);
    const logits = await session.run(ids, new Int32Array(prompts.length).fill(start), last);
    prompts.forEach(({ length }, row) => length > start && (next[row] = rowOf(logits, row, prompts.length)));
  }
  return next;
}

async function answer(
  session: Session,
  prompts: readonly Int32Array[],
  first: number,
  job: Job,
): Promise<Int32Array[]> {
  const pause = pausing(job.signal);
  const answers = prompts.map((): number[] => []);
  const isOpen = (ids: number[]): boolean => ids.length < job.maxNewTokens && !job.stopTokens.includes(ids.at(-1)!);
  let next = await readPrompts(session, prompts, pause);
  for (;;) {
    answers.forEach((ids, row) => {
      if (!isOpen(ids)) return;
      ids.push(sample(next[row]!, job, job.draws?.[(first + row) * job.maxNewTokens + ids.length] ?? 0));
      job.onToken?.(ids.at(-1)!, first + row);
    });
    if (!answers.some(isOpen)) return answers.map((ids) => Int32Array.from(ids));
    await pause();
    // A row that has ended repeats its last token in the same place.
    const starts = Int32Array.from(answers, (ids, row) => prompts[row]!.length + ids.length - 1);
    const logits = await session.run(
      Int32Array.from(answers, (ids) => ids.at(-1)!),
      starts,
      new Int32Array(prompts.length),
    );
    next = answers.map((_, row) => rowOf(logits, row, prompts.length));
  }
}
