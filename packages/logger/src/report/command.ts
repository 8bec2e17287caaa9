import { parseArgs } from 'node:util';
import { checkPageFile } from './check-page-file.ts';
import { writeReport } from './write-report.ts';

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
  const count = writeReport(folders, file, { title: values.title });
  console.log(`Wrote ${file} from ${count === 1 ? '1 run' : `${count} runs`}.`);
}

try {
  main();
} catch (error) {
  console.error(`x-train-report: ${(error as Error).message}`);
  process.exitCode = 1;
}
