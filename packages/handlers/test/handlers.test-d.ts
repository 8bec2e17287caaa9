import { Engine } from '@x/events';
import { expectTypeOf, test } from 'vitest';
import * as handlers from '../src/index.ts';

const engine = new Engine((_engine, batch: number[]) => ({ total: batch.length }), { state: { seen: 0 } });
const counter = { stateDict: () => ({ n: 1 }), loadStateDict: (_dict: { n: number }) => {} };
const stopping = new handlers.EarlyStopping({ monitor: 'loss', patience: 1, restoreBest: counter });

test('handlers attach to a typed engine', () => {
  new handlers.Checkpoint({ dir: 'runs', state: { engine, counter, stopping } }).attach(engine);
  new handlers.StopOnNonFinite().attach(engine);
  new handlers.StopOnNonFinite({ getLoss: (output: { total: number }) => output.total }).attach(engine);
  new handlers.ProgressBar({ stream: process.stdout }).attach(engine);
  new handlers.ProgressBar<{ total: number }>({ metrics: ({ output }) => ({ total: output?.total }) }).attach(engine);
  expectTypeOf(handlers.getStopReason(engine)).toEqualTypeOf<handlers.StopReason | undefined>();
});

test('misuse does not compile', () => {
  // @ts-expect-error The engine's output has no such field.
  new handlers.StopOnNonFinite({ getLoss: (output: { other: number }) => output.other }).attach(engine);
  // @ts-expect-error A part needs a state dict.
  new handlers.Checkpoint({ dir: 'runs', state: { model: {} } });
});
