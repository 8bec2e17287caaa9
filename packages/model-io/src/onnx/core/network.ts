import type { OnnxAttribute } from '@x/executor-onnx/internal';

export type DType = 'float32' | 'int32' | 'bool';

/** A tensor of the file, in the type that we compute it in. */
export interface Literal {
  dtype: DType;
  shape: number[];
  elements: Float32Array | Int32Array | Uint8Array;
  /** ONNX's number for the type that the file has it in. */
  fileType: number;
  /** Whether an integer lay beyond 32 bits, and is held as the nearest that does not. */
  isClamped: boolean;
}

export interface Node {
  op: string;
  name: string;
  /** The module that it came from, such as `encoder.layer.0.output`, if the exporter says. */
  scope: string;
  /** An optional one that is left out is the empty string. */
  inputs: string[];
  outputs: string[];
  attrs: Record<string, unknown>;
  /** The attributes as the file has them, for writing the node again. */
  written?: OnnxAttribute[];
  /** For a fused node: the last of the nodes that it stands for, and those just before. */
  replaces?: Node[];
}

/** A model's graph, or that of a branch or a loop, which may also read the values around it. */
export class Body {
  readonly inputs: readonly string[];
  readonly nodes: readonly Node[];
  readonly outputs: readonly string[];

  constructor(inputs: readonly string[], nodes: readonly Node[], outputs: readonly string[]) {
    [this.inputs, this.nodes, this.outputs] = [inputs, nodes, outputs];
  }
}

/** An input or an output of an ONNX file. */
export interface OnnxPort {
  name: string;
  /** ONNX's name for the type, such as `float` or `int64`. */
  type: string;
  /** An axis of any size has a name, or is null. There is no shape if the file does not give one. */
  shape: (number | string | null)[] | undefined;
}

/** An ONNX file, read and not yet run. No two values in it have one name, even in different bodies. */
export interface Network {
  opset: number;
  /** The program that wrote the file, such as `pytorch`. */
  producer: string;
  body: Body;
  ports: Map<string, OnnxPort>;
  literals: Map<string, Literal>;
  /** The literals that the file lists as initializers, and whether the exporter calls each a parameter, if it says. */
  initializers: Map<string, boolean | undefined>;
  /** For a tensor that the exporter worked out beforehand: the parameter behind it, or null for none, if it says. */
  foldedFrom: Map<string, string | null>;
}

const bodiesOf = ({ attrs }: Node): Body[] => Object.values(attrs).filter((value) => value instanceof Body);

export const allNodes = ({ nodes }: Body): Node[] =>
  nodes.flatMap((node) => [node, ...bodiesOf(node).flatMap(allNodes)]);

/** Every name that a node reads, also inside its bodies. */
export const readsOf = (node: Node): string[] =>
  [...node.inputs, ...bodiesOf(node).flatMap(({ nodes, outputs }) => [...nodes.flatMap(readsOf), ...outputs])].filter(
    Boolean,
  );

/** The part of a body that these values need. */
export function prune({ inputs, nodes }: Body, outputs: readonly string[]): Body {
  const needed = new Set(outputs);
  const kept = nodes.toReversed().filter((node) => {
    if (!node.outputs.some((name) => needed.has(name))) return false;
    for (const name of readsOf(node)) needed.add(name);
    return true;
  });
  return new Body(
    inputs.filter((name) => needed.has(name)),
    kept.reverse(),
    outputs,
  );
}

/** The values whose elements, and not only whose shapes, follow from `sources`. */
export function dependents(body: Body, sources: Iterable<string>): Set<string> {
  const found = new Set(sources);
  for (const node of allNodes(body)) {
    if (node.op === 'Shape' || node.op === 'Size' || !readsOf(node).some((name) => found.has(name))) continue;
    for (const name of [...node.outputs, ...bodiesOf(node).flatMap(({ inputs }) => inputs)]) if (name) found.add(name);
  }
  return found;
}

export const describeNode = ({ op, name, outputs }: Node): string => `${op.replace('#', '')} "${name || outputs[0]}"`;
