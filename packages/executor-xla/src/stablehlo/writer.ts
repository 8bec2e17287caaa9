// Writes StableHLO in MLIR's generic syntax, in which every op has the same form.
import { Builder, type DType, type Shape, type Type, type Value } from '@x/graph';

/** The type of the factors of matrix products and convolutions. All else is float32. */
export type Precision = 'float32' | 'bfloat16';

/** A graph's types, and those that only the text has. */
export interface TensorType {
  readonly dtype: DType | 'bfloat16' | 'uint32' | 'uint64';
  readonly shape: Shape;
}

/** The text of an op's attributes, by their names. */
type Attributes = Record<string, string>;

/** Writes the StableHLO for an op of a graph, given the types of its outputs. */
export type Lowering = (w: Writer, inputs: never, attrs: never, ...types: never[]) => Value | Value[];
export type One = [Value];
export type Two = [Value, Value];
export type Three = [Value, Value, Value];

const ELEMENTS: Record<TensorType['dtype'], string> = {
  ...{ float32: 'f32', int32: 'i32', bool: 'i1', complex64: 'complex<f32>' },
  ...{ bfloat16: 'bf16', uint32: 'ui32', uint64: 'ui64' },
};

export const typeText = ({ dtype, shape }: TensorType): string => `tensor<${[...shape, ELEMENTS[dtype]].join('x')}>`;
export const nameOf = (value: Value): string => (value as Value & { name: string }).name;
export const scalarOf = ({ dtype }: Type): Type => ({ dtype, shape: [] });
export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

export const i64 = (value: number): string => `${value} : i64`;
export const i64s = (values: Shape): string => (values.length > 0 ? `array<i64: ${values}>` : 'array<i64>');
export const pairs = (values: readonly Shape[]): string =>
  `dense<${JSON.stringify(values)}> : tensor<${values.length}x2xi64>`;
export const enumText = (kind: string, value: string): string => `#stablehlo<${kind} ${value}>`;
/** An attribute with named fields, such as the axes of a product. */
export function record(kind: string, fields: Record<string, Shape | number>): string {
  const given = Object.entries(fields).filter(([, value]) => typeof value === 'number' || value.length > 0);
  return `#stablehlo.${kind}<${given.map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join(', ')}>`;
}

/** It is also a builder, so an op can be written partly in other ops of the graph. */
export abstract class Writer extends Builder {
  readonly precision: Precision;
  #lines: string[] = [];
  #names = 0;

  constructor(precision: Precision) {
    super();
    this.precision = precision;
  }

  /** Writes an op of StableHLO, or of the dialect that its name says. */
  writeAll(
    op: string,
    inputs: Value[],
    types: readonly TensorType[],
    attributes: Attributes = {},
    regions: string[] = [],
  ): Value[] {
    const outputs = types.map((type) => this.declare(type));
    const settings = Object.entries(attributes).map(([name, text]) => `${name} = ${text}`);
    const parts = [
      outputs.length > 0 && `${outputs.map(nameOf)} =`,
      `"${op.includes('.') ? op : `stablehlo.${op}`}"(${inputs.map(nameOf)})`,
      regions.length > 0 && `(${regions})`,
      settings.length > 0 && `{${settings}}`,
      `: (${inputs.map(typeText)}) -> (${types.map(typeText)})`,
    ];
    this.#lines.push(parts.filter(Boolean).join(' '));
    return outputs;
  }

  write(op: string, inputs: Value[], type: TensorType, attributes?: Attributes, regions?: string[]): Value {
    return this.writeAll(op, inputs, [type], attributes, regions)[0]!;
  }

  /** A new name for a value. */
  declare({ dtype, shape }: TensorType): Value {
    return { dtype, shape, name: `%v${this.#names++}` } as Value;
  }

  /** The lines that `body` writes, and then one that returns its values. */
  block(body: () => Value[], terminator = 'return'): string {
    const outer = this.#lines;
    const lines: string[] = (this.#lines = []);
    this.writeAll(terminator, body(), []);
    this.#lines = outer;
    return lines.join('\n');
  }

  /** A function inside an op, such as a loop's body. It may read the values around it. */
  region(types: readonly Type[], body: (args: Value[]) => Value[]): string {
    const args = types.map((type) => this.declare(type));
    return `{\n^entry(${args.map((arg) => `${nameOf(arg)}: ${typeText(arg)}`)}):\n${this.block(() => body(args))}\n}`;
  }

  /** The region that joins two elements with an op of the graph. */
  combiner(op: string, x: Type): string {
    return this.region([scalarOf(x), scalarOf(x)], (args) => [this.op(op, args)]);
  }

  convert(x: Value, dtype: TensorType['dtype']): Value {
    return x.dtype === dtype ? x : this.write('convert', [x], { dtype, shape: x.shape });
  }

  /** Negative padding cuts off, and `interior` goes between the elements. */
  pad(x: Value, filler: Value, edges: readonly Shape[], interior: Shape = x.shape.map(() => 0)): Value {
    const shape = x.shape.map((size, i) => edges[i]![0]! + size + Math.max(size - 1, 0) * interior[i]! + edges[i]![1]!);
    return this.write(
      'pad',
      [x, filler],
      { ...x, shape },
      {
        edge_padding_low: i64s(edges.map(([low]) => low!)),
        edge_padding_high: i64s(edges.map(([, high]) => high!)),
        interior_padding: i64s(interior),
      },
    );
  }
}
