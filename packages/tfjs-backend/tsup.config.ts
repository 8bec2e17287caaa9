import { library } from '../../tooling/presets/tsup.ts';

export default library({ index: 'src/index.ts', internal: 'src/internal.ts', 'setup-command': 'src/setup/command.ts' });
