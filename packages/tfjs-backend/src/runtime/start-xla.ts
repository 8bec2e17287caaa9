import { openXla } from '#platform/runtime/host';
import type { Choice, Wish } from './placement.ts';
import { useKernels } from './start-cpu.ts';

export async function startXla({ device: asked, threads: askedThreads, precision }: Wish): Promise<Choice> {
  const executor = await openXla(precision);
  const { platform, deviceName, version } = executor;
  const isGpu = platform !== 'cpu';
  if (isGpu && asked === 'cpu')
    throw new RangeError("The executor 'xla' runs on a GPU. Leave executor out, or device.");
  const { threads } = await useKernels(askedThreads, executor);
  const device = isGpu || asked === 'gpu' ? 'gpu' : 'cpu';
  return {
    placement: { executor: 'xla', backend: 'cpu', device, threads, version: `${version}, ${deviceName}` },
    line: `Using XLA on ${deviceName}, in ${precision}.`,
    isSurprising: !isGpu && asked === 'gpu',
  };
}
