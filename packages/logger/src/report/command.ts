import { parseArgs } from 'node:util';
import { reportBuilder } from './write-report.ts';

const WATCH_PERIOD_MS = 5000;
const HELP = `Usage: x-train-report FOLDER... [options]

Builds one HTML page from every metrics.csv found in the folders.

  -o, --out FILE    the page to write (default: report.html)
  -t, --title TEXT  its heading (default: the folders' names)
  -w, --watch       build it again every 5 seconds, until Ctrl+C
  -h, --help        show this text`;

function main(): void {
  const { values, positionals: folders } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: 'string', short: 'o', default: 'report.html' },
      title: { type: 'string', short: 't' },
      watch: { type: 'boolean', short: 'w' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(HELP);
  if (folders.length === 0) throw new Error("Name at least one run's folder. See --help.");
  const file = values.out;
  const build = reportBuilder(folders, file, values.title, values.watch ? WATCH_PERIOD_MS : undefined);
  const count = build();
  console.log(`Wrote ${file} from ${count === 1 ? '1 run' : `${count} runs`}.`);
  // A folder that is being removed or rewritten may be whole again the next time.
  if (values.watch) setInterval(() => attempt(build), WATCH_PERIOD_MS);
}

function attempt(task: () => unknown): void {
  try {
    task();
  } catch (error) {
    console.error(`x-train-report: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}

attempt(main);
