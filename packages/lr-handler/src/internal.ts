// For @x/train. Nothing here is kept from one release to the next.
export { OptimizerRates } from './optimizer-rates.ts';
