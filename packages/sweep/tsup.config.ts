import { library } from '../../tooling/presets/tsup.ts';

export default library({ index: 'src/index.ts', 'trial-process': 'src/trial-process.ts' });
