import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

/** oracle/write.py made these, with Keras 3.15 and tf_keras 2.19. The models were then gzipped. */
export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const bytesOf = (name) => new Uint8Array(gunzipSync(readFileSync(`${fixture(name)}.gz`)));
