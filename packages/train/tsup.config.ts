import { library } from '../../tooling/presets/tsup.ts';

export default library({
  index: 'src/index.ts',
  images: 'src/images.ts',
  idx: 'src/idx.ts',
  download: 'src/download.ts',
  table: 'src/table.ts',
  text: 'src/text.ts',
});
