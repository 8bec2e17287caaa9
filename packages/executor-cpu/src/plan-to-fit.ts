import type { Graph } from '@x/graph';
import type { Machine, Plan } from './lowering/lowering.ts';
import { megabytes, type ElementType } from './memory/views.ts';
import { liveBytes, rematerialize } from './passes/rematerialize.ts';
import { planGraph, type Target } from './plan-graph.ts';
import { Constants } from './planning/constants.ts';

/** The share of the memory that state and workspace may take. The rest is for Node, the data and the checkpoints. */
const USABLE_SHARE = 0.8;
/** Above this many live bytes, recomputing cheap values is faster than keeping them, even with memory to spare. */
const LARGE_BYTES = 2 ** 29;

export interface FittedPlan extends Plan {
  constants: Int32Array;
  failures: Target['failures'];
}

interface Room {
  machine: Machine;
  stateTypes: ElementType[];
  stateBytes: number;
  memoryLimit: number;
}

/** Plans a graph. If the plan needs too much memory, the backward pass recomputes values instead of keeping them. */
export function planToFit(graph: Graph, { machine, stateTypes, stateBytes, memoryLimit }: Room): FittedPlan {
  function attempt(candidate: Graph): FittedPlan {
    const target: Target = { machine, constants: new Constants(), failures: [] };
    return {
      ...planGraph(candidate, target, stateTypes),
      constants: target.constants.block,
      failures: target.failures,
    };
  }
  const bytesOf = ({ workspaceBytes, scratch }: Plan): number => workspaceBytes + 4 * scratch * machine.threads;
  const available = USABLE_SHARE * memoryLimit - stateBytes;

  let plan = attempt(liveBytes(graph) > LARGE_BYTES ? rematerialize(graph, 0) : graph);
  // The first try recomputes a share estimated from the excess. If that saves too little, the second recomputes all.
  for (const share of [Math.min(1, 1.1 - available / bytesOf(plan)), 1]) {
    if (bytesOf(plan) > available) plan = attempt(rematerialize(graph, share));
  }
  if (stateBytes + bytesOf(plan) <= memoryLimit) return plan;
  throw new RangeError(
    `A step needs ${megabytes(stateBytes)} for its weights and optimizer, and ${megabytes(bytesOf(plan))} to compute in, ` +
      `but only ${megabytes(memoryLimit)} can be used. Take smaller batches and accumulate their gradients, ` +
      'shorten the samples, or train fewer weights, as with LoRA.',
  );
}
