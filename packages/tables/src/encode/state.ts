import type { DateOrder } from '../options.ts';
import { CYCLES, type Cycle } from './date-cycles.ts';

/** What is predicted: one of some classes, or a number. */
export type TableTask = 'classification' | 'regression';

export type Scaling = { mean: number; std: number };

export type NumberFeature = { name: string; type: 'number'; unit: string; flagsMissing: boolean } & Scaling;
export type CategoryFeature = { name: string; type: 'category'; labels: string[]; flagsMissing: boolean };
/** The scaled time, and then a sine and a cosine for each cycle. */
export type DateFeature = {
  name: string;
  type: 'date';
  cycles: Cycle[];
  order?: DateOrder;
  flagsMissing: boolean;
} & Scaling;
export type Feature = NumberFeature | CategoryFeature | DateFeature;

export type Target =
  | { name: string; task: 'classification'; type: 'number' | 'category'; classes: string[] }
  | ({ name: string; task: 'regression'; type: 'number' } & Scaling);

/** All that a TableEncoder has fitted. It is plain JSON. */
export type TableEncoderState = {
  features: Feature[];
  target: Target;
  exactCategories: boolean;
  /** The option that the training table was read with, since new rows must not take -999 for a number either. */
  missing: string[] | null;
};

/** A name for each of the numbers that a column is encoded to. */
export function inputNames(feature: Feature): string[] {
  const { name } = feature;
  const missing = feature.flagsMissing ? [`${name} missing`] : [];
  if (feature.type === 'category') return [...feature.labels.map((label) => `${name}=${label}`), ...missing];
  const cycles = feature.type === 'date' ? feature.cycles : [];
  return [name, ...cycles.flatMap((cycle) => [`${name} ${cycle} sin`, `${name} ${cycle} cos`]), ...missing];
}

export const widthOf = (feature: Feature): number => inputNames(feature).length;

const areTexts = (value: unknown): boolean => Array.isArray(value) && value.every((text) => typeof text === 'string');
const isScaling = ({ mean, std }: Scaling): boolean => Number.isFinite(mean) && Number.isFinite(std) && std > 0;

function isFeature(feature: Feature | undefined): boolean {
  if (typeof feature?.name !== 'string' || typeof feature.flagsMissing !== 'boolean') return false;
  if (feature.type === 'date') {
    return (
      isScaling(feature) && areTexts(feature.cycles) && feature.cycles.every((cycle) => Object.hasOwn(CYCLES, cycle))
    );
  }
  return feature.type === 'number' ? isScaling(feature) : feature.type === 'category' && areTexts(feature.labels);
}

function isTarget(target: Target | undefined): boolean {
  if (typeof target?.name !== 'string') return false;
  return target.task === 'regression'
    ? isScaling(target)
    : target.task === 'classification' && areTexts(target.classes);
}

export function checkState(state: TableEncoderState | undefined): void {
  if (Array.isArray(state?.features) && state.features.every(isFeature) && isTarget(state.target)) return;
  throw new TypeError("This is not a TableEncoder's state, or it is damaged. Pass what stateDict() gave.");
}
