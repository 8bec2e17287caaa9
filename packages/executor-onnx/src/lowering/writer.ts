import type { Shape, Type } from '@x/graph';
import {
  AttributeType,
  DataType,
  type OnnxAttribute,
  type OnnxGraph,
  type OnnxTensor,
  type OnnxValueInfo,
} from '../format/index.ts';
import type { ElementType, Settings, Tensor, Typed } from './lowering.ts';

type Source = Tensor['source'];

interface Node {
  op: string;
  inputs: Source[];
  outputs: Source[];
  settings: Settings;
  body?: Frame;
}

/** The outermost graph, or the body of a loop. */
class Frame {
  readonly nodes = new Map<string, Node>();
  readonly made = new Set<Source>();
  inputs: Typed[] = [];
  outputs: Typed[] = [];
}

const hashOf = (bytes: Uint8Array): number => bytes.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 0);

function bytesOf(type: ElementType, values: ArrayLike<number>): Uint8Array {
  if (type === 'int64' || type === 'uint64')
    return new Uint8Array(BigInt64Array.from(Array.from(values), BigInt).buffer);
  if (type === 'bool') return Uint8Array.from(values);
  return new Uint8Array((type === 'float32' ? Float32Array.from(values) : Int32Array.from(values)).buffer);
}

function attribute([name, value]: [string, Settings[string]]): OnnxAttribute {
  if (typeof value === 'number') return { name, type: AttributeType.int, i: value };
  if (typeof value === 'string') return { name, type: AttributeType.string, s: value };
  if ('float' in value) return { name, type: AttributeType.float, f: value.float };
  return { name, type: AttributeType.ints, ints: [...value] };
}

const valueInfo = ({ source, dtype, shape }: Typed): OnnxValueInfo => ({
  name: source.name,
  type: { tensorType: { elemType: DataType[dtype], shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
});

/** Writes an ONNX graph. It writes no node twice, and leaves out what no output needs. */
export class Writer {
  #frame = new Frame();
  #count = 0;
  readonly #literals = new Map<string, { source: Source; tensor: OnnxTensor }>();

  input({ dtype, shape }: Type, name = this.#name()): Typed {
    const input = { dtype, shape, source: { name } };
    this.#frame.inputs.push(input);
    return input;
  }

  output(value: Typed, name = this.#name()): void {
    const frame = this.#frame;
    // An output needs a node of its own, in this graph.
    if (!frame.made.delete(value.source))
      return this.output({ ...value, ...this.#add(name, 'Identity', [value])[0] }, name);
    value.source.name = name;
    frame.outputs.push(value);
  }

  literal(type: ElementType, shape: Shape, values: ArrayLike<number>): Tensor {
    const rawData = bytesOf(type, values);
    let key = `${type} ${shape} ${hashOf(rawData)}`;
    while (this.#literals.get(key)?.tensor.rawData!.some((byte, at) => byte !== rawData[at])) key += '+';
    if (!this.#literals.has(key)) {
      const source = { name: this.#name(), values };
      this.#literals.set(key, {
        source,
        tensor: { name: source.name, dims: [...shape], dataType: DataType[type], rawData },
      });
    }
    return { source: this.#literals.get(key)!.source };
  }

  node(op: string, inputs: Tensor[], settings: Settings, count: number): Tensor[] {
    const key = `${op} ${inputs.map(({ source }) => source.name)} ${JSON.stringify(settings)}`;
    const known = this.#frame.nodes.get(key)?.outputs.map((source) => ({ source }));
    return known ?? this.#add(key, op, inputs, settings, count);
  }

  /** A node with a body, whose inputs, nodes and outputs `write` makes. It has as many outputs as the body. */
  loop(op: string, inputs: Tensor[], settings: (outputs: number) => Settings, write: () => void): Tensor[] {
    const [outer, body] = [this.#frame, new Frame()];
    this.#frame = body;
    write();
    this.#frame = outer;
    return this.#add(this.#name(), op, inputs, settings(body.outputs.length), body.outputs.length, body);
  }

  /** With `keepsInputs`, even inputs that nothing reads are listed. */
  finish(keepsInputs: boolean): OnnxGraph {
    const needed = new Set<Source>();
    const graph = this.#graphOf(this.#frame, needed);
    return {
      ...graph,
      input: this.#frame.inputs.filter(({ source }) => keepsInputs || needed.has(source)).map(valueInfo),
      initializer: [...this.#literals.values()].filter(({ source }) => needed.has(source)).map(({ tensor }) => tensor),
    };
  }

  #graphOf({ nodes, inputs, outputs }: Frame, needed: Set<Source>): OnnxGraph {
    const names = (sources: Source[]): string[] => sources.map(({ name }) => name);
    for (const { source } of outputs) needed.add(source);
    const node = [...nodes.values()].reverse().flatMap(({ op, inputs, outputs, settings, body }) => {
      if (!outputs.some((output) => needed.has(output))) return [];
      for (const input of inputs) needed.add(input);
      const attributes = Object.entries(settings).map(attribute);
      if (body) attributes.push({ name: 'body', type: AttributeType.graph, g: this.#graphOf(body, needed) });
      const [opType, domain] = op.split(':').reverse();
      return { opType, domain, input: names(inputs), output: names(outputs), attribute: attributes };
    });
    return { name: 'graph', node: node.reverse(), input: inputs.map(valueInfo), output: outputs.map(valueInfo) };
  }

  #add(key: string, op: string, inputs: Tensor[], settings: Settings = {}, count = 1, body?: Frame): Tensor[] {
    const outputs = Array.from({ length: count }, () => ({ name: this.#name() }));
    this.#frame.nodes.set(key, { op, inputs: inputs.map(({ source }) => source), outputs, settings, body });
    for (const output of outputs) this.#frame.made.add(output);
    return outputs.map((source) => ({ source }));
  }

  #name(): string {
    return `%${this.#count++}`;
  }
}
