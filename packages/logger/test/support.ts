import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

/** Runs a Node program from the sources. */
export function launch(file, args, options = {}) {
  const child = spawn(process.execPath, ['--conditions=@x/source', '--no-warnings', file, ...args], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, output })) };
}

/** Collects the test's warnings instead of printing them. */
export function captureWarnings() {
  const warnings = [];
  const spy = vi.spyOn(console, 'warn').mockImplementation((text) => warnings.push(text));
  onTestFinished(() => spy.mockRestore());
  return warnings;
}

/** Sets environment variables for one test. */
export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function logSteps(logger, from, to, metricsAt = (step) => ({ loss: step })) {
  for (const step of range(from, to)) logger.logMetrics(metricsAt(step), step);
}
