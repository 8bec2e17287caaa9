import { library } from '../../tooling/presets/tsup.ts';

export default library({ index: 'src/index.ts', format: 'src/format/index.ts', lowering: 'src/lowering/index.ts' });
