export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === 'function';
}

const kindOf = (value: unknown): unknown =>
  (value as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag];

export const isAsyncFunction = (value: unknown): boolean =>
  kindOf(value) === 'AsyncFunction' || kindOf(value) === 'AsyncGeneratorFunction';

export const isSyncGeneratorFunction = (value: unknown): boolean => kindOf(value) === 'GeneratorFunction';
