/** The rate after `step` steps, for an optimizer or parameter group whose initial rate is `baseLr`. Must be pure. */
export interface Schedule {
  (step: number, baseLr: number): number;
  /** The number of steps that it was sized for, if it has one. It lets a Trainer notice a schedule in the wrong unit. */
  readonly span?: number;
  /** Whether its options count optimizer steps. A Trainer then moves it on by step, and otherwise by epoch. */
  readonly countsSteps?: boolean;
}

export function spanning(span: number, schedule: Schedule): Schedule {
  return Object.assign(schedule, { span });
}

export function spanningSteps(span: number, schedule: Schedule): Schedule {
  return Object.assign(schedule, { span, countsSteps: true });
}

/** Half a cosine wave, from `start` at progress 0 to `end` at progress 1. */
export function cosineBetween(start: number, end: number, progress: number): number {
  return end + ((start - end) * (1 + Math.cos(Math.PI * progress))) / 2;
}

export function linearBetween(start: number, end: number, progress: number): number {
  return start + (end - start) * progress;
}
