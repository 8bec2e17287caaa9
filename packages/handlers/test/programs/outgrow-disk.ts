import { Events } from '@x/events';
import { holder, toyRun } from '../toy-run.ts';

const extra = holder({ bytes: new Uint8Array(1) });
const { engine, run } = toyRun(process.argv[2], { keepLast: 1, state: { extra } });
engine.on(Events.EPOCH_STARTED({ once: 2 }), () => (extra.value = { bytes: new Uint8Array(4 << 20) }));
await run().catch((error) => console.log(error.message));
