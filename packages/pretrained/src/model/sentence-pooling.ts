// The modules that sentence-transformers puts after a model, to make one vector of a text's tokens.
import * as tf from '@tensorflow/tfjs';
import { Linear, Module } from '@x/tfjs-backend';
import { activation } from '../parts/activations.ts';
import type { TextInputs } from '../parts/architecture.ts';
import { lastPlace, meanOfTokens, tokenAt } from '../parts/sequence.ts';
import type { Json } from './config.ts';
import { jsonIn, toJson } from './json.ts';

type Files = Map<string, Uint8Array>;
type Pool = (hidden: tf.Tensor, mask: tf.Tensor) => tf.Tensor;

const countOf = (mask: tf.Tensor): tf.Tensor => tf.sum(mask, 1, true);

/** In the order in which several are joined, each with its flag in the config. */
const POOLS = {
  cls: ['cls_token', (hidden, mask) => tokenAt(hidden, tf.argMax(mask, 1))],
  max: ['max_tokens', (hidden, mask) => tf.max(tf.where(tf.expandDims(tf.greater(mask, 0), -1), hidden, -1e9), 1)],
  mean: ['mean_tokens', meanOfTokens],
  mean_sqrt_len_tokens: [
    'mean_sqrt_len_tokens',
    (hidden, mask) => tf.mul(meanOfTokens(hidden, mask), tf.sqrt(countOf(mask))),
  ],
  weightedmean: [
    'weightedmean_tokens',
    (hidden, mask) => meanOfTokens(hidden, tf.mul(mask, tf.range(1, mask.shape[1]! + 1))),
  ],
  lasttoken: ['lasttoken', (hidden, mask) => tokenAt(hidden, lastPlace(mask))],
} satisfies Record<string, [string, Pool]>;

/** How a text's tokens become one vector. */
export type Pooling = keyof typeof POOLS;

export const POOLINGS = Object.keys(POOLS) as Pooling[];

export interface ListedModule {
  path: string;
  type: string;
}

const kindOf = ({ type }: ListedModule): string => String(type).split('.').at(-1)!;

function poolsOf(config: Json): Pool[] {
  if (config.include_prompt === false)
    throw new Error('Pooling that leaves out the prompt is not supported. Pass the option pooling.');
  const names = config.pooling_mode
    ? [config.pooling_mode].flat()
    : POOLINGS.filter((name) => config[`pooling_mode_${POOLS[name][0]}`]);
  if (names.length > 0 && names.every((name) => POOLINGS.includes(name as Pooling)))
    return names.map((name) => POOLS[name as Pooling][1]);
  throw new Error(`The pooling ${JSON.stringify(config)} is not supported.`);
}

export class SentencePooling extends Module {
  /** By their folders. */
  readonly '': Record<string, { linear: Linear }> = {};
  readonly #pools: Pool[];
  readonly #steps: ((x: tf.Tensor) => tf.Tensor)[];

  constructor(files: Files) {
    super();
    const [model, pooling, ...others] = jsonIn<ListedModule[]>(files, 'modules.json')!;
    const configOf = ({ path }: ListedModule): Json => {
      if (files.has(`${path}/config.json`)) return jsonIn(files, `${path}/config.json`)!;
      throw new Error(`modules.json lists ${path}, but ${path}/config.json is missing.`);
    };
    const refusal = (): Error =>
      new Error(
        'modules.json must list the model, a Pooling, and then only Dense and Normalize. Pass the option pooling to do without it.',
      );
    if (!model || model.path || !pooling || kindOf(pooling) !== 'Pooling') throw refusal();
    this.#pools = poolsOf(configOf(pooling));
    this.#steps = others.map((listed) => {
      if (kindOf(listed) === 'Normalize')
        return (x) => tf.div(x, tf.sqrt(tf.maximum(tf.sum(tf.square(x), 1, true), 1e-24)));
      if (kindOf(listed) !== 'Dense') throw refusal();
      const { in_features, out_features, bias = true, activation_function = 'Tanh' } = configOf(listed);
      const activate = activation(
        String(activation_function).split('.').at(-1)!.toLowerCase().replace('identity', 'linear'),
      );
      const linear = new Linear(Number(in_features), Number(out_features), { bias: Boolean(bias) });
      this[''][listed.path] = { linear };
      return (x) => activate(linear.forward(x));
    });
  }

  forward(hidden: tf.Tensor, x: TextInputs): tf.Tensor {
    const mask = tf.cast(x.attention_mask ?? tf.onesLike(x.input_ids), 'float32');
    const pooled = tf.concat(
      this.#pools.map((pool) => pool(hidden, mask)),
      1,
    );
    return this.#steps.reduce((vectors, step) => step(vectors), pooled);
  }
}

/** Whether `modules.json` lists anything after the model itself. */
export const listsPooling = (files: Files): boolean => (jsonIn<ListedModule[]>(files, 'modules.json')?.length ?? 0) > 1;

/** The folders of the listed modules that have weights. */
export const denseFolders = (files: Files): string[] =>
  (jsonIn<ListedModule[]>(files, 'modules.json') ?? [])
    .filter((listed) => kindOf(listed) === 'Dense')
    .map(({ path }) => path);

/** Replaces sentence-transformers' files by those of a model that pools like this and then normalizes, or by none. */
export function setPooling(files: Files, pooling: Pooling | 'none', width: number): void {
  for (const name of [...files.keys()]) if (name === 'modules.json' || name.includes('/')) files.delete(name);
  if (pooling === 'none') return;
  const listed = [
    ['', 'Transformer'],
    ['1_Pooling', 'Pooling'],
    ['2_Normalize', 'Normalize'],
  ].map(([path, kind], idx) => ({ idx, name: String(idx), path, type: `sentence_transformers.models.${kind}` }));
  const flags = POOLINGS.map((name) => [`pooling_mode_${POOLS[name][0]}`, name === pooling]);
  files.set('modules.json', toJson(listed));
  files.set('1_Pooling/config.json', toJson({ word_embedding_dimension: width, ...Object.fromEntries(flags) }));
}
