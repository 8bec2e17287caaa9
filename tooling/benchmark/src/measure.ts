// One measurement in a process of its own, so that none warms up or patches another:
// measure.ts WORKLOAD RUNNER [BATCH WIDTH LENGTH], where the last three are factors.
import { getRank } from '@x/train';
import { runners } from './runners.ts';

const [workload = '', runner = '', ...factors] = process.argv.slice(2);
const [batch = 1, width = 1, length = 1] = factors.map(Number);
const timing = await runners[workload]![runner]!.time({ batch, width, length });
if (getRank() === 0) console.log(JSON.stringify(timing));
