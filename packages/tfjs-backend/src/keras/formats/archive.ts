import { arraysIn, readHdf5 } from '../hdf5/read-hdf5.ts';
import { parseJson } from '../json.ts';
import type { KerasFile, Part, Slot, StoredWeight } from '../keras-file.ts';

export const ARCHIVE_FILES = ['config.json', 'metadata.json', 'model.weights.h5'] as const;

/** This matches the arrays that only Keras's training loop uses, such as the state of optimizers and metrics. */
const NOT_WEIGHTS =
  /^(optimizer|_?metrics|_?compile|_?loss)|\/(seed_generator|optimizer|_?metrics|_?compile_\w+|_loss_tracker)\//;

/** Normalizes a weight's path, because Keras 2 writes backslashes on Windows, and private names for some sublayers. */
const plainPath = (name: string): string =>
  name
    .replaceAll('\\', '/')
    .replaceAll('_layer_checkpoint_dependencies', 'layers')
    .replace(/\/_(?=(query|key|value|output)_dense\/)/, '/');

/** Reads the contents of a `.keras` file, which identifies each weight by its path in the tree of layers. */
export function readArchive(files: ReadonlyMap<string, Uint8Array>): KerasFile {
  const [config, metadata, stored] = ARCHIVE_FILES.map((name) => {
    if (files.has(name)) return files.get(name)!;
    throw new Error(
      `It has no ${name}. Save the whole model with model.save('model.keras'), with its weights in one file.`,
    );
  });
  const weights = arraysIn(readHdf5(stored!)).filter(({ name }) => !NOT_WEIGHTS.test(name));
  const byPath = new Map(weights.map((weight) => [plainPath(weight.name), weight]));
  return {
    version: String(parseJson(metadata!, 'metadata.json').keras_version),
    config: parseJson(config!, 'config.json'),
    weights,
    match(model) {
      const found = new Map<Slot, StoredWeight | undefined>();
      const seen = new Set<Slot[]>();
      // Keras stores a shared layer only once, under the first path that reaches it.
      function visit({ slots, parts }: Part, prefix: string): void {
        if (seen.has(slots)) return;
        seen.add(slots);
        slots.forEach((slot, index) => found.set(slot, byPath.get(`${prefix}vars/${index}`)));
        for (const part of parts) visit(part, `${prefix}${part.path}/`);
      }
      visit(model, '');
      return found;
    },
  };
}
