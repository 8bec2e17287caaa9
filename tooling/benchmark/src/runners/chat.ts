import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generate, loadPretrained, useRuntime } from '@x/train';
import { chatWorkload } from '../chats.ts';
import { timePasses, type Timing } from '../timing.ts';
import type { Scale } from '../workloads.ts';

const example = new URL('../../../../apps/example/src/main.ts', import.meta.url);

const peakMb = (): number => process.resourceUsage().maxRSS / 1024;

/** The whole command for one epoch, with its logged answers, its checkpoint and its adapter. A step is a conversation. */
export async function timeChat(scale: Scale): Promise<Timing> {
  const { folder, file, conversations, batchSize, loraRank } = chatWorkload(scale);
  const out = mkdtempSync(join(tmpdir(), 'x-train-bench-'));
  const flags = { base: folder, file, out, epochs: 1, 'batch-size': batchSize, lora: loraRank, device: 'cpu' };
  process.argv.splice(2, Infinity, 'chat', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`));
  const start = performance.now();
  await import(example.href);
  const msPerStep = (performance.now() - start) / conversations;
  rmSync(out, { recursive: true });
  return { msPerStep, peakMb: peakMb() };
}

/** A step is a new token. Reading the prompt counts too. */
export async function timeGenerate(scale: Scale): Promise<Timing> {
  const { folder, prompt, newTokens } = chatWorkload(scale);
  await useRuntime({ device: 'cpu' });
  const model = await loadPretrained(folder);
  const options = { maxNewTokens: newTokens, stopTokens: [] };
  return {
    ...(await timePasses(newTokens, () => generate(model, [Int32Array.from(prompt)], options))),
    peakMb: peakMb(),
  };
}
