// GPT-2's alphabet gives each byte a printable character, so that a vocabulary of strings can hold any bytes.
import { mapCharacters, type Aligned } from './aligned.ts';

const isPrintable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);

let nextSpare = 256;
const CHARACTERS = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(isPrintable(byte) ? byte : nextSpare++),
);
const BYTES = new Map(CHARACTERS.map((character, byte) => [character, byte]));
const encoder = new TextEncoder();

export const utf8 = (text: string): number[] => [...encoder.encode(text)];

export const toByteLevel = (source: Aligned): Aligned =>
  mapCharacters(source, (character) =>
    character < '\x80'
      ? CHARACTERS[character.charCodeAt(0)]!
      : utf8(character).reduce((text, byte) => text + CHARACTERS[byte], ''),
  );

/** The bytes that a token stands for. An added token may have characters outside the alphabet, and is then plain text. */
export function fromByteLevel(token: string): number[] {
  const bytes = Array.from(token, (character) => BYTES.get(character));
  return bytes.includes(undefined) ? utf8(token) : (bytes as number[]);
}
