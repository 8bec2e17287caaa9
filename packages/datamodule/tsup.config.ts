import { library } from '../../tooling/presets/tsup.ts';

export default library({
  index: 'src/index.ts',
  table: 'src/table/index.ts',
  images: 'src/images/index.ts',
  idx: 'src/idx/index.ts',
  download: 'src/download/index.ts',
  worker: 'src/workers/worker.ts',
});
