import { isDeepStrictEqual } from 'node:util';
import type { Trace, TraceNode, Value } from './trace.ts';

const OTHER_OPS = 'it ran other operations than on an earlier call with the same arguments';

/** Says how a node differs from the one at its place in an earlier trace, if it does. */
export function nodeDifference(node: TraceNode, earlier: TraceNode | undefined): string | undefined {
  if (earlier?.kind !== node.kind || !sameValues(node.inputs, earlier.inputs)) return OTHER_OPS;
  if (node.kind === 'op' && earlier.kind === 'op') {
    if (node.op !== earlier.op) return OTHER_OPS;
    return isDeepStrictEqual(node.attributes, earlier.attributes) ? undefined : `an option of ${node.op} changed`;
  }
  const layout = ({ outputs }: TraceNode): string => outputs.map(({ dtype, shape }) => `${dtype}[${shape}]`).join();
  if (layout(node) !== layout(earlier)) return OTHER_OPS;
  if (node.kind === 'variable' && earlier.kind === 'variable' && node.variable !== earlier.variable) return OTHER_OPS;
  if (node.kind === 'constant' && earlier.kind === 'constant' && node.data !== earlier.data) {
    const at = node.data.findIndex((value, index) => !Object.is(value, earlier.data[index]));
    if (at >= 0)
      return `a JavaScript number that it uses changed from ${short(earlier.data[at])} to ${short(node.data[at])}`;
  }
  return undefined;
}

/** Says how two traces whose nodes agree so far differ in the way they end, if they do. */
export function endingDifference(trace: Trace, earlier: Trace): string | undefined {
  const same =
    trace.nodes.length === earlier.nodes.length &&
    sameValues(trace.results, earlier.results) &&
    sameValues([...trace.writes.values()], [...earlier.writes.values()]) &&
    [...trace.writes.keys()].every((variable) => earlier.writes.has(variable));
  return same ? undefined : OTHER_OPS;
}

function sameValues(values: Value[], others: Value[]): boolean {
  return (
    values.length === others.length &&
    values.every(({ node, index }, at) => node.id === others[at]!.node.id && index === others[at]!.index)
  );
}

function short(value: number | undefined): number {
  return Number(value?.toPrecision(7));
}
