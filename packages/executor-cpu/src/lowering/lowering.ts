import { sizeOf, type Builder, type Graph, type Type } from '@x/graph';
import type { Fields } from '../instructions/types.ts';
import type { Constants } from '../planning/constants.ts';
import type { Planned, Schedule } from '../planning/schedule.ts';
import type { Step } from '../planning/steps.ts';

/** A plan is a graph as a list of steps, in which every buffer has been placed. */
export interface Plan {
  steps: Step[];
  workspaceBytes: number;
  /** How many elements of scratch memory each thread needs. */
  scratch: number;
}

/** A plan is made for one machine, since these settings decide how work is split and which kernels are used. */
export interface Machine {
  threads: number;
  /** The width is the number of floats in a SIMD vector. */
  width: number;
  /** Whether large products round their factors to bfloat16. */
  roundsFactors: boolean;
}

/** A lowering builds its steps through the planner. Any op that it applies to the planner is lowered at once. */
export interface Planner extends Builder {
  readonly schedule: Schedule;
  readonly constants: Constants;
  readonly machine: Machine;
  planBody(body: Graph): Plan;
}

/** Turns an op into steps, and returns its outputs. For a composite, undefined means: lower its definition instead. */
export type Lowering = (p: Planner, inputs: never, attrs: never, ...outputs: Type[]) => Planned | Planned[] | undefined;

export type One = [Planned];
export type Two = [Planned, Planned];
export type Three = [Planned, Planned, Planned];

export const isFloat = ({ dtype }: Type): boolean => dtype === 'float32';
export const isEmpty = ({ shape }: Type): boolean => shape.includes(0);

/** Describes a value as `[outer, length, inner]` around one axis, with enough threads for `cycles` of work. */
export function along(p: Planner, { shape }: Type, axis: number, cycles: number): Fields<'Along'> {
  const [outer, inner] = [sizeOf(shape.slice(0, axis)), sizeOf(shape.slice(axis + 1))];
  return { threads: p.schedule.threadsFor(cycles), outer, length: shape[axis]!, inner };
}
