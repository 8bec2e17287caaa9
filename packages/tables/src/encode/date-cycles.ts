import { DAY_MILLISECONDS } from '../columns/parse-date.ts';

const shareOf = (time: number, period: number): number => time / period - Math.floor(time / period);

/** How far each cycle has come at a time, from 0 to 1. */
export const CYCLES = {
  day: (time: number): number => shareOf(time, DAY_MILLISECONDS),
  /** From Monday on. 1970 began on a Thursday. */
  week: (time: number): number => shareOf(time + 3 * DAY_MILLISECONDS, 7 * DAY_MILLISECONDS),
  year(time: number): number {
    const year = new Date(time).getUTCFullYear();
    const [start, end] = [new Date(0).setUTCFullYear(year), new Date(0).setUTCFullYear(year + 1)];
    return (time - start) / (end - start);
  },
};

export type Cycle = keyof typeof CYCLES;
