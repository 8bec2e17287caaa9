import { library } from '../../tooling/presets/tsup.ts';

export default library({ main: 'src/main.ts', trial: 'src/trial.ts' }, { dts: false });
