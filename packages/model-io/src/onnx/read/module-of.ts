import type { OnnxNode } from '@x/executor-onnx/internal';

/** The PyTorch module that a node came from, or the empty string. */
export function moduleOf({ name = '', metadataProps = [] }: OnnxNode): string {
  // The newer exporter lists the modules around a node, and last the node: `['', 'layer1', 'layer1.0', 'conv2d']`.
  const listed = metadataProps.find(({ key }) => key === 'pkg.torch.onnx.name_scopes')?.value;
  if (listed) return listed.split("'").at(-4) ?? '';
  // The older one writes a path, in which an entry of a list repeats the list's name: `/layer1/layer1.0/conv1/Conv`.
  const path = name.split('/').slice(0, -1).filter(Boolean);
  return path.filter((part, place) => !path[place + 1]?.startsWith(`${part}.`)).join('.');
}
