import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { connect } from '@x/distributed';
import { Events } from '@x/events';
import * as handlers from '../../src/index.ts';
import { toyRun } from '../toy-run.ts';

const root = process.argv[2];
const { rank } = connect();
// Each rank has a folder of its own, as on hosts that share no disk.
const dir = (name) => join(root, `rank-${rank}`, name);
const outcome = ({ engine }) => [handlers.getStopReason(engine), engine.state.iteration];
const report = {};

const limited = toyRun(dir('limit'));
new handlers.TimeLimit({ seconds: rank === 1 ? 1e-9 : 1000 }).attach(limited.engine);
await limited.run();
report.limit = outcome(limited);
const resumed = toyRun(dir('limit'));
report.resumedAt = (await resumed.checkpoint.resume()).iteration;
report.progress = [];
new handlers.ProgressBar({ stream: { write: (line) => report.progress.push(line) } }).attach(resumed.engine);
await resumed.run();
report.weights = resumed.weights();

const timed = toyRun(dir('timed'), { everySeconds: rank === 1 ? 1e-9 : 1000 });
timed.engine.on(Events.ITERATION_STARTED({ once: 3 }), () => timed.engine.terminate());
await timed.run();
report.timed = timed.checkpoint.last.split('-').at(-1);

const diverged = toyRun(dir('nan'), {}, (iteration) => (rank === 1 && iteration === 4 ? NaN : 1));
new handlers.StopOnNonFinite().attach(diverged.engine);
await diverged.run();
report.nan = outcome(diverged);

const stale = toyRun(dir('early'));
stale.engine.on(Events.EPOCH_COMPLETED, ({ state }) => (state.metrics.loss = rank === 0 ? 1 : -state.epoch));
new handlers.EarlyStopping({ monitor: 'loss', patience: 1 }).attach(stale.engine);
await stale.run();
report.early = outcome(stale);

report.failure = await toyRun(dir('limit'))
  .run()
  .catch((error) => error.message);

const signalled = toyRun(dir('signal'));
signalled.engine.on(Events.ITERATION_STARTED({ once: 7 }), async () => {
  if (rank !== 1) return;
  process.kill(process.pid, 'SIGTERM');
  await setTimeout(50);
});
const beforeExit = async () => {
  await setTimeout(rank === 0 ? 100 : 0);
  writeFileSync(join(root, `${rank}.json`), JSON.stringify({ ...report, signal: outcome(signalled) }));
};
new handlers.StopOnSignal({ beforeExit }).attach(signalled.engine);
await signalled.run();
