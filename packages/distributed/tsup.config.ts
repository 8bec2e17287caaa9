import { library } from '../../tooling/presets/tsup.ts';

export default library({ index: 'src/index.ts', mpi: 'src/mpi/index.ts', lock: 'src/lock.ts' });
