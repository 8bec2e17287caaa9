import { library } from '../../tooling/presets/tsup.ts';

export default library({ index: 'src/index.ts', internal: 'src/internal.ts', text: 'src/text/index.ts' });
