import type { Batches, IndexedDataset } from '@x/datamodule';

const classesOf = (loader: Batches): readonly string[] =>
  (loader as { dataset?: IndexedDataset<unknown> }).dataset?.classes ?? [];

/** Refuses data whose labels mean other classes than in the training data, since its scores would be wrong. */
export function checkClasses(train: Batches, stage: 'val' | 'test', loaders: readonly Batches[]): void {
  const trained = classesOf(train);
  if (!Array.isArray(trained)) return;
  const labelOf = new Map(trained.map((name, label) => [name, label]));
  for (const classes of loaders.map(classesOf).filter(Array.isArray)) {
    // Data with wholly other classes may be meant, as in testing an embedding on unseen ones.
    if (!classes.some((name) => labelOf.has(name))) continue;
    const label = classes.findIndex((name, own) => (labelOf.has(name) || own in trained) && name !== trained[own]);
    if (label < 0) continue;
    const name = classes[label];
    const conflict = labelOf.has(name)
      ? `The class "${name}" has the label ${labelOf.get(name)} in the training data, but ${label}`
      : `The label ${label} means "${trained[label]}" in the training data, but "${name}"`;
    throw new Error(
      `${conflict} in the ${stage} data. Give both the same classes, as in imageFolder(folder, { classes: train.classes }).`,
    );
  }
}
