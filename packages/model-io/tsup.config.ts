import { library } from '../../tooling/presets/tsup.ts';

export default library(
  {
    index: 'src/index.ts',
    text: 'src/text/index.ts',
    'files-node': 'src/files/node.ts',
    'files-web': 'src/files/web.ts',
  },
  { external: ['#files'] },
);
