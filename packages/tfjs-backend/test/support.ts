import { expect } from 'vitest';
import { weightState } from '../src/index.ts';

/** Stands for an engine at an iteration. */
export const at = (iteration) => ({ state: { iteration } });

/** Repeatable numbers between -1 and 1. */
export function wave(shape, phase = 0) {
  const size = shape.reduce((a, b) => a * b, 1);
  return { data: Float32Array.from({ length: size }, (_, i) => Math.sin(i * i * 0.37 + i + phase * 1.7)), shape };
}

export function labels(rows, classes, phase = 0) {
  return { data: Int32Array.from({ length: rows }, (_, i) => (i * 7 + phase) % classes), shape: [rows] };
}

export function weightsOf(model) {
  return Object.values(weightState(model).stateDict()).flatMap(({ data }) => [...data]);
}

export function expectClose(actual, expected, tolerance = 1e-5) {
  const [got, wanted] = [[...actual].flat(Infinity), [...expected].flat(Infinity)];
  expect(got.length).toBe(wanted.length);
  const errors = got.map((value, index) => Math.abs(value - wanted[index]) / Math.max(1, Math.abs(wanted[index])));
  expect(errors.reduce((a, b) => Math.max(a, b), 0)).toBeLessThanOrEqual(tolerance);
}

/** The median growth from one sample to the next. A leak grows in all, whereas allocators jump now and then. */
export function typicalGrowth(samples, field) {
  const growths = samples.slice(1).map((sample, index) => sample[field] - samples[index][field]);
  return growths.sort((a, b) => a - b)[growths.length >> 1];
}
