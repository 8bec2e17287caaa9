import { checkOptionsObject } from '@x/options';
import { fileBeside, readBytes } from '@x/platform';
import { createTokenizer, type Tokenizer, type TokenizerOptions } from './tokenizer.ts';

const MAX_BYTES = 2 ** 28;

function parse(bytes: Uint8Array, name: string): Record<string, unknown> {
  if (bytes.length > MAX_BYTES) throw new Error(`${name} has ${bytes.length} bytes. The limit is 256 MB.`);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new Error(`${name} is cut short, or is not JSON in UTF-8.`, { cause });
  }
  if (json?.constructor === Object) return json as Record<string, unknown>;
  throw new Error(`${name} is not a JSON object.`);
}

/**
 * Opens a Hugging Face `tokenizer.json`, given as its path, its folder or its bytes. A `tokenizer_config.json` beside the
 * file is read too, for the padding token and the model's greatest length.
 */
export async function loadTokenizer(source: string | Uint8Array, options: TokenizerOptions = {}): Promise<Tokenizer> {
  checkOptionsObject('loadTokenizer', options, ['maxLength']);
  if (source instanceof Uint8Array) return createTokenizer('The file', parse(source, 'The file'), {}, options);
  if (typeof source !== 'string')
    throw new TypeError('loadTokenizer takes a path, or the bytes of a file as a Uint8Array.');
  const path = source.endsWith('.json') ? source : `${source}/tokenizer.json`;
  const json = parse(await readBytes(path), path);
  const config = await fileBeside(path, 'tokenizer_config.json')
    .then(readBytes)
    .catch((error: Error) => {
      if (((error.cause ?? error) as { code?: string }).code !== 'ENOENT') throw error;
    });
  return createTokenizer(path, json, config ? parse(config, `The tokenizer_config.json beside ${path}`) : {}, options);
}
