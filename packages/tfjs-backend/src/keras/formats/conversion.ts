import { entryOf, isObject, show, type Json } from '../json.ts';
import type { KerasFile, Part, Slot, StoredWeight } from '../keras-file.ts';

const OTHER_NAMES = { depthwise_kernel: 'kernel', gamma: 'scale' };

/** Strips the suffix that TensorFlow adds to a repeated name scope, since `dense_1` may stand for `dense`. */
const unnumbered = (name: string): string => name.replace(/_\d+$/, '');

/** Scores how well the scopes in a weight's name match the layers around a slot. The innermost layer counts most. */
function fit(scopes: string[], owners: string[]): number {
  return owners.reduce((score, owner, depth) => {
    const points = scopes.includes(owner) ? 2 : Number(scopes.some((scope) => unnumbered(scope) === owner));
    return score + points * 3 ** depth;
  }, 0);
}

/**
 * Reads a Keras model that was converted for TensorFlow.js, whose weights have names like `net/lstm/lstm_cell/kernel`.
 * Versions differ in which enclosing models and cells such a name includes, but it always includes the layer.
 */
export function readConversion(topology: Json, weights: StoredWeight[]): KerasFile {
  const byScope = new Map<string, Set<StoredWeight>>();
  for (const weight of weights) {
    for (const scope of weight.name
      .split('/')
      .slice(0, -1)
      .flatMap((name) => [name, unnumbered(name)])) {
      byScope.set(scope, (byScope.get(scope) ?? new Set()).add(weight));
    }
  }

  function find(slot: Slot, index: number, layer: string, owners: string[]): StoredWeight | undefined {
    const names = [slot.name, String(index), entryOf(OTHER_NAMES, slot.name)];
    const candidates = [...(byScope.get(layer.split('/').at(-1)!) ?? [])].flatMap((weight) => {
      const scopes = weight.name.replace(/:\d+$/, '').split('/');
      const last = scopes.pop()!;
      const isNamed = names.includes(last) || names.includes(unnumbered(last)) || /^variable(_\d+)?$/i.test(last);
      return isNamed ? { weight, score: fit(scopes, owners), depth: scopes.length } : [];
    });
    const [best, next] = candidates.sort((a, b) => b.score - a.score || a.depth - b.depth);
    if (!next || next.score < best!.score || next.depth > best!.depth) return best?.weight;
    throw new Error(
      `Both ${show(best!.weight.name)} and ${show(next.weight.name)} could be the ${slot.name} of ${show(layer)}. Load the .keras or .h5 file.`,
    );
  }

  return {
    version: String(topology.keras_version ?? '2'),
    config: isObject(topology.model_config) ? topology.model_config : topology,
    weights,
    match(model) {
      const found = new Map<Slot, StoredWeight | undefined>();
      const seen = new Set<Slot[]>();
      function visit(part: Part, layer: string, outer: string[]): void {
        if (seen.has(part.slots)) return;
        seen.add(part.slots);
        const owners = [...outer, ...part.name.split('/')];
        part.slots.forEach((slot, index) => found.set(slot, find(slot, index, layer, owners)));
        for (const inner of part.parts) visit(inner, inner.path.startsWith('layers/') ? inner.name : layer, owners);
      }
      visit(model, model.name, []);
      return found;
    },
  };
}
