// SentencePiece stores its normalization as a double-array trie over UTF-8, followed by the replacements.
import { rewrite, type Aligned } from './aligned.ts';
import { utf8 } from './byte-level.ts';

const WINDOW = 256;

function readCharacterMap(base64: string): (text: string) => string | undefined {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const view = new DataView(bytes.buffer);
  const size = bytes.length < 8 ? 0 : view.getUint32(0, true);
  if (size < 4 || size + 4 > bytes.length) throw new Error('The precompiled_charsmap is cut short.');
  const unitAt = (node: number): number => (node * 4 + 4 <= size ? view.getUint32(4 + node * 4, true) : 0);
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 0x200) >>> 6);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

  // As in the Rust library, the shortest key that starts the text replaces all of it.
  return (text) => {
    let node = offsetOf(unitAt(0));
    for (const byte of utf8(text)) {
      const unit = unitAt((node ^= byte));
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      node ^= offsetOf(unit);
      if (unit & 0x100) {
        const start = 4 + size + (unitAt(node) & 0x7fffffff);
        return decoder.decode(bytes.subarray(start, bytes.indexOf(0, start)));
      }
    }
    return undefined;
  };
}

/** Works through a window at a time, since the segmenter of Node 20 takes quadratic time on a long text. */
function* graphemes(text: string, segmenter: Intl.Segmenter): Generator<string> {
  for (let start = 0; start < text.length;) {
    const end = start + WINDOW + Number(text.codePointAt(start + WINDOW - 1)! > 0xffff);
    const found = Array.from(segmenter.segment(text.slice(start, end)), ({ segment }) => segment);
    if (end < text.length && found.length > 1) found.pop();
    for (const grapheme of found) start += grapheme.length;
    yield* found;
  }
}

export function precompiled(base64: string): (source: Aligned) => Aligned {
  const replace = readCharacterMap(base64);
  const segmenter = new Intl.Segmenter('en');
  return (source) =>
    rewrite(source, (write) => {
      let [unit, isFirst] = [0, true];
      const put = (old: string, replacement: string): void => {
        // The Rust library takes what is left after dropped characters for the text's start, and Metaspace asks for that.
        write(replacement, isFirst ? 0 : unit);
        isFirst &&= replacement === '';
        unit += old.length;
      };
      for (const grapheme of graphemes(source.text, segmenter)) {
        const whole = utf8(grapheme).length < 6 ? replace(grapheme) : undefined;
        if (whole !== undefined) put(grapheme, whole);
        else for (const character of grapheme) put(character, replace(character) ?? character);
      }
    });
}
