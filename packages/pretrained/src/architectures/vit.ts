// "An Image is Worth 16x16 Words", Dosovitskiy et al.
import * as tf from '@tensorflow/tfjs';
import { Conv2d, Dropout, LayerNorm, Linear, Module } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture, type PictureInputs } from '../parts/architecture.ts';
import { Classifier } from '../parts/heads.ts';
import { SelfAttention } from '../parts/self-attention.ts';
import { firstToken, onlyFirst, repeat, through } from '../parts/sequence.ts';

type Size = number | [number, number];

export const VIT_DEFAULTS = {
  hidden_size: 768,
  num_hidden_layers: 12,
  num_attention_heads: 12,
  intermediate_size: 3072,
  hidden_act: 'gelu',
  hidden_dropout_prob: 0,
  attention_probs_dropout_prob: 0,
  layer_norm_eps: 1e-12,
  image_size: 224 as Size,
  patch_size: 16 as Size,
  num_channels: 3,
  qkv_bias: true,
  pooler_output_size: null as number | null,
};
type Config = typeof VIT_DEFAULTS;

const pair = (size: Size): [number, number] => (typeof size === 'number' ? [size, size] : size);

export const layerNorm = (config: Config): LayerNorm =>
  new LayerNorm(config.hidden_size, { epsilon: config.layer_norm_eps });

/** A token for the class, and one for each patch of the picture. */
export class PatchEmbeddings extends Module {
  readonly cls_token: tf.Variable;
  readonly position_embeddings: tf.Variable;
  readonly patch_embeddings: { projection: Conv2d };
  readonly dropout: Dropout;
  /** How many patches high and wide the pictures were that it has positions for. */
  readonly grid: [number, number];

  constructor({ hidden_size: width, image_size, patch_size, num_channels, hidden_dropout_prob }: Config) {
    super();
    this.grid = pair(image_size).map((size, axis) => Math.floor(size / pair(patch_size)[axis]!)) as [number, number];
    this.cls_token = tf.variable(tf.zeros([1, 1, width]));
    this.position_embeddings = tf.variable(tf.zeros([1, 1 + this.grid[0] * this.grid[1], width]));
    this.patch_embeddings = { projection: new Conv2d(num_channels, width, patch_size, { stride: patch_size }) };
    this.dropout = new Dropout(hidden_dropout_prob);
  }

  positionsOf(grid: [number, number]): tf.Tensor {
    if (String(grid) === String(this.grid)) return this.position_embeddings;
    throw new RangeError(
      `The model takes pictures of ${this.grid.join(' × ')} patches, not ${grid.join(' × ')}. model.preprocess resizes them.`,
    );
  }

  forward({ pixel_values }: PictureInputs): tf.Tensor {
    const patches = this.patch_embeddings.projection.forward(tf.transpose(pixel_values, [0, 2, 3, 1]));
    const [batch, rows, columns, width] = patches.shape as [number, number, number, number];
    const tokens = [
      tf.broadcastTo(this.cls_token, [batch, 1, width]),
      tf.reshape(patches, [batch, rows * columns, width]),
    ];
    return this.dropout.forward(tf.add(tf.concat(tokens, 1), this.positionsOf([rows, columns])));
  }
}

export class Attention extends Module {
  readonly attention: SelfAttention;
  readonly output: { dense: Linear; dropout: Dropout };

  constructor(config: Config) {
    super();
    this.attention = new SelfAttention(config, config.qkv_bias);
    this.output = {
      dense: new Linear(config.hidden_size, config.hidden_size),
      dropout: new Dropout(config.hidden_dropout_prob),
    };
  }

  forward(x: tf.Tensor, asking = x): tf.Tensor {
    return this.output.dropout.forward(this.output.dense.forward(this.attention.forward(asking, x)));
  }
}

class Layer extends Module {
  readonly attention: Attention;
  readonly intermediate: { dense: Linear };
  readonly output: { dense: Linear; dropout: Dropout };
  readonly layernorm_before: LayerNorm;
  readonly layernorm_after: LayerNorm;
  readonly #activate: Activation;
  readonly #givesOnlyFirst: boolean;

  constructor(config: Config, givesOnlyFirst: boolean) {
    super();
    this.#givesOnlyFirst = givesOnlyFirst;
    const { hidden_size: width, intermediate_size: inner } = config;
    this.attention = new Attention(config);
    this.intermediate = { dense: new Linear(width, inner) };
    this.output = { dense: new Linear(inner, width), dropout: new Dropout(config.hidden_dropout_prob) };
    this.layernorm_before = layerNorm(config);
    this.layernorm_after = layerNorm(config);
    this.#activate = activation(config.hidden_act);
  }

  forward(x: tf.Tensor): tf.Tensor {
    const wanted = (tokens: tf.Tensor): tf.Tensor => (this.#givesOnlyFirst ? onlyFirst(tokens) : tokens);
    const normalized = this.layernorm_before.forward(x);
    const attended = tf.add(wanted(x), this.attention.forward(normalized, wanted(normalized)));
    const inner = this.#activate(this.intermediate.dense.forward(this.layernorm_after.forward(attended)));
    return tf.add(attended, this.output.dropout.forward(this.output.dense.forward(inner)));
  }
}

type EncoderLayer = Module & { forward(x: tf.Tensor): tf.Tensor };

export class VisionTransformer extends Module {
  readonly embeddings: PatchEmbeddings;
  readonly encoder: { layer: EncoderLayer[] };
  readonly layernorm: LayerNorm;
  /** Nothing here uses it. It is kept so that a saved model is whole. */
  readonly pooler: { dense: Linear } | undefined;

  constructor(
    config: Config,
    embeddings: PatchEmbeddings,
    makeLayer: (index: number) => EncoderLayer,
    hasPooler = false,
  ) {
    super();
    this.embeddings = embeddings;
    this.encoder = { layer: repeat(config.num_hidden_layers, makeLayer) };
    this.layernorm = layerNorm(config);
    if (hasPooler)
      this.pooler = { dense: new Linear(config.hidden_size, config.pooler_output_size ?? config.hidden_size) };
  }

  forward(x: PictureInputs): tf.Tensor {
    const embedded = this.embeddings.forward(x);
    return this.layernorm.forward(
      through(this.encoder.layer, embedded, (layer, hidden) => layer.forward(hidden) as tf.Tensor),
    );
  }
}

export const vit = architecture({
  name: 'ViT',
  prefix: 'vit',
  takes: 'pictures',
  defaults: VIT_DEFAULTS,
  lora: /\bencoder\.layer\..*\b(query|key|value|dense)\b/,
  unused: /\bpooler\./,
  moduleNames: [
    ['encoder.layer.', 'layers.'],
    ['.attention.attention.query', '.attention.q_proj'],
    ['.attention.attention.key', '.attention.k_proj'],
    ['.attention.attention.value', '.attention.v_proj'],
    ['.attention.output.dense', '.attention.o_proj'],
    ['.intermediate.dense', '.mlp.fc1'],
    ['.output.dense', '.mlp.fc2'],
  ],
  body(config, { hasPooler, head }) {
    const makeLayer = (index: number): Layer =>
      new Layer(config, head !== 'none' && index === config.num_hidden_layers - 1);
    return new VisionTransformer(config, new PatchEmbeddings(config), makeLayer, hasPooler);
  },
  heads: { 'image-classification': (config, _, labels) => new Classifier(config.hidden_size, labels, 0, firstToken) },
});
