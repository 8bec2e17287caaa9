import type { Attrs, Graph } from './graph.ts';
import { describeType } from './shapes.ts';

const MAX_LISTED = 8;

function show(value: unknown): string {
  if (!Array.isArray(value))
    return typeof value === 'string' && /\W/.test(value) ? JSON.stringify(value) : String(value);
  return `[${value.slice(0, MAX_LISTED).map(show).join(',')}${value.length > MAX_LISTED ? ',...' : ''}]`;
}

/** Leaves out the settings that are off, and those that the outputs' types tell. */
function settingsOf({ shape: _shape, dtype: _dtype, body: _body, ...rest }: Attrs): string[] {
  return Object.entries(rest).flatMap(([name, value]) =>
    value === false ? [] : value === true ? name : `${name}=${show(value)}`,
  );
}

/** A graph as text, with a line for each value or node, such as `%2: float32[4,3] = matMul(%0, %1) transposeB`. */
export function printGraph(graph: Graph): string {
  let count = 0;
  const named = (values: readonly number[]): string => values.map((value) => `%${value}`).join(', ');
  const lines = [
    ...graph.inputs.map((type) => `%${count++}: ${describeType(type)} = input`),
    ...graph.state.map((type) => `%${count++}: ${describeType(type)} = state`),
  ];
  for (const { op, inputs, attrs, outputs, origin } of graph.nodes) {
    const results = outputs.map((type) => `%${count++}: ${describeType(type)}`).join(', ');
    lines.push(
      [`${results} = ${op}(${named(inputs)})`, ...settingsOf(attrs), ...(origin ? [`# ${origin}`] : [])].join(' '),
    );
    if (attrs.body) lines.push(printGraph(attrs.body as Graph).replace(/^/gm, '  '));
  }
  graph.updates.forEach((value, index) => {
    const entry = graph.inputs.length + index;
    if (value !== entry) lines.push(`%${entry} becomes %${value}`);
  });
  return [...lines, `return ${named(graph.outputs)}`.trim()].join('\n');
}
