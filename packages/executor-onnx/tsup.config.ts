import { library } from '../../tooling/presets/tsup.ts';

export default library({ format: 'src/format/index.ts', lowering: 'src/lowering/index.ts' });
