import { library } from '../../tooling/presets/tsup.ts';

export default library({ index: 'src/index.ts', worker: 'src/workers/worker.ts' });
