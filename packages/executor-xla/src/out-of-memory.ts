import { ENUMS, PjrtError } from './pjrt/api.ts';
import type { Device } from './pjrt/device.ts';

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20).toLocaleString('en')} MB`;

/** Runs `action`. If the device's memory runs out, the error has the sizes in `needs`, which are bytes, and the cures. */
export function explainingMemory<Result>(device: Device, needs: Record<string, number>, action: () => Result): Result {
  try {
    return action();
  } catch (cause) {
    if (!(cause instanceof PjrtError) || cause.code !== ENUMS.Error_Code_RESOURCE_EXHAUSTED) throw cause;
    const { used, limit } = device.memory();
    const sizes = Object.entries(needs).map(([purpose, bytes]) => `${megabytes(bytes)} for ${purpose}`);
    throw new RangeError(
      `The GPU is out of memory, with ${megabytes(used)}${limit ? ` of ${megabytes(limit)}` : ''} in use. ` +
        `It needs at least ${sizes.join(', and ')}. Take smaller batches and accumulate their gradients, shorten the ` +
        `samples, train fewer weights, as with LoRA, or end other programs on the GPU. XLA says: ${cause.message.split('\n')[0]}`,
      { cause },
    );
  }
}
