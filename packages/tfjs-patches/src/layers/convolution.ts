import * as tf from '@tensorflow/tfjs';
import { stockClass, viewOf, wrap } from '../base/patch.ts';
import { asFloat, moveAxis } from '../base/shapes.ts';
import { perAxis } from '../kernels/window.ts';
import { convolve, convolveDepthwise, convolveTransposed, outputLength, type Window } from './convolve.ts';
import { inputShapes, onlyInput } from './layer-inputs.ts';
import { internals } from './layer-tree.ts';
import { addOptions, amend, described, parsed, saveFields, takeOptions } from './options.ts';
import type { Activation } from './recurrent-cell.ts';

type Weight = tf.LayerVariable;

interface Convolution extends tf.layers.Layer, Window {
  dataFormat: string;
  filters?: number;
  depthMultiplier: number;
  activation: Activation;
  kernel: Weight;
  depthwiseKernel: Weight;
  pointwiseKernel: Weight;
  bias: Weight | null;
  depthwiseConstraint: tf.serialization.Serializable | null;
}

const plain = (layer: Convolution, x: tf.Tensor): tf.Tensor => convolve(x, layer.kernel.read(), layer);
const transposed = (layer: Convolution, x: tf.Tensor): tf.Tensor => convolveTransposed(x, layer.kernel.read(), layer);
const depthwise = (layer: Convolution, x: tf.Tensor): tf.Tensor =>
  convolveDepthwise(x, layer.depthwiseKernel.read(), layer);
const separable = (layer: Convolution, x: tf.Tensor): tf.Tensor =>
  tf.conv2d(depthwise(layer, x) as tf.Tensor4D, layer.pointwiseKernel.read() as tf.Tensor4D, 1, 'valid');

/** What each class does to an input whose channels come last. Subclasses come first, so that they inherit no patch. */
const PRODUCTS = {
  ...{ Conv2DTranspose: transposed, Conv3DTranspose: transposed, Conv1D: plain, Conv2D: plain, Conv3D: plain },
  ...{ DepthwiseConv2D: depthwise, SeparableConv2D: separable },
};

/** Makes the convolution layers honour all of Keras's options. */
export function repairConvolutions(): void {
  for (const [className, product] of Object.entries(PRODUCTS)) {
    const { prototype } = stockClass<Convolution>(className);
    prototype.call = function (this: Convolution, inputs) {
      return tf.tidy(() => {
        const x = asFloat(onlyInput(this, inputs));
        const [channels, last] = [channelAxis(this, x.rank), x.rank - 1];
        const y = product(this, moveAxis(x, channels, last));
        return this.activation.apply(moveAxis(this.bias ? tf.add(y, this.bias.read()) : y, last, channels));
      });
    };
    prototype.computeOutputShape = function (this: Convolution, shapes) {
      const [batch, ...rest] = inputShapes(shapes)[0]!;
      const axis = channelAxis(this, rest.length + 1) - 1;
      const space = rest
        .toSpliced(axis, 1)
        .map((size, i) => size && outputLength(size, i, this, product === transposed));
      return [batch!, ...space.toSpliced(axis, 0, this.filters ?? rest[axis]! * this.depthMultiplier)];
    };
    if (product === plain || product === transposed) honourGroups(className, product === transposed);
    if (product === transposed) honourOutputPadding(className);
  }
  saveFields('Conv1D', { dataFormat: 'channelsLast' });
  repairDepthwiseOptions();
}

const channelAxis = (layer: Convolution, rank: number): number => (layer.dataFormat === 'channelsFirst' ? 1 : rank - 1);

/** Each group has its share of the kernel's last axis, and the axis before that shrinks to one group's size. */
function honourGroups(className: string, isTransposed: boolean): void {
  addOptions<Convolution>(className, { groups: 1 }, ({ name, groups, filters }) => {
    if (Number.isInteger(groups) && groups! > 0 && filters! % groups! === 0) return;
    throw new RangeError(
      `Layer ${name}: groups must be a whole number that divides filters (${filters}), not ${groups}.`,
    );
  });
  wrap(
    stockClass<Convolution>(className).prototype,
    'build',
    (stock) =>
      function (shapes) {
        const { groups = 1 } = this;
        if (groups === 1) return stock.call(this, shapes);
        const addWeight = (name: string, shape: number[], ...rest: unknown[]): unknown => {
          if (name !== 'kernel') return internals(this).addWeight(name, shape, ...rest);
          const channels = shape.at(isTransposed ? -1 : -2)!;
          if (channels % groups !== 0) {
            throw new RangeError(
              `Layer ${this.name}: groups (${groups}) must divide the input's channels (${channels}).`,
            );
          }
          return internals(this).addWeight(name, shape.with(-2, shape.at(-2)! / groups), ...rest);
        };
        const view = viewOf(this, { addWeight });
        stock.call(view, shapes);
        Object.assign(this, { kernel: view.kernel, bias: view.bias, inputSpec: view.inputSpec, built: true });
      },
  );
}

function honourOutputPadding(className: string): void {
  addOptions<Convolution>(className, { outputPadding: null }, (layer) => {
    if (layer.outputPadding == null) return;
    const sizes = (layer.outputPadding = perAxis(layer.outputPadding, layer.strides.length));
    if (sizes.every((size, i) => Number.isInteger(size) && size >= 0 && size < layer.strides[i]!)) return;
    throw new RangeError(
      `Layer ${layer.name}: outputPadding must be whole numbers below the strides [${layer.strides}], not [${sizes}].`,
    );
  });
  saveFields(className, { dilationRate: null });
}

function repairDepthwiseOptions(): void {
  saveFields('SeparableConv2D', { depthMultiplier: null });
  // Stock reads the depthwise initializer for both kernels.
  amend('SeparableConv2D', (options, make) =>
    Object.assign(make(options), {
      pointwiseInitializer: parsed('Initializer', options.pointwiseInitializer ?? 'glorotUniform'),
    }),
  );

  // tfjs's types offer these names too, and its layer ignores them. So does Keras 2, which writes them to its files.
  const kinds = ['Initializer', 'Regularizer', 'Constraint'];
  takeOptions('DepthwiseConv2D', ...kinds.map((kind) => `kernel${kind}`));
  amend('DepthwiseConv2D', (options, make, isLoading) => {
    for (const kind of isLoading ? [] : kinds) options[`depthwise${kind}`] ??= options[`kernel${kind}`];
    // Stock saves the regularizer in the place of the constraint.
    if ((options.depthwiseConstraint as { className?: string } | null)?.className === 'L1L2')
      delete options.depthwiseConstraint;
    return make(options);
  });
  wrap(
    stockClass<Convolution>('DepthwiseConv2D').prototype,
    'getConfig',
    (stock) =>
      function () {
        const constraint = this.depthwiseConstraint;
        return { ...stock.call(this), depthwiseConstraint: (constraint ? described(constraint) : null)! };
      },
  );
}
