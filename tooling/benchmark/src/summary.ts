import type { Timing } from './timing.ts';

export interface Result extends Timing {
  workload: string;
  runner: string;
}

/** Prints the step times and their ratios as a table, then a line for each other figure. */
export function printSummary(results: Result[], stepWorkloads: string[]): void {
  const find = (workload: string, runner: string): Result | undefined =>
    results.find((result) => result.workload === workload && result.runner === runner);
  const ms = (workload: string, runner: string): number => find(workload, runner)?.msPerStep ?? NaN;

  const rows = stepWorkloads.map((workload) => {
    const ours = ms(workload, workload === 'loop' ? 'eager' : 'compiled');
    const cells = {
      'fit, ms': ms(workload, 'fit'),
      'eager, ms': ms(workload, 'eager'),
      'compiled, ms': ms(workload, 'compiled'),
      'PyTorch, ms': ms(workload, 'ignite'),
      'x fit': ms(workload, 'fit') / ours,
      'x PyTorch': ms(workload, 'ignite') / ours,
      'first step, s': (find(workload, 'compiled')?.firstStepMs ?? NaN) / 1000,
    };
    const known = Object.entries(cells).filter(([, value]) => !Number.isNaN(value));
    return [workload, Object.fromEntries(known.map(([column, value]) => [column, rounded(value)]))] as const;
  });
  if (rows.length > 0) console.table(Object.fromEntries(rows));

  const say = (value: number, text: string): unknown =>
    Number.isNaN(value) || console.log(text.replace('#', String(rounded(value))));
  for (const { workload, runner, msPerStep } of results) {
    if (workload !== 'loading' && workload !== 'logging') continue;
    say(1000 * msPerStep, `${workload}, ${runner}: # µs a step`);
    say((100 * msPerStep) / ms('mlp', 'compiled'), `${workload}, ${runner}: #% of the compiled mlp step`);
  }
  say(ms('transform', '0-workers') / ms('transform', '2-workers'), 'transform: 2 workers are # times as fast as none');
  say((2 * ms('ranks', '1-rank')) / ms('ranks', '2-ranks'), 'ranks: 2 ranks train the cnn # times as fast as 1');
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}
