// One measurement in a process of its own, so that none warms up or patches another: measure.ts WORKLOAD RUNNER
import { getRank } from '@x/train';
import { runners } from './runners.ts';

const [workload = '', runner = ''] = process.argv.slice(2);
const timing = await runners[workload]![runner]!.time();
if (getRank() === 0) console.log(JSON.stringify(timing));
