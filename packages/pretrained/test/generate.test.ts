import { addLora } from '@x/model-io';
import { useRuntime } from '@x/tfjs-backend';
import { expect, it, vi } from 'vitest';
import { executors } from '../../tfjs-backend/src/compile/step-compiler.ts';
import { sample } from '../src/generate/sample.ts';
import { generate, loadPretrained } from '../src/index.ts';
import { toyFolder } from './toy.ts';

const { tf } = await useRuntime({ device: 'cpu', threads: 1 });
const folder = await toyFolder('llama', { tie_word_embeddings: false });
const model = await loadPretrained(folder);
const promptOf = (length) => Int32Array.from({ length }, (_, place) => (place * 37 + length) % 250);

/** Greedy tokens with no cache. */
function slowly(each, prompt, count) {
  const ids = [...prompt];
  while (ids.length < prompt.length + count)
    ids.push(
      tf.tidy(() =>
        each
          .forward(tf.tensor([ids]))
          .argMax(2)
          .dataSync()
          .at(-1),
      ),
    );
  return Int32Array.from(ids.slice(prompt.length));
}

it('compiles nothing for a new length', async () => {
  await generate(model, [promptOf(3)], { maxNewTokens: 2 });
  const prepare = vi.spyOn(executors.get(tf.getBackend()), 'prepare');
  const [answer] = await generate(model, [promptOf(70)], { maxNewTokens: 9 });
  expect(prepare).not.toHaveBeenCalled();
  await generate(model, [promptOf(3), promptOf(4)], { maxNewTokens: 2 });
  expect(prepare).toHaveBeenCalledTimes(2);
  prepare.mockRestore();
  expect(answer).toEqual(slowly(model, promptOf(70), 9));
});

it('frees its caches with the model', async () => {
  const { numTensors } = tf.memory();
  const own = await loadPretrained(folder);
  await generate(own, [promptOf(3)], { maxNewTokens: 2, temperature: 1 });
  own.dispose();
  expect(tf.memory().numTensors).toBe(numTensors);
});

it('follows adapters as they change', async () => {
  const lora = addLora(await loadPretrained(folder), { rank: 2, dropout: 0.5 });
  const [before] = await generate(lora, [promptOf(5)], { maxNewTokens: 5 });
  for (const factor of Object.values(lora.adapters)) factor.assign(tf.randomNormal(factor.shape, 0, 0.5, 'float32', 1));
  const [after] = await generate(lora, [promptOf(5)], { maxNewTokens: 5 });
  expect([before, after]).toEqual([slowly(model, promptOf(5), 5), slowly(lora, promptOf(5), 5)]);
  expect(after).not.toEqual(before);
});

it('stops each row by itself, streams, and serves many prompts and calls at once', async () => {
  const prompts = Array.from({ length: 18 }, (_, place) => promptOf(place + 1));
  const whole = await generate(model, prompts, { maxNewTokens: 8, stopTokens: [] });
  const stop = whole[0][3];
  const streamed = prompts.map(() => []);
  const options = { maxNewTokens: 8, stopTokens: [stop], onToken: (id, row) => streamed[row].push(id) };
  const [stopped, other] = await Promise.all([
    generate(model, prompts, options),
    generate(model, prompts.toReversed(), { maxNewTokens: 8, stopTokens: [] }),
  ]);
  expect(stopped).toEqual(whole.map((ids) => (ids.includes(stop) ? ids.slice(0, ids.indexOf(stop) + 1) : ids)));
  expect(streamed).toEqual(stopped.map((ids) => [...ids]));
  expect(other).toEqual(whole.toReversed());
});

it('draws by its seed', async () => {
  const draw = (seed) => generate(model, [promptOf(4), promptOf(4)], { maxNewTokens: 10, temperature: 1, seed });
  const [first, again, other, unseeded, next] = [
    await draw(0),
    await draw(0),
    await draw(1),
    await draw(),
    await draw(),
  ];
  expect(again).toEqual(first);
  for (const [a, b] of [[first, other], [unseeded, next], first]) expect(a).not.toEqual(b);
});

it.each([
  [{}, [0.1, 0.4, 0.2, 0.3]],
  [{ temperature: 0.5 }, [1 / 30, 16 / 30, 4 / 30, 9 / 30]],
  [{ topK: 2 }, [0, 4 / 7, 0, 3 / 7]],
  [{ topP: 0.75 }, [0, 4 / 9, 2 / 9, 3 / 9]],
  [{ topK: 3, topP: 0.75 }, [0, 4 / 7, 0, 3 / 7]],
])('with %j gives each token its chance', (settings, chances) => {
  const logits = Float32Array.from([0.1, 0.4, 0.2, 0.3], Math.log);
  const shares = [0, 0, 0, 0];
  for (let draw = 0; draw < 1000; draw++)
    shares[sample(logits, { temperature: 1, topK: Infinity, topP: 1, ...settings }, draw / 1000)] += 0.001;
  expect(shares).toEqual(chances.map((chance) => expect.closeTo(chance, 2)));
});

it('hears a signal from a timer', async () => {
  const controller = new AbortController();
  const onToken = () => setTimeout(() => controller.abort(new Error('enough')));
  await expect(
    generate(model, [promptOf(2)], { maxNewTokens: 2000, stopTokens: [], onToken, signal: controller.signal }),
  ).rejects.toThrow('enough');
});

it('goes up to the last position of a model that has a last, and refuses bad input', async () => {
  const gpt2 = await loadPretrained(await toyFolder('gpt2'));
  expect(await generate(gpt2, [promptOf(35)])).toEqual([slowly(gpt2, promptOf(35), 5)]);
  await expect(generate(gpt2, [promptOf(35)], { maxNewTokens: 6 })).rejects.toThrow('limit of 40');
  await expect(generate(model, promptOf(3))).rejects.toThrow('a list of prompts');
  await expect(generate(model, [new Int32Array()])).rejects.toThrow('is empty');
  await expect(generate(model, [Int32Array.of(260)])).rejects.toThrow('has 260 tokens');
  await expect(generate(model, [promptOf(3)], { topP: 0.9 })).rejects.toThrow('Pass a temperature');
  await expect(generate(await loadPretrained(folder, { head: 'none' }), [promptOf(3)])).rejects.toThrow('causal-lm');
  gpt2.variables['transformer.ln_f.bias'].assign(tf.fill([16], NaN));
  await expect(generate(gpt2, [promptOf(3)])).rejects.toThrow('not finite');
});
