import * as tf from '@tensorflow/tfjs';
import { asFloat, inputShapes } from '@x/tfjs-patches/internal';
import { entryOf, type Json } from '../json.ts';
import { operations, type Operation } from './table.ts';

/** A constant operand. JSON has no infinities or NaN, so `values` holds those as the strings in `SPELLED`. */
export interface Constant {
  shape: number[];
  values: (number | string)[];
}

export interface OperationOptions {
  name?: string;
  op: string;
  /** Each operand is a constant, or null if it is the layer's next input. */
  operands: (Constant | null)[];
  settings: Json;
}

const SPELLED: Record<string, number> = { inf: Infinity, minusinf: -Infinity, nan: NaN };

export const spelled = (value: number): number | string =>
  Object.keys(SPELLED).find((word) => Object.is(SPELLED[word], value)) ?? value;

/** A layer that applies one tensor operation, such as `x + y`, that a Keras model has between its layers. */
export class KerasOperation extends tf.layers.Layer {
  static readonly className = 'KerasOperation';
  readonly #options: Omit<OperationOptions, 'name'>;
  readonly #operation: Operation;

  constructor({ op, operands, settings, ...shared }: OperationOptions) {
    super(shared);
    const operation = entryOf(operations, op);
    if (!operation) throw new Error(`There is no operation ${op}.`);
    if (operands.length !== (operation.operands ?? operands.length)) {
      throw new Error(`It takes ${operation.operands} operand(s), but has ${operands.length}.`);
    }
    this.#options = { op, operands, settings };
    this.#operation = operation;
  }

  override computeOutputShape(shapes: tf.Shape | tf.Shape[]): tf.Shape {
    return this.#operation.shape(
      this.#operands(inputShapes(shapes), ({ shape }) => shape),
      this.#options.settings,
    );
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    const tensorOf = ({ shape, values }: Constant): tf.Tensor =>
      tf.tensor(
        values.map((value) => entryOf(SPELLED, value) ?? (value as number)),
        shape,
      );
    // The cast makes a new tensor, so an operation that returns its input does not pass on the input's mask.
    return tf.tidy(() =>
      tf.cast(
        this.#operation.run(this.#operands([inputs].flat().map(asFloat), tensorOf), this.#options.settings),
        'float32',
      ),
    );
  }

  /**
   * Operations drop padding masks, as in Keras. One that stands for a Keras layer, such as `Subtract`, instead combines
   * its inputs' masks by `settings.masks`: `any` is a logical or, and `all` a logical and.
   */
  override computeMask(inputs: tf.Tensor | tf.Tensor[], masks?: tf.Tensor | tf.Tensor[]): tf.Tensor {
    const [rule, present] = [this.#options.settings.masks, [masks].flat().filter((mask) => mask != null)];
    if (rule === 'all' && present.length > 0) return present.reduce((a, b) => tf.logicalAnd(a, b));
    if (rule === 'any' && present.length === [inputs].flat().length)
      return present.reduce((a, b) => tf.logicalOr(a, b));
    if (this.#options.op === 'maskedLike') return (masks as tf.Tensor[])[1]!;
    return (this.#options.op === 'masked' ? tf.notEqual((inputs as tf.Tensor[])[1]!, 0) : null)!;
  }

  override getConfig(): tf.serialization.ConfigDict {
    return { ...super.getConfig(), ...structuredClone(this.#options) } as tf.serialization.ConfigDict;
  }

  #operands<Item>(inputs: Item[], fromConstant: (constant: Constant) => Item): [Item, Item, Item] {
    let next = 0;
    return this.#options.operands.map((constant) => (constant ? fromConstant(constant) : inputs[next++]!)) as [
      Item,
      Item,
      Item,
    ];
  }
}
