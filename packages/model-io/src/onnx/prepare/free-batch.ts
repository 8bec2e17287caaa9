import { Body, type Network } from '../core/network.ts';
import { valuesWithSamples } from './samples.ts';

/**
 * A file that was exported for one size of batch takes any, if each of its nodes plainly keeps the samples apart
 * along the first axis. Any other file stays as it is.
 */
export function freeBatch(network: Network): Network {
  const { body, ports, literals } = network;
  const ends = [...body.inputs, ...body.outputs].map((name) => ports.get(name)!);
  const batch = ends[0]!.shape?.[0];
  const isBatched =
    body.inputs.every((name) => ports.get(name)!.shape?.length !== 1) &&
    ends.every(({ shape }) => shape?.[0] === batch);
  if (typeof batch !== 'number' || !isBatched) return network;
  const varying = valuesWithSamples(network, batch);
  if (!varying || !body.outputs.every((name) => varying.has(name))) return network;

  const nodes = body.nodes.map((node) => {
    if (node.op !== 'Reshape' || !varying.has(node.inputs[0]!)) return node;
    const [x, shape] = node.inputs as [string, string];
    // A size of 0 copies the input's.
    const sizes = literals.get(shape)!;
    literals.set(`${shape}~any batch`, { ...sizes, elements: sizes.elements.with(0, 0) });
    return { ...node, inputs: [x, `${shape}~any batch`], attrs: { allowzero: 0 }, written: [] };
  });
  const freed = [...ports].map(
    ([name, port]) =>
      [name, varying.has(name) && port.shape?.length ? { ...port, shape: port.shape.with(0, 'batch') } : port] as const,
  );
  return { ...network, ports: new Map(freed), body: new Body(body.inputs, nodes, body.outputs) };
}
