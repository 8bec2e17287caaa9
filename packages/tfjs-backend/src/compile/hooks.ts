import type { Hooks } from '@x/tfjs-patches/internal';
import { currentScope } from '../random/stream.ts';
import { registerGraphKernel } from './kernels/register.ts';
import { keepingLogits, logitsOf } from './logits.ts';
import { recording, unrecorded } from './recording/recording.ts';
import { evict, freeCopy, noteNewer, pull } from './running/buffers.ts';
import { backward } from './skipping/skip-backward.ts';
import { applyLayer } from './skipping/skip-layer.ts';

/** The hooks through which patched tfjs tells the recorder of each layer call, backward pass and use of a variable. */
export const compilerHooks: Omit<Hooks, 'drawKey' | 'onLooseTensor'> = {
  applyLayer,
  forward: keepingLogits,
  logitsOf,
  backward,
  onDataFreed: freeCopy,

  // A program may register a kernel of its own at any time, so the recording backend adds missing ones on first use.
  beforeKernel(name) {
    if (recording()) registerGraphKernel(name);
  },

  beforeStockDraw(name) {
    if (!recording() && !currentScope()) return;
    throw new Error(
      `A step calls ${name} of stock TensorFlow.js, which ignores the run's seed and cannot be resumed. ` +
        'Use the tf that useRuntime returns, and not one that you import from @tensorflow/tfjs.',
    );
  },

  readVariable(variable) {
    const call = variable.dtype === 'string' ? undefined : recording();
    if (call) return call.binding(variable).data;
    pull(variable);
    return undefined;
  },

  assignVariable(variable, value, assign) {
    const call = recording();
    if (call) return call.assign(variable, value);
    noteNewer(variable, 'tfjs');
    assign();
  },

  makeVariable(initial, make) {
    const call = recording();
    if (!call) return make(initial);
    const [value] = call.compute([call.traced(initial)]);
    return unrecorded(() => make(value!));
  },

  disposeVariable(variable, dispose) {
    const call = recording();
    const free = (): void => {
      evict(variable);
      dispose();
    };
    // A variable that this call has used is freed only after the call, because the graph has yet to read it.
    if (call?.variables.has(variable)) call.afterwards.push(free);
    else unrecorded(free);
  },
};
