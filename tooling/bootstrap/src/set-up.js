import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from './lock.js';
import { stateDir, toolsDir } from './paths.js';
import { build, buildWithoutTypes, compileKernels, fetchTools, install } from './steps.js';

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
  const steps = [install, compileKernels, needsTypes || isDone(build) ? build : buildWithoutTypes];
  mkdirSync(stateDir, { recursive: true });
  if (!existsSync(toolsDir)) {
    say('Fetching pnpm');
    await fetchTools();
  }
  if (steps.every(isDone)) return;
  const onWait = () => say('Waiting for another start to finish setting up');
  await withLock(join(stateDir, '.lock'), onWait, async () => {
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
