import type { AnyEngine } from '@x/events';
import { rankZeroValue } from './ranks.ts';
import { describeType, listSome } from './values.ts';

/** Whether a smaller or a larger score is better. */
export type Mode = 'min' | 'max';

/** Checks a monitor's options. Only a loss has an obvious direction: a wrong guess would keep the worst model. */
export function resolveMode(monitor: string, mode: Mode | undefined): Mode {
  if (typeof monitor !== 'string' || monitor === '') {
    throw new TypeError(`monitor must name a value in engine.state.metrics, but is ${describeType(monitor)}.`);
  }
  if (mode === 'min' || mode === 'max') return mode;
  if (mode !== undefined) throw new RangeError(`mode must be 'min' or 'max', but is '${mode}'.`);
  if (/loss/i.test(monitor)) return 'min';
  throw new TypeError(`Say which way "${monitor}" improves: set mode to 'min' or 'max'.`);
}

/** Reads a metric. All ranks get rank zero's value, so that they decide alike. */
export function readMonitor(engine: AnyEngine, monitor: string): number {
  const { metrics } = engine.state;
  if (!Object.hasOwn(metrics, monitor)) {
    const names = listSome(Object.keys(metrics).map((name) => `"${name}"`));
    throw new Error(
      `engine.state.metrics has no "${monitor}"; it has ${names || 'nothing yet'}. ` +
        'Correct the name, or attach this handler after the one that computes the metric.',
    );
  }
  const value = metrics[monitor];
  if (typeof value !== 'number')
    throw new TypeError(`The monitored "${monitor}" is ${describeType(value)}, not a number.`);
  return rankZeroValue(value);
}
