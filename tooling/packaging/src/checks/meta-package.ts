import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packageNamed, root } from '../workspace.ts';
import type { Project } from './project.ts';

const train = packageNamed('@x/train');

/** After the manual's commands, @x/train trains on the kernels, and has its subpaths, types and commands. */
export async function checkMetaPackage(
  project: Project,
  heading: string,
  nodes: string[],
  provider = 'native',
): Promise<string> {
  await project.followManual(heading);

  for (const node of nodes) {
    const { stderr } = await project.run(node, 'train.js', provider);
    assert.doesNotMatch(stderr, /Warning/, `${node} prints a warning.`);
  }

  await project.run('env', 'X_TRAIN_KERNELS=wasm', nodes[0]!, 'train.js', 'wasm');
  const { stdout: installed } = await project.run(
    'find',
    'node_modules',
    '-name',
    'onnxruntime-*',
    '-o',
    '-name',
    'tfjs-node*',
  );
  assert.equal(installed, '', 'Training on the CPU needs none of these.');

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
  return `${(await project.run('du', '-sm', 'node_modules')).stdout.split('\t')[0]} MB`;
}
