import * as tf from '@tensorflow/tfjs';
import { asFloat, inputShapes, onlyInput } from '@x/tfjs-patches/internal';
import { getRuntime } from '../../runtime/use-runtime.ts';
import { WeightOptions } from './weight-options.ts';

interface EinsumSettings {
  /** The equation names the axes of the input, the kernel and the output, as in `abc,cd->abd`. */
  equation: string;
  /** The output's sizes, without the batch and the axes of `...`. */
  outputShape: number | tf.Shape;
  biasAxes?: string;
  activation?: string;
}

/** A dense layer whose product is an Einstein sum. */
export class EinsumDense extends tf.layers.Layer {
  static readonly className = 'KerasEinsumDense';
  readonly #settings: EinsumSettings;
  readonly #weightOptions: WeightOptions;
  readonly #activate: tf.layers.Layer;
  #kernel!: tf.LayerVariable;
  #bias: tf.LayerVariable | undefined;

  constructor({ equation, outputShape, biasAxes, activation = 'linear', ...shared }: EinsumSettings) {
    super(shared);
    if (!/^((\.{3})?[a-z]+|[a-z]+\.{3}),[a-z]+->((\.{3})?[a-z]+|[a-z]+\.{3})$/i.test(equation))
      throw new RangeError(`${equation} is no equation for an input and a kernel.`);
    this.#settings = { equation, outputShape, activation, ...(biasAxes && { biasAxes }) };
    this.#weightOptions = new WeightOptions(shared);
    this.#activate = tf.layers.activation({ activation: activation as 'linear' });
  }

  override build(shapes: tf.Shape | tf.Shape[]): void {
    const { kernel, output, sizes } = this.#axes(inputShapes(shapes)[0]!);
    this.#kernel = this.addWeight(
      'kernel',
      kernel.map((axis) => sizes.get(axis)!),
      ...this.#weightOptions.of('kernel'),
    );
    const { biasAxes } = this.#settings;
    if (biasAxes) {
      const axes = output.slice(output.findIndex((axis) => biasAxes.includes(axis)));
      const shape = axes.map((axis) => (biasAxes.includes(axis) ? sizes.get(axis)! : 1));
      this.#bias = this.addWeight('bias', shape, ...this.#weightOptions.of('bias'));
    }
    this.built = true;
  }

  override computeOutputShape(shapes: tf.Shape | tf.Shape[]): tf.Shape {
    const { output, sizes } = this.#axes(inputShapes(shapes)[0]!);
    return output.map((axis) => sizes.get(axis) ?? null);
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.tidy(() => {
      const product = getRuntime().tf.einsum(
        this.#settings.equation,
        asFloat(onlyInput(this, inputs)),
        this.#kernel.read(),
      );
      return this.#activate.call(this.#bias ? tf.add(product, this.#bias.read()) : product, {}) as tf.Tensor;
    });
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...this.#settings, ...this.#weightOptions.getConfig() };
  }

  /** The axes of the kernel and the output, with a digit for each axis of `...`, and the size of every axis. */
  #axes(shape: tf.Shape): { kernel: string[]; output: string[]; sizes: Map<string, number | null> } {
    const terms = this.#settings.equation.split(/,|->/);
    const digits = '01234567'.slice(0, shape.length - terms[0]!.replace('...', '').length);
    const [input, kernel, output] = terms.map((term) => [...term.replace('...', digits)]) as [
      string[],
      string[],
      string[],
    ];
    if (input.length !== shape.length)
      throw new RangeError(`${terms[0]} does not fit the shape ${JSON.stringify(shape)}.`);
    const stated = [this.#settings.outputShape].flat();
    const named = output.filter((axis) => !digits.includes(axis)).slice(-stated.length);
    const sizes = new Map(named.map((axis, place) => [axis, stated[place] ?? null]));
    input.forEach((axis, place) => sizes.set(axis, shape[place] ?? sizes.get(axis) ?? null));
    return { kernel, output, sizes };
  }
}
