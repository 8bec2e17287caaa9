import crc32c from 'crc-32/crc32c.js';
import { PbfWriter } from 'pbf';
import type { MetricRow } from '../core/buffered-logger.ts';

/** Writes the fields of one protobuf message. Field numbers are those of TensorBoard's .proto files. */
export type Fields = (out: PbfWriter) => void;

export const HEADER_BYTES = 12;
export const FOOTER_BYTES = 4;

/** Writes a nested message. */
export function message(out: PbfWriter, field: number, fields: Fields): void {
  out.writeMessage(field, runFields, fields);
}

function runFields(fields: Fields, out: PbfWriter): void {
  fields(out);
}

/** Encodes `Event` messages as TFRecords: the length, its checksum, the data, its checksum. */
export class EventEncoder {
  readonly #out = new PbfWriter();
  readonly #starts: number[] = [];

  event(step: number, fields: Fields, time = Date.now()): this {
    const out = this.#out;
    this.#starts.push(out.pos);
    this.#skip(HEADER_BYTES);
    out.writeDoubleField(1, time / 1000); // wall_time
    out.writeVarintField(2, step); // step
    fields(out);
    this.#skip(FOOTER_BYTES);
    return this;
  }

  /** The record that every file starts with. */
  fileVersion(): this {
    return this.event(0, (out) => out.writeStringField(3, 'brain.Event:2'));
  }

  /** `SessionLog.START`: tells a reader to forget what it has read from this step on. */
  restart(step: number): this {
    return this.event(step, (out) => message(out, 7, () => out.writeVarintField(1, 1)));
  }

  graph(graphDef: Fields): this {
    return this.event(0, (out) => message(out, 4, graphDef));
  }

  /** A `Summary` of one `Value`. */
  summary(tag: string, step: number, content: Fields): this {
    const value: Fields = (out) => {
      out.writeStringField(1, tag);
      content(out);
    };
    return this.event(step, (out) => message(out, 5, () => message(out, 1, value)));
  }

  scalars(rows: readonly MetricRow[]): this {
    for (const row of rows) this.event(row.step, (out) => out.writeMessage(5, writeScalars, row), row.time);
    return this;
  }

  finish(): Uint8Array {
    const bytes = this.#out.finish();
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.#starts.forEach((start, index) => {
      const end = (this.#starts[index + 1] ?? bytes.length) - FOOTER_BYTES;
      view.setUint32(start, end - start - HEADER_BYTES, true);
      view.setUint32(start + 4, 0, true);
      view.setUint32(start + 8, maskedChecksum(bytes.subarray(start, start + 8)), true);
      view.setUint32(end, maskedChecksum(bytes.subarray(start + HEADER_BYTES, end)), true);
    });
    return bytes;
  }

  #skip(bytes: number): void {
    this.#out.realloc(bytes);
    this.#out.pos += bytes;
  }
}

function writeScalars({ names, values }: MetricRow, out: PbfWriter): void {
  for (let i = 0; i < names.length; i++) {
    message(out, 1, () => {
      out.writeStringField(1, names[i]!); // tag
      out.writeFloatField(2, values[i]!); // simple_value
    });
  }
}

function maskedChecksum(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}
