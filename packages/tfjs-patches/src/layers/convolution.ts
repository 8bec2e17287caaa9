import * as tf from '@tensorflow/tfjs';
import { onlyInput } from './layer-inputs.ts';
import { stockClass, viewOf, wrap } from '../base/patch.ts';

interface Convolution extends tf.layers.Layer {
  kernelSize: number[];
  dilationRate: number[];
  padding: string;
  dataFormat: string;
}

interface Depthwise extends Convolution {
  depthwiseKernel: tf.LayerVariable;
}

interface BaseConvClass {
  verifyArgs(options: { groups?: number | null; outputPadding?: unknown }): void;
}

const isDilated = (layer: Convolution): boolean => layer.dilationRate.some((rate) => rate !== 1);

/** Honours or refuses the options that stock convolution layers ignore. */
export function repairConvolutions(): void {
  refuseUnknownOptions();
  refuseAtBuild('Conv2DTranspose', isDilated, 'dilationRate. Use upSampling2d, then a dilated conv2d');
  refuseAtBuild('Conv3DTranspose', isDilated, 'dilationRate. Follow it with a dilated conv3d');
  for (const className of ['Conv1D', 'SeparableConv2D']) {
    refuseAtBuild(
      className,
      (layer) => layer.dataFormat === 'channelsFirst',
      'channelsFirst. Put a permute layer before it',
    );
  }
  honourCausalPadding();
  honourDepthwiseDilation();
}

function refuseUnknownOptions(): void {
  wrap(
    Object.getPrototypeOf(stockClass('DepthwiseConv2D')) as BaseConvClass,
    'verifyArgs',
    (stock) =>
      function (options) {
        if ((options.groups ?? 1) !== 1) {
          throw new Error(
            `Convolution layers do not support groups (got ${options.groups}). ` +
              'Use depthwiseConv2d for one group a channel, or one convolution for each group and concatenate.',
          );
        }
        if (options.outputPadding != null) {
          throw new Error(
            "Convolution layers do not support outputPadding. With padding: 'same' the size is input × stride.",
          );
        }
        stock.call(this, options);
      },
  );
}

function refuseAtBuild(className: string, applies: (layer: Convolution) => boolean, optionAndCure: string): void {
  wrap(
    stockClass<Convolution>(className).prototype,
    'build',
    (stock) =>
      function (shape) {
        if (applies(this)) throw new Error(`${className} (layer ${this.name}) does not support ${optionAndCure}.`);
        stock.call(this, shape);
      },
  );
}

function honourCausalPadding(): void {
  const { prototype } = stockClass<Convolution>('Conv1D');
  wrap(
    prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        if (this.padding !== 'causal') return stock.call(this, inputs, kwargs);
        const reach = (this.kernelSize[0]! - 1) * this.dilationRate[0]!;
        const paddings: [number, number][] = [
          [0, 0],
          [reach, 0],
          [0, 0],
        ];
        return tf.tidy(() =>
          stock.call(viewOf(this, { padding: 'valid' }), tf.pad(onlyInput(this, inputs), paddings), kwargs),
        );
      },
  );
  wrap(
    prototype,
    'computeOutputShape',
    (stock) =>
      function (shape) {
        return stock.call(this.padding === 'causal' ? viewOf(this, { padding: 'same' }) : this, shape);
      },
  );
}

/** A dilated kernel is a larger one with zeros between its taps. */
function honourDepthwiseDilation(): void {
  const { prototype } = stockClass<Depthwise>('DepthwiseConv2D');
  const spans = (layer: Depthwise): number[] =>
    layer.kernelSize.map((size, axis) => (size - 1) * layer.dilationRate[axis]! + 1);
  const spread = (layer: Depthwise): tf.Tensor => {
    const kernel = layer.depthwiseKernel.read();
    const [height, width, ...channels] = kernel.shape as [number, number, number, number];
    const [down, across] = layer.dilationRate as [number, number];
    const gaps = [0, down - 1, 0, across - 1, 0].map((gap): [number, number] => [0, gap]);
    const padded = tf.pad(tf.reshape(kernel, [height, 1, width, 1, -1]), gaps);
    return tf.slice(tf.reshape(padded, [height * down, width * across, ...channels]), 0, spans(layer));
  };
  wrap(
    prototype,
    'call',
    (stock) =>
      function (inputs, kwargs) {
        if (!isDilated(this)) return stock.call(this, inputs, kwargs);
        return stock.call(viewOf(this, { depthwiseKernel: { read: () => spread(this) } }), inputs, kwargs);
      },
  );
  wrap(
    prototype,
    'computeOutputShape',
    (stock) =>
      function (shape) {
        return stock.call(viewOf(this, { kernelSize: spans(this) }), shape);
      },
  );
}
