import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, formatValue } from '../../src/report/page/model/format.ts';
import { linearMap, valueTicks } from '../../src/report/page/model/scale.ts';

test.each([
  [0.99995, '0.99995'],
  [0.9999995, '0.9999995'],
  [-1.0000012, '-1.0000012'],
  [99.99951, '99.99951'],
  [0.1 + 0.2, '0.3'],
  [1 / 3, '0.33333'],
  [123_456_789, '123456789'],
  [1e-5, '1e-5'],
  [Number.MAX_VALUE, '1.7977e308'],
  [NaN, 'NaN'],
])('%d is shown as %s', (value, text) => expect(formatValue(value)).toBe(text));

test('durations have two units at most', () => {
  expect([0.123, 59.7, 3599.9, 90_000].map(formatDuration)).toEqual(['0.12 s', '1 min 0 s', '1 h 0 min', '1 d 1 h']);
});

test('any range of values gets ticks that lie on the axis and differ', async () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const near = fc
    .tuple(finite, fc.integer({ min: 0, max: 17 }))
    .map(([value, power]) => [value, value * (1 - 10 ** -power)]);
  const holds = (ends, wantsLog) => {
    const range = ends.toSorted((a, b) => a - b);
    const isLog = wantsLog && range[0] > 0;
    const ticks = valueTicks(range, 5, isLog);
    expect(ticks.length).toBeGreaterThan(0);
    expect(ticks.length).toBeLessThan(13);
    expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
    for (const { value } of ticks) expect(Math.abs(linearMap(range, [-1, 1], isLog)(value))).toBeLessThanOrEqual(1);
  };
  await fc.assert(fc.property(fc.oneof(fc.tuple(finite, finite), near), fc.boolean(), holds), {
    seed: 1,
    numRuns: 2000,
  });
});
