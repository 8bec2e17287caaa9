import { setTimeout } from 'node:timers/promises';
import { Events } from '@x/events';
import { getStopReason, StopOnSignal } from '../../src/index.ts';
import { toyRun } from '../toy-run.ts';

const [dir, scenario] = process.argv.slice(2);
const { engine, run } = toyRun(dir);
engine.logger = console;
engine.on(Events.ITERATION_STARTED({ once: 7 }), async () => {
  if (scenario === 'stuck') {
    console.log('stuck');
    await setTimeout(100_000);
  }
  process.kill(process.pid, scenario === 'term' ? 'SIGTERM' : 'SIGINT');
  if (scenario === 'echo') {
    await setTimeout(1);
    process.kill(process.pid, 'SIGINT');
  }
  // A step that blocks, so that the event loop has not seen the signal when the iteration ends.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
});
const beforeExit = async () => console.log(await setTimeout(5, `flushed after ${getStopReason(engine)}`));
new StopOnSignal({ beforeExit, exit: scenario !== 'return' }).attach(engine);
await run();
console.log(`returned with ${process.listenerCount('SIGINT')} listeners`);
