import { execFileSync } from 'node:child_process';

/** `npm run xla:cpu` sets these. CI runs the tests that need them in a step of its own. */
export const header = process.env.PJRT_HEADER;
export const plugin = header && process.env.X_TRAIN_PJRT;

/** The stand-in reads its settings once, so a test that needs others has a process of its own. */
export const runModule = (code, variables = {}) =>
  execFileSync(process.execPath, [...process.execArgv, '--input-type=module', '-e', code], {
    cwd: new URL('..', import.meta.url),
    env: { ...process.env, ...variables },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
