import { readHdf5, type Hdf5Object } from '../hdf5/read-hdf5.ts';
import { parseJson, show } from '../json.ts';
import { slotsOf, type KerasFile, type Slot, type StoredWeight } from '../keras-file.ts';

/** Reads a list attribute. Keras splits a list of more than 64 kB over the attributes NAME0, NAME1 and so on. */
function listOf(group: Hdf5Object, name: string): string[] {
  const pieces = [group.texts(name) ?? []];
  for (let piece; (piece = group.texts(`${name}${pieces.length - 1}`));) pieces.push(piece);
  return pieces.flat();
}

function follow(group: Hdf5Object | undefined, path: string): Hdf5Object | undefined {
  return path.split('/').reduce((parent, name) => (name ? parent?.children.get(name) : parent), group);
}

/** Reads an `.h5` file, which lists each layer's weights in order: the trainable ones, and then the others. */
export function readLegacy(bytes: Uint8Array): KerasFile {
  const root = readHdf5(bytes);
  const [config] = root.texts('model_config') ?? [];
  const stored = root.children.get('model_weights');
  if (!config || !stored) {
    throw new Error(
      'It does not hold both a model and its weights. Save it with model.save(), not model.save_weights().',
    );
  }
  const layers = new Map<string, StoredWeight[]>();
  for (const layer of new Set([...listOf(stored, 'layer_names'), 'top_level_model_weights'])) {
    const group = follow(stored, layer);
    const arrays = (group ? listOf(group, 'weight_names') : []).map((name) => {
      const array = follow(group, name)?.array;
      if (/\blora_(kernel|embeddings)_[ab]\b/.test(name))
        throw new Error("It keeps LoRA's matrices apart. Save it with model.save('model.keras'), which merges them.");
      if (!array) throw new Error(`It lists the weight ${show(name)}, but does not hold it.`);
      return array;
    });
    layers.set(layer, arrays);
  }
  return {
    version: root.texts('keras_version')?.[0] ?? stored.texts('keras_version')?.[0] ?? '2',
    config: parseJson(config, 'Its model_config'),
    weights: [...new Set([...layers.values()].flat())],
    match(model) {
      const found = new Map<Slot, StoredWeight | undefined>();
      for (const layer of model.parts) {
        const slots = [...slotsOf(layer)].sort((a, b) => Number(b.variable.trainable) - Number(a.variable.trainable));
        const arrays = layers.get(layer.name) ?? [];
        // An .h5 file repeats a shared layer's weights in each model that has it, so each repeat gets a new slot.
        slots.forEach((slot, index) => {
          if (found.has(slot) && arrays[index]) found.set({ ...slot }, arrays[index]);
          else found.set(slot, arrays[index]);
        });
      }
      return found;
    },
  };
}
