import { existsSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { scratchDir } from '../src/index.ts';

let ofFile, ofTest;
beforeAll(() => {
  ofFile = scratchDir();
});

test('a folder exists during its test', () => {
  ofTest = scratchDir();
  expect(existsSync(ofTest)).toBe(true);
});

test("a test's folder is gone in the next test, and a hook's folder is not", () => {
  expect([existsSync(ofTest), existsSync(ofFile)]).toEqual([false, true]);
});
