import { execFile, type ExecFileOptions } from 'node:child_process';

/** Runs a program and gives its standard output and error. If it fails, the error holds both. */
export function run(
  program: string,
  args: string[],
  options: ExecFileOptions,
): Promise<{ stdout: string; stderr: string }> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { maxBuffer: Infinity, ...options, encoding: 'utf8' },
      (error, stdout, stderr) =>
        error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve({ stdout, stderr }),
    );
    child.stdin?.end();
  });
}
