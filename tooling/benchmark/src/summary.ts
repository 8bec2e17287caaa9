import { published } from './published.ts';
import type { Timing } from './timing.ts';
import { workloads } from './workloads.ts';

export interface Result extends Timing {
  workload: string;
  runner: string;
}

const rounded = (value: number): number => Number(value.toPrecision(3));

const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** A figure that was not measured is NaN, and so is all that follows from it. */
function figure(results: Result[], workload: string, runner: string, key: keyof Timing = 'msPerStep'): number {
  return results.find((result) => result.workload === workload && result.runner === runner)?.[key] ?? NaN;
}

/** PyTorch's step time at its best. */
function fastestPeer(results: Result[], workload: string): number {
  const times = ['ignite', 'ignite-compiled'].map((runner) => figure(results, workload, runner)).filter(Boolean);
  return times.length > 0 ? Math.min(...times) : NaN;
}

type Mean = Result & { timesPyTorch: number; models: number };

/** One for the published models and one for the small ones, each over those that were timed on both sides. */
export const meansOf = (results: Result[]): Mean[] =>
  [meanOf(results, published, 'geometric-mean-published'), meanOf(results, workloads, 'geometric-mean')].flat();

function meanOf(results: Result[], models: object, workload: string): Mean | [] {
  const pairs = Object.keys(models)
    .map((name) => ({ ours: figure(results, name, 'trainer'), theirs: fastestPeer(results, name) }))
    .filter(({ ours, theirs }) => ours && theirs);
  if (pairs.length < 2) return [];
  return {
    workload,
    runner: 'trainer',
    msPerStep: rounded(geometricMean(pairs.map(({ ours }) => ours))),
    timesPyTorch: rounded(geometricMean(pairs.map(({ ours, theirs }) => theirs / ours))),
    models: pairs.length,
  };
}

function printTable(names: string[], cellsOf: (name: string) => Record<string, number>): void {
  const rows = names.flatMap((name) => {
    const known = Object.entries(cellsOf(name)).filter(([, value]) => !Number.isNaN(value));
    return known.length > 0
      ? [[name, Object.fromEntries(known.map(([column, value]) => [column, rounded(value)]))]]
      : [];
  });
  if (rows.length > 0) console.table(Object.fromEntries(rows));
}

function say(value: number, text: string): void {
  if (!Number.isNaN(value)) console.log(text.replace('#', String(rounded(value))));
}

/** Prints the step times and their ratios as tables, then a line for each other figure. */
export function printSummary(results: Result[]): void {
  const get = figure.bind(undefined, results);
  const models = Object.keys(workloads);
  say(1000 / get('peak', 'multiply-add'), "the machine's peak: # GFLOP/s");
  printTable([...Object.keys(published), 'qwen', ...models], (name) => ({
    'Trainer, ms': get(name, 'trainer'),
    'PyTorch, ms': get(name, 'ignite'),
    'torch.compile, ms': get(name, 'ignite-compiled'),
    'x PyTorch': fastestPeer(results, name) / get(name, 'trainer'),
    'GFLOP/s': (1000 * get(name, 'ignite', 'gflop')) / get(name, 'trainer'),
    'first step, s': get(name, 'trainer', 'firstStepMs') / 1000,
    'peak, MB': get(name, 'trainer', 'peakMb'),
    "x PyTorch's peak": get(name, 'trainer', 'peakMb') / get(name, 'ignite', 'peakMb'),
  }));
  for (const { workload, models: count, timesPyTorch } of meansOf(results))
    say(timesPyTorch, `${workload} of ${count} models: # times PyTorch's speed`);
  printTable(models, (name) => ({
    'fit, ms': get(name, 'fit'),
    'fit on our runtime, ms': get(name, 'fit-on-runtime'),
    'eager, ms': get(name, 'eager'),
    'compiled, ms': get(name, 'compiled'),
    'x fit': get(name, 'fit') / get(name, 'compiled'),
  }));

  say(get('chat', 'trainer'), 'chat: # ms a conversation');
  for (const [runner, peer] of [
    ['ignite', 'PEFT'],
    ['ignite-grouped', 'PEFT with batches of similar length'],
  ] as const) {
    say(get('chat', 'trainer') / get('chat', runner), `chat: # times the time of ${peer}`);
    say(get('chat', 'trainer', 'peakMb') / get('chat', runner, 'peakMb'), `chat: # times the peak memory of ${peer}`);
  }
  say(1000 / get('generate', 'compiled'), 'generate: # tokens a second');
  say(get('generate', 'ignite') / get('generate', 'compiled'), "generate: # times transformers' speed");
  say(
    get('generate', 'ignite-bfloat16') / get('generate', 'compiled'),
    "generate: # times transformers' speed in bfloat16",
  );
  say(1000 * get('loop', 'eager'), 'loop: # µs an iteration');
  say(get('loop', 'ignite') / get('loop', 'eager'), "loop: # times Ignite's speed");
  for (const { workload, runner, msPerStep } of results) {
    if (workload !== 'loading' && workload !== 'logging') continue;
    say(1000 * msPerStep, `${workload}, ${runner}: # µs a step`);
    say((100 * msPerStep) / get('mlp', 'compiled'), `${workload}, ${runner}: #% of the compiled mlp step`);
  }
  say(
    get('transform', '0-workers') / get('transform', '2-workers'),
    'transform: 2 workers are # times as fast as none',
  );
  say((2 * get('ranks', '1-rank')) / get('ranks', '2-ranks'), 'ranks: 2 ranks train the cnn # times as fast as 1');
  say(get('forward', 'plain') / get('forward', 'layers'), 'forward: a plain forward takes # times the time of layers');
  say(get('long-gru', 'compiled'), 'long-gru: a warm step takes # ms');
  say(get('long-gru', 'compiled', 'firstStepMs') - get('long-gru', 'compiled'), 'long-gru: the first takes # ms more');
  for (const runner of ['foreground', 'background']) say(get('saving', runner), `saving, ${runner}: a pause of # ms`);
  for (const runner of ['eager', 'compiled'])
    say(0.09 * get('lengths', runner), `lengths, ${runner}: # s for 90 steps`);
}
