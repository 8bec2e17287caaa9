import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Engine } from '@x/events';
import { loadSafetensors } from '@x/handlers';
import { addLora } from '@x/model-io';
import { AdamW, createPredictStep, createTrainStep, crossEntropy, SGD, toTensors, useRuntime } from '@x/tfjs-backend';
import { describe, expect, it } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { generate, loadAdapter, loadPretrained, savePretrained } from '../src/index.ts';
import { gap, oracle } from './oracle/oracle.ts';

const TOLERANCE = 1e-4;

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const root = scratchDir();
await oracle('write_models.py', root);
const saved = scratchDir();
const names = readdirSync(root);

async function caseOf(name) {
  const folder = join(root, name);
  const batchFile = join(folder, 'expected.safetensors');
  const { tensors: expected } = await loadSafetensors(batchFile);
  const whole = ({ data, shape }) => ({ data: data instanceof Float64Array ? Int32Array.from(data) : data, shape });
  const inputs = Object.entries(expected).filter(([key]) => key.startsWith('x.'));
  const x = Object.fromEntries(inputs.map(([key, tensor]) => [key.slice(2), whole(tensor)]));
  const y = whole(expected.y);
  // What a model gives for padding means nothing.
  const countsWith = (width) => (at) => y.data[Math.floor(at / width)] !== -100;
  const counts = countsWith(expected.output.shape.at(-1));
  return { folder, batchFile, expected, x, y, counts, countsWith, whole };
}

const predict = (model, x) => createPredictStep({ model })(new Engine(() => {}), { x }).data;

async function train(model, optimizer, batch, steps) {
  const step = createTrainStep({
    model,
    optimizer,
    loss: crossEntropy({ ignoreIndex: -100 }),
    compile: { strict: true },
  });
  const losses = [];
  await new Engine((engine, each) => losses.push(step(engine, each).loss)).run(Array(steps).fill(batch));
  return losses;
}

/** What we saved and predicted, for Python to open at the end. */
const handedBack = [];

const having = (file) => names.filter((name) => existsSync(join(root, name, file)));

describe('as in transformers and PEFT', () => {
  it.each(names)('%s predicts and trains', async (name) => {
    const { folder, batchFile, expected, x, y, counts } = await caseOf(name);
    const model = await loadPretrained(folder);
    const eager = model.forward(toTensors(x), { training: false });
    expect(eager.shape).toEqual(expected.output.shape);
    expect(gap(eager.dataSync(), expected.output.data, counts)).toBeLessThan(TOLERANCE);

    expect(gap(await train(model, new SGD({ lr: 0.1 }), { x, y }, 2), expected.losses.data)).toBeLessThan(TOLERANCE);
    const trained = predict(model, x);
    expect(gap(trained, expected.trained.data, counts)).toBeLessThan(TOLERANCE);
    for (const [weight, theirs] of Object.entries((await loadPretrained(join(folder, 'trained'))).variables))
      expect(gap(model.variables[weight].dataSync(), theirs.dataSync()), weight).toBeLessThan(TOLERANCE);

    await savePretrained(model, join(saved, name));
    handedBack.push({ job: [join(saved, name), null, batchFile], ours: trained, counts });
  });

  it.each(having('generation_config.json'))('%s generates the same tokens', async (name) => {
    const { folder, expected, whole } = await caseOf(name);
    const model = await loadPretrained(folder);
    const [prompts, answers] = ['prompt', 'answer'].map((kind) =>
      [0, 1, 2].map((row) => whole(expected[`${kind}.${row}`]).data),
    );
    expect(await generate(model, prompts, { maxNewTokens: 20, temperature: 0 })).toEqual(answers);
    expect(await generate(model, prompts.toReversed(), { maxNewTokens: 20 })).toEqual(answers.toReversed());
  });

  it.each(having('adapter'))("%s opens PEFT's adapter, and has its ten losses", async (name) => {
    const { folder, batchFile, expected, x, y, counts } = await caseOf(name);
    const model = await loadAdapter(await loadPretrained(folder), join(folder, 'adapter'));
    expect(gap(predict(model, x), expected['adapter.output'].data, counts)).toBeLessThan(TOLERANCE);
    const losses = await train(model, new AdamW({ lr: 0.003, epsilon: 1e-6, weightDecay: 0.01 }), { x, y }, 10);
    expect(gap(losses, expected['adapter.losses'].data)).toBeLessThan(TOLERANCE);
    await savePretrained(model, join(saved, `${name}-again`));
    handedBack.push({ job: [folder, join(saved, `${name}-again`), batchFile], ours: predict(model, x), counts });
  });
});

it.each([
  ['llama', { match: /embed_tokens|o_proj/, alsoTrain: /^model\.norm/ }],
  ['qwen2', {}],
  ['gemma3', { alsoTrain: /embed_tokens/ }],
  ['gpt2', {}],
  ['xlm-roberta', {}],
  ['roberta-sequences', { alsoTrain: /out_proj/ }],
  ['distilbert-sequences', { alsoTrain: /^classifier/ }],
  ['modernbert-sequences', { alsoTrain: /^head|^classifier/ }],
  ['vit-classes', { alsoTrain: /cls_token|^classifier/ }],
  ['dinov2', { alsoTrain: /lambda1/ }],
  ['resnet-classes', { alsoTrain: /normalization|^classifier/ }],
])('saves an adapter of %s, which opens here again', async (name, options) => {
  const { folder, batchFile, x, counts } = await caseOf(name);
  const model = addLora(await loadPretrained(folder), { rank: 2, alpha: 3, ...options });
  const before = predict(model, x);
  const trainable = [
    ...Object.values(model.adapters),
    ...model.trainedInFull.map((weight) => model.base.variables[weight]),
  ];
  for (const variable of trainable) variable.assign(tf.add(variable, tf.randomUniform(variable.shape, 0, 0.1)));
  const ours = predict(model, x);
  expect(gap(ours, before, counts)).toBeGreaterThan(0.01);
  const adapter = join(saved, `${name}-adapter`);
  await savePretrained(model, adapter);
  expect(gap(predict(await loadAdapter(await loadPretrained(folder), adapter), x), ours, counts)).toBeLessThan(
    TOLERANCE,
  );
  handedBack.push({ job: [folder, adapter, batchFile], ours, counts });
});

it.each([
  ['bert-masked', { labels: ['a', 'b', 'c', 'd'] }],
  ['bert', { labels: 4, head: 'token-classification' }],
  ['roberta-sequences', { labels: 5 }],
  ['distilbert-masked', { labels: 4 }],
  ['modernbert-masked', { labels: 4 }],
  ['gemma3', { labels: 4 }],
  ['qwen3', { head: 'none' }],
  ['vit', { labels: 4 }],
  ['resnet-classes', { labels: 4 }],
])('saves %s under another head', async (name, options) => {
  const { folder, batchFile, x, countsWith } = await caseOf(name);
  const model = await loadPretrained(folder, options);
  const ours = predict(model, x);
  await savePretrained(model, join(saved, `${name}-headed`));
  handedBack.push({
    job: [join(saved, `${name}-headed`), null, batchFile],
    ours,
    counts: options.head === 'none' ? countsWith(model.config.hidden_size) : undefined,
  });
});

it('saved what transformers and PEFT open, and they predict as we do', async () => {
  const theirs = JSON.parse(await oracle('predict.py', JSON.stringify(handedBack.map(({ job }) => job))));
  expect(theirs.length).toBeGreaterThan(names.length);
  handedBack.forEach(({ job, ours, counts }, place) =>
    expect.soft(gap(ours, theirs[place], counts), job.join()).toBeLessThan(TOLERANCE),
  );
});
