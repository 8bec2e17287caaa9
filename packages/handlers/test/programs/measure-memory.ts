// Prints how far saving or resuming 400 MB of weights raises the peak resident memory, in copies of that state.
import { Checkpoint } from '../../src/index.ts';

const [dir, action, megabytes = '400'] = process.argv.slice(2);
const length = (Number(megabytes) * 1e6) / 4 / 40;
const arrays = Array.from({ length: 40 }, () => new Float32Array(length).fill(action === 'resume' ? 2 : 1));
const model = {
  stateDict: () => Object.fromEntries(arrays.map((data, i) => [`w${i}`, { data: data.slice(), shape: [length] }])),
  loadStateDict: (dict) => arrays.forEach((data, i) => data.set(dict[`w${i}`].data)),
};
const checkpoint = new Checkpoint({ dir, state: { model }, keepLast: 1 });
const [before, start] = [process.memoryUsage.rss(), performance.now()];
if (action === 'resume') await checkpoint.resume();
else for (let i = 0; i < (action === 'save-often' ? 4 : 1); i++) await checkpoint.save();
const copies = (process.resourceUsage().maxRSS * 1024 - before) / (Number(megabytes) * 1e6);
console.log(JSON.stringify({ copies, seconds: (performance.now() - start) / 1000, value: arrays[39].at(-1) }));
