import type { NdArray, TypedArray } from '@x/collections';
import { DataLoader, type Batches, type DataModule } from '@x/datamodule';
import { getCommunicator } from '@x/distributed';
import { Engine, Events, type EngineStep } from '@x/events';
import { createPredictStep, tensorScope, type InputBatch, type Model, type PredictStep } from '@x/tfjs-backend';
import { withTransfer } from './data.ts';
import type { AnyTrainerOptions } from './trainer-options.ts';

/** Gathers a model's predictions for loaders into one array. */
export class Prediction {
  readonly engine: Engine<unknown, NdArray>;
  #step: PredictStep | undefined;
  #module: DataModule | undefined;

  constructor({ model, compile }: AnyTrainerOptions) {
    // Made at first use, as the weights of a custom step need not be one model.
    const predict: EngineStep<unknown, NdArray> = (engine, batch) =>
      (this.#step ??= createPredictStep({ model: model as Model, compile }))(engine, batch as InputBatch);
    this.engine = new Engine(
      withTransfer(predict, () => this.#module),
      { scope: tensorScope() },
    );
  }

  dispose(): void {
    this.#step?.dispose();
  }

  async run(loaders: readonly Batches[], module?: DataModule): Promise<NdArray> {
    this.#module = module;
    const parts: NdArray[][] = [];
    for (const loader of loaders) {
      const own: NdArray[] = [];
      const handle = this.engine.on(Events.ITERATION_COMPLETED, ({ state }) => own.push(state.output));
      this.engine.state.maxEpochs = null;
      await this.engine.run(loader).finally(() => handle.remove());
      parts.push(loader instanceof DataLoader && loader.isSharded ? gatherSlices(own) : own);
    }
    return concatenate(parts.flat().filter(({ shape }) => shape[0] !== 0));
  }
}

/** Puts the ranks' slices of each batch back in the loader's order. */
function gatherSlices(own: NdArray[]): NdArray[] {
  const communicator = getCommunicator();
  return communicator.worldSize === 1 ? own : own.flatMap((slice) => communicator.allGather(slice));
}

function concatenate(parts: NdArray[]): NdArray {
  const [first = { data: new Float32Array(), shape: [0] }] = parts;
  if (Array.isArray(first)) throw new TypeError('predict needs a model with one output. Use createPredictStep.');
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
