import { optimize, sizeOf, type Graph, type Type, type Value } from '@x/graph';
import type { OnnxModel } from '../format/index.ts';
import { interleave, separate } from './complex.ts';
import { Emitter } from './emitter.ts';
import type { Guard, Target, Typed } from './lowering.ts';
import { packDraws } from './pack-draws.ts';
import { packUpdates } from './pack-updates.ts';
import { lowerings } from './table.ts';

const OPSET = 18;
const IR_VERSION = 8;

export interface LoweringOptions {
  /** Default `portable`. */
  target?: Target;
  /** Names for the model's values, in the graph's order. The defaults are `x0`, `s0` and `y0`, counting up. */
  names?: Partial<Record<'inputs' | 'state' | 'outputs', readonly string[]>>;
}

export interface Lowered {
  /**
   * Its inputs are the graph's inputs and state. Its outputs are the graph's, then `u0` and so on for the entries of the
   * state that change, and `guards` if there are any. A complex value has one more axis, of 2. Unless the model is
   * portable, it lacks the inputs that nothing reads and the outputs that are empty. For the CPU, an output may have
   * another shape of the same size.
   */
  model: OnnxModel;
  guards: Guard[];
  /** The shapes of most values inside the model, by name. */
  shapes: Map<string, Type['shape']>;
}

/** The type that a value has in a model. */
export const storedType = ({ dtype, shape }: Type): Type =>
  dtype === 'complex64' ? { dtype: 'float32', shape: [...shape, 2] } : { dtype, shape };

/** A graph after the passes that suit ONNX. WebGPU has no loops. */
export function optimizeForOnnx(graph: Graph, target: Target): Graph {
  const takes = (op: string): boolean => (op === 'scan' ? target !== 'webgpu' : Object.hasOwn(lowerings, op));
  return target === 'webgpu' ? packDraws(optimize(packUpdates(graph), takes)) : optimize(graph, takes);
}

/** Translates a graph into an ONNX model, with fixed shapes. It needs no ONNX Runtime. */
export function lowerGraph(given: Graph, { target = 'portable', names = {} }: LoweringOptions = {}): Lowered {
  const graph = optimizeForOnnx(given, target);
  const e = new Emitter(target);
  const input = (type: Type, name: string): Value => {
    const stored = e.writer.input(storedType(type), name);
    const value = sizeOf(type.shape) > 0 ? stored : e.constant([], stored.shape, stored.dtype);
    return type.dtype === 'complex64' ? separate(e, value) : value;
  };
  const output = (value: Value, name: string): void => {
    if (target !== 'portable' && sizeOf(value.shape) === 0) return;
    const real = (value.dtype === 'complex64' ? interleave(e, value) : value) as Typed;
    // A last change of shape would be a copy.
    e.writer.output((target === 'cpu' && real.source.reshapes) || real, name);
  };
  const values = e.replay(graph, [
    ...graph.inputs.map((type, index) => input(type, names.inputs?.[index] ?? `x${index}`)),
    ...graph.state.map((type, index) => input(type, names.state?.[index] ?? `s${index}`)),
  ]);
  graph.outputs.forEach((value, index) => output(values[value]!, names.outputs?.[index] ?? `y${index}`));
  graph.updates.forEach((value, index) => value === graph.inputs.length + index || output(values[value]!, `u${index}`));
  if (e.guards.length > 0) output(e.concat(e.extremes), 'guards');

  const opsetImport = [{ domain: '', version: OPSET }];
  if (target !== 'portable') opsetImport.push({ domain: 'com.microsoft', version: 1 });
  return {
    model: {
      irVersion: IR_VERSION,
      producerName: '@x/train',
      opsetImport,
      graph: e.writer.finish(target === 'portable'),
    },
    guards: e.guards,
    shapes: new Map(e.values.map(({ source, shape }) => [source.name, shape])),
  };
}
