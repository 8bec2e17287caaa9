import * as tf from '@tensorflow/tfjs';
import { ADDED_ACTIVATIONS } from '../layers/activations.ts';
import { stockLayers } from '../layers/stock-layers.ts';

type Config = Record<string, unknown>;
type Rule = [classes: RegExp, what: string, applies: (config: Config, shape: tf.Shape) => unknown];

const isDilated = ({ dilationRate }: Config): boolean => [dilationRate ?? 1].flat().some((rate) => rate !== 1);
const isChannelsFirst = ({ dataFormat }: Config): boolean => dataFormat === 'channelsFirst';
const isAdded = (name: unknown): boolean => name === 'gelu_new' || Object.hasOwn(ADDED_ACTIVATIONS, String(name));

type Window = Record<'strides' | 'kernelSize', number[]> & Partial<Record<'outputPadding' | 'poolSize', number[]>>;

function changesOutputSize(config: Config): boolean | undefined {
  const { strides, kernelSize, outputPadding } = config as Window;
  const usual = (axis: number): number =>
    config.padding === 'same'
      ? strides[axis]! - (kernelSize[axis]! % 2)
      : Math.max(strides[axis]! - kernelSize[axis]!, 0);
  return outputPadding?.some((extra, axis) => extra !== usual(axis));
}

function skipsInput(config: Config): boolean {
  const { strides, kernelSize, poolSize = kernelSize } = config as Window;
  return config.padding === 'same' && strides.some((stride, axis) => stride > poolSize[axis]!);
}

/** What stock TensorFlow.js gets wrong in a prediction, or refuses. The shape is that of the layer's input, if known. */
const RULES: Rule[] = [
  [/./, 'its activation', (config) => isAdded(config.activation) || isAdded(config.recurrentActivation)],
  [/^(Dense|Embedding|.*Conv\dD.*)$/, 'activityRegularizer', (config) => config.activityRegularizer],
  [/^Conv\dD/, 'groups', (config) => config.groups],
  [/Transpose$/, 'outputPadding', changesOutputSize],
  [/Transpose$|^Depthwise/, 'dilationRate', isDilated],
  [/3D(Transpose)?$/, "'same' padding with a stride beyond the window", skipsInput],
  [
    /^BatchNormalization$/,
    'an axis other than the last',
    ({ axis }, shape) => axis !== -1 && axis !== shape.length - 1,
  ],
  [/^Conv1D$/, 'causal padding', (config) => config.padding === 'causal'],
  [/1D$|^Separable/, 'channelsFirst', isChannelsFirst],
  [/^Global/, 'keepdims', (config) => config.keepdims],
  [/^GRUCell$/, 'resetAfter', (config) => config.resetAfter],
  [/^ReLU$/, 'negativeSlope or threshold', (config) => config.negativeSlope || config.threshold],
  [/^ELU$/, 'alpha', (config) => config.alpha !== 1],
  [/^UpSampling2D$/, 'halfPixelCenters', (config) => config.halfPixelCenters && config.interpolation === 'bilinear'],
  [/^(CenterCrop|Resizing|RandomWidth|CategoryEncoding)$/, 'this kind of layer', () => true],
  [/^BatchNormalization$/, 'five axes', (_, shape) => shape.length > 4],
  [/^Flatten$/, 'an input that is flat', (_, shape) => shape.length === 2],
  [/^Embedding$/, 'an integer dtype', (config) => config.dtype === 'int32'],
  [
    /^Reshape$/,
    'a size left open',
    (config, [, ...sizes]) => (config.targetShape as unknown[]).includes(null) && !sizes.includes(null),
  ],
  [
    /^Softmax$/,
    'an axis other than the last',
    ({ axis }, shape) =>
      [axis].flat().length === 1 && ![-1, (shape.length || 2) - 1].includes([axis].flat()[0] as number),
  ],
  [
    /./,
    'the distribution of its initializer',
    (config) =>
      Object.values(config).some((part) => (part as { config?: Config })?.config?.distribution === 'untruncatedNormal'),
  ],
];

/** What stock TensorFlow.js lacks for this layer alone. */
export function layerDifferences(layer: tf.layers.Layer, shape: tf.Shape): string[] {
  const className = layer.getClassName();
  if (!stockLayers.has(className)) return [`its class, ${className}`];
  const config = layer.getConfig();
  return RULES.filter(([classes, , applies]) => classes.test(className) && applies(config, shape)).map(
    ([, what]) => what,
  );
}
