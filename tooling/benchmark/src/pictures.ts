// Times the ImageNet recipe at 224 pixels beside torchvision's, on the same files. It needs a build, and Linux.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataLoader } from '@x/train';
import { imageFolder, imageTransform } from '@x/train/images';
import { pythonCommand } from './peer.ts';

interface Pass {
  seconds: number;
  cpu: number;
}

const workers = Number(process.argv[2] ?? 2);
const folder = mkdtempSync(join(tmpdir(), 'imagenet-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

function runPython(...args: string[]): string {
  const [python, ...rest] = pythonCommand('pictures_time.py', ...args);
  return execFileSync(python, rest, { encoding: 'utf8' });
}

runPython('write', folder);
const pictures = await imageFolder(folder);
const [mean, std] = [
  [0.485, 0.456, 0.406],
  [0.229, 0.224, 0.225],
];
const transform = imageTransform({ randomResizedCrop: 224, randomFlip: true, mean, std });
const loader = new DataLoader(pictures, { batchSize: 32, shuffle: true, transform, workers });

async function timePass(): Promise<Pass> {
  const [before, start] = [process.cpuUsage(), performance.now()];
  for await (const batch of loader) void batch;
  const { user, system } = process.cpuUsage(before);
  return { seconds: (performance.now() - start) / 1000, cpu: (user + system) / 1e6 };
}

/** The median of three passes, after one that starts the workers. */
function summarize([, ...passes]: Pass[]): Record<string, number> {
  const median = (key: keyof Pass): number => passes.map((pass) => pass[key]).sort((a, b) => a - b)[1]!;
  return {
    'pictures a second': Math.round(pictures.length / median('seconds')),
    'CPU ms a picture': Number(((1000 * median('cpu')) / pictures.length).toFixed(2)),
  };
}

const ours = [await timePass(), await timePass(), await timePass(), await timePass()];
console.table({
  '@x/train': summarize(ours),
  torchvision: summarize(JSON.parse(runPython(folder, `${workers}`))),
});
