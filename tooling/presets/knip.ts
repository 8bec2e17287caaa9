import type { KnipConfig } from 'knip';

// Tests start the files in their fixtures folders as processes or workers, so nothing imports those.
const tests = ['test/**/*.{test,test-d,check}.ts', 'test/**/fixtures/**'];
// Only the build for browsers reaches these.
const twins = 'src/**/*.browser.ts';

export default {
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignore: ['tooling/packaging/fixtures/**'],
  ignoreBinaries: ['micromamba', 'strip'],
  workspaces: {
    '.': {
      entry: [
        'tooling/presets/*.{js,ts}',
        'tooling/*/src/main.{js,ts}',
        'tooling/packaging/src/pack.ts',
        'tooling/*/test/*.test.ts',
        'tooling/docs-samples/test/fixtures/*.ts',
      ],
      ignoreDependencies: [
        // For the install from git, which installs the root.
        '@tensorflow/tfjs',
        '@tensorflow/tfjs-core',
        // The install checks run these as programs.
        '@arethetypeswrong/cli',
        'publint',
      ],
    },
    'tooling/benchmark': { entry: ['src/{main,measure}.ts', 'src/gpu/{main,pack}.ts', tests[0]!] },
    '{packages,apps}/*': { entry: [...tests, twins] },
    'apps/playground': { entry: ['src/page/main.ts', 'src/worker/worker.ts'] },
    // The build copies in code of @x/platform that imports undici.
    'packages/datamodule': { entry: [...tests, twins], ignoreDependencies: ['undici'] },
    'packages/logger': { entry: [...tests, twins, 'src/report/page/main.tsx'], ignoreDependencies: ['undici'] },
    'packages/tfjs-backend': { entry: [...tests, twins, 'src/setup/command.ts'] },
    // These dependencies are found by path, and not imported.
    'packages/distributed': { entry: [...tests, twins], ignoreDependencies: ['fs-native-extensions'] },
    'packages/executor-onnx': {
      entry: [tests[0]!, twins],
      ignoreDependencies: ['onnxruntime-common'],
    },
    'packages/executor-tensorflow': {
      entry: [tests[0]!],
      ignoreDependencies: ['node-api-headers', '@tensorflow/tfjs-node-gpu'],
    },
  },
} satisfies KnipConfig;
