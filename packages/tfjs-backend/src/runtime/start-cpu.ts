import * as tf from '@tensorflow/tfjs';
import { CpuExecutor, KERNELS_VERSION, type InstructionSet } from '@x/executor-cpu';
import { environmentVariable, ownCores, ownMemory } from '#platform/runtime/host';
import { readBack } from '../compile/running/buffers.ts';
import { asyncExecutors, executors, type StepExecutor } from '../compile/step-compiler.ts';
import { runEagerOpsOn } from './eager-on-executor.ts';
import { withThreads, type Choice, type Wish } from './placement.ts';

const KERNELS = ['auto', 'avx512', 'avx2', 'neon', 'wasm', 'none'];

/** An executor is started once for each number of threads and choice of kernels. */
const started = new Map<string, CpuExecutor>();
let lastThreads: number | undefined;

function heldInstructionSet(): InstructionSet | undefined {
  const choice = environmentVariable('X_TRAIN_KERNELS') ?? 'auto';
  if (!KERNELS.includes(choice))
    throw new RangeError(`X_TRAIN_KERNELS must be one of ${KERNELS.join(', ')}, not ${choice}.`);
  return choice === 'auto' || choice === 'none' ? undefined : (choice as InstructionSet);
}

/** Makes our kernels run eager ops, and steps too unless another executor is given for those. */
export async function useKernels(
  asked: number | undefined,
  forSteps?: StepExecutor,
  precision?: Wish['precision'],
): Promise<CpuExecutor> {
  const [threads, instructionSet] = [asked ?? lastThreads ?? ownCores(), heldInstructionSet()];
  const key = `${threads} ${instructionSet} ${precision === 'bfloat16'}`;
  const kernels =
    started.get(key) ?? (await CpuExecutor.start({ threads, instructionSet, precision, memoryLimit: ownMemory() }));
  started.set(key, kernels);
  lastThreads = threads;
  await useJavaScript();
  // An asynchronous executor serves only callers that can await, so the CPU kernels run all other steps.
  executors.set('cpu', forSteps && !forSteps.isAsync ? forSteps : kernels);
  if (forSteps?.isAsync) asyncExecutors.set('cpu', forSteps);
  runEagerOpsOn(kernels);
  return kernels;
}

export async function startCpu({ device, threads: asked, precision }: Wish): Promise<Choice> {
  if (device === 'gpu') throw new RangeError("The executor 'cpu' cannot use a GPU. Leave executor out, or device.");
  const { instructionSet: kernels, threads, whyNotNative } = await useKernels(asked, undefined, precision);
  const provider = kernels === 'wasm' ? 'wasm' : 'native';
  const name = provider === 'wasm' ? 'the kernels in WebAssembly' : `the native ${kernels} kernels`;
  return {
    placement: { executor: 'cpu', provider, backend: 'cpu', device: 'cpu', threads, version: KERNELS_VERSION, kernels },
    line: `Using ${name}, ${withThreads(threads)}.${whyNotNative ? ` Native ones are faster, but ${whyNotNative}.` : ''}`,
    isSurprising: whyNotNative !== undefined,
  };
}

/** Makes tfjs's JavaScript backend compute everything. */
export async function useJavaScript(): Promise<void> {
  await readBack();
  for (const byBackend of [executors, asyncExecutors]) byBackend.delete('cpu');
  runEagerOpsOn(undefined);
  await tf.setBackend('cpu');
  // Clearing `firstUse` stops tfjs from printing a banner that recommends its native addon.
  Object.assign(tf.backend(), { firstUse: false });
}
