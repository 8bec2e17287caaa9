import {
  optimize,
  valueTypes,
  type Elements,
  type Executor,
  type Graph,
  type Program,
  type Stored,
  type Type,
} from '@x/graph';
import { Context, type Handle } from '../library/context.ts';
import { lowerings } from '../lowering/table.ts';
import { Functions } from './functions.ts';
import { inPlace } from './lower.ts';

/** A loop is quick to prepare, and its unrolled form is quicker to run. So a graph that is run this often is unrolled, */
const RUNS_BEFORE_UNROLLING = 40;
/** unless that makes more nodes than this, */
const MAX_UNROLLED_NODES = 5000;
/** or this many graphs are unrolled already. */
const MAX_UNROLLED_GRAPHS = 8;

const takes = (op: string): boolean => op === 'scan' || Object.hasOwn(lowerings, op) || Object.hasOwn(inPlace, op);

class Variable implements Stored {
  readonly handle: Handle;
  readonly #context: Context;
  readonly #type: Type;

  constructor(context: Context, { dtype, shape }: Type) {
    [this.#context, this.#type] = [context, { dtype, shape }];
    this.handle = context.newVariable(this.#type);
  }

  read(): Elements {
    const values = this.#context.access(this.#type, this.handle);
    const elements = this.#context.download(this.#type, values[0]!);
    this.#context.free(values);
    return elements;
  }

  write(elements: Elements): void {
    const value = this.#context.upload(this.#type, elements);
    this.#context.access(this.#type, this.handle, value);
    this.#context.free([value]);
  }

  dispose(): void {
    this.#context.free([this.handle]);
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
    const loopNodes = graph.nodes.reduce((sum, { op, attrs, inputs }) => {
      return op === 'scan'
        ? sum + (attrs.body as Graph).nodes.length * types[inputs[attrs.carries as number]!]!.shape[0]!
        : sum;
    }, 0);
    let callable = this.#functions.load(graph, false);
    let [runs, isUnrolled] = [0, false];

    return {
      run: (inputs, state) => {
        if (
          ++runs === RUNS_BEFORE_UNROLLING &&
          loopNodes > 0 &&
          loopNodes <= MAX_UNROLLED_NODES &&
          this.#unrolled < MAX_UNROLLED_GRAPHS
        ) {
          const looped = callable;
          [callable, isUnrolled] = [this.#functions.load(graph, true), true];
          this.#unrolled++;
          looped.dispose();
        }
        const handles = inputs.map((elements, index) => context.upload(graph.inputs[index]!, elements));
        try {
          const outputs = callable.call([...handles, ...state.map((variable) => (variable as Variable).handle)]);
          handles.push(...outputs);
          return outputs.map((output, index) => context.download(results[index]!, output));
        } finally {
          context.free(handles);
        }
      },
      dispose: () => {
        if (isUnrolled) this.#unrolled--;
        callable.dispose();
      },
    };
  }
}
