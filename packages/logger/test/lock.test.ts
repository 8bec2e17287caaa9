import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import * as loggers from '../src/index.ts';

test.each(['CsvLogger', 'TensorBoardLogger'])('a %s keeps other processes out until it is finalized', async (kind) => {
  const options = { dir: scratchDir(), version: 0 };
  const program = `import { CsvLogger } from '${new URL('../src/index.ts', import.meta.url)}';
    new CsvLogger(${JSON.stringify(options)}).logMetrics({ other: 1 }, 1);`;
  const logFromAnother = () =>
    spawnSync(process.execPath, ['--conditions=@x/source', '--input-type=module', '-e', program], { encoding: 'utf8' });

  const logger = new loggers[kind](options);
  logger.logMetrics({ own: 1 }, 1);
  expect(logFromAnother().stderr).toContain(`Another process is logging to ${logger.logDir}`);
  await logger.finalize('success');
  logger.stateDict();
  expect(logFromAnother().status).toBe(0);
  const rows = readFileSync(join(logger.logDir, 'metrics.csv'), 'utf8').trim().split('\n');
  expect(rows).toHaveLength(kind === 'CsvLogger' ? 3 : 2);
});
