// The inputs and outputs that Transformers.js expects of each kind of model, under Optimum's names.
import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import { partsOf, type PretrainedModel } from '../model/pretrained-model.ts';
import type { Cache, Decoder, Inputs } from '../parts/architecture.ts';
import { indices, repeat } from '../parts/sequence.ts';

type Tensors = Record<string, tf.Tensor>;

export interface Signature {
  example: Record<string, object>;
  dynamic: Record<string, (string | null)[]>;
  forward(x: Tensors): Tensors;
}

const [BATCH, LENGTH, PAST] = ['batch_size', 'sequence_length', 'past_sequence_length'];

const tokens = (length: number): object => ({ data: new BigInt64Array(length), shape: [1, length] });
const floats = (...shape: number[]): NdArray => ({ data: new Float32Array(tf.util.sizeFromShape(shape)), shape });

function outputsOf(model: PretrainedModel, x: Tensors): Tensors {
  const { body, head, headKind } = partsOf(model);
  const inputs = x as unknown as Inputs;
  const hidden = body.forward(inputs);
  if (headKind !== 'none') return { logits: head!.forward(hidden, inputs) };
  return { last_hidden_state: hidden, ...(head && { sentence_embedding: head.forward(hidden, inputs) }) };
}

function ofEncoder(model: PretrainedModel): Signature {
  const hasTypes = Number(model.config.type_vocab_size ?? (model.config.model_type === 'bert' ? 2 : 0)) > 1;
  const names = ['input_ids', 'attention_mask', ...(hasTypes ? ['token_type_ids'] : [])];
  return {
    example: Object.fromEntries(names.map((name) => [name, tokens(2)])),
    dynamic: Object.fromEntries(names.map((name) => [name, [BATCH, LENGTH]])),
    forward: (x) => outputsOf(model, x),
  };
}

/** The file takes pictures of the size that the model's preprocessor gives. */
function ofPictures(model: PretrainedModel): Signature {
  const { config, files } = partsOf(model);
  const channels = Number(config.num_channels ?? 3);
  const [height = 224, width = height] = [config.image_size ?? []].flat() as number[];
  const shape = files.has('preprocessor_config.json')
    ? model.preprocess({ data: new Uint8Array(height * width * channels), shape: [height, width, channels] })
        .pixel_values.shape
    : [channels, height, width];
  return {
    example: { pixel_values: floats(1, ...shape) },
    dynamic: { pixel_values: [BATCH] },
    forward: (x) => outputsOf(model, x),
  };
}

function ofDecoder(model: PretrainedModel): Signature {
  const { layers, heads, width } = (partsOf(model).body as Decoder).cacheShape;
  const pasts = repeat(layers, (layer) => [`past_key_values.${layer}.key`, `past_key_values.${layer}.value`]).flat();

  function forward({ input_ids, attention_mask, ...earlier }: Tensors): Tensors {
    const [time, length] = [input_ids!.shape[1]!, attention_mask!.shape[1]!];
    const present: Tensors = {};
    // A module frees the tensors that it does not return, and these are made inside one.
    const joined = (name: string, now: tf.Tensor): tf.Tensor =>
      (present[`present.${name}`] = tf.keep(tf.concat([earlier[`past_key_values.${name}`]!, now], 2)));
    const cache: Cache = {
      length,
      slots: tf.add(indices(time), tf.scalar(length - time, 'int32')),
      extend: (layer, key, value) => [joined(`${layer}.key`, key), joined(`${layer}.value`, value)],
    };
    // Padding takes no position.
    const position_ids = tf.slice(tf.cumsum(attention_mask!, 1, true), [0, length - time]);
    try {
      const outputs = outputsOf(model, { input_ids, attention_mask, position_ids, cache } as unknown as Tensors);
      return {
        ...outputs,
        ...Object.fromEntries(Object.entries(present).map(([name, kept]) => [name, tf.clone(kept)])),
      };
    } finally {
      tf.dispose(present);
    }
  }
  return {
    example: {
      input_ids: tokens(2),
      attention_mask: tokens(5),
      ...Object.fromEntries(pasts.map((name) => [name, floats(1, heads, 3, width)])),
    },
    dynamic: {
      input_ids: [BATCH, LENGTH],
      attention_mask: [BATCH, `${PAST} + ${LENGTH}`],
      ...Object.fromEntries(pasts.map((name) => [name, [BATCH, null, PAST]])),
    },
    forward,
  };
}

export function signatureOf(model: PretrainedModel): Signature {
  const { architecture, headKind } = partsOf(model);
  if (architecture.takes === 'pictures') return ofPictures(model);
  return headKind === 'causal-lm' ? ofDecoder(model) : ofEncoder(model);
}
