// What the page and its worker say to each other.
export const DEVICES = ['auto', 'cpu', 'gpu', 'js'] as const;
export type Device = (typeof DEVICES)[number];

/** An epoch, or a share of one, and a value. */
export type Point = [epoch: number, value: number];

export interface Curves {
  loss: Point[];
  accuracy: Point[];
}

/** What a new worker does with the saved run: trains it on, only shows it, or deletes it and trains anew. */
export type Intent = 'train' | 'show' | 'restart';

export type Request =
  | { type: 'start'; device: Device; dir: string; intent: Intent }
  | { type: 'pause' }
  | { type: 'read'; pixels: Float32Array };

export interface Progress extends Curves {
  /** A tab is waiting while another one trains the same run. */
  phase: 'training' | 'waiting' | 'paused' | 'done';
  step: number;
  /** The step that the checkpoint was taken at, or 0. */
  resumedAt: number;
  executor: string;
}

export type News =
  | ({ type: 'progress' } & Progress)
  | { type: 'chances'; chances: number[] }
  | { type: 'notice' | 'error'; message: string };

export const EPOCHS = 10;
/** Pictures have this many pixels each way. */
export const SIDE = 8;
