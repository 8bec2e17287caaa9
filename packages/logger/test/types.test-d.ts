import { expectTypeOf, test } from 'vitest';
import { CsvLogger, Logger, rankZeroExperiment, type LoggedMetrics } from '../src/index.ts';

test("rankZeroExperiment keeps the client's type", () => {
  expectTypeOf(rankZeroExperiment(() => new Map<string, number>())).toEqualTypeOf<() => Map<string, number>>();
});

test('a logger needs a name, a version and two methods, which may be async', () => {
  class Complete extends Logger {
    readonly name = 'complete';
    readonly version = undefined;
    async logMetrics(_metrics: LoggedMetrics): Promise<void> {}
    logHyperparams(): void {}
  }
  // @ts-expect-error The methods are missing.
  class Incomplete extends Logger {}
  expectTypeOf<Complete | Incomplete>().toExtend<Logger>();
});

test('misuse does not compile', () => {
  // @ts-expect-error There is no default folder.
  new CsvLogger({});
  // @ts-expect-error Metrics are numbers.
  new CsvLogger({ dir: 'runs' }).logMetrics({ loss: '0.3' });
});
