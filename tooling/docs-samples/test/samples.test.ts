import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../test-tools/src/index.ts';
import { blocksIn, readPages, samplesIn } from './find-samples.ts';
import { INPUTS } from './inputs.ts';
import { SampleProject } from './sample-project.ts';

const root = join(import.meta.dirname, '../../..');
const pages = readPages(root);
const samples = [...pages]
  .flatMap(([page, markdown]) => samplesIn(page, markdown))
  // That program needs a server, so packages/logger/test/mlflow-server.test.ts runs it.
  .filter(({ code }) => !code.includes('new MlflowLogger'));

// Two samples that are wrong on purpose ride along, to show that the checks can fail and say where.
const faultyPage = [
  '```ts',
  "import { Engine } from '@x/events';",
  'new Engine(() => {}).on(42, () => {});',
  '```',
  '- In a list:',
  '  ```ts',
  "  throw new Error('on purpose');",
  '  ```',
  '```text',
  'Not a program.',
  '```',
];
const faulty = samplesIn('faulty.md', faultyPage.join('\n'));
const project = new SampleProject(root, scratchDir(), [...samples, ...faulty]);

test('every sample has the right types', () => {
  expect(project.typeErrors()).toEqual([expect.stringMatching(/^faulty\.md:3: /)]);
});

test('a sample that throws is reported with its page and line', () => {
  expect(faulty.map(({ line }) => line)).toEqual([2, 7]);
  expect(() => project.run(faulty[1]!, project.newFolder())).toThrow(/on purpose\s+at faulty\.md:7/);
});

// To run one page's samples: pnpm vitest tooling/docs-samples -t docs/guides/chat.md
describe('runs', () => {
  for (const sample of samples) {
    test(`${sample.page}:${sample.line}`, async () => {
      const folder = project.newFolder();
      for (const { fileName, code } of blocksIn(sample.page, pages.get(sample.page)!)) {
        if (fileName) writeFileSync(join(folder, fileName), code);
      }
      await INPUTS[sample.page]?.(folder);
      project.run(sample, folder);
    });
  }
});
