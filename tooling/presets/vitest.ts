import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  // Tests see sibling packages' sources, so a change needs no build.
  ssr: { resolve: { conditions: ['@x/source'] } },
  test: {
    include: ['{packages,apps,tooling}/*/test/**/*.test.ts'],
    typecheck: { include: ['packages/*/test/**/*.test-d.ts'], tsconfig: 'tooling/presets/tsconfig.type-tests.json' },
    // The native addon is not safe in worker threads.
    pool: 'forks',
    // By default one core stays free, which on two cores is half of them.
    maxWorkers: '100%',
    // Node 24 lets the young heap grow by 128 MB over time, which tests of memory would take for a leak.
    execArgv: ['--expose-gc', '--max-semi-space-size=16', '--conditions=@x/source'],
    // It spares the processes that tests start the work of stripping types from the packages again.
    env: { NODE_COMPILE_CACHE: fileURLToPath(new URL('../../.cache/node-compiled', import.meta.url)) },
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
