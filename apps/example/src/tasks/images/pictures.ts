import type { NdArray } from '@x/train';

/** Bytes of the shape `[count, height, width, channels]`, and each picture's class. */
export type Pictures = { x: NdArray<Uint8Array>; y: Int32Array };

/** What a folder holds. A split that it lacks is later taken out of `train`. */
export interface Collection {
  train: Pictures;
  val?: Pictures;
  test?: Pictures;
  classes: readonly string[];
  /** The grey level behind transparent pixels. */
  background: number;
  notes: string[];
}

export function ignoredNote(ignored: readonly string[]): string[] {
  if (ignored.length === 0) return [];
  return [`Files left out: ${ignored.length} (${ignored.slice(0, 3).join(', ')}${ignored.length > 3 ? ', ...' : ''}).`];
}
