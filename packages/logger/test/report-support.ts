import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launch } from './support.ts';

/** The curves that a page holds. */
export function chartsOf(file) {
  return JSON.parse(/<script id="data".*?>(.*?)<\/script>/s.exec(readFileSync(file, 'utf8'))[1]).charts;
}

export function reportCommand(cwd, ...args) {
  return launch(fileURLToPath(new URL('../src/report/command.ts', import.meta.url)), args, { cwd }).ended;
}
