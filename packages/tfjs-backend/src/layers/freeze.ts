/** Anything that can be frozen: a layer, a model of layers or a Module. */
type Freezable = { trainable: boolean };

/** Freezes models or layers with their sublayers. Frozen batch norm uses its moving statistics, which stay fixed. */
export function freeze(layers: Freezable | readonly Freezable[]): void {
  for (const layer of [layers].flat()) layer.trainable = false;
}

/** Makes models or layers trainable again with their sublayers, even if the model that holds them is frozen. */
export function unfreeze(layers: Freezable | readonly Freezable[]): void {
  for (const layer of [layers].flat()) layer.trainable = true;
}
