import {
  allocate,
  Builder,
  expand,
  inferTypes,
  sizeOf,
  type Attrs,
  type Elements,
  type Shape,
  type Type,
} from '@x/graph';
import type { Settings } from '../library/signatures.ts';
import type { Emit, Lowering, Tensor, Typed } from './lowering.ts';
import { lowerings } from './table.ts';

/** Turns the ops of a graph into TensorFlow's. A subclass either runs those at once or writes them into a function. */
export abstract class Emitter extends Builder implements Emit {
  abstract emit(op: string, inputs: (Tensor | Tensor[])[], settings?: Settings): Tensor[];
  abstract literal(type: Type, elements: Elements): Tensor;
  abstract when(condition: Tensor, inputs: Tensor[], change: (inputs: Tensor[]) => Tensor): Tensor;

  apply(op: string, inputs: readonly Type[], attrs: Attrs = {}): Typed[] {
    const lowering = (lowerings as Record<string, Lowering | undefined>)[op];
    if (lowering) {
      const types = inferTypes(op, inputs, attrs);
      // Some kernels end the process when there is nothing to compute.
      const isEmpty = op !== 'check' && types.every(({ shape }) => sizeOf(shape) === 0);
      const tensors = isEmpty
        ? types.map((type) => this.literal(type, allocate(type)))
        : lowering(this, inputs as never, attrs as never, types[0]!);
      if (tensors)
        return types.map((type, index) => this.typed(Array.isArray(tensors) ? tensors[index]! : tensors, type));
    }
    return expand(this, op, inputs, attrs) as Typed[];
  }

  one(op: string, inputs: (Tensor | Tensor[])[], settings?: Settings): Tensor {
    return this.emit(op, inputs, settings)[0]!;
  }

  ints(values: number | Shape, shape: Shape = typeof values === 'number' ? [] : [values.length]): Tensor {
    return this.literal({ dtype: 'int32', shape }, Int32Array.from(typeof values === 'number' ? [values] : values));
  }

  protected typed({ code, source }: Tensor, { dtype, shape }: Type): Typed {
    return { code, source, dtype, shape };
  }
}
