const weight = (name: string): string => `${name}Initializer ${name}Regularizer ${name}Constraint`;

const WINDOW = 'kernelSize strides padding dataFormat dilationRate';
const BASE_CONV = `${WINDOW} activation useBias ${weight('bias')}`;
const CONV = `filters ${BASE_CONV} ${weight('kernel')}`;
const POOL = 'poolSize strides padding';
const CELL = `activation useBias dropout recurrentDropout dropoutFunc ${['kernel', 'recurrent', 'bias'].map(weight).join(' ')}`;
const GRU = `${CELL} recurrentActivation implementation`;
const LSTM = `${GRU} unitForgetBias`;
const RNN = 'returnSequences returnState goBackwards stateful unroll';
const NORM = 'axis epsilon center scale betaInitializer gammaInitializer betaRegularizer gammaRegularizer';

/** For each stock class, its functions in `tf.layers`, and the options of its own that stock tfjs reads. */
const TABLE: Record<string, [factories: string, options?: string]> = {
  Activation: ['activation', 'activation'],
  Add: ['add'],
  AlphaDropout: ['alphaDropout', 'rate noiseShape'],
  Average: ['average'],
  AveragePooling1D: ['averagePooling1d avgPool1d avgPooling1d', POOL],
  AveragePooling2D: ['averagePooling2d avgPool2d avgPooling2d', `${POOL} dataFormat`],
  AveragePooling3D: ['averagePooling3d avgPool3d avgPooling3d', `${POOL} dataFormat`],
  BatchNormalization: [
    'batchNormalization',
    `${NORM} momentum movingMeanInitializer movingVarianceInitializer betaConstraint gammaConstraint`,
  ],
  Bidirectional: ['bidirectional', 'layer mergeMode'],
  CategoryEncoding: ['categoryEncoding', 'numTokens outputMode'],
  CenterCrop: ['centerCrop', 'height width'],
  Concatenate: ['concatenate', 'axis'],
  Conv1D: ['conv1d', CONV],
  Conv2D: ['conv2d', CONV],
  Conv2DTranspose: ['conv2dTranspose', CONV],
  Conv3D: ['conv3d', CONV],
  Conv3DTranspose: ['conv3dTranspose', CONV],
  ConvLSTM2D: ['convLstm2d', `filters ${WINDOW} ${LSTM} ${RNN}`],
  ConvLSTM2DCell: ['convLstm2dCell', `filters ${WINDOW} ${LSTM}`],
  Cropping2D: ['cropping2D', 'cropping dataFormat'],
  Dense: ['dense', `units inputDim activation useBias ${weight('kernel')} ${weight('bias')}`],
  DepthwiseConv2D: ['depthwiseConv2d', `${BASE_CONV} depthMultiplier ${weight('depthwise')}`],
  Dot: ['dot', 'axes normalize'],
  Dropout: ['dropout', 'rate noiseShape seed'],
  ELU: ['elu', 'alpha'],
  Embedding: ['embedding', `inputDim outputDim maskZero inputLength ${weight('embeddings')}`],
  Flatten: ['flatten', 'dataFormat'],
  GaussianDropout: ['gaussianDropout', 'rate'],
  GaussianNoise: ['gaussianNoise', 'stddev'],
  GlobalAveragePooling1D: ['globalAveragePooling1d'],
  GlobalAveragePooling2D: ['globalAveragePooling2d', 'dataFormat'],
  GlobalMaxPooling1D: ['globalMaxPooling1d globalMaxPool1d'],
  GlobalMaxPooling2D: ['globalMaxPooling2d globalMaxPool2d', 'dataFormat'],
  GRU: ['gru', `units ${GRU} ${RNN}`],
  GRUCell: ['gruCell', `units ${GRU}`],
  InputLayer: ['inputLayer', 'sparse'],
  LayerNormalization: ['layerNormalization', NORM],
  LeakyReLU: ['leakyReLU', 'alpha'],
  LSTM: ['lstm', `units ${LSTM} ${RNN}`],
  LSTMCell: ['lstmCell', `units ${LSTM}`],
  Masking: ['masking', 'maskValue'],
  Maximum: ['maximum'],
  MaxPooling1D: ['maxPooling1d maxPool1d', POOL],
  MaxPooling2D: ['maxPooling2d maxPool2d', `${POOL} dataFormat`],
  MaxPooling3D: ['maxPooling3d', `${POOL} dataFormat`],
  Minimum: ['minimum'],
  Multiply: ['multiply'],
  Permute: ['permute', 'dims'],
  PReLU: ['prelu', `sharedAxes ${weight('alpha')}`],
  RandomWidth: ['randomWidth', 'factor interpolation seed'],
  ReLU: ['reLU', 'maxValue'],
  RepeatVector: ['repeatVector', 'n'],
  Rescaling: ['rescaling', 'scale offset'],
  Reshape: ['reshape', 'targetShape'],
  Resizing: ['resizing', 'height width interpolation cropToAspectRatio'],
  RNN: ['rnn', `cell ${RNN}`],
  SeparableConv2D: [
    'separableConv2d',
    `filters ${BASE_CONV} depthMultiplier ${weight('depthwise')} ${weight('pointwise')}`,
  ],
  SimpleRNN: ['simpleRNN', `units ${CELL} ${RNN}`],
  SimpleRNNCell: ['simpleRNNCell', `units ${CELL}`],
  Softmax: ['softmax', 'axis'],
  SpatialDropout1D: ['spatialDropout1d', 'rate seed'],
  StackedRNNCells: ['stackedRNNCells', 'cells'],
  ThresholdedReLU: ['thresholdedReLU', 'theta'],
  TimeDistributed: ['timeDistributed', 'layer'],
  UpSampling2D: ['upSampling2d', 'size dataFormat interpolation'],
  ZeroPadding2D: ['zeroPadding2d', 'padding dataFormat'],
};

export interface StockLayer {
  factories: string[];
  /** Patches add to these. */
  options: Set<string>;
}

/** Every layer class of TensorFlow.js, by its name. */
export const stockLayers: ReadonlyMap<string, StockLayer> = new Map(
  Object.entries(TABLE).map(([className, [factories, options]]) => [
    className,
    { factories: factories.split(' '), options: new Set(options?.split(' ')) },
  ]),
);

export const RECURRENT_LAYERS = ['RNN', 'SimpleRNN', 'GRU', 'LSTM', 'ConvLSTM2D'];
