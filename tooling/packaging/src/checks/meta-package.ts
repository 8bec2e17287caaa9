import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageNamed, root } from '../workspace.ts';
import type { Project } from './project.ts';

const train = packageNamed('@x/train');

/** After the manual's commands, @x/train trains on each executor, and has its subpaths, types and commands. */
export async function checkMetaPackage(project: Project, heading: string, nodes: string[]): Promise<string> {
  await project.followManual(heading);

  for (const node of nodes) {
    const { stderr } = await project.run(node, 'train.js');
    assert.doesNotMatch(stderr, /Warning/, `${node} prints a warning.`);
  }

  // On the onnxruntime-node that set-up fetched, and as if set-up had never run.
  await project.run('env', 'X_TRAIN_EXECUTOR=onnx', nodes[0]!, 'train.js', 'cpu');
  await project.run('env', `X_TRAIN_HOME=${join(project.folder, 'no-set-up')}`, nodes[0]!, 'train.js', 'wasm');

  const specifiers = train.entries.map(({ specifier }) => specifier);
  await writeFile(
    join(project.folder, 'imports.js'),
    specifiers.map((name, i) => `export * as entry${i} from '${name}';\n`),
  );
  await project.run(nodes[0]!, '-e', "require('./imports.js')");
  await project.run(
    process.execPath,
    join(root, 'node_modules/typescript/bin/tsc'),
    ...['--noEmit', '--strict', '--checkJs', '--skipLibCheck', '--module', 'nodenext', '--target', 'esnext'],
    ...['--typeRoots', join(root, 'node_modules/@types'), '--types', 'node', 'train.js', 'imports.js'],
  );

  for (const command of Object.keys(train.bin ?? {})) await project.run(`node_modules/.bin/${command}`, '--help');
  return '';
}
