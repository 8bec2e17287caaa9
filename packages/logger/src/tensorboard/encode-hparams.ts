import type { PbfWriter } from 'pbf';
import type { Hyperparam, Hyperparams } from '../core/flatten-hyperparams.ts';
import { EventEncoder, message, type Fields } from './event-encoder.ts';
import { writePlugin } from './summaries.ts';

const STATUS_SUCCESS = 1;
const STATUS_FAILURE = 2;
const DT_FLOAT = 1;

/**
 * A whole event file for the HParams view. It holds no `Experiment` record: without one, TensorBoard takes every
 * scalar of the run as a metric, also those logged later, and the hyperparameters of all runs as columns.
 */
export function encodeHparams(params: Hyperparams, startTime: number, status: string | undefined): Uint8Array {
  const encoder = new EventEncoder().fileVersion();
  const add = (tag: string, field: number, info: Fields): unknown =>
    encoder.summary(`_hparams_/${tag}`, 0, (out) => {
      writePlugin(out, 'hparams', () => message(out, field, info));
      // Readers skip a value that has no tensor.
      message(out, 8, () => {
        out.writeVarintField(1, DT_FLOAT);
        out.writePackedFloat(5, [0]);
      });
    });

  add('session_start_info', 3, (out) => {
    for (const [name, value] of params) {
      message(out, 1, () => {
        out.writeStringField(1, name);
        out.writeMessage(2, writeValue, value);
      });
    }
    out.writeDoubleField(5, startTime / 1000);
  });
  if (status !== undefined) {
    add('session_end_info', 4, (out) => {
      out.writeVarintField(1, status === 'success' ? STATUS_SUCCESS : STATUS_FAILURE);
      out.writeDoubleField(2, Date.now() / 1000);
    });
  }
  return encoder.finish();
}

/** A `google.protobuf.Value`. */
function writeValue(value: Hyperparam, out: PbfWriter): void {
  if (typeof value === 'number') out.writeDoubleField(2, value);
  else if (typeof value === 'string') out.writeStringField(3, value);
  else out.writeBooleanField(4, value);
}
