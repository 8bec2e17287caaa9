import * as tf from '@tensorflow/tfjs';
import { DataType, encodeModel, type OnnxGraph, type OnnxTensor, type OnnxValueInfo } from '@x/executor-onnx/format';
import { lowerGraph } from '@x/executor-onnx/lowering';
import { checkOptionsObject } from '@x/options';
import { writeAtomically } from '@x/platform';
import { getRuntime, namedVariables, type Weights } from '@x/tfjs-backend';
import { recordGraph, type RecordedGraph } from '@x/tfjs-backend/internal';
import type { OnnxPort } from '../core/network.ts';
import { typeNumber } from '../core/types.ts';
import { portOf } from '../read/read-network.ts';
import { generalize, Misfit } from './generalize.ts';
import { hasLengths, probe, waysToOpen, type Axes } from './probes.ts';
import { signatureOf, type Signature } from './signature.ts';
import { integerAttribute } from './size-nodes.ts';

/** What `exportOnnx` takes besides the model and the file. */
export interface ExportOnnxOptions {
  /** The `x` of a batch. A plain `{ variables, forward }` needs it. Only its shapes and types count. */
  example?: unknown;
  /** Which axes may have any size in the file: `all` that the model allows, which is the default, the `batch`, or `none`. */
  dynamic?: 'all' | 'batch' | 'none';
}

/** What `exportOnnx` wrote. */
export interface ExportedOnnx {
  inputs: OnnxPort[];
  outputs: OnnxPort[];
  bytes: Uint8Array;
}

type Recorded = RecordedGraph & { outputs: string[] };
type Written = ReturnType<typeof lowerGraph>['model'];

const RANDOM = /^(randomBits|uniform|normal|truncatedNormal|dropoutMask)$/;
const WINDOWS = /^(conv|pool)/;
/** The format's own limit, less room for the nodes. */
const MOST_BYTES = 2 ** 31 - 2 ** 24;

function record({ inputs, run }: Signature, shapes: number[][]): Recorded {
  let outputs: string[] = [];
  const types = inputs.map(({ dtype }, place) => ({ dtype, shape: shapes[place]! }));
  const recorded = recordGraph(types, (x) => {
    const results = run(x);
    outputs = results.map(([name]) => name);
    return results.map(([, tensor]) => tensor);
  });
  return { ...recorded, outputs };
}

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
  const link = (from: OnnxValueInfo, to: OnnxValueInfo): NonNullable<OnnxGraph['node']>[number] => ({
    ...{ input: [from.name!], output: [to.name!] },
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

function write(signature: Signature, recordings: Recorded[], axes: Axes, weights: Map<string, tf.Variable>): Written {
  const [{ state, outputs, graph }] = recordings as [Recorded];
  const drawn = graph.nodes.find(({ op }) => RANDOM.test(op));
  if (drawn)
    throw new Error(
      `The model draws random numbers while it predicts${drawn.origin ? `, in ${drawn.origin}` : ''}, so a file would not predict the same.`,
    );
  const isSame = (a: tf.Tensor, b: tf.Tensor | undefined): boolean =>
    a === b || (!(a instanceof tf.Variable) && a.dataId === b?.dataId);
  if (
    recordings.some(
      (other) =>
        other.state.length !== state.length || state.some((tensor, place) => !isSame(tensor, other.state[place])),
    )
  ) {
    throw new Misfit('it reads other weights at other sizes');
  }
  const bytes = state.reduce((sum, { size }) => sum + 4 * size, 0);
  if (bytes > MOST_BYTES) throw new RangeError(`The weights have ${bytes} bytes, and an ONNX file holds at most 2 GB.`);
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

function writeMostOpen(
  signature: Signature,
  weights: Map<string, tf.Variable>,
  dynamic: 'all' | 'batch' | 'none',
): Written {
  const { inputs, isDeclared } = signature;
  const taken = new Set([...weights.values()].flatMap(({ shape }) => shape));
  const advice = (level: string): string =>
    `Pass { ${inputs[0]!.example ? '' : 'example, '}dynamic: '${level}' } to fix ${level === 'none' ? 'every size' : 'the other sizes'}.`;
  let failure: unknown;
  function attempt(shapes: number[][]): Recorded | undefined {
    try {
      return record(signature, shapes);
    } catch (error) {
      failure = error;
      return undefined;
    }
  }

  for (const axes of waysToOpen(inputs, dynamic)) {
    const recordings = probe(axes, taken, attempt, ({ graph }) => graph.nodes.some(({ op }) => WINDOWS.test(op)));
    if (!recordings) continue;
    try {
      return write(signature, recordings, axes, weights);
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      // The size of pictures, or a length that was only a guess, is as the example's.
      const mayFix = inputs[0]!.example && (!isDeclared || inputs.some(({ shape }) => shape.length > 3));
      if (hasLengths(axes) && mayFix) continue;
      const [axis, level] = hasLengths(axes) ? ['input', 'batch'] : ['batch', 'none'];
      throw new Error(`The model cannot be exported for any size of ${axis}: ${error.message}. ${advice(level)}`, {
        cause: error,
      });
    }
  }
  // Run for real, a model that fails at the example's size says why in its own words.
  if (inputs[0]!.example) {
    signature.run(inputs.map(({ example, dtype }) => tf.zeros(example!, dtype)));
    record(
      signature,
      inputs.map(({ example }) => example!),
    );
  } else if (!failure || waysToOpen(inputs, 'batch').length === 0) {
    throw new Error(
      'The model does not take every size that its inputs leave open. Pass { example }, the x of a batch, to fix those sizes.',
      { cause: failure },
    );
  }
  throw new Error(
    `The model cannot be exported${inputs[0]!.example ? ` for any size of batch. ${advice('none')}` : '.'} ${(failure as Error).message}`,
    { cause: failure },
  );
}

/**
 * Writes a model as an ONNX file that predicts the same, for any size of batch and any length.
 * Without a `file` it only gives the bytes.
 */
export async function exportOnnx(
  model: tf.LayersModel | { variables: Weights; forward: CallableFunction },
  file?: string,
  options: ExportOnnxOptions = {},
): Promise<ExportedOnnx> {
  checkOptionsObject('exportOnnx', options, ['example', 'dynamic']);
  const { example, dynamic = 'all' } = options;
  if (!['all', 'batch', 'none'].includes(dynamic))
    throw new RangeError(`dynamic must be all, batch or none, not ${dynamic}.`);
  if (file !== undefined && typeof file !== 'string')
    throw new TypeError('exportOnnx takes a model, the path of a file, and then options.');
  getRuntime();
  const signature = signatureOf(model as tf.LayersModel, example);
  let written!: Written;
  tf.tidy(() => void (written = writeMostOpen(signature, namedVariables(model as Weights), dynamic)));
  const bytes = encodeModel(written);
  if (file !== undefined) await writeAtomically(file, [bytes]);
  return { inputs: written.graph!.input!.map(portOf), outputs: written.graph!.output!.map(portOf), bytes };
}
