const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (typeof value === 'object' && value?.constructor === Object);

/** Copies arrays and plain objects, and adds them to `copies`. Instances of other classes stay as they are. */
function copyOf(value: unknown, copies = new Map<unknown, unknown>()): unknown {
  if (copies.has(value)) return copies.get(value);
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
    // A Buffer's own slice() makes no copy.
    const copy = value instanceof Uint8Array ? Uint8Array.prototype.slice.call(value) : (value as Int8Array).slice();
    copies.set(value, copy);
    return copy;
  }
  if (!isPlain(value)) return value;
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
  copies.set(value, copy);
  for (const key of Object.keys(copy)) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key], copies);
  return copy;
}

function isSameMemory(a: unknown, b: unknown): boolean {
  if (!ArrayBuffer.isView(a) || !ArrayBuffer.isView(b)) return a === b;
  return a.buffer === b.buffer && a.byteOffset === b.byteOffset;
}

/**
 * A loader holds samples until their batch is full, so a source that refills one buffer would make them all alike. If a
 * source's first two samples share memory, this copies every sample that it gives.
 */
export class SampleKeeper {
  #firstParts: unknown[] | undefined;
  #mustCopy: boolean | undefined;

  keep(sample: unknown): unknown {
    if (this.#mustCopy !== undefined) return this.#mustCopy ? copyOf(sample) : sample;
    const copies = new Map<unknown, unknown>();
    const copy = copyOf(sample, copies);
    // Samples often share a shape, which nobody refills.
    const shapes = new Set([...copies.keys()].map((part) => (part as { shape?: unknown }).shape));
    const parts = [...copies.keys()].filter((part) => !shapes.has(part));
    this.#mustCopy = this.#firstParts?.some((part, place) => isSameMemory(part, parts[place]));
    this.#firstParts = this.#mustCopy === undefined ? parts : undefined;
    return copy;
  }
}

const keepers = new WeakMap<object, SampleKeeper>();

/** `sample`, or a copy if `source`, a dataset or a transform, may write its next sample over it. */
export function kept(source: object, sample: unknown): unknown {
  if (!keepers.has(source)) keepers.set(source, new SampleKeeper());
  return keepers.get(source)!.keep(sample);
}
