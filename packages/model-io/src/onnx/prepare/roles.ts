import { allNodes, dependents, type Literal, type Network, type Node } from '../core/network.ts';

/** One place where a value is read. */
export interface Use {
  node: Node;
  place: number;
}

/** What a tensor is to the layer that reads it, by PyTorch's name for it. */
export interface Role {
  role: string;
  node: Node;
}

const AFFINE = { 1: 'weight', 2: 'bias' };
const RECURRENT = { 1: 'weight_ih', 2: 'weight_hh', 3: 'bias', 7: 'peepholes' };

const ROLES = new Map<string, Record<number, string | undefined>>([
  ...['Conv', 'ConvTranspose', 'Gemm', 'PRelu'].map((op) => [op, AFFINE] as const),
  ...['Layer', 'RMS', 'Group', 'Instance'].map((kind) => [`${kind}Normalization`, AFFINE] as const),
  ['BatchNormalization', { ...AFFINE, 3: 'running_mean', 4: 'running_var' }],
  ...['RNN', 'GRU', 'LSTM'].map((op) => [op, RECURRENT] as const),
]);

const MOVES = /^(Identity|Cast|Transpose|Reshape|Squeeze|Unsqueeze|Concat|Slice|Split)$/;
const LAYERS = /^(MatMul|Gemm|Conv|ConvTranspose|.*Normalization)$/;

const MAX_FORMS = 64;

export const isUniform = ({ elements }: Literal): boolean => elements.every((element) => element === elements[0]);

/** Tells from the nodes that read a tensor whether it belongs to a layer. */
export class Roles {
  readonly #uses = new Map<string, Use[]>();
  readonly #producers = new Map<string, Node>();
  readonly #varying: Set<string>;

  constructor({ body }: Network) {
    this.#varying = dependents(body, body.inputs);
    for (const node of allNodes(body)) {
      this.#producers.set(node.outputs[0]!, node);
      node.inputs.forEach(
        (name, place) => this.#uses.get(name)?.push({ node, place }) ?? this.#uses.set(name, [{ node, place }]),
      );
    }
  }

  usesOf(name: string): Use[] {
    return this.#uses.get(name) ?? [];
  }

  /** The first role that a tensor has, also after it has been reshaped. */
  of(name: string, literal: Literal): Role | undefined {
    // A Set's iterator also visits what is added on the way.
    const forms = new Set([name]);
    for (const form of forms) {
      if (forms.size > MAX_FORMS) break;
      for (const use of this.usesOf(form)) {
        const { node } = use;
        const role = this.at(use, literal);
        if (role) return { role, node };
        if (MOVES.test(node.op) && !this.#varying.has(node.outputs[0]!))
          for (const output of node.outputs) forms.add(output);
      }
    }
    return undefined;
  }

  at({ node: { op, inputs }, place }: Use, { shape }: Literal): string | undefined {
    const other = inputs[1 - place]!;
    if (op === 'MatMul' || op === 'Einsum' || (op === 'Gather' && place === 0))
      return shape.length === 2 && this.#varying.has(other) ? 'weight' : undefined;
    if (op !== 'Add' && op !== 'Mul') return ROLES.get(op)?.[place];
    if (shape.filter((size) => size > 1).length > 1 || shape.length === 0) return undefined;
    const before = this.#before(other, op === 'Add' ? /^(Reshape|Mul)$/ : /^Reshape$/);
    if (!before) return undefined;
    if (op === 'Mul') return before.op.endsWith('Normalization') ? 'weight' : undefined;
    // What is added to a product of two activations is a mask.
    return before.op === 'MatMul' && before.inputs.every((input) => this.#varying.has(input)) ? undefined : 'bias';
  }

  /** The layer that gives a value, through at most two nodes of these kinds. */
  #before(name: string, through: RegExp, steps = 2): Node | undefined {
    const node = this.#producers.get(name);
    if (!node || LAYERS.test(node.op)) return node;
    const source = node.inputs.find((input) => this.#varying.has(input));
    return source && steps > 0 && through.test(node.op) ? this.#before(source, through, steps - 1) : undefined;
  }
}
