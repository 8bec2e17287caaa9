import { arraysIn, readHdf5 } from '../hdf5/read-hdf5.ts';
import { parseJson } from '../json.ts';
import type { KerasFile, Part, Slot, StoredWeight } from '../keras-file.ts';

export const ARCHIVE_FILES = ['config.json', 'metadata.json', 'model.weights.h5'] as const;

/** What only Keras's own training loop uses. */
const NOT_WEIGHTS =
  /^(optimizer|_?metrics|_?compile|_?loss)|\/(seed_generator|optimizer|_?metrics|_?compile_\w+|_loss_tracker)\//;

/** Keras 2 writes backslashes on Windows, and its private names for some parts. */
const plainPath = (name: string): string =>
  name
    .replaceAll('\\', '/')
    .replaceAll('_layer_checkpoint_dependencies', 'layers')
    .replace(/\/_(?=(query|key|value|output)_dense\/)/, '/');

/** Reads the contents of a `.keras` file, in which a weight is known by its place in the model. */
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
      // A shared layer is stored where it is first met.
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
