import * as tf from '@tensorflow/tfjs';
import { encodeModel, type OnnxModel } from '@x/executor-onnx/internal';
import { checkOptionsObject } from '@x/options';
import { baseName, writeAtomically } from '@x/platform';
import { getRuntime, namedVariables, type Weights } from '@x/tfjs-backend';
import type { OnnxPort } from '../core/network.ts';
import { ImportedModel } from '../onnx-model.ts';
import { portOf } from '../read/read-network.ts';
import { checkSizes } from './check-sizes.ts';
import { exportImported } from './export-imported.ts';
import { withExternalData } from './external-data.ts';
import { Misfit } from './generalize.ts';
import { hasLengths, probe, waysToOpen, type Dynamic } from './probes.ts';
import { record, tryToRecord } from './record.ts';
import { signatureOf, type Signature } from './signature.ts';
import { Draft } from './write-model.ts';

/** What `exportOnnx` takes besides the model and the file. */
export interface ExportOnnxOptions {
  /** The `x` of a batch. A plain `{ variables, forward }` needs it. Only its shapes and types count. */
  example?: unknown;
  /**
   * Which axes may have any size in the file: `all` that the model allows, which is the default, the `batch`, or `none`.
   * Or name them for each input, as in `{ ids: ['batch', 'length'], mask: ['batch', 'past + length'] }`.
   */
  dynamic?: 'all' | 'batch' | 'none' | Readonly<Record<string, readonly (string | null)[]>>;
  /** Whether the weights go into a second file, whose name ends in `_data`. Default: only if they pass 2 GB. */
  externalData?: boolean;
}

/** What `exportOnnx` wrote. */
export interface ExportedOnnx {
  inputs: OnnxPort[];
  outputs: OnnxPort[];
  bytes: Uint8Array;
  /** The path of the weights' own file, if there is one. */
  dataFile?: string;
}

/** The format's own limit, less room for the nodes. */
const MAX_BYTES = 2 ** 31 - 2 ** 24;

/** Tries the ways to leave axes open in turn, and writes the model for the first that it allows. */
async function writeMostOpen(
  signature: Signature,
  weights: Map<string, tf.Variable>,
  dynamic: Dynamic,
  held: tf.Tensor[],
): Promise<OnnxModel> {
  const { inputs, isDeclared } = signature;
  const hasExample = inputs[0]!.example !== undefined;
  const taken = new Set([...weights.values()].flatMap(({ shape }) => shape));
  const advice = (level: string): string =>
    `Pass { ${hasExample ? '' : 'example, '}dynamic: '${level}' } to fix ${level === 'none' ? 'every size' : 'the other sizes'}.`;
  let failure: unknown;
  const tryIt = tryToRecord(signature, (error) => (failure = error));
  function attempt(shapes: number[][]): ReturnType<typeof tryIt> {
    const recorded = tryIt(shapes);
    held.push(...(recorded?.state.filter((tensor) => !(tensor instanceof tf.Variable)) ?? []));
    return recorded;
  }

  for (const axes of waysToOpen(inputs, dynamic)) {
    const recordings = probe(axes, taken, attempt);
    if (!recordings) continue;
    try {
      const draft = new Draft(signature, recordings, axes, weights);
      await checkSizes(signature, axes, draft, attempt);
      return draft.finish();
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      // The size of pictures, or a length that was only a guess, is as the example's.
      const mayFix = hasExample && dynamic === 'all' && (!isDeclared || inputs.some(({ shape }) => shape.length > 3));
      if (hasLengths(axes) && mayFix) continue;
      const [axis, level] = hasLengths(axes) ? ['input', 'batch'] : ['batch', 'none'];
      throw new Error(`The model cannot be exported for any size of ${axis}: ${error.message}. ${advice(level)}`, {
        cause: error,
      });
    }
  }
  // Run for real, a model that fails at the example's size says why in its own words.
  if (hasExample) {
    tf.tidy(() => {
      signature.run(inputs.map(({ example, dtype }) => tf.zeros(example!, dtype)));
      record(
        signature,
        inputs.map(({ example }) => example!),
      );
    });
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

type Exportable = tf.LayersModel | { variables: Weights; forward: CallableFunction };
export type Exporter = (
  model: Exportable,
  path: string | undefined,
  options: ExportOnnxOptions,
) => Promise<ExportedOnnx>;

const exporters = new WeakMap<object, Exporter>();

/** Gives a model that knows its own inputs and files an exporter, which also serves when LoRA is added to it. */
export const setExporter = (model: object, exporter: Exporter): void => void exporters.set(model, exporter);

/**
 * Writes a model as an ONNX file that predicts the same, for any size of batch and any length. Without a `path` it only
 * gives the bytes. For a model from `loadPretrained`, with or without LoRA, a path that does not end in `.onnx` is a
 * folder, which Transformers.js opens.
 */
export async function exportOnnx(
  model: tf.LayersModel | { variables: Weights; forward: CallableFunction },
  path?: string,
  options: ExportOnnxOptions = {},
): Promise<ExportedOnnx> {
  const exporter = exporters.get(model) ?? exporters.get((model as { base?: object } | null)?.base as object);
  return (exporter ?? exportFile)(model, path, options);
}

export async function exportFile(
  model: Exportable,
  file: string | undefined,
  options: ExportOnnxOptions,
): Promise<ExportedOnnx> {
  checkOptionsObject('exportOnnx', options, ['example', 'dynamic', 'externalData']);
  const { example, dynamic = 'all' } = options;
  const isNamed = typeof dynamic === 'object' && Object.values(dynamic).every(Array.isArray);
  if (!isNamed && !['all', 'batch', 'none'].includes(dynamic as string))
    throw new RangeError(
      `dynamic must be all, batch, none or a list of names for each input, not ${JSON.stringify(dynamic)}.`,
    );
  if (file !== undefined && typeof file !== 'string')
    throw new TypeError('exportOnnx takes a model, the path of a file, and then options.');
  getRuntime();
  const signature = signatureOf(model as tf.LayersModel, example);
  const weights = namedVariables(model as Weights);
  const size = [...new Set(weights.values())].reduce((sum, variable) => sum + 4 * variable.size, 0);
  const { externalData = size > MAX_BYTES } = options;
  if (size > MAX_BYTES && !externalData)
    throw new RangeError(`The weights have ${size} bytes, and one ONNX file holds at most 2 GB.`);
  if (externalData && file === undefined)
    throw new TypeError('The weights need a file of their own, so give exportOnnx a path.');
  // A recording keeps the tensors that the model holds outside its variables.
  const held: tf.Tensor[] = [];
  const written =
    model instanceof ImportedModel
      ? exportImported(model, signature, dynamic)
      : await writeMostOpen(signature, weights, dynamic, held).finally(() => tf.dispose(held));
  const dataFile = externalData ? `${file}_data` : undefined;
  const { model: inFile, chunks } = dataFile
    ? withExternalData(written, baseName(dataFile))
    : { model: written, chunks: [] };
  const bytes = encodeModel(inFile);
  if (dataFile) await writeAtomically(dataFile, chunks);
  if (file !== undefined) await writeAtomically(file, [bytes]);
  return {
    inputs: written.graph!.input!.map(portOf),
    outputs: written.graph!.output!.map(portOf),
    bytes,
    ...(dataFile && { dataFile }),
  };
}
