// Every rank checks every collective against a result that it works out alone.
import assert from 'node:assert/strict';
import { connect, getCommunicator, getLocalRank, getRank, getWorldSize } from '../../src/index.ts';
import { connectMpi } from '../../src/mpi/index.ts';

const job = connect();
const { rank, worldSize } = job;
const ranks = Array.from({ length: worldSize }, (_, index) => index);
assert.deepEqual([rank, job.localRank, worldSize], [getRank(), getLocalRank(), getWorldSize()]);
for (const again of [connect(), connectMpi(), getCommunicator()]) assert.equal(again, job);

// The sizes differ widely, so another order of additions gives other bits.
function valuesOf(Type, length, owner) {
  const values = new Type(length);
  for (let i = 0; i < length; i++) values[i] = (((i * 7919 + owner * 104729) % 2003) - 1000) * 3.7 ** ((i + owner) % 7);
  return values;
}

function checkAllReduce(Type, length, op) {
  const combine = { sum: (a, b) => a + b, min: Math.min, max: Math.max }[op];
  const expected = ranks
    .map((owner) => valuesOf(Type, length, owner))
    .reduce((total, part) => total.map((value, i) => combine(value, part[i])));
  const padded = new Type(length + 2);
  padded.set(valuesOf(Type, length, rank), 1);
  job.allReduce(padded.subarray(1, -1), op);
  assert.deepEqual(padded.subarray(1, -1), expected);
  assert.deepEqual([padded[0], padded.at(-1)], [0, 0]);
}

for (const Type of [Float32Array, Float64Array, Int32Array]) {
  for (const op of ['sum', 'min', 'max']) for (const length of [0, 1, 2, 1001]) checkAllReduce(Type, length, op);
}
checkAllReduce(Float64Array, 2 ** 19 + 5, 'sum');

const withNaN = Float32Array.of(rank === 1 ? NaN : rank, rank);
job.allReduce(withNaN, 'max');
assert.deepEqual([...withNaN], [NaN, worldSize - 1]);

for (const length of [0, 3, 2 ** 21 + 1]) {
  const values = new Uint16Array(length + 1).fill(rank + 1);
  job.broadcast(values.subarray(1), worldSize - 1);
  assert.deepEqual(values, new Uint16Array(length + 1).fill(worldSize).fill(rank + 1, 0, 1));
}

const parcel = (owner) => ({ text: 'é'.repeat(owner * 50_001), values: Float64Array.of(NaN, owner), none: undefined });
assert.deepEqual(job.allGather(parcel(rank)), ranks.map(parcel));

console.log(`rank ${rank} of ${worldSize} is right`);
