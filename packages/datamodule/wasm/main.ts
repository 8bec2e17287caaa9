// The module is kept in a source file, so that no bundler or browser has to find a file for it.
import { writeFileSync } from 'node:fs';
import { compileResize } from './compile.ts';

writeFileSync(
  new URL('../src/images/resize-wasm.ts', import.meta.url),
  `// The script build:wasm writes this from wasm/resize.c.\nexport const RESIZE_WASM: string =\n  '${compileResize()}';\n`,
);
