/** Anything that can be frozen: a layer, a model of layers or a Module. */
type Freezable = { trainable: boolean };

/** Stops models or layers, and all inside them, from learning. Frozen batch norm uses its moving statistics and keeps them. */
export function freeze(layers: Freezable | readonly Freezable[]): void {
  for (const layer of [layers].flat()) layer.trainable = false;
}

/** Lets models or layers, and all inside them, learn again, also inside a frozen model. */
export function unfreeze(layers: Freezable | readonly Freezable[]): void {
  for (const layer of [layers].flat()) layer.trainable = true;
}
