import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** Starts one of the programs in ./fixtures, behind `prefix` if one is given. */
export function launch(program, args, prefix = []) {
  const file = fileURLToPath(new URL(`fixtures/${program}`, import.meta.url));
  const [command, ...rest] = [...prefix, process.execPath, '--conditions=@x/source', '--no-warnings', file, ...args];
  const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'pipe'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, output })));
  const printed = (text) =>
    new Promise((resolve, reject) => {
      const check = () => output.includes(text) && resolve();
      for (const stream of [child.stdout, child.stderr]) stream.on('data', check);
      ended.then(() => reject(new Error(`Ended without printing "${text}":\n${output}`)));
      check();
    });
  return { child, ended, printed };
}
