// Rank 1 ends in the way that the argument names, while the others go on.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, getRank } from '../../src/index.ts';

const ending = process.argv[2];
if (ending === 'before-connect' && getRank() === 1) process.exit(0);

const job = connect();
console.log(
  readFileSync('/proc/self/maps', 'utf8')
    .match(/\/dev\/shm\/\S+/g)
    ?.join('\n'),
);
job.barrier();

const faults = {
  throw: () => JSON.parse('{'),
  reject: () => void Promise.reject(new Error('Nobody caught this')),
  kill: () => process.kill(process.pid, 'SIGKILL'),
  exit: () => process.exit(0),
  return: () => {},
  'other-size': () => job.allReduce(new Float32Array(2)),
  'other-call': () => job.barrier(),
  'rank-zero-busy': () => {},
};

if (ending === 'agreed' || ending === 'rank-zero-late') {
  if (ending === 'agreed') process.exitCode = 7;
  if (job.rank === 0) {
    process.on('exit', () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      console.log('flushed');
    });
    await sleep(300);
  }
} else if (job.rank === 1) {
  faults[ending]();
} else if (job.rank === 0 && ending === 'rank-zero-busy') {
  await sleep(600_000);
} else {
  job.allReduce(new Float32Array(3));
  console.log('went on regardless');
}
