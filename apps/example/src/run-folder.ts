import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { copyFile, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  connect,
  exportOnnx,
  importOnnx,
  loadAdapter,
  loadModel,
  loadPretrained,
  readCheckpoint,
  saveModel,
  savePretrained,
  saveSafetensors,
  useRuntime,
  weightState,
} from '@x/train';
import type { Tensor } from '@x/train';
import type { RunFlags } from './flags.ts';
import type { Settings } from './settings.ts';
import type { FinishedRun, Recipe, Task } from './task.ts';

const OUTPUTS = [
  'adapter',
  'checkpoints',
  'metrics.csv',
  'model',
  'model.onnx',
  'model.safetensors',
  'report.html',
  'summary.json',
  'sweep.json',
];

/** The folder that all ranks use. Without `--resume`, it is never that of an earlier run. */
export function chooseFolder(name: string, { out, resume }: RunFlags): string {
  const job = connect();
  const rankZeros = <Value>(get: () => Value): Value => job.allGather(job.rank === 0 ? get() : undefined)[0]!;
  if (out === undefined) return rankZeros(() => numberedFolder(join('runs', name), resume));
  if (!resume && rankZeros(() => OUTPUTS.some((file) => existsSync(join(out, file))))) {
    throw new Error(`${out} holds an earlier run. Add --resume to go on with it, or choose another --out.`);
  }
  return out;
}

/** The next folder, made here so that no other job takes it, or to resume, the last. */
function numberedFolder(root: string, resume: boolean): string {
  mkdirSync(root, { recursive: true });
  let number = Math.max(0, ...readdirSync(root).flatMap((name) => (/^\d{1,9}$/.test(name) ? Number(name) : [])));
  if (resume && number > 0) return join(root, String(number));
  while (!mkdirSync(join(root, String(++number)), { recursive: true }));
  return join(root, String(number));
}

/** The summary comes last: a folder that has one holds a finished run. */
export async function writeOutputs(
  out: string,
  { model, example, pretrained, files = {} }: Pick<Recipe, 'model' | 'example' | 'pretrained' | 'files'>,
  summary: object,
): Promise<void> {
  const published = pretrained?.();
  if (published) await savePretrained(published, join(out, 'adapters' in published ? 'adapter' : 'model'));
  else {
    await saveSafetensors(join(out, 'model.safetensors'), weightState(model).stateDict());
    if (!('forward' in model)) await saveModel(model, join(out, 'model'));
    await exportOnnx(model, join(out, 'model.onnx'), { example });
  }
  for (const [name, source] of Object.entries(files)) await copyFile(source, join(out, name));
  await writeJson(join(out, 'summary.json'), summary);
}

/** Whole or not at all. */
export async function writeJson(file: string, value: object): Promise<void> {
  await writeFile(`${file}.tmp`, `${JSON.stringify(value, null, 2)}\n`);
  await rename(`${file}.tmp`, file);
}

export async function openFinishedRun(
  dir: string,
  task: Task,
  where: Pick<RunFlags, 'device' | 'executor'>,
): Promise<FinishedRun> {
  if (!existsSync(join(dir, 'summary.json'))) {
    throw new Error(`${dir} holds no finished run. Give --run the folder that was the training's --out.`);
  }
  const { state } = await readCheckpoint(join(dir, 'checkpoints'));
  const { settings, data } = state as { settings: Settings; data: { module: object } };
  if (settings.task !== task.name) throw new Error(`${dir} is a run of the task ${settings.task}, not ${task.name}.`);
  const { tf } = await useRuntime(where);
  return { tf, dir, model: await openModel(dir), settings, dataState: data.module };
}

async function openModel(dir: string): Promise<FinishedRun['model']> {
  const [model, adapter] = [join(dir, 'model'), join(dir, 'adapter')];
  if (existsSync(adapter)) {
    const config = JSON.parse(await readFile(join(adapter, 'adapter_config.json'), 'utf8'));
    return loadAdapter(await loadPretrained(config.base_model_name_or_path), adapter);
  }
  if (existsSync(join(model, 'config.json'))) return loadPretrained(model);
  return existsSync(model) ? loadModel(model) : importOnnx(join(dir, 'model.onnx'));
}

export function outputOf(model: FinishedRun['model'], x: Tensor): Tensor {
  return 'forward' in model ? model.forward(x) : (model.apply(x) as Tensor);
}
