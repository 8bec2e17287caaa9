import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs one program of the set-up, with all its output on standard error, and says whether it succeeded.
 * A signal ends it, and then this process.
 *
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
export async function runStep(program, args, options) {
  const { code, received } = await runForwarding(program, args, { ...options, stdio: ['ignore', 2, 2] });
  if (received) process.exit(128 + constants.signals[received]);
  return code === 0;
}

/**
 * Makes a Node script take this process's place: it gets the signals, and its exit code is ours.
 *
 * @param {string} node
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<never>}
 */
export async function handOver(node, args, env) {
  // From Node 22.15 on, it can do so literally.
  if (process.platform !== 'win32' && 'execve' in process && typeof process.execve === 'function') {
    process.execve(node, [node, ...args], env);
  }
  const { code } = await runForwarding(node, args, { env, stdio: 'inherit' });
  process.exit(code);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
async function runForwarding(program, args, options) {
  const child = spawn(program, args, options);
  /** @type {NodeJS.Signals | undefined} */
  let received;
  /** @param {NodeJS.Signals} signal */
  function forward(signal) {
    received = signal;
    child.kill(signal);
  }
  SIGNALS.forEach((signal) => process.on(signal, forward));
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));
  SIGNALS.forEach((signal) => process.off(signal, forward));
  return { code: code ?? 128 + constants.signals[signal], received };
}
