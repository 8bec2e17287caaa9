import type { KnipConfig } from 'knip';

// Tests start the files in their fixtures folders as processes or workers, so nothing imports those.
const tests = ['test/**/*.{test,test-d}.ts', 'test/**/fixtures/**'];

export default {
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignore: ['tooling/packaging/fixtures/**'],
  workspaces: {
    '.': {
      entry: ['tooling/presets/*.{js,ts}', 'tooling/*/src/main.{js,ts}', ...tests.map((glob) => `tooling/*/${glob}`)],
      ignoreDependencies: [
        // For the install from git, which installs the root.
        '@tensorflow/tfjs',
        '@tensorflow/tfjs-core',
        // The install checks run these as programs.
        '@arethetypeswrong/cli',
        'publint',
      ],
    },
    '{packages,apps}/*': { entry: tests },
  },
} satisfies KnipConfig;
