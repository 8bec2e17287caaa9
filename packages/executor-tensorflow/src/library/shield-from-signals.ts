import { createRequire } from 'node:module';
import { constants } from 'node:os';
import type * as Koffi from 'koffi';

const SIGNALS = [
  'SIGHUP',
  'SIGINT',
  'SIGQUIT',
  'SIGUSR2',
  'SIGALRM',
  'SIGTERM',
  'SIGCHLD',
  'SIGCONT',
  'SIGWINCH',
] as const;
const SIG_BLOCK = 0;
const SIGSET_BYTES = 128;

/**
 * Sends signals to Node's other threads, and not to this one or to those that TensorFlow starts from it. Listeners run
 * as before. oneDNN's x86 matrix product moves the stack pointer into a heap buffer, so a signal's handler that
 * interrupts it writes its frame over other data.
 */
export function shieldFromSignals(): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') return;
  const koffi: typeof Koffi = createRequire(import.meta.url)('koffi');
  const libc = koffi.load('libc.so.6');
  const add = libc.func('int sigaddset(void *set, int signal)');
  const set = new Uint8Array(SIGSET_BYTES);
  for (const name of SIGNALS) add(set, constants.signals[name]);
  // On Linux this sets the mask of the calling thread alone.
  libc.func('int sigprocmask(int how, const void *set, void *old)')(SIG_BLOCK, set, null);
}
