import * as stock from '@tensorflow/tfjs';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { installPatches, patches } from '../src/index.ts';
import { layerChecks } from './checks/layers.ts';
import { maskChecks } from './checks/masks.ts';
import { modelChecks } from './checks/models.ts';
import { opChecks } from './checks/ops.ts';

const checks = { ...opChecks, ...layerChecks, ...maskChecks, ...modelChecks };
const names = patches.map(({ name }) => name);

beforeAll(async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  await stock.setBackend('cpu');
  Object.assign(stock.backend(), { firstUse: false });
});

test('each patch has a check of its own name', () => {
  expect(names.toSorted()).toEqual(Object.keys(checks).toSorted());
});

// Patches cannot be removed, so this comes first.
describe('stock TensorFlow.js fails the check', () => {
  test.each(names)('%s', (name) => expect(async () => checks[name](stock)).rejects.toThrow());
});

describe('patched, it passes the check', () => {
  test.each(names)('%s', async (name) => void (await checks[name](installPatches())));
});

test("the manual's table is made from the list (run with -u to rewrite it)", async () => {
  const page = [
    '# Changes to TensorFlow.js',
    '',
    '`useRuntime` makes these changes to TensorFlow.js 4.22, for the whole process and on every backend.',
    '[Gradients](steps.md#gradients) and [layers](layers.md) say how to use the result.',
    '',
    'This page is made from the list in `packages/tfjs-patches/src/list`, where the `why` of each entry says what stock',
    'TensorFlow.js does instead.',
    '',
    '<!-- prettier-ignore -->',
    '| Patch | What holds with it |',
    '| --- | --- |',
    ...patches.map(({ name, changes }) => `| ${name} | ${changes} |`),
    '',
  ];
  await expect(page.join('\n')).toMatchFileSnapshot('../../../docs/reference/patches.md');
});
