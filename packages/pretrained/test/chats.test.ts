import { join } from 'node:path';
import { loadTokenizer } from '@x/model-io/text';
import { useRuntime } from '@x/tfjs-backend';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { paddedLengths } from '../src/chats/padded-lengths.ts';
import { readChats, textLoader } from '../src/index.ts';
import { TEMPLATE, toyFolder, writeFiles } from './toy.ts';

await useRuntime({ device: 'cpu', threads: 1 });
const tokenizer = await loadTokenizer(await toyFolder('llama'));
// Like GPT-2's, it has no template and names no token that ends a text.
const plain = await loadTokenizer(await toyFolder('llama', { files: { 'tokenizer_config.json': {} } }));

const fileOf = (...lines) =>
  join(
    writeFiles(scratchDir(), {
      'chats.jsonl': lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n'),
    }),
    'chats.jsonl',
  );
const turns = (...texts) => texts.map((content, place) => ({ role: place % 2 ? 'assistant' : 'user', content }));
const learned = ({ samples }) =>
  samples.map(({ y }) =>
    tokenizer.decode(
      y.filter((id) => id >= 0),
      { specialTokens: true },
    ),
  );

it('learns the answers of each form of record', async () => {
  const file = fileOf(
    { messages: turns('a?', 'one', 'b?', 'two') },
    '',
    { prompt: 'c?', completion: 'three' },
    { prompt: turns('a?', 'one', 'b?'), completion: [{ role: 'assistant', content: 'four' }] },
    { text: 'whole' },
  );
  const chats = await readChats(file, tokenizer);
  expect(learned(chats)).toEqual([
    'one<|im_end|>two<|im_end|>',
    'three<|im_end|>',
    'four<|im_end|>',
    'hole<|endoftext|>',
  ]);
  expect(chats.prompts[1]).toEqual(tokenizer.encodePrompt(turns('c?')));
  expect(chats.notes).toEqual([]);
  expect(learned(await readChats(fileOf({ prompt: 'é 1 + 1 =', completion: ' 2' }), plain))).toEqual([
    ' 2<|endoftext|>',
  ]);
});

it('gives the same samples on any day, although the template writes the date', async () => {
  const dated = await loadTokenizer(await toyFolder('llama'), { chatTemplate: `{{ strftime_now('%d') }}${TEMPLATE}` });
  const file = fileOf({ messages: turns('a?', 'one') });
  onTestFinished(() => vi.useRealTimers());
  const readOn = (day) => (vi.setSystemTime(new Date(2030, 0, day)), readChats(file, dated));
  expect(await readOn(5)).toEqual(await readOn(6));
});

it('counts the answers that are cut, and leaves out those that are gone', async () => {
  const file = fileOf(
    ...[
      ['a', 'short'],
      ['a', 'long'.repeat(9)],
      ['long'.repeat(9), 'gone'],
    ].map(([prompt, completion]) => ({ prompt, completion })),
  );
  const chats = await readChats(file, tokenizer, { maxLength: 30 });
  expect(learned(chats)).toEqual(['short<|im_end|>', 'longlonglon']);
  expect(chats).toMatchObject({
    cut: 1,
    leftOut: 1,
    notes: [expect.stringMatching(/1 of 3.*line 2/), expect.stringMatching(/left out.*line 3/)],
  });
  await expect(readChats(file, tokenizer, { maxLength: 8 })).rejects.toThrow('no chat to learn from');
});

it.each([
  ['{"messages": [', /line 2/],
  [{ question: 'a', answer: 'b' }, /line 2.*Its fields are: question, answer/],
  [{ prompt: 'a', completion: ' ' }, /line 2.*empty/],
  [{ messages: turns('a') }, /line 2.*no message of the assistant/],
  [{ text: '' }, /line 2.*empty/],
])('names the line of %j', async (line, message) => {
  await expect(readChats(fileOf({ text: 'fine' }, line), tokenizer)).rejects.toThrow(message);
});

it('pads a small set to fewer lengths than a large one', () => {
  const lengths = [30, 45, 60, 400];
  expect(paddedLengths(lengths)).toEqual([64, 400]);
  expect(paddedLengths(Array(100).fill(lengths).flat())).toEqual([32, 48, 64, 400]);
});

it('batches with little padding and few lengths', () => {
  const samples = Array.from({ length: 400 }, (_, place) => {
    const ids = new Int32Array(20 + ((place * 131) % 490)).fill(5);
    return { x: { input_ids: ids }, y: ids };
  });
  const batches = [...textLoader(samples, { batchSize: 4 })];
  const lengths = new Set(batches.map(({ y }) => y.shape[1]));
  expect([lengths.size <= 20, Math.max(...lengths)]).toEqual([true, Math.max(...samples.map(({ y }) => y.length))]);
  const labels = batches.flatMap(({ y }) => [...y.data]);
  expect(labels.filter((id) => id !== -100)).toHaveLength(samples.reduce((sum, { y }) => sum + y.length, 0));
  expect(labels.filter((id) => id === -100).length / labels.length).toBeLessThan(0.15);
});
