import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished, TestRunner } from 'vitest';

const outlivingTests: string[] = [];
afterAll(() => outlivingTests.forEach(remove));

/** An empty folder, removed after the current test or, if made outside a test, after the file's last one. */
export function scratchDir(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'x-train-test-')));
  if (TestRunner.getCurrentTest()) onTestFinished(() => remove(folder));
  else outlivingTests.push(folder);
  return folder;
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
