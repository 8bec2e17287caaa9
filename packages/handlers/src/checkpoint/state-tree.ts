import { isNdArray, type NdArray, type TypedArray } from '@x/collections';
import { dtypeOf } from '../safetensors/dtypes.ts';
import { describeType, isPlainObject } from '../values.ts';

const MAX_DEPTH = 100;

/** A tree split into what JSON can hold and the arrays that it refers to by name. */
export interface EncodedTree {
  json: unknown;
  tensors: Record<string, NdArray>;
}

// An NdArray with further fields is stored as an ordinary object, so that it keeps them.
const isBareNdArray = (value: unknown): value is NdArray => isNdArray(value) && Object.keys(value).length === 2;

const mapValues = (object: object, map: (value: unknown, key: string) => unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

/** Replaces whatever JSON would lose with an object tagged by `$`. Arrays are shared with the tree, not copied. */
export function encodeTree(tree: unknown): EncodedTree {
  const tensors = new Map<string, NdArray>();
  const path: (string | number)[] = [];

  function addTensor(tensor: NdArray): string {
    const wanted = path.join('/');
    let name = wanted;
    for (let n = 2; tensors.has(name) || name === '__metadata__'; n++) name = `${wanted}#${n}`;
    tensors.set(name, tensor);
    return name;
  }

  function encodeChild(value: unknown, key: string | number): unknown {
    if (path.push(key) > MAX_DEPTH) {
      throw new RangeError(`The state at ${path.slice(0, 6).join('/')}/... has a cycle or over ${MAX_DEPTH} levels.`);
    }
    const encoded = encode(value);
    path.pop();
    return encoded;
  }

  function encode(value: unknown): unknown {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (value === undefined) return { $: 'undefined' };
    if (Object.is(value, -0)) return { $: 'number', value: '-0' };
    if (typeof value === 'number') return Number.isFinite(value) ? value : { $: 'number', value: String(value) };
    if (Array.isArray(value)) return Array.from(value, encodeChild);
    if (dtypeOf(value)) {
      const data = value as TypedArray;
      return { $: 'typed', value: addTensor({ data, shape: [data.length] }) };
    }
    if (isBareNdArray(value)) return { $: 'ndarray', value: addTensor(value) };
    if (isPlainObject(value)) {
      const fields = mapValues(value, encodeChild);
      return Object.hasOwn(value, '$') ? { $: 'object', value: fields } : fields;
    }
    throw new TypeError(
      `The state at ${path.join('/')} is ${describeType(value)}, which cannot be saved. ` +
        'Use plain objects, arrays, strings, numbers, booleans, null, typed arrays and NdArrays.',
    );
  }

  const json = encode(tree);
  return { json, tensors: Object.fromEntries(tensors) };
}

/** The inverse of `encodeTree`. */
export function decodeTree({ json, tensors }: EncodedTree): unknown {
  function tensor(name: unknown): NdArray {
    if (typeof name === 'string' && Object.hasOwn(tensors, name)) return tensors[name]!;
    throw new Error(`it lacks the tensor ${JSON.stringify(name)}`);
  }

  function decode(node: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new RangeError(`its state has over ${MAX_DEPTH} levels`);
    if (typeof node !== 'object' || node === null) return node;
    const decodeChild = (child: unknown): unknown => decode(child, depth + 1);
    if (Array.isArray(node)) return node.map(decodeChild);
    const { $: tag, value } = node as { $?: unknown; value?: unknown };
    if (tag === undefined) return mapValues(node, decodeChild);
    if (tag === 'undefined') return undefined;
    if (tag === 'number') return Number(value);
    if (tag === 'typed') return tensor(value).data;
    if (tag === 'ndarray') return tensor(value);
    if (tag === 'object' && isPlainObject(value)) return mapValues(value, decodeChild);
    throw new Error(`its state has the unknown tag ${JSON.stringify(tag)}`);
  }

  return decode(json, 0);
}
