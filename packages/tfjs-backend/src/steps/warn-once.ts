/** Warns of a mistake, unless that has been done. `describe` makes a message that is costly, from `key`'s mistake. */
export type Warn = (key: string, describe?: () => string) => void;

const said = new WeakMap<object, WeakMap<object, Set<string>>>();

/** The steps that train and evaluate one model by one loss meet the same mistakes, so they share their memory. */
export function warnOnce(model: object, loss: object = model): Warn {
  if (!said.has(model)) said.set(model, new WeakMap());
  const byLoss = said.get(model)!;
  const keys = byLoss.get(loss) ?? new Set();
  byLoss.set(loss, keys);
  return (key, describe) => {
    if (keys.has(key)) return;
    keys.add(key);
    console.warn(describe?.() ?? key);
  };
}
