import { Body, dependents, type Network, type Node } from '../core/network.ts';
import { families } from '../operators/table.ts';

const PER_SAMPLE =
  /^(Identity|Dropout|Conv|ConvTranspose|.*Pool|(Batch|Instance|Group)Normalization|LRN|MatMul|DepthToSpace|SpaceToDepth)$/;
const ALONG_AN_AXIS = /^(Softmax|LogSoftmax|Concat|Split|ArgMax|ArgMin|(Layer|RMS)Normalization)$/;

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
  const varying = dependents(body, body.inputs);
  const numbers = (name: string | undefined): number[] => Array.from(literals.get(name!)?.elements ?? []);

  function keepsSamples({ op, inputs, attrs }: Node): boolean {
    const [isFirst, isSecond] = inputs.map((name) => varying.has(name));
    if (Object.hasOwn(families['Single elements']!, op)) return true;
    if (op === 'Gather') return attrs.axis === 0 ? !isFirst : !isSecond;
    if (!isFirst && op !== 'Concat') return false;
    if (PER_SAMPLE.test(op)) return true;
    if (ALONG_AN_AXIS.test(op)) return attrs.axis !== 0;
    if (op === 'Gemm') return !attrs.transA && !isSecond;
    if (op === 'Flatten') return attrs.axis === 1;
    if (op === 'Transpose') return (attrs.perm as number[] | undefined)?.[0] === 0;
    if (op === 'Reshape') return numbers(inputs[1])[0] === batch && !numbers(inputs[1]).includes(0);
    if (op === 'Resize') return !inputs[3];
    const axes = op === 'Slice' ? numbers(inputs[3]) : ((attrs.axes as number[] | undefined) ?? numbers(inputs[1]));
    return /^(Reduce.*|Squeeze|Unsqueeze|Slice)$/.test(op) && axes.length > 0 && !axes.includes(0);
  }
  const isVarying = ({ inputs }: Node): boolean => inputs.some((name) => varying.has(name));
  if (
    !body.outputs.every((name) => varying.has(name)) ||
    !body.nodes.every((node) => !(isVarying(node) || varying.has(node.outputs[0]!)) || keepsSamples(node))
  )
    return network;

  const nodes = body.nodes.map((node) => {
    if (node.op !== 'Reshape' || !isVarying(node)) return node;
    const [x, shape] = node.inputs as [string, string];
    // A size of 0 copies the input's.
    literals.set(`${shape}~any batch`, {
      ...literals.get(shape)!,
      elements: Int32Array.from(numbers(shape).with(0, 0)),
    });
    return { ...node, inputs: [x, `${shape}~any batch`], attrs: { allowzero: 0 } };
  });
  const freed = [...ports].map(
    ([name, port]) =>
      [name, varying.has(name) && port.shape?.length ? { ...port, shape: port.shape.with(0, 'batch') } : port] as const,
  );
  return { ...network, ports: new Map(freed), body: new Body(body.inputs, nodes, body.outputs) };
}
