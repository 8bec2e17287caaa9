import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const manifestOf = (name) => JSON.parse(readFileSync(new URL(`../../${name}/package.json`, import.meta.url), 'utf8'));

test('every export of every package is there, under its own name', async () => {
  const all = await import('@x/train');
  for (const name of Object.keys(manifestOf('train').dependencies).filter((name) => name.startsWith('@x/'))) {
    for (const [key, value] of Object.entries(await import(name))) expect(all[key], `${key} of ${name}`).toBe(value);
  }
});

test("the subpaths are @x/datamodule's and @x/model-io's", () => {
  const subpaths = (...names) => new Set(names.flatMap((name) => Object.keys(manifestOf(name).exports)));
  expect(subpaths('train').add('./internal')).toEqual(subpaths('datamodule', 'model-io'));
});
