// XLA cannot fail as it runs: it clamps a bad index. So each check becomes arithmetic, whose verdict is one more output.
import { expand, GraphBuilder, NodeError, sizeOf, type Attrs, type Graph, type Scan, type Value } from '@x/graph';

export interface Guarded {
  /** Its last output is the verdict, if it has checks. Unless that is 0, the updates leave the state as it was. */
  graph: Graph;
  /** The verdict is the number of the first check that failed, counted from 1, and the index that it failed on. */
  errors: ((index: number) => NodeError)[];
}

const INDEXING = ['gather', 'scatterAdd', 'scatterSet'];

const hasChecks = ({ nodes }: Graph): boolean =>
  nodes.some(
    ({ op, attrs }) => op === 'check' || INDEXING.includes(op) || (op === 'scan' && hasChecks(attrs.body as Graph)),
  );

class Guard extends GraphBuilder {
  readonly errors: Guarded['errors'] = [];
  verdict = [this.scalar(0, 'int32'), this.scalar(0, 'int32')];

  override apply(op: string, inputs: readonly Value[], attrs: Attrs = {}): Value[] {
    if (op === 'scan' && hasChecks((attrs as unknown as Scan).body)) return expand(this, op, inputs, attrs);
    if (op === 'check') {
      const isBad = this.op('equal', [this.#extreme('min', this.cast(inputs[1]!, 'int32')), 0]);
      this.#failIf(isBad, 0, () => attrs.message as string);
      return [inputs[0]!];
    }
    if (INDEXING.includes(op) && sizeOf(inputs.at(-1)!.shape) > 0) {
      const limit = (attrs.size as number | undefined) ?? inputs[0]!.shape[(attrs.axis as number | undefined) ?? 0]!;
      const [least, most] = [this.#extreme('min', inputs.at(-1)!), this.#extreme('max', inputs.at(-1)!)];
      const describe = (index: number): string => `The index ${index} is not in [0, ${limit}).`;
      this.#failIf(this.op('lessEqual', [limit, most]), most, describe);
      if (op !== 'scatterAdd') this.#failIf(this.op('less', [least, 0]), least, describe);
    }
    return super.apply(op, inputs, attrs);
  }

  /** The verdict goes through the loop as two more carries. */
  override scan(
    ...[carries, sequences, reverse, body]: Parameters<GraphBuilder['scan']>
  ): ReturnType<GraphBuilder['scan']> {
    const end = super.scan([...carries, ...this.verdict], sequences, reverse, (all, rows) => {
      this.verdict = all.slice(carries.length);
      const turn = body(all.slice(0, carries.length), rows);
      return { carries: [...turn.carries, ...this.verdict], rows: turn.rows };
    });
    this.verdict = end.carries.slice(carries.length);
    return { carries: end.carries.slice(0, carries.length), rows: end.rows };
  }

  get isSound(): Value {
    return this.op('equal', [this.verdict[0]!, 0]);
  }

  #extreme(kind: 'min' | 'max', x: Value): Value {
    return this.reshape(this.reduce(kind, x, [...x.shape.keys()]), []);
  }

  #failIf(isBad: Value, index: Value | number, describe: (index: number) => string): void {
    const { origin } = this;
    const number = this.errors.push((index) => new NodeError(describe(index), origin));
    const isFirst = this.op('and', [isBad, this.isSound]);
    this.verdict = [number, index].map((news, at) => this.select(isFirst, news, this.verdict[at]!));
  }
}

export function guard(graph: Graph): Guarded {
  const b = new Guard();
  const inputs = graph.inputs.map((type) => b.input(type));
  const state = graph.state.map((type) => b.state(type));
  const values = b.replay(graph, [...inputs, ...state]);
  if (b.errors.length === 0) return { graph, errors: [] };
  const verdict = b.concat(b.verdict.map((part) => b.reshape(part, [1])));
  const isSound = b.op('equal', [b.reshape(b.narrow(verdict, 0, 0, 1), []), 0]);
  const updates = graph.updates.map((update, at) =>
    values[update] === state[at] ? state[at]! : b.select(isSound, values[update]!, state[at]!),
  );
  return { graph: b.finish([...graph.outputs.map((output) => values[output]!), verdict], updates), errors: b.errors };
}
