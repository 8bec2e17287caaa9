import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AdamW, crossEntropy, loadPretrained, savePretrained, textLoader, Trainer, useRuntime } from '@x/train';
import { loadTokenizer } from '@x/train/text';
import { expect, test } from 'vitest';
import { llamaServer, proseFile, startLlamaCpp } from '../../../packages/pretrained/test/oracle/llama-cpp.ts';
import { oracle } from '../../../packages/pretrained/test/oracle/oracle.ts';
import { scratchDir } from '../../../tooling/test-tools/src/index.ts';
import { runExample } from './run-example.ts';

const CONTEXT = 48;
const ANSWERS = {
  'May I copy the program?': 'Yes, with its license.',
  'Is there a warranty?': 'No, there is none.',
  'Who keeps the key?': 'Marta keeps it in room 12.',
  'When does the shop open?': 'At nine, but never on Sunday.',
  'What is the cat called?': 'The cat is called Pepper.',
};

test.skipIf(!llamaServer)(
  'a decoder learns English from nothing, then chat teaches it answers, and llama.cpp repeats them',
  async () => {
    const [dir, prose] = [scratchDir(), proseFile()];
    await oracle('write_for_gguf.py', dir, prose, 'smollm');
    await useRuntime({ device: 'cpu', threads: 1 });
    const [model, tokenizer] = [await loadPretrained(join(dir, 'smollm')), await loadTokenizer(join(dir, 'smollm'))];
    const ids = tokenizer.encode(readFileSync(prose, 'utf8')).input_ids;
    const windows = Array.from({ length: Math.floor((ids.length - 1) / CONTEXT) }, (_, place) =>
      ids.subarray(place * CONTEXT, (place + 1) * CONTEXT + 1),
    );
    const samples = windows.map((window) => ({ x: { input_ids: window.slice(0, -1) }, y: window.slice(1) }));
    const [train, heldOut] = [true, false].map((isTrained) =>
      textLoader(
        samples.filter((_, place) => place % 20 > 0 === isTrained),
        { batchSize: 16 },
      ),
    );
    const trainer = new Trainer({ model, optimizer: new AdamW({ lr: 0.005 }), loss: crossEntropy(), progress: false });
    await trainer.fit(train, { maxEpochs: 5 });
    // Guessing among its 608 tokens gives 6.4.
    expect((await trainer.test(heldOut))['test/loss']).toBeLessThan(4);
    await savePretrained(model, join(dir, 'base'));

    const [file, out] = [join(dir, 'chats.jsonl'), join(dir, 'run')];
    const chats = Object.entries(ANSWERS).map((texts) => ({
      messages: texts.map((content, turn) => ({ role: turn ? 'assistant' : 'user', content })),
    }));
    writeFileSync(file, chats.map((chat) => JSON.stringify(chat)).join('\n'));
    const flags = ['--epochs', 150, '--lr', 0.01, '--batch-size', 5, '--gguf'];
    const { code, stderr } = await runExample([
      'chat',
      '--base',
      join(dir, 'base'),
      '--file',
      file,
      '--out',
      out,
      ...flags,
    ]);
    expect(code, stderr).toBe(0);

    expect(
      (await runExample(['chat', 'predict', '--run', out, ...Object.keys(ANSWERS)])).stdout.trim().split('\n'),
    ).toEqual(Object.values(ANSWERS));
    const post = await startLlamaCpp(join(out, 'model.gguf'));
    for (const [content, answer] of Object.entries(ANSWERS)) {
      const { choices } = await post('/v1/chat/completions', {
        messages: [{ role: 'user', content }],
        temperature: 0,
        max_tokens: 50,
      });
      expect(choices[0]).toMatchObject({ message: { content: answer }, finish_reason: 'stop' });
    }
  },
);
