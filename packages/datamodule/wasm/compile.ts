import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FLAGS = [
  ...['-target', 'wasm32-freestanding', '-mcpu=mvp+simd128', '-O3', '-s', '-nostdlib', '-Wall', '-Werror'],
  ...['-Wl,--no-entry', '-Wl,--export=__heap_base', '-Wl,-z,stack-size=1024'],
];

/** The module of resize.c, in base64. It takes the zig that `.ci/run` installs. */
export function compileResize(): string {
  const folder = mkdtempSync(join(tmpdir(), 'resize-'));
  try {
    const zig = join(import.meta.dirname, '../../../.cache/zig/bin/zig');
    execFileSync(zig, ['cc', ...FLAGS, join(import.meta.dirname, 'resize.c'), '-o', join(folder, 'resize.wasm')]);
    return readFileSync(join(folder, 'resize.wasm'), 'base64');
  } finally {
    rmSync(folder, { recursive: true });
  }
}
