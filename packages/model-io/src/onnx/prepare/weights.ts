import type { Literal, Network } from '../core/network.ts';
import { isUniform, Roles, type Role, type Use } from './roles.ts';

/** A tensor that the model's `variables` hold. */
export interface Weight {
  /** The value's name in the graph. */
  value: string;
  name: string;
  /** False for the running statistics of a batch norm, which are kept and not trained. */
  isTrained: boolean;
}

/** Has the last word on whether a tensor of floats is trained. */
export type IsWeight = (name: string, guess: boolean) => boolean;

/** The names that exporters make up. */
const MADE_UP =
  /^(onnx::|[/%]|\d+$|_v_\d+$|(val|_?to_copy|expand|unsqueeze|view|slice|permute|transpose|full|where|mul|add|cat|clone)(_\d+)?$)|const|_output_\d+$/i;
/** The names that models give to what they do not train. */
const BUFFER =
  /(^|[._/])(mask|masked_bias|inv_freq|freqs?|cos|sin|cached|mean|std|var|variance|pe|eps|epsilon)(_\d+)?$/i;
const PARAMETER = /(weight|bias|kernel|gamma|beta|logit_scale)$/;
/** For these operators, the first input from which on all are settings. */
const SETTINGS: Record<string, number | undefined> = {
  Resize: 1,
  Clip: 1,
  Pow: 1,
  Pad: 1,
  Dropout: 1,
  Div: 1,
  Sub: 1,
  OneHot: 1,
  RotaryEmbedding: 1,
  Range: 0,
  Where: 0,
  Shape: 0,
  Equal: 0,
  Less: 0,
  LessOrEqual: 0,
  Greater: 0,
  GreaterOrEqual: 0,
};

const isSetting = ({ node, place }: Use): boolean => place >= (SETTINGS[node.op] ?? Infinity);

function isMask({ elements, shape }: Literal, isNamedAsParameter: boolean): boolean {
  if (elements.some((element) => !(Math.abs(element) < 1e4))) return true;
  const isSquare = shape.length > 1 && shape.at(-1) === shape.at(-2) && shape.at(-1)! > 1;
  return (
    (isSquare || !isNamedAsParameter) &&
    elements.every((element) => element === 0 || element === 1) &&
    elements.includes(0) &&
    elements.includes(1)
  );
}

/** Picks the weights among a network's tensors, and names those that the exporter did not. */
export function findWeights(network: Network, isWeight: IsWeight): Weight[] {
  const { literals, initializers } = network;
  const roles = new Roles(network);
  const floats = [...literals].filter(
    ([name, { dtype, elements }]) => dtype === 'float32' && elements.length > 0 && roles.usesOf(name).length > 0,
  );
  // Some converters write all weights as `Constant` nodes.
  const hasInitializers = floats.some(([name]) => initializers.has(name));
  const isLabelled = [...initializers.values()].some((label) => label !== undefined);
  const hasOwnName = (name: string): boolean =>
    initializers.has(name) &&
    (isLabelled ? initializers.get(name) !== undefined || name.includes('.') : !MADE_UP.test(name));

  function guess(name: string, literal: Literal, role: Role | undefined): boolean {
    const label = initializers.get(name);
    if (label !== undefined) return label;
    if (hasInitializers && !initializers.has(name)) return false;
    if (!hasOwnName(name)) {
      // A norm without weights is exported with ones and zeros.
      const isFiller =
        (role?.node.op.endsWith('Normalization') || role?.node.op === 'Mul') &&
        isUniform(literal) &&
        !name.startsWith('onnx::');
      return role !== undefined && !isFiller;
    }
    if (BUFFER.test(name) && !PARAMETER.test(name.replace('masked_bias', ''))) return false;
    if (role) return true;
    if (roles.usesOf(name).every(isSetting) || isMask(literal, PARAMETER.test(name))) return false;
    return literal.elements.length > 1 || PARAMETER.test(name);
  }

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

  return floats.flatMap(([value, literal]) => {
    const role = roles.of(value, literal);
    const isStatistic = role?.role.startsWith('running_') ?? false;
    const guessed = !isStatistic && guess(value, literal, role);
    // A bias that the newer exporter gets from folding a batch norm.
    const isMadeUp = !hasOwnName(value) || value.endsWith('.weight_bias');
    const name = role && isMadeUp && (guessed || isStatistic) ? nameFor(role) : value;
    if (isStatistic) return { value, name, isTrained: false };
    return isWeight(name, guessed) ? { value, name, isTrained: true } : [];
  });
}
