// What PyTorch's newer exporter notes about the tensors of a file.
import type { OnnxGraph, OnnxValueInfo } from '@x/executor-onnx/internal';

const noteOf = ({ metadataProps }: Pick<OnnxValueInfo, 'metadataProps'> = {}, name: string): string | undefined =>
  metadataProps?.find(({ key }) => key === name)?.value;

/** Whether an initializer was a parameter, if the file says. */
export function isParameter(info: OnnxValueInfo | undefined): boolean | undefined {
  const kind = noteOf(info, 'pkg.torch.export.graph_signature.InputSpec.kind');
  return kind === undefined ? undefined : kind === 'PARAMETER';
}

/** For each tensor that the exporter worked out beforehand: the first parameter that went into it, or null if none did. */
export function foldedFrom(graph: OnnxGraph): Map<string, string | null> {
  const signature = noteOf(graph, 'pkg.torch.export.ExportedProgram.graph_signature');
  if (signature === undefined) return new Map();
  const parameters = new Set(Array.from(signature.matchAll(/PARAMETER target='([^']*)'/g), ([, name]) => name));
  return new Map(
    (graph.valueInfo ?? []).flatMap((info) => {
      const sources = noteOf(info, 'pkg.onnxscript.optimizer.folded_from')?.split("'");
      return sources ? [[info.name!, sources.find((name) => parameters.has(name)) ?? null]] : [];
    }),
  );
}
