import type { PageRun } from '../../page-data.ts';

export type Hyperparam = string | number | boolean;

export interface HyperparamColumn {
  name: string;
  /** One for each run. */
  values: (Hyperparam | undefined)[];
  differs: boolean;
}

const collator = new Intl.Collator('en', { numeric: true });

export function hyperparamColumns(runs: readonly PageRun[]): HyperparamColumn[] {
  const maps = runs.map(({ hyperparams }) => new Map(hyperparams));
  return [...new Set(maps.flatMap((map) => [...map.keys()]))].map((name) => {
    const values = maps.map((map) => map.get(name));
    return { name, values, differs: new Set(values).size > 1 };
  });
}

/** Numbers by size, then the rest as text, with `run 9` before `run 10`. */
export function compareValues(a: Hyperparam, b: Hyperparam): number {
  if (typeof a === 'number' && typeof b === 'number') return Number(a > b) - Number(a < b);
  if (typeof a === 'number' || typeof b === 'number') return typeof a === 'number' ? -1 : 1;
  return collator.compare(String(a), String(b));
}
