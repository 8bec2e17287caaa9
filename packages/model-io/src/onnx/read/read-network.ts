import { decodeModel, type OnnxTensor, type OnnxValueInfo } from '@x/executor-onnx/internal';
import { LIMITS } from '../core/limits.ts';
import { Body, prune, readsOf, type Literal, type Network, type OnnxPort } from '../core/network.ts';
import { dtypeOf, typeName } from '../core/types.ts';
import { checkOperators, checkWideIntegers, settleNodes } from './check-nodes.ts';
import type { ReadExternal } from './files.ts';
import { foldedFrom, isParameter } from './origins.ts';
import { BodyReader, isStandard } from './read-body.ts';
import { countOf, readLiteral } from './read-literal.ts';

/** What other files start with that are taken for a model. */
const IMPOSTORS: [RegExp, string][] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer. Run `git lfs pull`'],
  [/^\s*<(!doctype|html|\?xml)/i, 'a web page. The download probably failed'],
  [/^PK.{2}[^]{0,300}(config\.json|metadata\.json)|^.HDF/, 'a Keras file. Open it with loadModel'],
  [/^PK/, "a zip file, such as PyTorch's own format. Export the model with torch.onnx.export"],
  [/^[^]{8}\{"/, 'a safetensors file, which has weights and no graph'],
  [/^\s*\{\s*"/, 'JSON. Open a model.json with loadModel'],
];

function decode(bytes: Uint8Array): ReturnType<typeof decodeModel> {
  try {
    const model = decodeModel(bytes);
    if (model.graph?.output?.length) return model;
    throw new Error(bytes.length === 0 ? 'it is empty' : 'it has no graph with an output');
  } catch (error) {
    const start = String.fromCharCode(...bytes.subarray(0, 400));
    const kind = IMPOSTORS.find(([pattern]) => pattern.test(start))?.[1];
    throw kind ? new Error(`it is ${kind}`, { cause: error }) : error;
  }
}

export function portOf({ name = '', type }: OnnxValueInfo): OnnxPort {
  const { elemType = 0, shape } = type?.tensorType ?? {};
  const sizes =
    shape && (shape.dim ?? []).map(({ dimValue = -1, dimParam }) => (dimValue >= 0 ? dimValue : dimParam || null));
  return { name, type: typeName(elemType), shape: sizes };
}

async function about<Result>(name: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (cause) {
    throw new Error(`the tensor "${name}" cannot be read: ${(cause as Error).message}`, { cause });
  }
}

/** Reads a file's bytes. All that the nodes can be refused for is found before a tensor is read. */
export async function readNetwork(bytes: Uint8Array, readExternal: ReadExternal): Promise<Network> {
  const model = decode(bytes);
  const { input = [], output = [], valueInfo = [] } = model.graph!;
  const opset = model.opsetImport?.find(({ domain }) => isStandard(domain))?.version;
  const reader = new BodyReader(model);
  const whole = reader.read(model.graph!);
  const body = new Body(whole.inputs, prune(whole, whole.outputs).nodes, whole.outputs);
  checkOperators(body, opset ?? LIMITS.opset);
  if (!opset) throw new Error('it names no opset, so it is probably cut short');
  if (opset > LIMITS.opset)
    throw new Error(
      `it has opset ${opset}, and the newest that is known is ${LIMITS.opset}. Export it with an older one`,
    );
  for (const { name, type } of [
    ...input.filter(({ name }) => body.inputs.includes(name!)),
    ...output.filter(({ type }) => type),
  ]) {
    const { elemType } = type?.tensorType ?? {};
    if (!dtypeOf(elemType ?? 0))
      throw new Error(
        `"${name}" is ${elemType ? `of type ${typeName(elemType)}` : 'no tensor'}, which a model cannot take or give`,
      );
  }

  const used = new Set([...body.nodes.flatMap(readsOf), ...body.outputs]);
  const tensors = [...reader.tensors].filter(([name]) => used.has(name));
  let total = 0;
  for (const [name, tensor] of tensors) total += await about(name, () => countOf(tensor));
  if (total > LIMITS.totalElements)
    throw new Error(`its tensors have ${total} elements, and the limit is ${LIMITS.totalElements}`);
  const read = (name: string, tensor: OnnxTensor): Promise<Literal> =>
    about(name, () => readLiteral(tensor, readExternal));
  for (const [attrs, name, tensor] of reader.tensorAttributes) {
    if ((await about(name, () => countOf(tensor))) === 1) attrs[name] = await read(name, tensor);
  }
  settleNodes(body, opset);
  const literals = new Map<string, Literal>();
  for (const [name, tensor] of tensors) literals.set(name, await read(name, tensor));

  const infos = new Map([...valueInfo, ...output, ...input].map((info) => [info.name!, info]));
  const network: Network = {
    opset,
    producer: model.producerName ?? '',
    body,
    literals,
    foldedFrom: foldedFrom(model.graph!),
    ports: new Map([...infos].map(([name, info]) => [name, portOf(info)])),
    initializers: new Map(
      [...reader.initializers].filter((name) => used.has(name)).map((name) => [name, isParameter(infos.get(name))]),
    ),
  };
  checkWideIntegers(network);
  return network;
}
