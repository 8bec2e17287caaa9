import type { Network } from '../core/network.ts';
import { Guesser } from './guess.ts';
import { Roles, type Role } from './roles.ts';

/** A tensor that the model's `variables` hold. */
export interface Weight {
  /** The value's name in the graph. */
  value: string;
  name: string;
  /** False for the running statistics of a batch norm, which are kept and not trained. */
  isTrained: boolean;
  /** Whether neither the file nor the user says that it is to be trained. */
  isOpen?: boolean;
}

/** Has the last word on whether a tensor of floats is trained. Undefined leaves that open. */
export type IsWeight = (name: string, guess: boolean | undefined) => boolean | undefined;

/** Picks the weights among a network's tensors, and names those that the exporter did not. */
export function findWeights(network: Network, isWeight: IsWeight): Weight[] {
  const { literals } = network;
  const roles = new Roles(network);
  const floats = [...literals].filter(
    ([name, { dtype, elements }]) => dtype === 'float32' && elements.length > 0 && roles.usesOf(name).length > 0,
  );
  const guesser = new Guesser(network, roles);
  const hasOwnName = (name: string): boolean => guesser.hasOwnName(name);

  const taken = new Set(floats.map(([name]) => name).filter(hasOwnName));
  const counts = new Map<string, number>();
  function nameFor({ role, node }: Role): string {
    const after = roles.usesOf(node.outputs[0]!).filter((use) => use.node.op === 'Add');
    const other = role === 'bias' ? '.weight' : '.bias';
    const sibling = [node, ...(role === 'bias' ? [] : after.map((use) => use.node))]
      .flatMap(({ inputs }) => inputs)
      .find((name) => name.endsWith(other) && hasOwnName(name));
    const layer = sibling?.slice(0, -other.length) ?? (node.scope || node.op.toLowerCase());
    let name = `${layer}.${role}`;
    const first = name;
    while (taken.has(name)) name = `${layer}_${counts.set(first, (counts.get(first) ?? 0) + 1).get(first)}.${role}`;
    taken.add(name);
    return name;
  }

  return floats.flatMap(([value, literal]): Weight | [] => {
    const role = roles.of(value, literal);
    const isStatistic = role?.role.startsWith('running_') ?? false;
    const guessed = !isStatistic && guesser.isWeight(value, literal, role);
    // A bias that the newer exporter gets from folding a batch norm.
    const isMadeUp = !hasOwnName(value) || value.endsWith('.weight_bias');
    const origin = network.foldedFrom.get(value);
    const named = origin && !role && !taken.has(origin) && taken.add(origin) ? origin : value;
    const name = role && isMadeUp && (guessed || isStatistic) ? nameFor(role) : named;
    if (isStatistic) return { value, name, isTrained: false };
    const decided = isWeight(name, guessed);
    const isOpen = decided === undefined && guessed === undefined;
    return isOpen || decided ? { value, name, isTrained: true, isOpen } : [];
  });
}
