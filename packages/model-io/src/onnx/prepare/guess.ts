// PyTorch's older exporter does not say whether a tensor was a parameter or a buffer. These rules read what evidence there
// is: the tensor's values, its name and its use. Where none decides, the role stays open.
import type { Literal, Network } from '../core/network.ts';
import { isUniform, type Role, type Roles, type Use } from './roles.ts';

/** The names that exporters make up. */
const MADE_UP =
  /^(onnx::|[/%]|\d+$|_v_\d+$|(val|_?to_copy|expand|unsqueeze|view|slice|permute|transpose|full|where|mul|add|cat|clone)(_\d+)?$)|const|_output_\d+$/i;
/** The last words of the names that models give to what they do not train, and to what they do. */
const BUFFER =
  /(^|[._/])(mask|masked_bias|inv_freq|freqs?|cos|sin|cached|mean|std|var|variance|eps|epsilon|anchors|anchor_grid|coords_table)(_\d+)?$/i;
const PARAMETER =
  /(weights?|bias|gamma|beta|ReadVariableOp(_\d+)?(:0)?)$|(^|[._/])([wb]|weight_[gv]|bias_(table|[uvk])|(logit|layer)_scale|gate|temperature|(cls|dist|mask|class|reg|register)_tokens?|pos_?emb|embed(dings?)?|projection|(gamma|lambda))_?\d*$/i;

/** For these operators, the first input from which on no gradient arrives. */
const SETTINGS: Record<string, number | undefined> = {
  ...Object.fromEntries('Resize Pad Dropout OneHot RotaryEmbedding'.split(' ').map((op) => [op, 1])),
  ...Object.fromEntries('Range Shape Equal Less LessOrEqual Greater GreaterOrEqual'.split(' ').map((op) => [op, 0])),
};

const isSetting = ({ node, place }: Use): boolean => place >= (SETTINGS[node.op] ?? Infinity);

function isMask({ elements, shape }: Literal, isNamedAsParameter: boolean): boolean {
  if (elements.some((element) => !(Math.abs(element) < 1e4))) return true;
  const isSquare = shape.length > 1 && shape.at(-1) === shape.at(-2) && shape.at(-1)! > 1;
  const values = new Set<number>();
  for (const element of elements) if (values.add(element + 0).size > 2) return false;
  return (isSquare || !isNamedAsParameter) && values.size === 2 && values.has(0) && (values.has(1) || values.has(-100));
}

/** In a table of sines and cosines, each row's squares add up to half its length. A row for padding is all zeros. */
function isSinusoidal({ elements, shape }: Literal): boolean {
  const width = shape.at(-1) ?? 1;
  if (width < 2 || elements.some((element) => Math.abs(element) > 1)) return false;
  let rows = 0;
  for (let start = 0; start < elements.length; start += width) {
    let sum = 0;
    for (const element of elements.subarray(start, start + width)) sum += element ** 2;
    if (sum > 0 && Math.abs((2 * sum) / width - 1) > 2e-3) return false;
    rows += Number(sum > 0);
  }
  // Rows of only zeros and ones, as an identity matrix has, may fit by chance.
  return rows > 1 && elements.some((element) => !Number.isInteger(element));
}

/** For what the exporter worked out from a parameter or a buffer, such as a slice of the position embeddings. */
function isFoldedWeight(name: string, literal: Literal, uses: Use[]): boolean | undefined {
  const { elements, shape } = literal;
  // Learnt numbers have both signs, and are never whole. Tables start at a sine of 0 or a cosine of 1.
  if (
    elements.length >= 8 &&
    !elements.some(Number.isInteger) &&
    elements.some((x) => x < 0) &&
    elements.some((x) => x > 0)
  )
    return true;
  const firstRow = elements.subarray(0, shape.at(-1));
  const isRotation = !isUniform(literal) && firstRow.every((x) => x === firstRow[0] && (x === 0 || x === 1));
  const isFrequencies =
    elements.length > 1 && elements.every((x, place) => place === 0 || (x > 0 && x < elements[place - 1]!));
  const isPixelScale = elements.length === 3 && uses.every(({ node }) => node.op === 'Sub' || node.op === 'Div');
  // Only the older exporter keeps what came from the model's state apart from the numbers of its code.
  return name.startsWith('onnx::') && !isRotation && !isFrequencies && !isPixelScale ? undefined : false;
}

export class Guesser {
  readonly #network: Network;
  readonly #roles: Roles;
  readonly #isLabelled: boolean;
  /** Some converters write all weights as `Constant` nodes. */
  readonly #hasInitializers: boolean;

  constructor(network: Network, roles: Roles) {
    [this.#network, this.#roles] = [network, roles];
    this.#isLabelled = [...network.initializers.values()].some((label) => label !== undefined);
    this.#hasInitializers = [...network.initializers.keys()].some(
      (name) => network.literals.get(name)?.dtype === 'float32',
    );
  }

  /** Whether the name is the model's own, and not the exporter's. */
  hasOwnName(name: string): boolean {
    const { initializers } = this.#network;
    if (!initializers.has(name)) return false;
    return this.#isLabelled ? initializers.get(name) !== undefined || name.includes('.') : !MADE_UP.test(name);
  }

  /** Whether a tensor of floats is trained, or undefined if the file leaves that open. */
  isWeight(name: string, literal: Literal, role: Role | undefined): boolean | undefined {
    const { initializers, foldedFrom, producer } = this.#network;
    const isOwn = this.hasOwnName(name);
    if (isSinusoidal(literal)) return false;
    if (initializers.get(name) !== undefined) return initializers.get(name);
    if (foldedFrom.has(name)) return foldedFrom.get(name) !== null;
    if (this.#hasInitializers && !initializers.has(name)) return false;
    if (isOwn && producer === '@x/train') return true;
    const isNamedAsParameter = PARAMETER.test(name.replace('masked_bias', ''));
    if (isOwn && BUFFER.test(name) && !isNamedAsParameter) return false;

    if (role) {
      // PyTorch's own layers name their weights, so another name may be a fixed filter's.
      if (isOwn) return isNamedAsParameter || producer !== 'pytorch' || undefined;
      // A norm without weights is exported with ones and zeros.
      const isFiller = (role.node.op.endsWith('Normalization') || role.node.op === 'Mul') && isUniform(literal);
      return !isFiller || name.startsWith('onnx::');
    }
    const uses = this.#roles.usesOf(name);
    if (uses.every(isSetting) || isMask(literal, isNamedAsParameter)) return false;
    if (!isOwn) return producer === 'pytorch' && isFoldedWeight(name, literal, uses);
    // A factor of zero that never learnt would only cut its branch off.
    const startsAtZero =
      literal.elements.every((element) => element === 0) && uses.every(({ node }) => node.op === 'Mul');
    if (isNamedAsParameter || startsAtZero) return true;
    // Other exporters list every number of the code among the initializers.
    return literal.elements.length === 1 && producer !== 'pytorch' ? false : undefined;
  }
}
