import * as tf from '@tensorflow/tfjs';
import { viewOf, wrap } from '../base/patch.ts';

type LossEntry = string | ((targets: tf.Tensor, predictions: tf.Tensor) => tf.Tensor);

/** `loss_functions` is ours: for each output a stock loss's name, the path of one of tfjs's functions, or null. */
interface TrainingConfig {
  loss_functions?: (string | null)[];
}

interface Model {
  loss: LossEntry | LossEntry[] | Record<string, LossEntry>;
  outputNames: string[];
  compile(options: object): void;
  getTrainingConfig(): TrainingConfig;
  loadTrainingConfig(config: TrainingConfig): void;
}

function stockFunctions(): [path: string, loss: unknown][] {
  const groups = Object.entries({ losses: tf.losses, metrics: tf.metrics });
  return groups.flatMap(([group, members]) =>
    Object.entries(members).map(([name, loss]): [string, unknown] => [`tf.${group}.${name}`, loss]),
  );
}

function unsavedLoss(): never {
  throw new Error(
    'This model was saved with a function of your own as its loss, and a file cannot hold code. ' +
      "Call model.compile({ optimizer: model.optimizer, loss }), which keeps the optimizer's state.",
  );
}

/** Lets a model that was saved with a function as its loss train after loading, or say what it lacks. */
export function repairSavedLoss(): void {
  const prototype = tf.LayersModel.prototype as unknown as Model;

  wrap(
    prototype,
    'getTrainingConfig',
    (stock) =>
      function () {
        const { loss } = this;
        const entries = this.outputNames.map((name, index) =>
          typeof loss !== 'object' ? loss : Array.isArray(loss) ? loss[index] : loss[name],
        );
        if (!entries.some((entry) => typeof entry === 'function')) return stock.call(this);
        const names = entries.map((entry) =>
          typeof entry === 'string' ? entry : (stockFunctions().find(([, known]) => known === entry)?.[0] ?? null),
        );
        // With an empty `loss`, stock tfjs can still load the file.
        return { ...stock.call(viewOf(this, { loss: {} })), loss_functions: names };
      },
  );

  wrap(
    prototype,
    'loadTrainingConfig',
    (stock) =>
      function (config) {
        const loss = config.loss_functions?.map((name) =>
          name === null ? unsavedLoss : (new Map(stockFunctions()).get(name) ?? name),
        );
        stock.call(
          loss ? viewOf(this, { compile: (options: object) => this.compile({ ...options, loss }) }) : this,
          config,
        );
      },
  );
}
