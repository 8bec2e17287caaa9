import { execFile, type ExecFileOptions } from 'node:child_process';
import { basename } from 'node:path';

const LINES_OF_FAILURE = 8;

/** Runs a program and gives its standard output. If it fails, the error ends with the program's last words. */
export function runProgram(program: string, args: string[], options: ExecFileOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { maxBuffer: Infinity, ...options, encoding: 'utf8' }, (error, out, err) => {
      process.off('exit', endChild);
      if (!error) return resolve(out);
      const lastWords = (err.trim() || out.trim()).split('\n').filter(Boolean).slice(-LINES_OF_FAILURE);
      const headline = `${basename(program)} failed (${error.signal ?? error.code})`;
      const needed = /GLIBCXX_[\d.]+/.exec(err)?.[0];
      if (needed) return reject(new Error(`This system's C++ library is too old: libtensorflow needs ${needed}.`));
      reject(new Error([headline, ...lastWords].join('\n    ')));
    });
    const endChild = (): boolean => child.kill();
    process.once('exit', endChild);
    child.stdin?.end();
  });
}
