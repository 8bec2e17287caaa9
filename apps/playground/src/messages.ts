// What the page and its worker say to each other.
export type Device = 'auto' | 'cpu' | 'gpu' | 'js';

/** An epoch, or a share of one, and a value. */
export type Point = [epoch: number, value: number];

export interface Curves {
  loss: Point[];
  accuracy: Point[];
}

export type Request =
  { type: 'start'; device: Device; dir: string } | { type: 'train' | 'pause' } | { type: 'read'; pixels: Float32Array };

export interface Progress extends Curves {
  phase: 'training' | 'paused' | 'done';
  step: number;
  /** The step that the checkpoint was taken at, or 0. */
  resumedAt: number;
  executor: string;
}

export type News =
  ({ type: 'progress' } & Progress) | { type: 'chances'; chances: number[] } | { type: 'error'; message: string };

export const EPOCHS = 10;
/** Pictures have this many pixels each way. */
export const SIDE = 8;
