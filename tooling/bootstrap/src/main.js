// Behind `npm start`, `npm test` and their kin. It runs before anything is installed, so it is plain JavaScript
// for Node 20 with no dependencies.
import { join } from 'node:path';
import { pinnedNode, pnpmScript, root, usersNode } from './paths.js';
import { handOver } from './processes.js';
import { say, setUpWorkspace } from './set-up.js';
import { toolEnv } from './steps.js';

/** @type {Record<string, (args: string[]) => Promise<never>>} */
const commands = {
  async start(args) {
    returnToUsersFolder();
    return handOver(usersNode, [join(root, 'apps/example/dist/main.js'), ...args], process.env);
  },
  async test(args) {
    const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--config', 'tooling/presets/vitest.ts'];
    return handOver(pinnedNode, [...vitest, '--typecheck.enabled', ...args], { ...toolEnv, X_TRAIN_TEST_BUILD: '1' });
  },
  async bench(args) {
    returnToUsersFolder();
    return handOver(pinnedNode, [join(root, 'tooling/benchmark/src/main.ts'), ...args], toolEnv);
  },
  playground(args) {
    const folder = join(root, 'apps/playground');
    return handOver(pinnedNode, [join(folder, 'node_modules/vite/bin/vite.js'), folder, ...args], toolEnv);
  },
  'bench:gpu'(args) {
    returnToUsersFolder();
    return handOver(pinnedNode, [join(root, 'tooling/benchmark/src/gpu/pack.ts'), ...args], toolEnv);
  },
  'xla:cpu'(args) {
    returnToUsersFolder();
    return handOver(pinnedNode, [join(root, 'tooling/pjrt-stand-in/src/main.ts'), ...args], process.env);
  },
  setup(args) {
    returnToUsersFolder();
    return handOver(usersNode, [join(root, 'packages/tfjs-backend/bin/x-train-setup.js'), ...args], process.env);
  },
  pack: (args) => handOver(pinnedNode, [join(root, 'tooling/packaging/src/pack.ts'), ...args], toolEnv),
  pnpm: (args) => handOver(pinnedNode, [pnpmScript, ...args], toolEnv),
};

/** Relative paths in the arguments start where the user typed them. */
function returnToUsersFolder() {
  process.chdir(process.env.INIT_CWD ?? '.');
}

try {
  // The scripts start in this package's folder, where Windows finds exec.cmd.
  process.chdir(root);
  const [name = '', ...args] = process.argv.slice(2);
  const command = commands[name];
  if (!command) throw new Error(`The commands are ${Object.keys(commands).join(', ')}.`);
  await setUpWorkspace({ needsTypes: !['start', 'playground', 'bench', 'bench:gpu', 'xla:cpu'].includes(name) });
  await command(args);
} catch (error) {
  say(/** @type {Error} */ (error).message);
  process.exit(1);
}
