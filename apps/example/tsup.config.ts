import { library } from '../../tooling/presets/tsup.ts';

export default library({ main: 'src/main.ts' }, { dts: false });
