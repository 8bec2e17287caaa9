// "DINOv2: Learning Robust Visual Features without Supervision", Oquab et al. It is a ViT that takes pictures of any size.
import * as tf from '@tensorflow/tfjs';
import { Dropout, Linear, Module, silu, type LayerNorm } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture } from '../parts/architecture.ts';
import { Classifier } from '../parts/heads.ts';
import { firstToken } from '../parts/sequence.ts';
import { Attention, layerNorm, PatchEmbeddings, VisionTransformer, VIT_DEFAULTS } from './vit.ts';

const DEFAULTS = {
  ...VIT_DEFAULTS,
  layer_norm_eps: 1e-6,
  patch_size: 14 as typeof VIT_DEFAULTS.patch_size,
  mlp_ratio: 4,
  drop_path_rate: 0,
  use_swiglu_ffn: false,
  use_mask_token: true,
};
type Config = typeof DEFAULTS;

/** The matrix `[to, from]` that resizes an axis as PyTorch's bicubic interpolation does. */
function bicubic(from: number, to: number): tf.Tensor {
  const weight = (d: number): number => (d <= 1 ? (1.25 * d - 2.25) * d * d + 1 : -0.75 * (((d - 5) * d + 8) * d - 4));
  const matrix = new Float32Array(to * from);
  for (let row = 0; row < to; row++) {
    const centre = ((row + 0.5) * from) / to - 0.5;
    for (let at = Math.floor(centre) - 1; at <= Math.floor(centre) + 2; at++)
      matrix[row * from + Math.min(Math.max(at, 0), from - 1)]! += weight(Math.abs(at - centre));
  }
  return tf.tensor(matrix, [to, from]);
}

class Embeddings extends PatchEmbeddings {
  /** Only pre-training uses it. It is kept so that a saved model is whole. */
  readonly mask_token: tf.Variable | undefined;

  constructor(config: Config) {
    super(config);
    if (config.use_mask_token) this.mask_token = tf.variable(tf.zeros([1, config.hidden_size]));
  }

  override positionsOf([rows, columns]: [number, number]): tf.Tensor {
    const [height, width] = this.grid;
    if (rows === height && columns === width) return this.position_embeddings;
    const [first, others] = tf.split(this.position_embeddings, [1, height * width], 1);
    const taller = tf.matMul(bicubic(height, rows), tf.reshape(others!, [height, -1]));
    const wider = tf.matMul(bicubic(width, columns), tf.reshape(taller, [rows, width, -1]));
    return tf.concat([first!, tf.reshape(wider, [1, rows * columns, -1])], 1);
  }
}

class Layer extends Module {
  readonly norm1: LayerNorm;
  readonly attention: Attention;
  readonly layer_scale1: { lambda1: tf.Variable };
  readonly norm2: LayerNorm;
  readonly mlp: Record<string, Linear>;
  readonly layer_scale2: { lambda1: tf.Variable };
  readonly drop_path: Dropout;
  readonly #activate: Activation;

  constructor(config: Config) {
    super();
    const width = config.hidden_size;
    const inner = Math.floor(width * config.mlp_ratio);
    const gated = Math.ceil(Math.floor((inner * 2) / 3) / 8) * 8;
    this.norm1 = layerNorm(config);
    this.attention = new Attention(config);
    this.layer_scale1 = { lambda1: tf.variable(tf.ones([width])) };
    this.norm2 = layerNorm(config);
    this.mlp = config.use_swiglu_ffn
      ? { weights_in: new Linear(width, 2 * gated), weights_out: new Linear(gated, width) }
      : { fc1: new Linear(width, inner), fc2: new Linear(inner, width) };
    this.layer_scale2 = { lambda1: tf.variable(tf.ones([width])) };
    this.drop_path = new Dropout(config.drop_path_rate);
    this.#activate = config.use_swiglu_ffn ? swiglu : activation(config.hidden_act);
  }

  forward(x: tf.Tensor): tf.Tensor {
    const attended = this.#add(x, this.attention.forward(this.norm1.forward(x)), this.layer_scale1.lambda1);
    const [up, down] = Object.values(this.mlp);
    const mlp = down!.forward(this.#activate(up!.forward(this.norm2.forward(attended))));
    return this.#add(attended, mlp, this.layer_scale2.lambda1);
  }

  /** Stochastic depth drops a whole block for some of the pictures. */
  #add(x: tf.Tensor, block: tf.Tensor, scale: tf.Tensor): tf.Tensor {
    const isDropping = this.training && this.drop_path.rate > 0;
    return tf.add(
      x,
      tf.mul(block, isDropping ? tf.mul(scale, this.drop_path.forward(tf.ones([x.shape[0]!, 1, 1]))) : scale),
    );
  }
}

function swiglu(x: tf.Tensor): tf.Tensor {
  const [gate, value] = tf.split(x, 2, 2);
  return tf.mul(silu(gate!), value!);
}

const classAndPatches = (hidden: tf.Tensor): tf.Tensor =>
  tf.concat([firstToken(hidden), tf.mean(tf.slice(hidden, [0, 1]), 1)], 1);

export const dinov2 = architecture({
  name: 'Dinov2',
  prefix: 'dinov2',
  takes: 'pictures',
  defaults: DEFAULTS,
  lora: /\b(query|key|value|dense|fc[12]|weights_(in|out))\b/,
  body: (config) => new VisionTransformer(config, new Embeddings(config), () => new Layer(config)),
  heads: {
    'image-classification': (config, _, labels) => new Classifier(2 * config.hidden_size, labels, 0, classAndPatches),
  },
});
