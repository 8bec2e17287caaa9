import { parseArgs } from 'node:util';
import { replaceFile } from '../files/safe-writes.ts';
import { checkPageFile } from './check-page-file.ts';
import { readRuns } from './read-runs.ts';
import { renderReport } from './render-report.ts';

const HELP = `Usage: x-train-report FOLDER... [options]

Builds one HTML page from every metrics.csv found in the folders.

  -o, --out FILE    the page to write (default: report.html)
  -t, --title TEXT  its heading
  -h, --help        show this text`;

function main(): void {
  const { values, positionals: folders } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: 'string', short: 'o', default: 'report.html' },
      title: { type: 'string', short: 't' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(HELP);
  if (folders.length === 0) throw new Error("Name at least one run's folder. See --help.");
  const file = checkPageFile(values.out);
  const runs = readRuns(folders);
  const count = runs.length === 1 ? '1 run' : `${runs.length} runs`;
  replaceFile(file, renderReport(runs, { title: values.title ?? (runs.length === 1 ? folders[0]! : count) }));
  console.log(`Wrote ${file} from ${count}.`);
}

try {
  main();
} catch (error) {
  console.error(`x-train-report: ${(error as Error).message}`);
  process.exitCode = 1;
}
