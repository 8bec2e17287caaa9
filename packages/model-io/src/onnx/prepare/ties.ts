import { Body, type Literal, type Network, type Node } from '../core/network.ts';
import { Guesser } from './guess.ts';
import { isUniform, Roles } from './roles.ts';

// Exporters keep one copy of weights that happen to be equal, and two of a weight that is used both ways round.
// That predicts the same, and trains differently.

/** The older exporter leaves an `Identity` in the place of each weight that it has merged with another. */
export function partIdentities(network: Network): Network {
  const { body, literals, initializers } = network;
  const nodes = body.nodes.filter(({ op, inputs: [source], outputs: [name] }) => {
    if (op !== 'Identity' || !initializers.has(source!) || body.outputs.includes(name!)) return true;
    literals.set(name!, literals.get(source!)!);
    initializers.set(name!, initializers.get(source!));
    return false;
  });
  return { ...network, body: new Body(body.inputs, nodes, body.outputs) };
}

/** The newer one leaves no trace. But layers that share a weight of all ones or zeros have only just been made. */
export function partFreshWeights(network: Network): void {
  const { literals, initializers } = network;
  const roles = new Roles(network);
  for (const [name, isParameter] of [...initializers]) {
    const [literal, uses] = [literals.get(name)!, roles.usesOf(name)];
    if (literal.dtype !== 'float32' || !isParameter || uses.length < 2 || !isUniform(literal)) continue;
    for (const use of uses) {
      const [{ scope, inputs }, role] = [use.node, roles.at(use, literal)];
      const own = `${scope}.${role}`;
      if (!scope || !role || own === name || (literals.has(own) && literals.get(own) !== literal)) continue;
      literals.set(own, literal);
      initializers.set(own, !role.startsWith('running_'));
      inputs[use.place] = own;
      for (const node of use.node.replaces ?? [])
        node.inputs = node.inputs.map((input) => (input === name ? own : input));
    }
  }
}

/** Whether two matrices hold the same numbers, one of them maybe transposed. */
function areEqual(a: Literal, b: Literal, isTransposed = false): boolean {
  if (a.shape.join() !== (isTransposed ? b.shape.toReversed() : b.shape).join()) return false;
  const [rows, columns] = b.shape as [number, number];
  const at = (place: number): number => (isTransposed ? (place % columns) * rows + Math.floor(place / columns) : place);
  return b.elements.every((element: number, place: number) => element === a.elements[at(place)]);
}

/** The exporter numbers a module's later calls: `block`, `block_1`, `block_2`. */
const isCallOf = (scope: string, module: string): boolean => scope.replace(/_\d+$/, '') === module || scope === module;

/** How many earlier tensors with the same first and last number a tensor is compared with. */
const MAX_CANDIDATES = 64;

/**
 * Exporters store a transposed or folded copy of a weight for each of its uses. This makes them one weight again, as in
 * ALBERT's repeated layer or a language model's last matrix.
 */
export function tieCopies(network: Network, tieLayers: boolean): Network {
  const { body, literals, initializers } = network;
  const roles = new Roles(network);
  const guesser = new Guesser(network, roles);
  const layerOf = (name: string): Node | undefined => roles.of(name, literals.get(name)!)?.node;
  const biasOf = (layer: Node): string | undefined =>
    [layer, ...roles.usesOf(layer.outputs[0]!).flatMap(({ node }) => (node.op === 'Add' ? node : []))]
      .flatMap(({ inputs }) => inputs)
      .find((name) => name.endsWith('bias') && guesser.hasOwnName(name));

  /** Equal tensors are one weight, unless their layers look freshly made or cloned. */
  function areOneWeight(first: string, second: string): boolean {
    const [a, b] = [layerOf(first), layerOf(second)];
    if (!tieLayers && (a?.op === 'Gather') === (b?.op === 'Gather')) return false;
    if (!a || !b) return !a && !b && !isUniform(literals.get(first)!);
    const [biasA, biasB] = [biasOf(a), biasOf(b)];
    if (biasA && biasA === biasB) return true;
    if (isUniform(literals.get(first)!)) return false;
    if (biasA && biasB) return !areEqual(literals.get(biasA)!, literals.get(biasB)!);
    if (isCallOf(a.scope, b.scope) || isCallOf(b.scope, a.scope)) return true;
    return a.scope.replace(/\d+/g, '') !== b.scope.replace(/\d+/g, '');
  }

  const weights = [...initializers.keys()].filter(
    (name) =>
      literals.get(name)!.dtype === 'float32' &&
      (layerOf(name) || guesser.isWeight(name, literals.get(name)!, undefined)),
  );
  const ownFirst = weights.toSorted((a, b) => Number(guesser.hasOwnName(b)) - Number(guesser.hasOwnName(a)));
  const originals = new Map<string, string[]>();
  const links: Node[] = [];
  for (const name of ownFirst) {
    const literal = literals.get(name)!;
    const key = [literal.elements.length, literal.elements[0], literal.elements.at(-1)].join();
    const candidates = originals.get(key) ?? originals.set(key, []).get(key)!;
    const copied = (isTransposed: boolean): string | undefined =>
      guesser.hasOwnName(name) || (isTransposed && literal.shape.length !== 2)
        ? undefined
        : candidates.find(
            (other) => areEqual(literal, literals.get(other)!, isTransposed) && areOneWeight(name, other),
          );
    const same = copied(false);
    const original = same ?? copied(true);
    if (original)
      links.push({
        op: same ? 'Identity' : 'Transpose',
        name,
        scope: '',
        inputs: [original],
        outputs: [name],
        attrs: {},
      });
    else if (candidates.length < MAX_CANDIDATES) candidates.push(name);
  }
  for (const { name } of links) for (const map of [literals, initializers]) map.delete(name);
  return { ...network, body: new Body(body.inputs, [...links, ...body.nodes], body.outputs) };
}
