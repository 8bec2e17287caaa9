import type * as tfjs from '@tensorflow/tfjs';

type Layers = typeof tfjs.layers;
type OptionsOf<Name extends keyof Layers> = Layers[Name] extends (options: infer Options) => unknown
  ? NonNullable<Options>
  : never;
type Dense = OptionsOf<'dense'>;

/** The name of an activation. `hardSigmoid` is Keras 2's, with the slope 0.2, and `hardSigmoidV3` is Keras 3's. */
export type ActivationName =
  | NonNullable<Dense['activation']>
  | ('silu' | 'hardSwish' | 'hardSilu' | 'hardSigmoidV3' | 'leakyRelu' | 'exponential' | 'logSoftmax');

type Each<Names extends keyof Layers, Options> = Record<Names, Options>;
type Format = { dataFormat?: 'channelsLast' | 'channelsFirst' };
type Recurrent = 'rnn' | 'simpleRNN' | 'gru' | 'lstm' | 'convLstm2d';
type Global1D = 'globalAveragePooling1d' | 'globalMaxPooling1d' | 'globalMaxPool1d';

/** The options that the patches add, by the function in `tf.layers` that takes them. */
type Added = Each<'conv1d' | 'conv2d' | 'conv3d' | 'conv2dTranspose' | 'conv3dTranspose', { groups?: number }> &
  Each<'conv2dTranspose' | 'conv3dTranspose', { outputPadding?: number | number[] }> &
  Each<Global1D | 'globalAveragePooling2d' | 'globalMaxPooling2d' | 'globalMaxPool2d', { keepdims?: boolean }> &
  Each<'globalMaxPooling1d' | 'globalMaxPool1d', { useMask?: boolean }> &
  Each<Global1D | 'averagePooling1d' | 'avgPool1d' | 'avgPooling1d' | 'maxPooling1d' | 'maxPool1d', Format> &
  Each<'centerCrop' | 'resizing', Format> &
  Each<'upSampling2d', { halfPixelCenters?: boolean }> &
  Each<'reLU', { negativeSlope?: number; threshold?: number }> &
  Each<'gaussianNoise' | 'gaussianDropout' | 'alphaDropout', { seed?: number }> &
  Each<'layerNormalization', Partial<Record<'gammaConstraint' | 'betaConstraint', Dense['kernelConstraint']>>> &
  Each<'add' | 'average' | 'multiply' | 'maximum' | 'minimum' | 'concatenate', { mergeMasks?: 'all' | 'any' }> &
  Each<Recurrent, { zeroOutputForMask?: boolean }>;

type Widened<Options> = {
  [Key in keyof Options]: Key extends 'activation' | 'recurrentActivation' ? ActivationName : Options[Key];
};

type WiderLayers = {
  [Name in Exclude<keyof Layers, Capitalize<keyof Layers> | 'input'>]: (
    options: Widened<OptionsOf<Name>> &
      Pick<Dense, 'activityRegularizer'> &
      (Name extends keyof Added ? Added[Name] : unknown),
  ) => ReturnType<Layers[Name]>;
};

/** TensorFlow.js, whose layers also take the options that the patches add. */
export type PatchedTfjs = typeof tfjs & { layers: WiderLayers };
