import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './lock.js';
import { root, stateDir, usersNode } from './paths.js';
import { runStep } from './processes.js';
import { build, buildWithoutTypes, getPnpm, install } from './steps.js';

export const nativeSetup = join(root, 'packages', 'tfjs-backend', 'bin', 'x-train-setup.js');
const nativeFailure = join(stateDir, 'native-failed');

/** @param {string} message */
export function say(message) {
  console.error(`set-up: ${message}`);
}

/**
 * Brings the dependencies and the build up to date. A step is recorded when it has finished, never before.
 *
 * @param {{ needsTypes: boolean }} options
 */
export async function setUpWorkspace({ needsTypes }) {
  const steps = [getPnpm, install, needsTypes || isDone(build) ? build : buildWithoutTypes];
  if (steps.every(isDone)) return;
  mkdirSync(stateDir, { recursive: true });
  const onWait = () => say('Waiting for another start to finish setting up');
  await withLock(join(stateDir, 'lock'), onWait, async () => {
    for (const [index, step] of steps.entries()) {
      if (isDone(step)) continue;
      say(`[${index + 1}/${steps.length}] ${step.title}`);
      rmSync(join(stateDir, step.name), { force: true });
      if (!(await step.run())) throw new Error(`${step.title} failed; see above. Start again once that is mended.`);
      writeFileSync(join(stateDir, step.name), step.state());
    }
  });
}

/** @param {import('./steps.js').Step} step */
function isDone(step) {
  const stamp = join(stateDir, step.name);
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === step.state();
}

/** Sets up the native executors. After a failure it is not tried again until `npm run setup`. */
export async function setUpNative() {
  if (existsSync(nativeFailure)) return;
  if (await runStep(usersNode, [nativeSetup, '--if-missing'], { cwd: root })) return;
  writeFileSync(nativeFailure, '');
  say('Going on with what is installed, which may be slower. `npm run setup` tries again.');
}

export function forgetNativeFailure() {
  rmSync(nativeFailure, { force: true });
}
