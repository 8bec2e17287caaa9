import * as tf from '@tensorflow/tfjs';
import { DataType, lowerGraph, type Lowered } from '@x/executor-onnx/internal';
import type { OnnxGraph, OnnxModel, OnnxNode, OnnxTensor, OnnxValueInfo } from '@x/executor-onnx/internal';
import type { OnnxPort } from '../core/network.ts';
import { typeNumber } from '../core/types.ts';
import { generalize, Misfit } from './generalize.ts';
import type { Axes } from './probes.ts';
import type { Recorded } from './record.ts';
import type { Signature } from './signature.ts';
import { integerAttribute } from './size-nodes.ts';

const RANDOM = /^(randomBits|uniform|normal|truncatedNormal|dropoutMask)$/;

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

const isSameTensor = (a: tf.Tensor, b: tf.Tensor | undefined): boolean =>
  a === b || (!(a instanceof tf.Variable) && a.dataId === b?.dataId && tf.util.arraysEqual(a.shape, b.shape));

/** One graph that computes what each of some recordings does at its sizes. */
export class Draft {
  readonly recordings: Recorded[];
  /** The weights, and the other tensors that the model holds. */
  readonly state: tf.Tensor[];
  readonly #signature: Signature;
  readonly #axes: Axes;
  readonly #names: Record<'inputs' | 'outputs' | 'state', string[]>;
  readonly #lowered: Lowered[];
  #graph: OnnxGraph;

  /** Throws a `Misfit` if there is no such graph. */
  constructor(signature: Signature, recordings: Recorded[], axes: Axes, weights: Map<string, tf.Variable>) {
    const [{ state, outputs, graph }] = recordings as [Recorded];
    const drawn = graph.nodes.find(({ op }) => RANDOM.test(op));
    if (drawn)
      throw new Error(
        `The model draws random numbers while it predicts${drawn.origin ? `, in ${drawn.origin}` : ''}, so a file would not predict the same.`,
      );
    const ports = [...signature.inputs.map(({ name }) => name), ...outputs];
    const twice = ports.find((name, place) => ports.indexOf(name) < place);
    if (twice) throw new Error(`Two inputs or outputs are named "${twice}", which an ONNX file does not allow.`);
    const nameOf = new Map(
      [...weights].map(([name, variable]) => [variable as tf.Tensor, ports.includes(name) ? `${name}.weight` : name]),
    );
    [this.recordings, this.state, this.#signature, this.#axes] = [recordings, state, signature, axes];
    this.#names = {
      inputs: signature.inputs.map((_, place) => `%input${place}`),
      outputs: outputs.map((_, place) => `%output${place}`),
      state: state.map((tensor, place) => nameOf.get(tensor) ?? `%constant${place}`),
    };
    this.#lowered = recordings.map((recorded) => this.#lower(recorded));
    this.#graph = generalize(this.#lowered, axes);
  }

  /** Whether the graph also fits this recording. It may change for that, as when a size that seemed fixed is not. */
  admit(recorded: Recorded): boolean {
    try {
      const lowered = this.#lower(recorded);
      const graph = generalize([...this.#lowered, lowered], this.#axes);
      if (JSON.stringify([graph.node, graph.output]) !== JSON.stringify([this.#graph.node, this.#graph.output])) {
        this.#lowered.push(lowered);
        this.#graph = graph;
      }
      return true;
    } catch (error) {
      if (error instanceof Misfit) return false;
      throw error;
    }
  }

  /** A model that takes the state as further inputs. */
  withoutWeights(): OnnxModel {
    return { ...this.#lowered[0]!.model, graph: this.#graph };
  }

  finish(): OnnxModel {
    const { inputs } = this.#signature;
    const initializer = [
      ...this.state.map((tensor, place) => initializerOf(tensor, this.#names.state[place]!)),
      ...this.#graph.initializer!,
    ];
    const outputs = this.recordings[0]!.outputs.map((name) => ({ name }));
    return { ...this.withoutWeights(), graph: withPorts({ ...this.#graph, initializer }, inputs, outputs) };
  }

  #lower({ graph, state, outputs }: Recorded): Lowered {
    if (state.length !== this.state.length || !this.state.every((tensor, place) => isSameTensor(tensor, state[place])))
      throw new Misfit('it reads other weights at other sizes');
    if (String(outputs) !== String(this.recordings[0]!.outputs))
      throw new Misfit('it gives other values at other sizes');
    return lowerGraph(graph, { names: this.#names });
  }
}
