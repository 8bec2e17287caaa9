import type { Builder, Graph, Type } from '@x/graph';
import type { Constants } from '../planning/constants.ts';
import type { Planned, Schedule } from '../planning/schedule.ts';
import type { Step } from '../planning/steps.ts';

/** A graph as steps, whose buffers all have a place. */
export interface Plan {
  steps: Step[];
  workspace: number;
}

/** What a lowering works with. Ops that it applies are lowered in their turn. */
export interface Planner extends Builder {
  readonly schedule: Schedule;
  readonly constants: Constants;
  isElementwise(op: string): boolean;
  planBody(body: Graph): Plan;
}

/** Plans an op, none of whose inputs and outputs is empty or complex. Gives nothing to leave it to TensorFlow. */
export type Lowering = (p: Planner, inputs: never, attrs: never, ...outputs: Type[]) => Planned | Planned[] | undefined;

export type One = [Planned];
export type Two = [Planned, Planned];
export type Three = [Planned, Planned, Planned];

export const isFloat = ({ dtype }: Type): boolean => dtype === 'float32';
