import { applyToCollection } from '@x/collections';

const isPartialView = (value: unknown): value is Uint8Array =>
  ArrayBuffer.isView(value) && value.byteLength < value.buffer.byteLength;

/** Copies out the views among `samples`: sending one to another thread would send its whole buffer. */
export function compact(samples: unknown[]): unknown[] {
  const copy = (view: Uint8Array): Uint8Array => (Buffer.isBuffer(view) ? new Uint8Array(view) : view.slice());
  return applyToCollection(samples, { is: isPartialView }, copy, { allowFrozen: true }) as unknown[];
}
