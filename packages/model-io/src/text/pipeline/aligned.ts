/** Text that remembers, for each of its UTF-16 units, the range of the user's text that it came from. */
export interface Aligned {
  text: string;
  starts: number[];
  ends: number[];
}

export function align(text: string): Aligned {
  const aligned: Aligned = { text, starts: [], ends: [] };
  let start = 0;
  for (const character of text) {
    for (let unit = 0; unit < character.length; unit++) {
      aligned.starts.push(start);
      aligned.ends.push(start + character.length);
    }
    start += character.length;
  }
  return aligned;
}

export const slice = ({ text, starts, ends }: Aligned, from: number, to: number): Aligned => ({
  text: text.slice(from, to),
  starts: starts.slice(from, to),
  ends: ends.slice(from, to),
});

/** Makes a new text part by part. `write` takes a part and the unit of `source` that it came from. */
export function rewrite(source: Aligned, fill: (write: (part: string, unit: number) => void) => void): Aligned {
  const result: Aligned = { text: '', starts: [], ends: [] };
  fill((part, unit) => {
    result.text += part;
    for (let count = part.length; count > 0; count--) {
      result.starts.push(source.starts[unit] ?? 0);
      result.ends.push(source.ends[unit] ?? 0);
    }
  });
  return result;
}

export const mapCharacters = (source: Aligned, change: (character: string) => string): Aligned =>
  rewrite(source, (write) => {
    let unit = 0;
    for (const character of source.text) {
      write(change(character), unit);
      unit += character.length;
    }
  });

export const prepend = (source: Aligned, prefix: string): Aligned =>
  rewrite(source, (write) => {
    if (source.text) write(prefix, 0);
    for (let unit = 0; unit < source.text.length; unit++) write(source.text[unit]!, unit);
  });
