// How PEFT names and lays out the factors. Ours make the change `left · right`, in the weight's own layout.
import { Conv2d, Embedding, Linear, type Module } from '@x/tfjs-backend';
import { Conv1D } from '../architectures/gpt2.ts';
import type { Architecture } from '../parts/architecture.ts';

export const PREFIX = 'base_model.model.';

/** One of a module's two tensors in PEFT's file. */
export interface Factor {
  suffix: string;
  shape: number[];
  side: 'left' | 'right';
  isTransposed: boolean;
}

/** Undefined for a module that PEFT cannot adapt. */
export function factorsOf(module: Module | undefined, rank: number): [a: Factor, b: Factor] | undefined {
  const { weight } = (module ?? {}) as Partial<Linear>;
  const [rows, columns, ...window] = (weight?.shape ?? []) as [number, number, ...number[]];
  if (hasOutputsFirst(module)) {
    return [
      { suffix: 'lora_A.weight', shape: [rank, columns, ...window], side: 'right', isTransposed: false },
      { suffix: 'lora_B.weight', shape: [rows, rank, ...window.map(() => 1)], side: 'left', isTransposed: false },
    ];
  }
  if (!(module instanceof Embedding || module instanceof Conv1D)) return undefined;
  const [a, b] =
    module instanceof Embedding ? ['lora_embedding_A', 'lora_embedding_B'] : ['lora_A.weight', 'lora_B.weight'];
  return [
    { suffix: a!, shape: [rank, rows], side: 'left', isTransposed: true },
    { suffix: b!, shape: [columns, rank], side: 'right', isTransposed: true },
  ];
}

/** Whether `addLora` puts `lora_a` on the right of this module's weight. */
export const hasOutputsFirst = (module: Module | undefined): boolean =>
  module instanceof Linear || module instanceof Conv2d;

/** The name of our factor on one side of a weight. */
export const factorName = (weight: string, side: Factor['side'], isOutputsFirst: boolean): string =>
  `${weight}/lora_${(side === 'right') === isOutputsFirst ? 'a' : 'b'}`;

export function transposed(values: Float32Array, rows: number): Float32Array {
  const columns = values.length / rows;
  return values.map((_, at) => values[(at % rows) * columns + Math.floor(at / rows)]!);
}

/** A weight's or a module's name as PEFT has it. */
export const nameInPeft = (name: string, { moduleNames = [] }: Architecture): string =>
  moduleNames.reduce((renamed, [inFile, inMemory]) => renamed.replace(inFile, inMemory), name);

/** The path of the module that holds a weight. */
export const ownerOf = (name: string): string => name.slice(0, name.lastIndexOf('.'));
