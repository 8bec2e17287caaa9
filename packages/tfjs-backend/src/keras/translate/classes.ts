import type * as tf from '@tensorflow/tfjs';
import { stockLayers } from '@x/tfjs-patches/internal';
import { getRuntime } from '../../runtime/use-runtime.ts';
import { GroupNormalization } from '../../layers/group-normalization.ts';
import { MultiHeadAttention } from '../../layers/multi-head-attention.ts';
import { Normalization } from '../../layers/normalization.ts';
import { SpatialDropout } from '../../layers/spatial-dropout.ts';
import { isObject, type Json } from '../json.ts';
import { Attention } from '../layers/attention.ts';
import { EinsumDense } from '../layers/einsum-dense.ts';
import { GroupedQueryAttention } from '../layers/grouped-query-attention.ts';
import { LayerScale } from '../layers/layer-scale.ts';
import { RandomPicture } from '../layers/random-picture.ts';
import { MaskEndingRmsNormalization } from '../layers/rms-normalization.ts';
import { WEIGHT_OPTIONS } from '../layers/weight-options.ts';
import { entryFrom, type Wire } from './entry.ts';
import { operationLayer } from './operation.ts';
import { optionsFrom, refusal } from './options.ts';

type Layer = tf.layers.Layer;

/** A Keras layer's description, with all else that is needed to make its TensorFlow.js counterpart. */
export interface Source {
  className: string;
  config: Json;
  isKeras3: boolean;
  /** The inputs of the layer's first call. */
  inputs: Wire[];
  /** The constructor options that come from the keyword arguments of the layer's first call. */
  wiring: Json;
  /** Makes a layer or a cell that this layer wraps. */
  inner(description: unknown): Layer;
}

type Maker = (source: Source) => Layer;

const without = (config: Json, pattern: RegExp): Json =>
  Object.fromEntries(Object.entries(config).filter(([key]) => !pattern.test(key)));

/** Makes a layer of TensorFlow.js's own class. `extra` holds options that need no translation. */
function stock({ className, config, isKeras3 }: Source, extra: Json = {}): Layer {
  const { factories, options } = stockLayers.get(className)!;
  const make = (getRuntime().tf.layers as unknown as Record<string, (options: Json) => Layer>)[factories[0]!]!;
  return make({ ...optionsFrom(config, options, isKeras3), ...extra });
}

/** Gives a maker for one of our layer classes. `names` lists the Keras options that it takes, separated by spaces. */
const ours =
  (Class: new (options: never) => Layer, names: string, extra?: (source: Source) => Json): Maker =>
  (source) =>
    new Class({ ...optionsFrom(source.config, names.split(' '), source.isKeras3), ...extra?.(source) } as never);

/** Gives a maker for a Keras layer that amounts to one operation on its inputs. */
const operation =
  (op: string, names: string, settings: (options: Json) => Json = () => ({})): Maker =>
  ({ config, inputs, isKeras3 }) =>
    operationLayer(String(config.name), op, inputs, settings(optionsFrom(config, names.split(' '), isKeras3)));

const pair = (value: unknown): number[] => (Array.isArray(value) ? value : [value, value]) as number[];
const sides = (value: unknown, axes: number): number[][] =>
  axes === 1 ? [pair(value)] : (value as unknown[]).map(pair);
const padding = (axes: number): Maker =>
  operation('pad', 'padding', (given) => ({ paddings: [[0, 0], ...sides(given.padding, axes), [0, 0]] }));
const cropping = (axes: number): Maker =>
  operation('getItem', 'cropping', (given) => ({
    key: [{}, ...sides(given.cropping, axes).map(([start, end]) => ({ start, stop: -end! || null }))],
  }));
const pooling3d = (op: string): Maker => operation(op, 'keepdims', ({ keepdims }) => ({ axis: [1, 2, 3], keepdims }));
const merge: Maker = (source) => stock(source, { mergeMasks: source.isKeras3 ? 'any' : 'all' });
/** Keras 2 saves `kernel_regularizer` and `kernel_constraint` for depthwise layers, which do not use them. */
const depthwise: Maker = (source) =>
  stock({ ...source, config: without(source.config, /^kernel_(regularizer|constraint)$/) });
const linear = (source: Source, config: Json): Layer =>
  stock({ ...source, className: 'Activation', config }, { activation: 'linear' });
const spatialDropout = ours(SpatialDropout, 'rate dataFormat');
const weighted = `${WEIGHT_OPTIONS.join(' ')} activityRegularizer`;

const randomPicture =
  (change: string, names: string): Maker =>
  ({ config, isKeras3 }) => {
    const {
      name,
      trainable: _,
      ...given
    } = optionsFrom(without(config, /^bounding_box_format$/), names.split(' '), isKeras3);
    const fill = config.fill_mode
      ? { fillMode: String(config.fill_mode), fillValue: Number(config.fill_value ?? 0) }
      : {};
    return new RandomPicture({ name: String(name), settings: { change, ...given, ...fill } });
  };

function bidirectional(source: Source): Layer {
  const { layer, backward_layer: backward, merge_mode: mergeMode = 'concat', ...config } = source.config;
  const forward = entryFrom(layer);
  const essence = (half: unknown): string =>
    JSON.stringify(half, (key, value) =>
      /^(name|go_backwards|build_config|shared_object_id)$|_initializer$/.test(key) ? undefined : value,
    );
  if (backward && essence(backward) !== essence(layer))
    throw new Error('Its backward_layer differs from its forward one, which is not supported.');
  const name = forward.name.replace(/^forward_/, '');
  return stock(
    { ...source, config },
    { mergeMode, layer: source.inner({ ...forward.source, config: { ...forward.config, name } }) },
  );
}

function multiHeadAttention(source: Source): Layer {
  const { attention_axes: axes, output_shape: output, ...config } = without(source.config, /^(query|key|value)_shape$/);
  if (axes != null && String(axes) !== '1') throw refusal('attention_axes', axes);
  if ([output].flat().length > 1) throw refusal('output_shape', output);
  const names =
    'numHeads keyDim valueDim dropout useBias kernelRegularizer biasRegularizer kernelConstraint biasConstraint activityRegularizer';
  return ours(MultiHeadAttention, names, ({ wiring }) => ({ ...wiring, outputDim: [output].flat()[0] ?? undefined }))({
    ...source,
    config,
  });
}

function rmsNormalization(source: Source): Layer {
  const isLast = [-1, source.inputs[0]!.shape.length - 1].map(String).includes(String(source.config.axis));
  return ours(
    MaskEndingRmsNormalization,
    'epsilon',
  )({ ...source, config: isLast ? without(source.config, /^axis$/) : source.config });
}

/** These Keras classes need more than the TensorFlow.js class of the same name, or have no such class. */
const SPECIAL: Record<string, Maker> = {
  ...Object.fromEntries(
    ['Add', 'Average', 'Concatenate', 'Maximum', 'Minimum', 'Multiply'].map((name) => [name, merge]),
  ),
  AdditiveAttention: ours(Attention, 'useScale dropout causal', ({ wiring }) => ({ ...wiring, scoreMode: 'additive' })),
  Attention: ours(Attention, 'useScale dropout causal scoreMode', ({ wiring }) => wiring),
  Bidirectional: bidirectional,
  Cropping1D: cropping(1),
  Cropping3D: cropping(3),
  DepthwiseConv2D: depthwise,
  EinsumDense: ours(EinsumDense, `equation outputShape biasAxes activation ${weighted}`),
  GlobalAveragePooling3D: pooling3d('mean'),
  GlobalMaxPooling1D: (source) => stock(source, { useMask: false }),
  GlobalMaxPooling3D: pooling3d('max'),
  GroupNormalization: ours(GroupNormalization, 'groups epsilon', ({ config, inputs }) =>
    config.groups === -1 ? { groups: inputs[0]!.shape.at(-1) } : {},
  ),
  GroupedQueryAttention: ours(
    GroupedQueryAttention,
    `headDim numQueryHeads numKeyValueHeads useBias dropout ${weighted}`,
    ({ wiring }) => wiring,
  ),
  Identity: (source) => linear(source, source.config),
  LeakyReLU: ({ config: { negative_slope: alpha, ...config }, ...source }) =>
    stock({ ...source, config: { alpha, ...config } }),
  MultiHeadAttention: multiHeadAttention,
  Normalization: ours(Normalization, 'axis mean variance invert', ({ config }) =>
    config.axis === null ? { axis: null } : {},
  ),
  RandomBrightness: randomPicture('brightness', 'factor valueRange'),
  RandomContrast: randomPicture('contrast', 'factor valueRange'),
  RandomFlip: randomPicture('flip', 'mode'),
  RandomRotation: randomPicture('rotation', 'factor interpolation'),
  RandomTranslation: randomPicture('translation', 'heightFactor widthFactor interpolation'),
  RandomZoom: randomPicture('zoom', 'heightFactor widthFactor interpolation'),
  RMSNormalization: rmsNormalization,
  RNN: ({ config: { cell, ...config }, ...source }) => stock({ ...source, config }, { cell: source.inner(cell) }),
  SeparableConv2D: depthwise,
  SpatialDropout1D: spatialDropout,
  SpatialDropout2D: spatialDropout,
  SpatialDropout3D: spatialDropout,
  StackedRNNCells: ({ config: { cells, ...config }, ...source }) =>
    stock({ ...source, config }, { cells: [cells].flat().map(source.inner) }),
  Subtract: (source) => operation('subtractLayer', '', () => ({ masks: source.isKeras3 ? 'any' : 'all' }))(source),
  TimeDistributed: ({ config: { layer, ...config }, ...source }) =>
    stock({ ...source, config }, { layer: source.inner(layer) }),
  UnitNormalization: operation('unitLength', 'axis', ({ axis }) => ({ axis, epsilon: 1e-24, masks: 'all' })),
  UpSampling1D: operation('repeat', 'size', ({ size }) => ({ repeats: size, axis: 1 })),
  UpSampling2D: (source) => stock(source, { halfPixelCenters: true }),
  ZeroPadding1D: padding(1),
  ZeroPadding3D: padding(3),

  // The classes below are custom layers of the models in keras.applications.
  CustomScaleLayer: ({ config, inputs, isKeras3 }) =>
    operationLayer(String(config.name), 'addScaled', [...inputs, optionsFrom(config, ['scale'], isKeras3).scale]),
  LayerScale: (source) =>
    ours(LayerScale, '')({ ...source, config: without(source.config, /^(init_values|projection_dim)$/) }),
  StochasticDepth: ({ config: { drop_path_rate: rate, ...config }, ...source }) =>
    stock(
      { ...source, className: 'Dropout', config },
      { rate, noiseShape: source.inputs[0]!.shape.map((_, axis) => (axis > 0 ? 1 : null)) },
    ),
};

/** Gives the function that makes layers of a Keras class, or undefined if the class is not built in. */
export function makerOf(className: string): Maker | undefined {
  return Object.hasOwn(SPECIAL, className) ? SPECIAL[className] : stockLayers.has(className) ? stock : undefined;
}

/** The layers and cells that a wrapper's configuration describes. */
export const innerDescriptions = ({ layer, cell, cells, layers }: Json): unknown[] =>
  [layer, cell, cells, layers].flat().filter((item) => isObject(item) && 'class_name' in item);
