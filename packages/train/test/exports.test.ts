import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const manifestOf = (name) => JSON.parse(readFileSync(new URL(`../../${name}/package.json`, import.meta.url), 'utf8'));

test('every export of every package is there, under its own name', async () => {
  const all = await import('@x/train');
  for (const name of Object.keys(manifestOf('train').dependencies).filter((name) => name.startsWith('@x/'))) {
    for (const [key, value] of Object.entries(await import(name))) expect(all[key], `${key} of ${name}`).toBe(value);
  }
});

test("the subpaths are @x/datamodule's", () => {
  expect(Object.keys(manifestOf('train').exports).sort()).toEqual(Object.keys(manifestOf('datamodule').exports).sort());
});
