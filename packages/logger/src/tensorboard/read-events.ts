import { closeSync, existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { PbfReader } from 'pbf';
import type { Hyperparam } from '../core/flatten-hyperparams.ts';
import { FOOTER_BYTES, HEADER_BYTES } from './event-encoder.ts';

const BLOCK_BYTES = 2 ** 18;
/** Our events start with the time, the step, then the tag of their content. */
const LEAD_BYTES = 20;
const SUMMARY = 5;
/** From an `Event` to the entries of its `SessionStartInfo`. */
const PATH_TO_HYPERPARAMS = [SUMMARY, 1, 9, 1, 2, 3, 1];

/** The highest step of the summaries in one of our event files, or -1. */
export function readMaxStep(file: string): number {
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  const descriptor = openSync(file, 'r');
  let maxStep = -1;
  try {
    for (let position = 0, offset = -1; offset !== 0; position += offset) {
      const size = readSync(descriptor, block, 0, BLOCK_BYTES, position);
      const reader = new PbfReader(block);
      for (offset = 0; offset + HEADER_BYTES + LEAD_BYTES <= size;) {
        reader.pos = offset + HEADER_BYTES + 10;
        const step = reader.readVarint();
        if (reader.readVarint() >> 3 === SUMMARY) maxStep = Math.max(maxStep, step);
        offset += HEADER_BYTES + block.readUInt32LE(offset) + FOOTER_BYTES;
      }
    }
  } finally {
    closeSync(descriptor);
  }
  return maxStep;
}

/** The hyperparameters in a file that `encodeHparams` made. */
export function readHparams(file: string): Map<string, Hyperparam> {
  const params = new Map<string, Hyperparam>();
  const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const readValue = (field: number, name: string, from: PbfReader): void =>
    void params.set(name, field === 2 ? from.readDouble() : field === 3 ? from.readString() : from.readBoolean());
  const readEntry = (field: number, entry: { name: string }, from: PbfReader): void => {
    if (field === 1) entry.name = from.readString();
    else from.readMessage(readValue, entry.name);
  };
  const descend = (field: number, depth: number, from: PbfReader): void => {
    if (field !== PATH_TO_HYPERPARAMS[depth]) return;
    if (depth + 1 < PATH_TO_HYPERPARAMS.length) from.readMessage(descend, depth + 1);
    else from.readMessage(readEntry, { name: '' });
  };
  for (let start = HEADER_BYTES; start < bytes.length;) {
    const end = start + bytes.readUInt32LE(start - HEADER_BYTES);
    new PbfReader(bytes.subarray(start, end)).readFields(descend, 0);
    start = end + FOOTER_BYTES + HEADER_BYTES;
  }
  return params;
}
