import { AttributeType, DataType, type OnnxAttribute, type OnnxNode, type OnnxTensor } from '@x/executor-onnx/internal';
import { sizeOf } from '@x/graph';
import { Formulas, isSteady, type Formula, type Series } from './formulas.ts';

export const integerAttribute = (name: string, i: number): OnnxAttribute => ({ name, type: AttributeType.int, i });

/** The lowering's own tensors have these types, and their bytes to themselves. */
function elementsOf({ dataType, rawData }: OnnxTensor): number[] {
  const { buffer } = rawData!.slice();
  if (dataType === DataType.int64) return Array.from(new BigInt64Array(buffer), Number);
  return Array.from(
    new (dataType === DataType.float32 ? Float32Array : dataType === DataType.int32 ? Int32Array : Uint8Array)(buffer),
  );
}

/** A longer list that differs between recordings is a table, and no shape. */
const MAX_ENTRIES = 16;

/** Writes the nodes that work out, while a file runs, the tensors that depend on the sizes of its inputs. */
export class SizeNodes {
  readonly formulas = new Formulas();
  readonly initializers: OnnxTensor[] = [];
  readonly #nodes: OnnxNode[];
  readonly #names = new Map<string, string>();

  /** New nodes go to the end of `nodes`. */
  constructor(nodes: OnnxNode[]) {
    this.#nodes = nodes;
  }

  /** The name of a value that is each of these tensors at the sizes of its recording, if there is a rule for one. */
  unify(tensors: OnnxTensor[]): string | undefined {
    const [{ dataType, dims }] = tensors as [Required<OnnxTensor>];
    if (tensors.some((tensor) => tensor.dataType !== dataType || tensor.dims!.length !== dims.length)) return undefined;
    const all = tensors.map(elementsOf);
    const across = (lists: number[][]): Series[] => lists[0]!.map((_, place) => lists.map((list) => list[place]!));
    const shape = this.#list(across(tensors.map((tensor) => tensor.dims!)));
    const typed = (name: string): string =>
      dataType === DataType.int64 ? name : this.#node('Cast', [name], integerAttribute('to', dataType));
    const shaped = (name: string | undefined): string | undefined =>
      name && shape && (dims.length === 1 ? name : this.#node('Reshape', [name, shape]));

    if (isSteady(tensors.map((tensor) => tensor.dims!.join()))) {
      if (all[0]!.length > MAX_ENTRIES) return undefined;
      const list = this.#list(across(all));
      return shaped(
        list ? typed(list) : dataType === DataType.float32 && sizeOf(dims) === 1 ? this.#root(all.flat()) : undefined,
      );
    }
    if (all.every((elements) => elements.every((element, place) => element === place))) {
      const count = this.#list([all.map(({ length }) => length)]);
      return shaped(
        count && typed(this.#node('Range', [this.#integers(0), this.#node('Squeeze', [count]), this.#integers(1)])),
      );
    }
    if (!shape || !isSteady(all.flat())) return undefined;
    const rawData = tensors[0]!.rawData!.slice(0, tensors[0]!.rawData!.length / all[0]!.length);
    return this.#node('Expand', [this.#tensor({ dataType, dims: [], rawData }), shape]);
  }

  /** A float such as 1 / length, or the root of a length. */
  #root(series: Series): string | undefined {
    for (const power of [-1, 2, -2]) {
      const whole = series.map((value) => Math.round(value ** power));
      const list =
        whole.every((value, at) => Math.abs(value ** (1 / power) / series[at]! - 1) < 3e-7) && this.#list([whole]);
      if (!list) continue;
      const exponent = this.#tensor({
        dataType: DataType.float32,
        dims: [],
        rawData: new Uint8Array(Float32Array.of(1 / power).buffer),
      });
      return this.#node('Pow', [this.#node('Cast', [list], integerAttribute('to', DataType.float32)), exponent]);
    }
    return undefined;
  }

  /** A list of int64. */
  #list(entries: Series[]): string | undefined {
    const formulas = entries.map((series) => this.formulas.find(series));
    if (formulas.includes(undefined)) return undefined;
    const parts = formulas.map((formula) => this.#entry(formula!));
    return parts.length > 1
      ? this.#node('Concat', parts, integerAttribute('axis', 0))
      : (parts[0] ?? this.#integers([]));
  }

  #entry({ terms, constant, divisor }: Formula): string {
    const joined = (op: string, parts: string[]): string => parts.reduce((a, b) => this.#node(op, [a, b]));
    const products = terms.map(({ factor, sizes }) =>
      joined('Mul', [
        ...sizes.map(({ value, axis }) =>
          this.#node('Shape', [value], integerAttribute('start', axis), integerAttribute('end', axis + 1)),
        ),
        ...(factor === 1 ? [] : [this.#integers([factor])]),
      ]),
    );
    const sum = joined(
      'Add',
      constant === 0 && terms.length > 0 ? products : [...products, this.#integers([constant])],
    );
    return divisor === 1 ? sum : this.#node('Div', [sum, this.#integers([divisor])]);
  }

  #integers(values: number | number[]): string {
    return this.#tensor({
      dataType: DataType.int64,
      dims: Array.isArray(values) ? [values.length] : [],
      int64Data: [values].flat(),
    });
  }

  #tensor(tensor: OnnxTensor): string {
    return this.#once(tensor, (name) => this.initializers.push({ ...tensor, name }));
  }

  #node(opType: string, input: string[], ...attribute: OnnxAttribute[]): string {
    return this.#once([opType, input, attribute], (name) =>
      this.#nodes.push({ opType, input, attribute, output: [name] }),
    );
  }

  #once(what: unknown, write: (name: string) => void): string {
    const key = JSON.stringify(what);
    if (!this.#names.has(key)) write(this.#names.set(key, `%size${this.#names.size}`).get(key)!);
    return this.#names.get(key)!;
  }
}
