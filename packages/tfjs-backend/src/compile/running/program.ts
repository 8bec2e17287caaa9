import type * as tf from '@tensorflow/tfjs';
import { DType, nativeBackend } from '../../native/binding.ts';
import { lower, type Graph } from '../graph/lower.ts';
import { orderSums } from '../graph/order-sums.ts';
import { rewriteForCpu } from '../graph/rewrite.ts';
import type { Trace, TraceNode } from '../tracing/trace.ts';
import { residenceOf, type Residence } from './residence.ts';
import { Session } from './session.ts';

type LiveNode = Extract<TraceNode, { read: unknown }>;

let programs = 0;
let runs = 0;

/** One trace of a step, ready to run as a graph. */
export class Program {
  readonly graph: Graph;
  readonly variables: tf.Variable[];
  session: Session | undefined;
  lastRun = 0;
  readonly #live: LiveNode[];
  readonly #written: Residence[];
  readonly #feeds: string;
  readonly #fetches: string;

  constructor(trace: Trace) {
    this.graph = lower(trace, `p${programs++}`);
    this.graph.nodes = orderSums(this.graph.nodes);
    if (!nativeBackend().isUsingGpuDevice) this.graph.nodes = rewriteForCpu(this.graph.nodes);
    this.variables = trace.nodes.flatMap((node) => (node.kind === 'variable' ? node.variable : []));
    this.#live = liveNodes(trace);
    this.#written = [...trace.writes.keys()].map(residenceOf);
    this.#feeds = this.graph.feeds.join();
    this.#fetches = this.graph.fetches.join();
  }

  /** If the step was `traced` for this call, its live numbers have been read, and must not be read twice. */
  run(args: tf.Tensor[], traced?: Trace): tf.Tensor[] {
    const backend = nativeBackend();
    const { binding } = backend;
    const session = this.session ?? Session.open(this);
    this.lastRun = ++runs;

    const live = { numbers: [] as number[], seed: [] as number[] };
    if (traced) for (const node of liveNodes(traced)) live[node.kind].push(...node.current);
    else for (const node of this.#live) live[node.kind].push(...node.read());
    const { numbers, seed } = live;
    const packed: number[] = [];
    if (numbers.length) packed.push(binding.createTensor([numbers.length], DType.float32, new Float32Array(numbers)));
    if (seed.length) packed.push(binding.createTensor([seed.length / 2, 2], DType.int32, new Int32Array(seed)));

    try {
      const handles = session.run([...backend.getInputTensorIds(args), ...packed], this.#feeds, this.#fetches);
      for (const residence of this.#written) residence.outdated = true;
      binding.deleteTensor(handles.pop()!.id);
      return handles.map((handle) => backend.createOutputTensor(handle));
    } catch (error) {
      // A failed run may have updated some variables. Take the session's values, unless tfjs's are known to be good.
      if (this.#written.some(({ outdated }) => outdated))
        for (const residence of this.#written) residence.outdated = true;
      session.close();
      throw error;
    } finally {
      for (const id of packed) binding.deleteTensor(id);
    }
  }

  dispose(): void {
    this.session?.remove(this);
  }
}

function liveNodes({ nodes }: Trace): LiveNode[] {
  return nodes.filter((node) => 'read' in node);
}
