import type { Batches, IndexedDataset } from '@x/datamodule';

const classesOf = (loader: Batches): readonly string[] =>
  (loader as { dataset?: IndexedDataset<unknown> }).dataset?.classes ?? [];

/** Refuses data in which a class has another label than in the training data, since its scores would be wrong. */
export function checkClasses(train: Batches, stage: 'val' | 'test', loaders: readonly Batches[]): void {
  const trained = classesOf(train);
  if (!Array.isArray(trained)) return;
  const labelOf = new Map(trained.map((name, label) => [name, label]));
  for (const classes of loaders.map(classesOf).filter(Array.isArray)) {
    const label = classes.findIndex((name, own) => (labelOf.get(name) ?? own) !== own);
    if (label < 0) continue;
    throw new Error(
      `The class "${classes[label]}" has the label ${labelOf.get(classes[label])} in the training data, but ${label} in ` +
        `the ${stage} data. Give both the same classes, as in imageFolder(folder, { classes: train.classes }).`,
    );
  }
}
