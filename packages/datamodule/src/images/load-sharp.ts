import { createRequire } from 'node:module';
import type sharp from 'sharp';
import { messageOf } from '../check.ts';

const require = createRequire(import.meta.url);
/** Kept, since `require` looks through the file system on each call. */
let loaded: typeof sharp | undefined;

/** sharp is an optional peer, so it is loaded only when a picture has to be decoded. */
export function loadSharp(): typeof sharp {
  try {
    return (loaded ??= require('sharp') as typeof sharp);
  } catch (cause) {
    const [problem] = messageOf(cause).split('\n');
    throw new Error(`Reading PNG and JPEG files needs the package sharp (${problem}). Run: npm install sharp`, {
      cause,
    });
  }
}
