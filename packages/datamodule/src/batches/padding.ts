import { isNdArray } from '@x/collections';

/** How `padCollate` pads. */
export interface PaddingOptions {
  /** What fills the end of short inputs. The default is 0. Labels take it only if it is negative, and masks never. */
  value?: number;
  /** The values for the fields with these names, such as `{ input_ids: 1, y: -1 }`. */
  values?: Readonly<Record<string, number>>;
  /** Rounds the padded length up, so that fewer batch shapes occur. The default is 1. */
  multipleOf?: number;
  /** Pads only the fields with these names, or at these places in a tuple. By default, every array is padded. */
  fields?: readonly (string | number)[];
}

export type Padding = PaddingOptions & { hasStepWeights: boolean };

const NO_LABEL = -100;
const TARGET = /^y$|(?:^|_)(?:label|target|tag)s?(?:_?ids)?$|[a-z](?:Label|Target|Tag)s?$/;
const ZERO_PADDED = /mask$|^sampleWeight$|^token_type_ids$/i;

/** Whether each step of the target has a weight. Those of padding are 0, which keeps it out of the loss. */
export function hasStepWeights(sample: unknown): boolean {
  const weights: unknown = Array.isArray(sample) ? sample[2] : (sample as { sampleWeight?: unknown })?.sampleWeight;
  if (isNdArray(weights)) return weights.shape.length > 0;
  return Array.isArray(weights) || ArrayBuffer.isView(weights);
}

/** What pads the field at `path`, whose arrays are of the kind `type`. Undefined if any value could be a real target. */
export function paddingValue(path: readonly string[], type: string, padding: Padding): number | undefined {
  const { value = 0, values = {} } = padding;
  const named = path.findLast((name) => Object.hasOwn(values, name));
  if (named !== undefined) return values[named]!;
  const isTarget = path[0] === '1' || path.some((name) => TARGET.test(name));
  if (!isTarget) return path[0] === '2' || path.some((name) => ZERO_PADDED.test(name)) ? 0 : value;
  if (value < 0) return value;
  if (padding.hasStepWeights) return 0;
  return /^(?:Big)?Int/.test(type) ? NO_LABEL : undefined;
}

export function unclearPadding(path: readonly string[], type: string): string {
  return (
    `is a target in a ${type}, which padCollate cannot pad so that the loss leaves the padding out. ` +
    `For class labels, use an Int32Array or pass values: { ${path.at(-1)}: ${NO_LABEL} }. For other targets, give each ` +
    'sample a sampleWeight with a 1 for each step. If the target is no sequence, list the sequences in fields.'
  );
}
