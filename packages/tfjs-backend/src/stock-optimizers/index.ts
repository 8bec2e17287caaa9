import { repairAdamaxWeights } from './adamax-weights.ts';
import { repairMomentsByName } from './moments-by-name.ts';
import { repairRates } from './rates.ts';

/** Repairs the `tf.train` optimizers. */
export function installStockOptimizerRepairs(): void {
  repairRates();
  repairAdamaxWeights();
  repairMomentsByName();
}
