// "Deep Residual Learning for Image Recognition", He et al. Inside it the channels come last, which is faster.
import * as tf from '@tensorflow/tfjs';
import { BatchNorm, Conv2d, Linear, Module, Sequential } from '@x/tfjs-backend';
import { activation, type Activation } from '../parts/activations.ts';
import { architecture, type PictureInputs } from '../parts/architecture.ts';
import { repeat, through } from '../parts/sequence.ts';

const DEFAULTS = {
  num_channels: 3,
  embedding_size: 64,
  hidden_sizes: [256, 512, 1024, 2048],
  depths: [3, 4, 6, 3],
  layer_type: 'bottleneck',
  hidden_act: 'relu',
  downsample_in_first_stage: false,
  downsample_in_bottleneck: false,
};
type Config = typeof DEFAULTS;

class ConvLayer extends Module {
  readonly convolution: Conv2d;
  readonly normalization: BatchNorm;
  readonly #activate: Activation;

  constructor(inputs: number, outputs: number, kernel: number, stride: number, activationName: string) {
    super();
    this.convolution = new Conv2d(inputs, outputs, kernel, { stride, padding: (kernel - 1) / 2, bias: false });
    this.normalization = new BatchNorm(outputs);
    this.#activate = activation(activationName);
  }

  forward(x: tf.Tensor): tf.Tensor {
    return this.#activate(this.normalization.forward(this.convolution.forward(x)));
  }
}

class Block extends Module {
  readonly shortcut: ConvLayer | undefined;
  readonly layer: Sequential;
  readonly #activate: Activation;

  constructor(config: Config, inputs: number, outputs: number, stride: number) {
    super();
    if (inputs !== outputs || stride !== 1) this.shortcut = new ConvLayer(inputs, outputs, 1, stride, 'linear');
    const narrow = Math.floor(outputs / 4);
    const [early, late] = config.downsample_in_bottleneck ? [stride, 1] : [1, stride];
    // In transformers, `hidden_act` only follows the sum.
    this.layer =
      config.layer_type === 'basic'
        ? new Sequential(
            new ConvLayer(inputs, outputs, 3, stride, 'relu'),
            new ConvLayer(outputs, outputs, 3, 1, 'linear'),
          )
        : new Sequential(
            new ConvLayer(inputs, narrow, 1, early, 'relu'),
            new ConvLayer(narrow, narrow, 3, late, 'relu'),
            new ConvLayer(narrow, outputs, 1, 1, 'linear'),
          );
    this.#activate = activation(config.hidden_act);
  }

  forward(x: tf.Tensor): tf.Tensor {
    return this.#activate(tf.add(this.layer.forward(x), this.shortcut?.forward(x) ?? x));
  }
}

class ResNet extends Module {
  readonly embedder: { embedder: ConvLayer };
  readonly encoder: { stages: { layers: Block[] }[] };

  constructor(config: Config) {
    super();
    const { embedding_size, hidden_sizes, depths } = config;
    this.embedder = { embedder: new ConvLayer(config.num_channels, embedding_size, 7, 2, config.hidden_act) };
    const stages = hidden_sizes.map((width, stage) => {
      const [inputs, stride] = [
        hidden_sizes[stage - 1] ?? embedding_size,
        stage > 0 || config.downsample_in_first_stage ? 2 : 1,
      ];
      return {
        layers: repeat(depths[stage]!, (index) =>
          index === 0 ? new Block(config, inputs, width, stride) : new Block(config, width, width, 1),
        ),
      };
    });
    this.encoder = { stages };
  }

  forward({ pixel_values }: PictureInputs): tf.Tensor {
    const stem = this.embedder.embedder.forward(tf.transpose(pixel_values, [0, 2, 3, 1]));
    const blocks = this.encoder.stages.flatMap(({ layers }) => layers);
    const features = through(blocks, tf.maxPool(stem as tf.Tensor4D, 3, 2, 1, 'floor'), (block, x) => block.forward(x));
    return tf.transpose(features, [0, 3, 1, 2]);
  }
}

class Classifier extends Module {
  readonly classifier: Sequential;

  constructor({ hidden_sizes }: Config, labels: number) {
    super();
    this.classifier = new Sequential((x) => tf.mean(x, [2, 3]), new Linear(hidden_sizes.at(-1)!, labels));
  }

  forward(features: tf.Tensor): tf.Tensor {
    return this.classifier.forward(features);
  }
}

export const resnet = architecture({
  name: 'ResNet',
  prefix: 'resnet',
  takes: 'pictures',
  defaults: DEFAULTS,
  lora: /\bencoder\..*\bconvolution\b/,
  unused: /\.num_batches_tracked$/,
  body: (config) => new ResNet(config),
  heads: { 'image-classification': (config, _, labels) => new Classifier(config, labels) },
});
