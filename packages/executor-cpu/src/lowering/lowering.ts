import { sizeOf, type Builder, type Graph, type Type } from '@x/graph';
import type { Fields } from '../instructions/types.ts';
import type { Constants } from '../planning/constants.ts';
import type { Planned, Schedule } from '../planning/schedule.ts';
import type { Step } from '../planning/steps.ts';

/** A graph as steps, whose buffers all have a place. */
export interface Plan {
  steps: Step[];
  workspaceBytes: number;
  /** How many elements of scratch memory each thread needs. */
  scratch: number;
}

/** What a plan is made for. */
export interface Machine {
  threads: number;
  /** How many elements a vector has. */
  width: number;
  /** Whether large products round their factors to bfloat16. */
  roundsFactors: boolean;
}

/** What a lowering works with. Ops that it applies are lowered in their turn. */
export interface Planner extends Builder {
  readonly schedule: Schedule;
  readonly constants: Constants;
  readonly machine: Machine;
  planBody(body: Graph): Plan;
}

/** Turns an op into steps, and gives its outputs. That of a composite may give nothing, to have its definition used. */
export type Lowering = (p: Planner, inputs: never, attrs: never, ...outputs: Type[]) => Planned | Planned[] | undefined;

export type One = [Planned];
export type Two = [Planned, Planned];
export type Three = [Planned, Planned, Planned];

export const isFloat = ({ dtype }: Type): boolean => dtype === 'float32';
export const isEmpty = ({ shape }: Type): boolean => shape.includes(0);

/** A value as `[outer, length, inner]` around one axis, with the threads for so many cycles of work. */
export function along(p: Planner, { shape }: Type, axis: number, cycles: number): Fields<'Along'> {
  const [outer, inner] = [sizeOf(shape.slice(0, axis)), sizeOf(shape.slice(axis + 1))];
  return { threads: p.schedule.threadsFor(cycles), outer, length: shape[axis]!, inner };
}
