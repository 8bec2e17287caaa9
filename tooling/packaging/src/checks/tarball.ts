import { join } from 'node:path';
import { run } from '../run.ts';
import { type Package, root } from '../workspace.ts';

/** publint and are-the-types-wrong pass. */
export async function checkTarball({ tarball }: Package): Promise<string> {
  const bin = (name: string): string => join(root, 'node_modules', '.bin', name);
  await run(bin('publint'), ['run', tarball, '--strict'], {});
  await run(bin('attw'), [tarball, '--profile', 'esm-only', '--no-definitely-typed'], {});
  return '';
}
