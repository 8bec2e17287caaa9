import { spawn } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findTool, scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { TensorBoardLogger } from '../src/index.ts';
import { captureWarnings, fixture, logSteps, range } from './support.ts';

const python = findTool('python');
const RUN = 'logs/version_0';

describe.skipIf(!python)("TensorBoard's", () => {
  let child, answers;
  let errors = '';
  beforeAll(() => {
    child = spawn(python, [fixture('read_tensorboard.py'), scratchDir()]);
    child.stderr.on('data', (chunk) => (errors += chunk));
    answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  });
  afterAll(() => void child.kill());

  describe.each(['data server', 'Python reader'])('%s', (reader) => {
    async function read(logdir) {
      child.stdin.write(JSON.stringify([reader, logdir]) + '\n');
      const { value } = await answers.next();
      if (!value) throw new Error(errors);
      return JSON.parse(value);
    }
    const curve = (shown, tag = 'loss') => shown.scalars[RUN][tag].map(([step, value]) => [step, Number(value)]);
    const diagonal = (from, to) => range(from, to).map((step) => [step, step]);

    test('shows scalars, NaN and Infinity included', async () => {
      const dir = scratchDir();
      const logger = new TensorBoardLogger({ dir });
      logSteps(logger, 0, 5000);
      const values = [0, NaN, Infinity, -Infinity, 0.1];
      values.forEach((value, step) => logger.logMetrics({ 'val/é 😀': value }, step));
      logger.logMetrics({ far: 1 }, 2 ** 40);
      logger.save();
      const shown = await read(dir);
      expect(curve(shown)).toEqual(diagonal(0, 5000));
      expect(curve(shown, 'val/é 😀')).toEqual(values.map((value, step) => [step, Math.fround(value)]));
      expect(curve(shown, 'far')).toEqual([[2 ** 40, 1]]);
    });

    test('shows histograms, images, text and confusion matrices', async () => {
      const warnings = captureWarnings();
      const dir = scratchDir();
      const logger = new TensorBoardLogger({ dir });
      logger.logMetrics({ loss: 1 }, 4);
      logger.logHistogram('weights', Float32Array.of(0, 0.5, 7.5, 30, NaN));
      logger.logHistogram('constant', [2, 2, 2], { step: 9 });
      logger.logImage('grey', { data: Float32Array.of(0, 0.2, 1, 0, 0, 1), shape: [2, 3] });
      logger.logImage('colour', { data: Uint8Array.of(1, 2, 3, 4, 5, 6), shape: [1, 2, 3] });
      logger.logText('note', '**bold** é');
      const counts = [
        [5, 1],
        [2, 7],
      ];
      logger.logConfusionMatrix('confusion', counts, { labels: ['a|b', '<i>*c*'] });
      const { histograms, images, text } = await read(dir);

      const [[step, buckets]] = histograms[RUN].weights;
      expect([step, buckets.length]).toEqual([4, 30]);
      expect(buckets.filter(([, , count]) => count > 0).map(String)).toEqual(['0,1,2', '7,8,1', '29,30,1']);
      expect(histograms[RUN].constant).toEqual([[9, [[2, 2, 3]]]]);
      expect(warnings).toEqual([expect.stringContaining('leaves out 1 values')]);
      expect(images[RUN]).toEqual({
        grey: [[4, { mode: 'L', size: [3, 2], bytes: [0, 51, 255, 0, 0, 255] }]],
        colour: [[4, { mode: 'RGB', size: [2, 1], bytes: [1, 2, 3, 4, 5, 6] }]],
      });
      expect(text[RUN].note).toEqual([[4, '<p><strong>bold</strong> é</p>']]);
      const cells = [...text[RUN].confusion[0][1].matchAll(/<td.*?>(.*?)</g)].map((match) => match[1]);
      expect(cells).toEqual(['a&#124;b', '5', '1', '&#60;i&#62;&#42;c&#42;', '2', '7']);
    });

    test('shows a table of texts as plain text, the speed, and the confused pairs of many classes', async () => {
      const dir = scratchDir();
      const logger = new TensorBoardLogger({ dir });
      logger.logTable('answers', [{ prompt: 'é|b', answer: '![x](y)\n<b>' }], { step: 3 });
      logger.logSpeed({ samples: 2, tokens: 8 }, { step: 3 });
      logger.logConfusionMatrix(
        'many',
        range(0, 60).map((row) => range(0, 60).map((column) => +(row === 59 && column === 1))),
      );
      logger.save();
      const shown = await read(dir);
      const cellsOf = (tag) => [...shown.text[RUN][tag][0][1].matchAll(/<td>(.*?)<\/td>/g)].map((match) => match[1]);
      expect(cellsOf('answers')).toEqual(['é&#124;b', '&#33;&#91;x&#93;&#40;y&#41;<br>&#60;b&#62;']);
      expect(cellsOf('many/pairs')).toEqual(['59', '1', '1']);
      expect(curve(shown, 'speed/tokens')).toEqual([[3, 8]]);
    });

    test('shows the graph of a model with a nested model and a skip connection', async () => {
      const layer = (op, name, inputs, config) => ({
        class_name: op,
        config: { name, ...config },
        inbound_nodes: inputs && [inputs.map((input) => [input, 0, 0, {}])],
      });
      const layers = [
        layer('InputLayer', 'x', []),
        layer('Sequential', 'block', ['x'], { layers: [layer('Dense', 'a'), layer('Dense', 'b')] }),
        layer('Add', 'sum', ['x', 'block']),
      ];
      const model = { config: { layers, input_layers: [['x', 0, 0]], output_layers: [['sum', 0, 0]] } };
      const dir = scratchDir();
      new TensorBoardLogger({ dir }).logGraph({ toJSON: () => JSON.stringify(model) });
      const nodes = (await read(dir)).graphs[RUN].split(/^node /m).slice(1);
      expect(nodes.map((node) => [...node.matchAll(/^ {2}\w+: "(.*)"/gm)].map((match) => match[1]))).toEqual([
        ['x', 'InputLayer'],
        ['block/a', 'Dense', 'x'],
        ['block/b', 'Dense', 'block/a'],
        ['sum', 'Add', 'x', 'block/b'],
      ]);
    });

    test('lists a finished and an aborted run in HParams, with their real metrics', async () => {
      const dir = scratchDir();
      for (const [lr, steps, status] of [
        [0.5, 10, 'success'],
        [0.25, 3, 'aborted'],
      ]) {
        const logger = new TensorBoardLogger({ dir, overwrite: true });
        logger.logHyperparams({ optimizer: { lr, name: 'adam' } });
        logSteps(logger, 0, steps, (step) => ({ 'val/loss': step * lr }));
        logger.logHyperparams({ shuffle: false, seed: 0 });
        logger.finalize(status);
      }
      const rows = (await read(dir)).sessions.map(({ hparams, metricValues, sessions }) => [
        hparams,
        metricValues.map(({ name, value, trainingStep }) => [name.tag, trainingStep, value]),
        sessions[0].status,
      ]);
      const common = { 'optimizer/name': 'adam', shuffle: false, seed: 0 };
      expect(rows).toEqual([
        [{ ...common, 'optimizer/lr': 0.5 }, [['val/loss', 9, 4.5]], 'STATUS_SUCCESS'],
        [{ ...common, 'optimizer/lr': 0.25 }, [['val/loss', 2, 0.5]], 'STATUS_FAILURE'],
      ]);
    });

    test.each(['opened afterwards', 'left open'])('shows no step twice after a resume, when %s', async (when) => {
      const dir = scratchDir();
      const first = new TensorBoardLogger({ dir });
      first.logHyperparams({ lr: 1 });
      logSteps(first, 0, 5);
      const state = structuredClone(first.stateDict());
      logSteps(first, 5, 9, () => ({ loss: -1 }));
      first.finalize('failed');
      if (when === 'left open') expect(curve(await read(dir))).toHaveLength(9);

      const second = new TensorBoardLogger({ dir });
      second.loadStateDict(state);
      logSteps(second, 5, 7);
      second.finalize('success');
      const shown = await read(dir);
      expect(curve(shown)).toEqual(diagonal(0, 7));
      expect(shown.sessions.map(({ hparams }) => hparams)).toEqual([{ lr: 1 }]);
    });

    test('shows all of a version that was killed mid-record, reopened and then resumed', async () => {
      const dir = scratchDir();
      const open = () => new TensorBoardLogger({ dir, version: 0 });
      const first = open();
      first.logHyperparams({ lr: 0.5, name: 'é', shuffle: true });
      // Larger than the blocks in which a reopened file is read.
      first.logText('long', 'x'.repeat(300_000));
      logSteps(first, 0, 5);
      first.save();
      appendFileSync(join(first.logDir, readdirSync(first.logDir).sort().at(-1)), Uint8Array.of(40, 0, 0));

      const second = open();
      second.logHyperparams({ epochs: 2 });
      const third = open();
      third.loadStateDict(second.stateDict());
      third.logMetrics({ loss: 5 });
      open().logMetrics({ loss: 6 });
      const shown = await read(dir);
      expect(curve(shown)).toEqual(diagonal(0, 7));
      expect(shown.sessions[0].hparams).toEqual({ lr: 0.5, name: 'é', shuffle: true, epochs: 2 });
    });
  });
});

test.each([
  ['logHistogram', ['h', [[1]]], /flat array/],
  ['logImage', ['i', { data: [0, 0], shape: [1, 1, 2] }], /shape \[1,1,2\] and 2 values/],
  ['logImage', ['i', { data: [0], shape: [2, 2] }], /shape \[2,2\] and 1 values/],
  ['logTable', ['t', [['a']]], /such as \[\{ prompt, answer/],
  ['logTable', ['t', [{ a: {} }]], /must be text or a number/],
  ['logSpeed', [{ samples: NaN }], /A speed is/],
  ['logGraph', [{}], /LayersModel/],
  ['logText', ['t', 'x', { step: -1 }], /whole number/],
  ['logConfusionMatrix', ['c', [[1, 2]]], /must hold 1 finite/],
  ['logConfusionMatrix', ['c', [[1]], { labels: ['a', 'b'] }], /1 classes but 2 labels/],
])('%s refuses %j', (method, args, message) => {
  expect(() => new TensorBoardLogger({ dir: scratchDir() })[method](...args)).toThrow(message);
});
