import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ReportLogger, Trainer } from '@x/train';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { mlflow, useServer } from '../../logger/test/mlflow-server.ts';
import { Points, toy } from './toy.ts';

describe.skipIf(!mlflow)('a Trainer with an MlflowLogger', () => {
  const { open, listArtifacts, fetchArtifact } = useServer('./store');

  test.each([
    ['best', { monitor: 'train/epoch_loss', mode: 'max' }],
    ['last', {}],
  ])('uploads the report, the configuration and the %s checkpoint', async (which, options) => {
    const [logger, dir] = [open(which), scratchDir()];
    const report = new ReportLogger({ file: join(dir, 'page.html') });
    const trainer = new Trainer({ ...(await toy()), loggers: [logger, report], checkpoint: { dir, ...options } });
    await trainer.fit(new Points(), { maxEpochs: 3 });
    await trainer.test(new Points());

    const { best, last } = trainer.checkpoint;
    expect(best[0]?.file).not.toBe(last);
    expect(await listArtifacts(logger)).toEqual([`${which}.safetensors`, 'config.json', 'report.html'].sort());
    expect((await fetchArtifact(logger, `${which}.safetensors`)).equals(readFileSync(best[0]?.file ?? last))).toBe(
      true,
    );
    expect(JSON.parse(await fetchArtifact(logger, 'config.json'))).toMatchObject({ batchSize: 4 });
    expect(String(await fetchArtifact(logger, 'report.html'))).toContain('test/accuracy');
  });
});
