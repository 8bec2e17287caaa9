import { execFileSync } from 'node:child_process';
import { cpSync, globSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../test-tools/src/scratch-dir.ts';
import { root } from '../src/workspace.ts';

test('a changeset gives all packages the next version, and writes their changelogs', () => {
  const copy = scratchDir();
  const files = ['{.,{packages,apps,tooling}/*}/package.json', 'pnpm-workspace.yaml', '.changeset/config.json'];
  for (const file of globSync(files, { cwd: root })) cpSync(join(root, file), join(copy, file));
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
  const versions = () =>
    globSync(join(copy, 'packages/*/package.json'))
      .map((file) => JSON.parse(readFileSync(file, 'utf8')))
      .flatMap((manifest) => (manifest.private ? [] : manifest.version));
  const before = versions();
  const [major, minor] = before[0].split('.').map(Number);

  writeFileSync(join(copy, '.changeset/note.md'), "---\n'@x/events': minor\n---\n\nAdd an event.\n");
  execFileSync(join(root, 'node_modules/.bin/changeset'), ['version'], { cwd: copy });

  const next = `${major}.${minor + 1}.0`;
  expect(versions()).toEqual(before.map(() => next));
  expect(readFileSync(join(copy, 'packages/events/CHANGELOG.md'), 'utf8')).toContain('Add an event.');
  expect(readFileSync(join(copy, 'packages/train/CHANGELOG.md'), 'utf8')).toContain(`@x/events@${next}`);
});
