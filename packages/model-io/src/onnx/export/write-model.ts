import * as tf from '@tensorflow/tfjs';
import { DataType, lowerGraph } from '@x/executor-onnx/internal';
import type { OnnxGraph, OnnxModel, OnnxNode, OnnxTensor, OnnxValueInfo } from '@x/executor-onnx/internal';
import type { RecordedGraph } from '@x/tfjs-backend/internal';
import type { OnnxPort } from '../core/network.ts';
import { typeNumber } from '../core/types.ts';
import { generalize, Misfit } from './generalize.ts';
import type { Axes } from './probes.ts';
import type { Signature } from './signature.ts';
import { integerAttribute } from './size-nodes.ts';

/** A model's graph at one size of its inputs, with the names of its outputs. */
export type Recorded = RecordedGraph & { outputs: string[] };

const RANDOM = /^(randomBits|uniform|normal|truncatedNormal|dropoutMask)$/;
/** The format's own limit, less room for the nodes. */
const MAX_BYTES = 2 ** 31 - 2 ** 24;

function initializerOf(tensor: tf.Tensor, name: string): OnnxTensor {
  const { buffer, byteOffset, byteLength } = tensor.dataSync();
  return {
    name,
    dims: tensor.shape,
    dataType: DataType[tensor.dtype as 'float32'],
    rawData: new Uint8Array(buffer, byteOffset, byteLength),
  };
}

/** Gives the inputs and outputs their names and the file's types. */
function withPorts(
  graph: OnnxGraph,
  inputs: Pick<OnnxPort, 'name' | 'type'>[],
  outputs: { name: string; type?: string }[],
): OnnxGraph {
  const typeOf = ({ type }: OnnxValueInfo): number => type!.tensorType!.elemType!;
  const port = (info: OnnxValueInfo, { name, type }: (typeof outputs)[number]): OnnxValueInfo => ({
    name,
    type: { tensorType: { ...info.type!.tensorType, elemType: type ? typeNumber(type) : typeOf(info) } },
  });
  const link = (from: OnnxValueInfo, to: OnnxValueInfo): OnnxNode => ({
    input: [from.name!],
    output: [to.name!],
    ...(typeOf(from) === typeOf(to)
      ? { opType: 'Identity' }
      : { opType: 'Cast', attribute: [integerAttribute('to', typeOf(to))] }),
  });
  const input = inputs.map((each, place) => port(graph.input![place]!, each));
  const output = outputs.map((each, place) => port(graph.output![place]!, each));
  const node = [
    ...input.map((info, place) => link(info, graph.input![place]!)),
    ...graph.node!,
    ...output.map((info, place) => link(graph.output![place]!, info)),
  ];
  return { ...graph, input, output, node };
}

/** One model that computes what each of the recordings does at its sizes. Throws a `Misfit` if there is none. */
export function writeModel(
  signature: Signature,
  recordings: Recorded[],
  axes: Axes,
  weights: Map<string, tf.Variable>,
): OnnxModel {
  const [{ state, outputs, graph }] = recordings as [Recorded];
  const drawn = graph.nodes.find(({ op }) => RANDOM.test(op));
  if (drawn)
    throw new Error(
      `The model draws random numbers while it predicts${drawn.origin ? `, in ${drawn.origin}` : ''}, so a file would not predict the same.`,
    );
  const isSame = (a: tf.Tensor, b: tf.Tensor | undefined): boolean =>
    a === b || (!(a instanceof tf.Variable) && a.dataId === b?.dataId);
  const hasSameState = (other: Recorded): boolean =>
    other.state.length === state.length && state.every((tensor, place) => isSame(tensor, other.state[place]));
  if (!recordings.every(hasSameState)) throw new Misfit('it reads other weights at other sizes');
  const bytes = state.reduce((sum, { size }) => sum + 4 * size, 0);
  if (bytes > MAX_BYTES) throw new RangeError(`The weights have ${bytes} bytes, and an ONNX file holds at most 2 GB.`);
  const ports = [...signature.inputs.map(({ name }) => name), ...outputs];
  const twice = ports.find((name, place) => ports.indexOf(name) < place);
  if (twice) throw new Error(`Two inputs or outputs are named "${twice}", which an ONNX file does not allow.`);

  const nameOf = new Map(
    [...weights].map(([name, variable]) => [variable as tf.Tensor, ports.includes(name) ? `${name}.weight` : name]),
  );
  const names = {
    inputs: signature.inputs.map((_, place) => `%input${place}`),
    outputs: outputs.map((_, place) => `%output${place}`),
    state: state.map((tensor, place) => nameOf.get(tensor) ?? `%constant${place}`),
  };
  const lowered = recordings.map((each) => lowerGraph(each.graph, { names }));
  const general = generalize(lowered, axes);
  const initializer = [
    ...state.map((tensor, place) => initializerOf(tensor, names.state[place]!)),
    ...general.initializer!,
  ];
  const typed = outputs.map((name) => ({ name, type: signature.outputTypes.get(name) }));
  return { ...lowered[0]!.model, graph: withPorts({ ...general, initializer }, signature.inputs, typed) };
}
