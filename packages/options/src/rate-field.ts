/** The field that holds an optimizer's rate, if any: `learningRate` on those of `tf.train`, and `lr` on ours. */
export function rateFieldOf(optimizer: unknown): 'lr' | 'learningRate' | undefined {
  const fields = ['learningRate', 'lr'] as const;
  return fields.find((field) => typeof (optimizer as Record<string, unknown> | undefined)?.[field] === 'number');
}
