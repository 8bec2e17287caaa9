// A decoder undoes what the other stages did to a text. It maps tokens to pieces, which are then joined.
import { fromByteLevel } from './byte-level.ts';
import { partition, patternOf } from './patterns.ts';
import { prependScheme } from './pre-tokenizers.ts';
import { build, field, type Settings } from './settings.ts';

export type Decoder = (tokens: string[]) => string[];

const textOf = (bytes: number[], fatal = false): string =>
  new TextDecoder('utf-8', { ignoreBOM: true, fatal }).decode(Uint8Array.from(bytes));

/** Takes out the spaces that splitting put before punctuation and English contractions. */
export const closeUp = (text: string): string =>
  [' .', ' ?', ' !', ' ,', " ' ", " n't", " 'm", " 's", " 've", " 're"].reduce(
    (result, spaced) => result.replaceAll(spaced, spaced.trim()),
    text,
  );

const cleanerOf = (settings: Settings): ((text: string) => string) =>
  field(settings, 'cleanup', 'boolean', true)
    ? (text) => closeUp(text).replaceAll(' do not', " don't")
    : (text) => text;

function joinBytes(tokens: string[]): string[] {
  const pieces: (string | number[])[] = [];
  for (const token of tokens) {
    const last = pieces.at(-1);
    const byte = /^<0x[\da-fA-F]{2}>$/.test(token) ? Number(token.slice(1, -1)) : undefined;
    if (byte !== undefined && Array.isArray(last)) last.push(byte);
    else pieces.push(byte === undefined ? token : [byte]);
  }
  return pieces.flatMap((piece) => {
    try {
      return typeof piece === 'string' ? piece : textOf(piece, true);
    } catch {
      return Array.from({ length: piece.length }, () => '\ufffd');
    }
  });
}

const DECODERS: Record<string, (settings: Settings) => Decoder> = {
  BPEDecoder(settings) {
    const suffix = field(settings, 'suffix', 'string');
    return (tokens) => tokens.map((token, place) => token.replaceAll(suffix, place === tokens.length - 1 ? '' : ' '));
  },
  ByteFallback: () => joinBytes,
  ByteLevel: () => (tokens) => [textOf(tokens.flatMap(fromByteLevel))],
  CTC(settings) {
    const [pad, delimiter] = [
      field(settings, 'pad_token', 'string'),
      field(settings, 'word_delimiter_token', 'string'),
    ];
    const clean = cleanerOf(settings);
    return (tokens) =>
      tokens
        .filter((token, place) => token !== tokens[place - 1])
        .map((token) => clean(token.replaceAll(pad, '')))
        .map((token) => (settings.cleanup === false ? token : token.replaceAll(delimiter, ' ')))
        .filter(Boolean);
  },
  Fuse: () => (tokens) => [tokens.join('')],
  Metaspace(settings) {
    const [space, prepends] = [field(settings, 'replacement', 'string'), prependScheme(settings) !== 'never'];
    return (tokens) => tokens.map((token, place) => token.replaceAll(space, place === 0 && prepends ? '' : ' '));
  },
  Replace(settings) {
    const [pattern, content] = [patternOf(settings), field(settings, 'content', 'string')];
    const replace = (token: string): string =>
      partition(token, pattern).reduce(
        (text, part) => text + (part.isMatch ? content : token.slice(part.start, part.end)),
        '',
      );
    return (tokens) => tokens.map(replace);
  },
  Sequence(settings) {
    const steps = field(settings, 'decoders', 'list').map(decoderOf);
    return (tokens) => steps.reduce((pieces, step) => step(pieces), tokens);
  },
  Strip(settings) {
    const content = field(settings, 'content', 'string');
    const [start, stop] = [field(settings, 'start', 'number'), field(settings, 'stop', 'number')];
    return (tokens) =>
      tokens.map((token) => {
        for (let count = 0; count < start && token.startsWith(content); count++) token = token.slice(content.length);
        for (let count = 0; count < stop && token.endsWith(content); count++) token = token.slice(0, -content.length);
        return token;
      });
  },
  WordPiece(settings) {
    const [prefix, clean] = [field(settings, 'prefix', 'string', '##'), cleanerOf(settings)];
    const continued = (token: string): string => (token.startsWith(prefix) ? token.slice(prefix.length) : ` ${token}`);
    return (tokens) => tokens.map((token, place) => clean(place === 0 ? token : continued(token)));
  },
};

export const decoderOf = (settings: unknown): Decoder =>
  settings == null ? (tokens) => [tokens.join(' ')] : build('decoder', DECODERS, settings);
