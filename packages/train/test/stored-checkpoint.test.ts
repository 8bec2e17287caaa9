import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import * as X from '@x/train';
import { expect, test, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { run } from './fixtures/with-settings/run.ts';

test('a stored checkpoint that lists no frozen or unused weights resumes to the end of an unbroken run', async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const dir = scratchDir();
  const fixture = new URL('fixtures/with-settings/checkpoint.safetensors', import.meta.url);
  copyFileSync(fixture, join(dir, 'checkpoint-000003-iteration-7.safetensors'));
  const [resumed, unbroken] = [await run(X, dir), await run(X, scratchDir())];
  expect(resumed).toEqual({ steps: 5, values: unbroken.values.map((value) => expect.closeTo(value, 5)) });
});
