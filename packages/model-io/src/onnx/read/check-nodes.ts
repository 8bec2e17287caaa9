import { allNodes, Body, describeNode, type Network, type Node } from '../core/network.ts';
import { dtypeOf } from '../core/types.ts';
import { operators } from '../operators/table.ts';

const QUANTIZED = /[Qq]uantize|QLinear|Integer|NBits|Bnb4|\.Q[A-Z]/;
/** The operators whose results are among the numbers that they are given. */
const PASS_ON = /^(Identity|Unsqueeze|Squeeze|Reshape|Concat|Cast|Gather|Where|Min|Max|ConstantOfShape)$/;

/** Names all the operators that we lack, in one message. */
export function checkOperators(body: Body, opset: number): void {
  const missing = [...new Set(allNodes(body).map(({ op }) => op))]
    .filter((op) => opset < (operators.get(op)?.since ?? Infinity))
    .sort();
  if (missing.length === 0) return;
  const names = missing.map((op) => (operators.has(op) ? `${op} of opset ${opset}` : op)).join(', ');
  if (missing.some((op) => QUANTIZED.test(op))) {
    throw new Error(
      `it is quantized, so it cannot be trained. Use the model's float32 or float16 file. The missing operators are ${names}`,
    );
  }
  const advice = missing.some((op) => op.startsWith('com.microsoft.'))
    ? ". Use the file from before ONNX Runtime's optimizer"
    : missing.some((op) => operators.has(op))
      ? `. ${OLD_OPSET_ADVICE}`
      : '';
  throw new Error(`it has operators that cannot be imported: ${names}${advice}`);
}

const OLD_OPSET_ADVICE = 'Export it with opset 13 or later, or convert it with onnx.version_converter';

function settle(node: Node, opset: number): void {
  const {
    inputs: [fewest, most],
    outputs,
    attributes,
  } = operators.get(node.op)!;
  const refuse = (fault: string): never => {
    throw new Error(`${describeNode(node)} ${fault}${opset < 13 ? `, in opset ${opset}. ${OLD_OPSET_ADVICE}` : ''}`);
  };
  if (node.inputs.length < fewest || node.inputs.length > most || node.inputs.slice(0, fewest).includes(''))
    refuse('has the wrong number of inputs');
  if (node.outputs.length > outputs) refuse(`has ${node.outputs.length} outputs, and can have ${outputs}`);
  for (const [name, value] of Object.entries(node.attrs)) {
    if (!Object.hasOwn(attributes, name)) refuse(`has the attribute ${name}, which cannot be honoured`);
    if (value === null || !attributes[name]!.accepts(value))
      refuse(`cannot have ${name} = ${value instanceof Body ? 'a graph' : String(value).slice(0, 80)}`);
  }
  for (const [name, { fallback, isRequired }] of Object.entries(attributes)) {
    if (isRequired && !(name in node.attrs)) refuse(`lacks the attribute ${name}`);
    node.attrs[name] ??= fallback;
  }
}

/** Refuses what an operator cannot honour, and fills in the attributes that a node leaves out. */
export const settleNodes = (body: Body, opset: number): void => allNodes(body).forEach((node) => settle(node, opset));

/** Exporters write "to the end" as the greatest integer of 64 bits. Such a number may be a bound, and nothing else. */
export function checkWideIntegers({ body, literals }: Network): void {
  const wide = new Set([...literals].flatMap(([name, { isClamped }]) => (isClamped ? name : [])));
  for (const node of allNodes(body)) {
    const isWide =
      node.inputs.some((name) => wide.has(name)) ||
      Object.values(node.attrs).some((value) => (value as { isClamped?: boolean })?.isClamped);
    const isBound = node.op === 'Loop' || (/^(Slice|Clip)$/.test(node.op) && !wide.has(node.inputs[0]!));
    if (!isWide || isBound) continue;
    const castsToFloat = node.op === 'Cast' && dtypeOf(node.attrs.to as number) === 'float32';
    if (!PASS_ON.test(node.op) || castsToFloat) {
      throw new Error(`${describeNode(node)} computes with an integer that needs more than 32 bits`);
    }
    wide.add(node.outputs[0]!);
  }
  if (body.outputs.some((name) => wide.has(name)))
    throw new Error('an output has an integer that needs more than 32 bits');
}
