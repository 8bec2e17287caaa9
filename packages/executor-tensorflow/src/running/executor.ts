import {
  optimize,
  valueTypes,
  type Elements,
  type Executor,
  type Graph,
  type Program,
  type Scan,
  type Stored,
  type Type,
} from '@x/graph';
import { Context, type Handle } from '../library/context.ts';
import { runCheckOf, sizeInMemory } from '../library/sizes.ts';
import { lowerings } from '../lowering/table.ts';
import { Functions, type Callable } from './functions.ts';
import { inPlace } from './lower.ts';

/** A loop is quick to prepare, and its unrolled form is quicker to run. So a graph that is run this often is unrolled, */
const RUNS_BEFORE_UNROLLING = 40;
/** unless that makes more nodes than this, */
const MAX_UNROLLED_NODES = 5000;
/** or this many graphs are unrolled already. */
const MAX_UNROLLED_GRAPHS = 8;

const takes = (op: string): boolean => op === 'scan' || Object.hasOwn(lowerings, op) || Object.hasOwn(inPlace, op);

class Variable implements Stored {
  readonly size: number;
  readonly #context: Context;
  readonly #type: Type;
  #handle: Handle | undefined;

  constructor(context: Context, { dtype, shape }: Type) {
    this.#context = context;
    this.#type = { dtype, shape };
    this.size = sizeInMemory(this.#type);
    this.#handle = context.newVariable(this.#type);
  }

  get handle(): Handle {
    if (this.#handle === undefined) throw new Error('The state is disposed.');
    return this.#handle;
  }

  read(): Elements {
    const values = this.#context.access(this.#type, this.handle);
    const elements = this.#context.download(this.#type, values[0]!);
    this.#context.free(values);
    return elements;
  }

  write(elements: Elements): void {
    const { handle } = this;
    const value = this.#context.upload(this.#type, elements);
    this.#context.access(this.#type, handle, value);
    this.#context.free([value]);
  }

  dispose(): void {
    if (this.#handle !== undefined) this.#context.free([this.#handle]);
    this.#handle = undefined;
  }
}

/** Runs graphs on libtensorflow. It reads its threads and devices from the environment, once in a process. */
export class TensorFlowExecutor implements Executor {
  readonly #context = new Context();
  readonly #functions = new Functions(this.#context);
  #unrolled = 0;

  store(type: Type, elements: Elements): Stored {
    const variable = new Variable(this.#context, type);
    variable.write(elements);
    return variable;
  }

  /** The graph after our passes, as it is handed to TensorFlow. */
  optimize(graph: Graph): Graph {
    return optimize(graph, takes);
  }

  prepare(given: Graph): Program {
    const [context, graph] = [this.#context, this.optimize(given)];
    const types = valueTypes(graph);
    const results = graph.outputs.map((output) => types[output]!);
    const check = runCheckOf(graph);
    const mayUnroll = isWorthUnrolling(graph, types);
    let callable: Callable | undefined = this.#functions.load(graph, false);
    let runs = 0;
    let isUnrolled = false;

    return {
      run: (inputs, state) => {
        if (!callable) throw new Error('The program is disposed.');
        check(inputs, state);
        if (++runs === RUNS_BEFORE_UNROLLING && mayUnroll && this.#unrolled < MAX_UNROLLED_GRAPHS) {
          const looped = callable;
          callable = this.#functions.load(graph, true);
          isUnrolled = true;
          this.#unrolled++;
          looped.dispose();
        }
        const handles: Handle[] = [];
        try {
          inputs.forEach((elements, index) => handles.push(context.upload(graph.inputs[index]!, elements)));
          const outputs = callable.call([...handles, ...state.map((variable) => (variable as Variable).handle)]);
          handles.push(...outputs);
          return outputs.map((output, index) => context.download(results[index]!, output));
        } finally {
          context.free(handles);
        }
      },
      dispose: () => {
        if (callable && isUnrolled) this.#unrolled--;
        callable?.dispose();
        callable = undefined;
      },
    };
  }
}

function isWorthUnrolling({ nodes }: Graph, types: Type[]): boolean {
  let count = 0;
  for (const { inputs, attrs } of nodes.filter(({ op }) => op === 'scan')) {
    const { body, carries } = attrs as unknown as Scan;
    count += body.nodes.length * types[inputs[carries]!]!.shape[0]!;
  }
  return count > 0 && count <= MAX_UNROLLED_NODES;
}
