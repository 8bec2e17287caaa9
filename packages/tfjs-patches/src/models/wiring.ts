import * as tf from '@tensorflow/tfjs';
import { maskOf, namedMask, setMask } from '../base/mask.ts';

type Wire = tf.SymbolicTensor;
export type Kwargs = Record<string, unknown>;

/** One call of a layer in a model. */
export interface Call {
  layer: tf.layers.Layer;
  inputs: Wire[];
  outputs: Wire[];
  /** What the layer was given when it was wired in. */
  kwargs: Kwargs;
  /** What no later call needs. */
  spent: Wire[];
}

/** The calls that lead from the inputs to the outputs, each once, in the order in which stock tfjs makes them. */
export function callsBetween(inputs: readonly Wire[], outputs: readonly Wire[]): Call[] {
  const known = new Set(inputs);
  const calls: Call[] = [];
  function visit(wire: Wire): void {
    if (known.has(wire)) return;
    const node = wire.sourceLayer.inboundNodes[wire.nodeIndex]!;
    if (node.inboundLayers.length === 0)
      throw new Error(`The model's outputs need ${wire.name}, which is not an input.`);
    node.inputTensors.toReversed().forEach(visit);
    for (const output of node.outputTensors) known.add(output);
    const kwargs = Object.fromEntries(Object.entries(node.callArgs ?? {}).filter(([, value]) => value != null));
    calls.push({ layer: wire.sourceLayer, inputs: node.inputTensors, outputs: node.outputTensors, kwargs, spent: [] });
  }
  outputs.forEach(visit);
  const needed = new Set([...inputs, ...outputs]);
  for (const call of calls.toReversed()) {
    call.spent = [...call.inputs, ...call.outputs].filter((wire) => !needed.has(wire) && needed.add(wire));
  }
  return calls;
}

/** A model's wiring, ready to run. */
export class Wiring {
  readonly inputs: readonly Wire[];
  readonly outputs: readonly Wire[];
  readonly #calls: Call[];

  constructor(inputs: readonly Wire[], outputs: readonly Wire[]) {
    this.inputs = [...inputs];
    this.outputs = [...outputs];
    this.#calls = callsBetween(inputs, outputs);
  }

  /** Every layer gets `kwargs`, unless it was wired in with other values. `mask` is for the inputs alone. */
  run(inputs: tf.Tensor[], { mask, ...kwargs }: Kwargs = {}): tf.Tensor[] {
    if (inputs.length !== this.inputs.length) {
      throw new Error(`The model takes ${this.inputs.length} input(s), but got ${inputs.length}.`);
    }
    return tf.tidy(() => {
      const values = new Map<Wire, tf.Tensor>();
      const put = (wire: Wire, value: tf.Tensor, own = maskOf(value)): void => {
        const isReady = value.dtype === wire.dtype && own === maskOf(value);
        values.set(wire, isReady ? value : setMask(tf.cast(value, wire.dtype), own));
      };
      this.inputs.forEach((wire, i) => put(wire, inputs[i]!, namedMask({ mask }, i)));
      for (const call of this.#calls) {
        const given = call.inputs.map((wire) => values.get(wire)!);
        // A recurrent layer takes an initial state only beside a bare input.
        const results = call.layer.apply(call.kwargs.initialState ? given[0]! : given, { ...kwargs, ...call.kwargs });
        const list = [results].flat() as tf.Tensor[];
        call.outputs.forEach((wire, i) => put(wire, list[i]!));
        if (kwargs.training) continue;
        for (const value of call.spent.map((wire) => values.get(wire)!)) {
          if (!value.kept && !(value instanceof tf.Variable)) value.dispose();
        }
      }
      const outputs = this.outputs.map((wire) => values.get(wire)!);
      return outputs.map((y) => (inputs.includes(y) ? setMask(tf.clone(y), maskOf(y)) : y));
    });
  }
}
