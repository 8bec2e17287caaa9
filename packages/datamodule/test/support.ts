export const range = (length) => Array.from({ length }, (_, index) => index);

export const sorted = (numbers) => [...numbers].sort((a, b) => a - b);

export async function collect(batches, limit = Infinity) {
  const all = [];
  for await (const batch of batches) if (all.push(batch) >= limit) break;
  return all;
}

/** One pass over a loader of numbers, as plain arrays. */
export const passOf = async (loader, limit?) => (await collect(loader, limit)).map(({ data }) => [...data]);
