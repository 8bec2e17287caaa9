import { checkOptionsObject } from '@x/options';
import { fileBeside, readBytes } from '@x/platform';
import { readConfig, type TokenizerOptions } from './config.ts';
import { createPipeline } from './pipeline/pipeline.ts';
import type { Settings } from './pipeline/settings.ts';
import { createTokenizer, type Tokenizer } from './tokenizer.ts';
import { checkMaxLength } from './truncate.ts';

const MAX_BYTES = 2 ** 28;

function parse(bytes: Uint8Array, name: string): Settings {
  if (bytes.length > MAX_BYTES) throw new Error(`${name} has ${bytes.length} bytes. The limit is 256 MB.`);
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new Error(`${name} is cut short, or is not JSON in UTF-8.`, { cause });
  }
  if (json?.constructor === Object) return json as Settings;
  throw new Error(`${name} is not a JSON object.`);
}

const readIfBeside = (path: string, name: string): Promise<Uint8Array | undefined> =>
  fileBeside(path, name)
    .then(readBytes)
    .catch((error: Error) => {
      if (![error, error.cause].some((each) => (each as { code?: string })?.code === 'ENOENT')) throw error;
      return undefined;
    });

/** The settings of the files beside a tokenizer.json, merged as transformers does. */
async function readSettingsBeside(path: string): Promise<Settings> {
  const readJson = async (name: string): Promise<Settings> => {
    const bytes = await readIfBeside(path, name);
    return bytes ? parse(bytes, `The ${name} beside ${path}`) : {};
  };
  const config = await readJson('tokenizer_config.json');
  const template = await readIfBeside(path, 'chat_template.jinja');
  // Sentence-transformers cuts texts where its model was trained to.
  const { max_seq_length: length } = await readJson('sentence_bert_config.json');
  return {
    ...config,
    ...(length != null && { model_max_length: length }),
    ...(config.added_tokens_decoder ? {} : await readJson('special_tokens_map.json')),
    ...(template && { chat_template: new TextDecoder().decode(template).replaceAll('\r\n', '\n') }),
  };
}

function open(name: string, file: Settings, settings: Settings, options: TokenizerOptions): Tokenizer {
  try {
    const config = readConfig(file, settings, options);
    return createTokenizer(name, createPipeline({ ...file, added_tokens: config.addedTokens }), config);
  } catch (cause) {
    throw new Error(`${name} is no usable tokenizer.json. ${(cause as Error).message}`, { cause });
  }
}

/**
 * Opens a Hugging Face `tokenizer.json`, given as its path, its folder or its bytes. The files beside it give the special
 * tokens, the model's greatest length and the chat template.
 */
export async function loadTokenizer(source: string | Uint8Array, options: TokenizerOptions = {}): Promise<Tokenizer> {
  checkOptionsObject('loadTokenizer', options, ['maxLength', 'chatTemplate']);
  checkMaxLength(options.maxLength ?? Infinity);
  if (source instanceof Uint8Array) return open('The file', parse(source, 'The file'), {}, options);
  if (typeof source !== 'string')
    throw new TypeError('loadTokenizer takes a path, or the bytes of a file as a Uint8Array.');
  const path = source.endsWith('.json') ? source : `${source}/tokenizer.json`;
  const bytes = await readBytes(path).catch((cause: Error & { code?: string }) => {
    if (cause.code !== 'ENOENT') throw cause;
    const advice = 'If the model has only vocab.txt or tokenizer.model, let transformers load and save its tokenizer.';
    throw Object.assign(new Error(`There is no ${path}. ${advice}`, { cause }), { code: cause.code });
  });
  return open(path, parse(bytes, path), await readSettingsBeside(path), options);
}
