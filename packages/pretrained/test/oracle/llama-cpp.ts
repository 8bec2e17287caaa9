import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { findTool, scratchDir } from '../../../../tooling/test-tools/src/index.ts';

export const llamaServer = findTool('llama-server');

/** A file of English prose: the licences that every Debian has. */
export function proseFile(): string {
  const file = join(scratchDir(), 'prose.txt');
  const texts = ['Apache-2.0', 'GPL-2', 'GPL-3', 'LGPL-2.1', 'MPL-2.0', 'GFDL-1.3'].map((name) =>
    readFileSync(`/usr/share/common-licenses/${name}`, 'utf8'),
  );
  writeFileSync(file, texts.join('\n').replace(/ +/g, ' '));
  return file;
}

/** Serves a GGUF file until the test ends, and gives a function that posts to the server. */
export async function startLlamaCpp(file: string) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as { port: number };
  await once(probe.close(), 'close');
  const exact = ['--cache-type-k', 'f32', '--cache-type-v', 'f32', '--flash-attn', 'off'];
  const flags = [
    '--model',
    file,
    '--host',
    '127.0.0.1',
    '--port',
    port,
    '--threads',
    1,
    '--parallel',
    1,
    '--jinja',
    '--offline',
    ...exact,
  ];
  const server = spawn(llamaServer!, flags.map(String), { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  onTestFinished(() => void server.kill());
  const address = `http://127.0.0.1:${port}`;
  await vi.waitUntil(
    () =>
      server.exitCode !== null ||
      fetch(`${address}/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { timeout: 60_000 },
  );
  if (server.exitCode !== null) throw new Error(`llama.cpp cannot open ${file}:\n${log.slice(-2000)}`);
  return async (path: string, body: object) =>
    (await fetch(address + path, { method: 'POST', body: JSON.stringify(body) })).json();
}
