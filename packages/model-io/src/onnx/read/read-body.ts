import {
  AttributeType,
  DataType,
  type OnnxAttribute,
  type OnnxFunction,
  type OnnxGraph,
  type OnnxModel,
  type OnnxNode,
  type OnnxTensor,
} from '@x/executor-onnx/internal';
import { LIMITS } from '../core/limits.ts';
import { Body, type Node } from '../core/network.ts';
import { moduleOf } from './module-of.ts';

/** What a graph or a function calls the values that it can see. */
interface Scope {
  names: Map<string, string>;
  outer?: Scope;
  depth: number;
  /** Inside a function: the attributes and the module of the node that calls it. */
  call?: { attributes: OnnxAttribute[]; module: string };
}

export const isStandard = (domain = ''): boolean => domain === '' || domain === 'ai.onnx';
const functionKey = (domain = '', name = '', overload = ''): string => JSON.stringify([domain, name, overload]);

const bytesOf = (floats: number[]): Uint8Array => new Uint8Array(Float32Array.from(floats).buffer);

function constantOf({ name, t, f = 0, i = 0, floats = [], ints = [] }: OnnxAttribute): OnnxTensor | undefined {
  if (name === 'value_float') return { dataType: DataType.float32, rawData: bytesOf([f]) };
  if (name === 'value_floats') return { dataType: DataType.float32, rawData: bytesOf(floats), dims: [floats.length] };
  if (name === 'value_int') return { dataType: DataType.int64, int64Data: [i] };
  if (name === 'value_ints') return { dataType: DataType.int64, int64Data: ints, dims: [ints.length] };
  return name === 'value' ? t : undefined;
}

/** Reads a model's nodes, with its functions written out and a name of its own for every value. It reads no tensor. */
export class BodyReader {
  /** The tensors of initializers and `Constant` nodes, by the names of their values. */
  readonly tensors = new Map<string, OnnxTensor>();
  readonly initializers = new Set<string>();
  /** The attributes that hold a tensor. */
  readonly tensorAttributes: [attrs: Node['attrs'], name: string, tensor: OnnxTensor][] = [];
  readonly #functions: Map<string, OnnxFunction>;
  readonly #taken = new Set<string>();
  #nodes = 0;

  constructor({ functions = [] }: OnnxModel) {
    this.#functions = new Map(functions.map((each) => [functionKey(each.domain, each.name, each.overload), each]));
  }

  read(graph: OnnxGraph, outer?: Scope): Body {
    if (graph.sparseInitializer?.length) throw new Error('it has sparse weights, which cannot be trained');
    const scope: Scope = { names: new Map(), outer, depth: (outer?.depth ?? -1) + 1, call: outer?.call };
    for (const tensor of graph.initializer ?? []) {
      const name = this.#define(tensor.name, scope);
      this.tensors.set(name, tensor);
      this.initializers.add(name);
    }
    // Older files list their weights among the inputs too.
    const given = (graph.input ?? []).filter(({ name }) => !this.tensors.has(scope.names.get(name!)!));
    const inputs = given.map(({ name }) => this.#define(name, scope));
    const nodes = this.#readNodes(graph.node ?? [], scope);
    return new Body(
      inputs,
      nodes,
      (graph.output ?? []).map(({ name }) => this.#find(name, scope)),
    );
  }

  #readNodes(nodes: OnnxNode[], scope: Scope): Node[] {
    if (scope.depth > LIMITS.nesting)
      throw new Error(`its branches, loops and functions are nested past the limit of ${LIMITS.nesting}`);
    return nodes.flatMap((node) => {
      if (++this.#nodes > LIMITS.nodes) throw new Error(`it has more nodes than the limit of ${LIMITS.nodes}`);
      return this.#readNode(node, scope);
    });
  }

  #readNode(node: OnnxNode, scope: Scope): Node[] {
    const { opType = '', domain, name = '', input = [], output = [] } = node;
    const attributes = (node.attribute ?? []).flatMap((attribute) => {
      if (!attribute.refAttrName) return attribute;
      const passed = scope.call?.attributes.find((each) => each.name === attribute.refAttrName);
      return passed ? { ...passed, name: attribute.name } : [];
    });
    const module = moduleOf(node) || (scope.call?.module ?? '');
    const inputs = input.map((each) => each && this.#find(each, scope));
    const define = (): string[] => output.map((each) => each && this.#define(each, scope));

    const called = this.#functions.get(functionKey(domain, opType, node.overload));
    if (called) {
      const names = new Map((called.input ?? []).map((each, place) => [each, inputs[place] ?? '']));
      const inner: Scope = {
        names,
        depth: scope.depth + 1,
        call: { attributes: [...attributes, ...(called.attributeProto ?? [])], module },
      };
      const nodes = this.#readNodes(called.node ?? [], inner);
      const results = define().flatMap((result, place) =>
        result
          ? {
              op: 'Identity',
              name,
              scope: module,
              inputs: [this.#find(called.output?.[place], inner)],
              outputs: [result],
              attrs: {},
            }
          : [],
      );
      return [...nodes, ...results];
    }
    if (opType === 'Constant' && isStandard(domain)) {
      const tensor = attributes.length === 1 && output.length === 1 && constantOf(attributes[0]!);
      if (!tensor) throw new Error(`the Constant "${name || output[0]}" holds no dense tensor of numbers`);
      this.tensors.set(define()[0]!, tensor);
      return [];
    }
    const attrs: Node['attrs'] = Object.create(null);
    for (const attribute of attributes) {
      const key = attribute.name ?? '';
      attrs[key] = attribute.g ? this.read(attribute.g, scope) : valueOf(attribute);
      if (attribute.t && !attribute.g) this.tensorAttributes.push([attrs, key, attribute.t]);
    }
    const op = isStandard(domain) ? opType : `${domain}.${opType}`;
    const ends = { inputs: withoutEmptyEnd(inputs), outputs: withoutEmptyEnd(define()) };
    return [{ op, name, scope: module, ...ends, attrs, written: attributes.map(detached) }];
  }

  #define(name: string | undefined, { names }: Scope): string {
    if (!name) throw new Error('a value has no name');
    if (names.has(name)) throw new Error(`it gives the value "${name}" twice`);
    let unique = name;
    while (this.#taken.has(unique)) unique += `~${this.#taken.size}`;
    this.#taken.add(unique);
    names.set(name, unique);
    return unique;
  }

  #find(name: string | undefined, scope: Scope | undefined): string {
    if (!scope) throw new Error(`it reads the value "${name}", which nothing before gives`);
    return scope.names.get(name!) ?? this.#find(name, scope.outer);
  }
}

/** A copy with only the value of its type, and no view of the file's bytes, which would keep them all in memory. */
function detached({ name, type, f, i, s, g, floats, ints, strings }: OnnxAttribute): OnnxAttribute {
  const scalar = { [AttributeType.float]: { f }, [AttributeType.int]: { i }, [AttributeType.string]: { s } }[type!];
  return { name, type, ...scalar, floats, ints, strings, g: g && { input: g.input, output: g.output } };
}

const withoutEmptyEnd = (names: string[]): string[] => names.slice(0, names.findLastIndex(Boolean) + 1);

/** A writer may leave out a value that is zero or empty. No operator accepts the null of another type. */
function valueOf({ type, f, i, s, floats, ints, strings }: OnnxAttribute): unknown {
  if (type === AttributeType.float) return f ?? 0;
  if (type === AttributeType.int) return i ?? 0;
  if (type === AttributeType.string) return s ?? '';
  if (type === AttributeType.floats) return floats ?? [];
  if (type === AttributeType.ints) return ints ?? [];
  return type === AttributeType.strings ? (strings ?? []) : null;
}
