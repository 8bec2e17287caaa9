import * as tf from '@tensorflow/tfjs';
import { encodeModel, type OnnxModel } from '@x/executor-onnx/internal';
import { checkOptionsObject } from '@x/options';
import { writeAtomically } from '@x/platform';
import { getRuntime, namedVariables, type Weights } from '@x/tfjs-backend';
import { recordGraph } from '@x/tfjs-backend/internal';
import type { OnnxPort } from '../core/network.ts';
import { portOf } from '../read/read-network.ts';
import { Misfit } from './generalize.ts';
import { hasLengths, probe, waysToOpen } from './probes.ts';
import { signatureOf, type Signature } from './signature.ts';
import { writeModel, type Recorded } from './write-model.ts';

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

const WINDOWS = /^(conv|pool)/;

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

/** Tries the ways to leave axes open in turn, and writes the model for the first that it allows. */
function writeMostOpen(
  signature: Signature,
  weights: Map<string, tf.Variable>,
  dynamic: 'all' | 'batch' | 'none',
): OnnxModel {
  const { inputs, isDeclared } = signature;
  const hasExample = inputs[0]!.example !== undefined;
  const taken = new Set([...weights.values()].flatMap(({ shape }) => shape));
  const advice = (level: string): string =>
    `Pass { ${hasExample ? '' : 'example, '}dynamic: '${level}' } to fix ${level === 'none' ? 'every size' : 'the other sizes'}.`;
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
      return writeModel(signature, recordings, axes, weights);
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      // The size of pictures, or a length that was only a guess, is as the example's.
      const mayFix = hasExample && (!isDeclared || inputs.some(({ shape }) => shape.length > 3));
      if (hasLengths(axes) && mayFix) continue;
      const [axis, level] = hasLengths(axes) ? ['input', 'batch'] : ['batch', 'none'];
      throw new Error(`The model cannot be exported for any size of ${axis}: ${error.message}. ${advice(level)}`, {
        cause: error,
      });
    }
  }
  // Run for real, a model that fails at the example's size says why in its own words.
  if (hasExample) {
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
    `The model cannot be exported${hasExample ? ` for any size of batch. ${advice('none')}` : '.'} ${(failure as Error).message}`,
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
  let written!: OnnxModel;
  tf.tidy(() => void (written = writeMostOpen(signature, namedVariables(model as Weights), dynamic)));
  const bytes = encodeModel(written);
  if (file !== undefined) await writeAtomically(file, [bytes]);
  return { inputs: written.graph!.input!.map(portOf), outputs: written.graph!.output!.map(portOf), bytes };
}
