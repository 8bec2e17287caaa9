import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchDir } from '../../../../tooling/test-tools/src/index.ts';
import { CsvLogger, ReportLogger, writeReport } from '../../src/index.ts';
import { launch, logSteps } from '../support.ts';

export const COMMAND = fileURLToPath(new URL('../../src/report/command.ts', import.meta.url));

export const reportCommand = (cwd, ...args) => launch(COMMAND, args, { cwd }).ended;

/** The runs that a page holds. */
export function runsOf(file) {
  return JSON.parse(/<script id="data".*?>(.*?)<\/script>/s.exec(readFileSync(file, 'utf8'))[1]).runs;
}

/** The page of a run that `log` fills. */
export function pageOfRun(log, { status = 'success', ending, title } = {}) {
  const file = join(scratchDir(), 'report.html');
  const logger = new ReportLogger({ file, title });
  log(logger);
  logger.finalize(status, ending);
  return file;
}

/** The page that compares a run for each entry. What its function returns is the run's status. */
export function pageOfRuns(logs) {
  const dir = scratchDir();
  for (const [name, log] of Object.entries(logs)) {
    const logger = new CsvLogger({ dir, name });
    logger.finalize(log(logger) ?? 'success');
  }
  writeReport([dir], join(dir, 'report.html'));
  return join(dir, 'report.html');
}

/** Four epochs of 25 steps. The training loss is 200 less the step, and the third epoch validates best. */
export function logTraining(logger) {
  logger.logHyperparams({ optimizer: { lr: 0.1 } });
  [160, 150, 140, 145].forEach((loss, done) => {
    logSteps(logger, 25 * done + 1, 25 * done + 26, (step) => ({ 'train/loss': 200 - step, lr: 0.1 }));
    logger.logMetrics({ epoch: done + 1, 'val/loss': loss, 'val/accuracy': done / 4 }, 25 * done + 25);
  });
  logger.logConfusionMatrix(
    'val/confusion',
    [
      [5, 1],
      [2, 7],
    ],
    { labels: ['cat', 'dog'] },
  );
}
