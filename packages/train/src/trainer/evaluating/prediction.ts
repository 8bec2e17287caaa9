import { isNdArray, type NdArray, type TypedArray } from '@x/collections';
import { DataLoader, type Batches, type DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { Events, type Engine, type EngineStep } from '@x/events';
import { createPredictStep, type InputBatch, type Model, type PredictStep } from '@x/tfjs-backend';
import { recycleBatches } from '../common/recycle-batches.ts';
import { stepEngine } from '../common/step-engine.ts';
import type { AnyTrainerOptions } from '../common/trainer-options.ts';

/** One array, or one for each output. */
type Outputs = NdArray | readonly Outputs[] | { readonly [name: string]: Outputs };

/** Gathers a model's predictions for loaders into one array for each output. */
export class Prediction {
  readonly engine: Engine<unknown, NdArray>;
  #step: PredictStep | undefined;
  #module: DataModule | undefined;
  #loader: Batches | undefined;

  constructor({ model, loss, compile }: AnyTrainerOptions) {
    const byName = typeof loss === 'object' && !Array.isArray(loss);
    // Made at first use, as the weights of a custom step need not be one model.
    const predict: EngineStep<unknown, NdArray> = (engine, batch) =>
      (this.#step ??= createPredictStep({ model: model as Model, byName, compile }))(engine, batch as InputBatch);
    this.engine = stepEngine('predict', predict, () => this.#module);
    recycleBatches(this.engine, () => ({ loader: this.#loader, module: this.#module }));
  }

  dispose(): void {
    this.#step?.dispose();
  }

  async run(loaders: readonly Batches[], module?: DataModule): Promise<Outputs> {
    this.#module = module;
    const parts: NdArray[][] = [];
    for (const given of loaders) {
      const loader = (this.#loader = given instanceof DataLoader ? given.inOrder() : given);
      const own: NdArray[] = [];
      const handle = this.engine.on(Events.ITERATION_COMPLETED, ({ state }) => own.push(state.output));
      this.engine.state.maxEpochs = null;
      await this.engine.run(loader).finally(() => handle.remove());
      parts.push(loader instanceof DataLoader && loader.isSharded ? gatherSlices(own) : own);
    }
    return concatenateEach(parts.flat().filter((part) => !isNdArray(part) || part.shape[0] !== 0));
  }
}

/** Puts the ranks' slices of each batch back in the loader's order. */
function gatherSlices(own: NdArray[]): NdArray[] {
  const communicator = getCommunicator();
  return communicator.worldSize === 1 ? own : own.flatMap((slice) => communicator.allGather(slice));
}

function concatenateEach(parts: readonly Outputs[]): Outputs {
  const [first] = parts;
  if (first === undefined || isNdArray(first)) return concatenate(parts as NdArray[]);
  if (typeof first !== 'object' || first === null) {
    throw new TypeError('predict needs outputs with a row for each sample, but one has none. Use createPredictStep.');
  }
  const each = Object.keys(first).map((key) => {
    return [key, concatenateEach(parts.map((part) => (part as Record<string, Outputs>)[key]!))] as const;
  });
  return Array.isArray(first) ? each.map(([, output]) => output) : Object.fromEntries(each);
}

function concatenate(parts: NdArray[]): NdArray {
  const [first = { data: new Float32Array(), shape: [0] }] = parts;
  const rowShape = first.shape.slice(1);
  const Values = first.data.constructor as new (length: number) => TypedArray;
  const data = new Values(parts.reduce((size, part) => size + part.data.length, 0));
  let [offset, rows] = [0, 0];
  for (const part of parts) {
    if (String(part.shape.slice(1)) !== String(rowShape)) {
      throw new RangeError(
        `Predictions of shapes [${first.shape.join(', ')}] and [${part.shape.join(', ')}] do not fit in one array. ` +
          'Pad all batches to one size, or use createPredictStep.',
      );
    }
    data.set(part.data, offset);
    offset += part.data.length;
    rows += part.shape[0]!;
  }
  return { data, shape: [rows, ...rowShape] };
}
