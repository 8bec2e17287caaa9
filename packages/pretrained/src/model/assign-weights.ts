import * as tf from '@tensorflow/tfjs';
import type { NdArray } from '@x/collections';
import type { StoredTensor } from '@x/handlers';
import { moveToExecutor } from '@x/tfjs-backend/internal';
import { partsOf, type PretrainedModel } from './pretrained-model.ts';

const MAX_LISTED = 12;

/** The layer that gives a classifier's logits. */
const LAST_LAYER = /^(classifier|score)(\.out_proj|\.1)?\.(weight|bias)$/;

/** How the model differs from the one that was stored. */
export interface Changes {
  hasOtherHead: boolean;
  hasOtherLabels: boolean;
}

/** The variables under all their names, so a tied one more than once. */
export function withTiedNames(model: PretrainedModel): Map<string, tf.Variable> {
  const owned = [...model.modules].flatMap(([path, module]) =>
    Object.entries(module).flatMap(([field, value]) =>
      value instanceof tf.Variable ? [[path ? `${path}.${field}` : field, value] as const] : [],
    ),
  );
  return new Map([...Object.entries(model.variables), ...owned]);
}

export function assign(variable: tf.Variable, values: Float32Array): void {
  tf.tidy(() => variable.assign(tf.tensor(values, variable.shape, 'float32')));
}

/** What is wrong with a stored tensor as this variable's value, if anything. */
export function misfit(
  name: string,
  { shape }: Pick<NdArray, 'shape'>,
  expected: readonly number[],
): string | undefined {
  if (shape.join() !== expected.join())
    return `${name} is [${shape.join(', ')}], but the model needs [${expected.join(', ')}]`;
  return undefined;
}

export function refuseAny(problems: string[], what: string): void {
  const more = problems.length > MAX_LISTED ? `; and ${problems.length - MAX_LISTED} more` : '';
  if (problems.length > 0) throw new Error(`${what}: ${problems.slice(0, MAX_LISTED).join('; ')}${more}.`);
}

export const asFloats = ({ data }: NdArray): Float32Array =>
  data instanceof Float32Array ? data : Float32Array.from(data);

/** Gives each variable its stored value, or to that of a new head a first one. Only one tensor is in JavaScript's memory at a time. */
export async function assignWeights(
  model: PretrainedModel,
  stored: Map<string, StoredTensor>,
  changes: Changes,
): Promise<void> {
  for (const [variable, [name, ...twins]] of matchWeights(model, stored, changes)) {
    const values = asFloats(await stored.get(name!)!.read());
    for (const twin of twins) {
      if (!areEqual(values, asFloats(await stored.get(twin)!.read())))
        throw new Error(`${name} and ${twin} are tied but differ. Set tie_word_embeddings to false in config.json.`);
    }
    assign(variable, values);
    moveToExecutor(variable);
  }
  const random = tf.initializers.randomNormal({ stddev: Number(model.config.initializer_range ?? 0.02) });
  for (const variable of model.newWeights.map((name) => model.variables[name]!))
    if (variable.rank > 1) tf.tidy(() => variable.assign(random.apply(variable.shape)));
}

function areEqual(a: Float32Array, b: Float32Array): boolean {
  for (let place = 0; place < a.length; place++) if (a[place] !== b[place]) return false;
  return true;
}

/** The stored names of each variable. It notes the new weights, and anything else that is missing or left over is an error. */
function matchWeights(
  model: PretrainedModel,
  stored: Map<string, StoredTensor>,
  changes: Changes,
): Map<tf.Variable, string[]> {
  const { architecture, body, headKind, newWeights } = partsOf(model);
  const variables = withTiedNames(model);
  const prefix = `${architecture.prefix}.`;
  const bodyParts = new Set(Object.keys(body.variables).map((name) => name.split('.')[0]));
  const problems: string[] = [];
  const found = new Map<tf.Variable, string[]>();

  for (const [storedName, tensor] of stored) {
    // A file may or may not have the prefix, whatever its head. The first BERT files have other names for the norms.
    const bare = (storedName.startsWith(prefix) ? storedName.slice(prefix.length) : storedName)
      .replace(/LayerNorm\.gamma$/, 'LayerNorm.weight')
      .replace(/LayerNorm\.beta$/, 'LayerNorm.bias');
    const isOfBody =
      storedName.startsWith(prefix) || (!storedName.startsWith('pooling.') && bodyParts.has(bare.split('.')[0]));
    const name = isOfBody && headKind !== 'none' ? prefix + bare : bare;
    const variable = variables.get(name);
    if (changes.hasOtherLabels && LAST_LAYER.test(name)) continue;
    if (!variable) {
      const isDropped = architecture.unused?.test(bare) || (!isOfBody && changes.hasOtherHead);
      if (!isDropped) problems.push(`${storedName} is left over`);
      continue;
    }
    const problem = /^B?F(16|32|64)$/.test(tensor.dtype)
      ? misfit(storedName, tensor, variable.shape)
      : `${storedName} is ${tensor.dtype}, as in a quantized model`;
    if (problem) problems.push(problem);
    found.set(variable, [...(found.get(variable) ?? []), storedName]);
  }

  for (const [name, variable] of Object.entries(model.variables)) {
    if (found.has(variable)) continue;
    const isOfHead = headKind !== 'none' && (!name.startsWith(prefix) || name.startsWith(`${prefix}pooler.`));
    if ((changes.hasOtherHead && isOfHead) || (changes.hasOtherLabels && LAST_LAYER.test(name))) newWeights.push(name);
    else problems.push(`${name} is missing`);
  }
  refuseAny(problems, 'The weights do not fit config.json');
  return found;
}
